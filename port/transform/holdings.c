/* Which temporaries a work-item can hold for itself. */
#include "port/ir/inequalities.h"
#include "port/transform/stage.h"

enum {
    MAX_HELD_EXTENT = 160, /* a column, but not a row */
    MAX_HELD_ELEMENTS = 2048,
    MAX_PRIVATE_ELEMENTS = 8192, /* where the alternative is a serial loop */
};

static const Expr *wrapped_part(const Expr *subscript) {
    const Linear *sum = linear_of(subscript);
    return sum->count == 1 && sum->terms[0].factor == 1 && is_call(sum->terms[0].atom, "modulo")
               ? sum->terms[0].atom
               : NULL;
}

long distance_in(const Expr *subscript) {
    const Expr *modulo = wrapped_part(subscript);
    return linear_of(subscript)->constant + (modulo ? distance_in(modulo->args[0]) : 0);
}

const Expr *wrapped(Period period, const Expr *index) {
    return plus(call("modulo", minus(index, period.low), span(period.low, period.high)),
                period.low);
}

static Period bounds_of(const Var *var, int dimension) {
    return (Period){var->low[dimension], var->high[dimension]};
}

/* Whether the subscript is the counter at a constant distance, around the ends of its dimension. */
static bool goes_around(const Expr *reference, int dimension, const Stmt *loop) {
    const Expr *subscript = reference->args[dimension];
    return wrapped_part(subscript) && reference->var->low[dimension]->known &&
           subscript == wrapped(bounds_of(reference->var, dimension),
                                offset(scalar(loop->counter), distance_in(subscript)));
}

static bool stays_within(const Stage *stage, int axis, Period period) {
    FOR_ALL (const Stmt, loop, all_statements(stage->statements))
        if (axis_of(stage, loop) == axis &&
            !(is_at_most(period.low, loop->low, NULL) && is_at_most(loop->high, period.high, NULL)))
            return false;
    return true;
}

static Period find_period(const Stage *stage, const List *all_touches, int axis) {
    FOR_ALL (const List, touches, all_touches)
        FOR_ALL (const Touch, touch, touches) {
            const Var *var = touch->reference->var;
            const Stmt *loop = var->kind == VAR_LOCAL ? loop_on(stage, touch->stmt, axis) : NULL;
            for (int i = 0; loop && i < var->rank; i++)
                if (goes_around(touch->reference, i, loop))
                    return stays_within(stage, axis, bounds_of(var, i)) ? bounds_of(var, i)
                                                                        : (Period){0};
        }
    return (Period){0};
}

static bool is_stepped_by(const Stage *stage, const List *touches, int axis, int dimension) {
    const Period period = stage->periods[axis];
    FOR_ALL (const Touch, touch, touches) {
        const Stmt *loop = loop_on(stage, touch->stmt, axis);
        const Period own = bounds_of(touch->reference->var, dimension);
        long distance;
        if (!loop || (period.low && (own.low != period.low || own.high != period.high)))
            return false;
        if (period.low && !touch->writes && goes_around(touch->reference, dimension, loop))
            continue;
        if (!differ_by(touch->reference->args[dimension], scalar(loop->counter), &distance) ||
            (period.low && touch->writes && distance != 0))
            return false;
    }
    return true;
}

static bool find_holding(const Stage *stage, const List *touches, int axis, int *along) {
    const Var *var = ((Touch *)touches->items[0])->reference->var;
    *along = SAME_FOR_ALL;
    FOR_ALL (const Touch, touch, touches) {
        const Stmt *loop = touch->writes ? loop_on(stage, touch->stmt, axis) : NULL;
        if (!loop)
            continue;
        for (*along = 0; *along < var->rank; ++*along)
            if (is_stepped_by(stage, touches, axis, *along))
                return true;
        *along = PRIVATE_TO_PASS;
        return is_private_to(var, loop);
    }
    return true;
}

/* Whether loops with equal bounds step through the dimension, so that fusion is likely to drop it.
 */
static bool may_contract(const List *touches, int dimension) {
    const Stmt *first = NULL;
    FOR_ALL (const Touch, touch, touches) {
        const Var *counter = touch->reference->args[dimension]->var;
        const Stmt *loop = counter && counter->kind == VAR_COUNTER ? counter->loop : NULL;
        first = first ? first : loop;
        if (!loop || loop->low != first->low || loop->high != first->high)
            return false;
    }
    return true;
}

static void hold_if_small(Stage *stage, const List *touches, Holding *holding) {
    const Var *var = ((Touch *)touches->items[0])->reference->var;
    double elements = 1, longest = 0;
    for (int i = 0; i < var->rank; i++)
        if (i != holding->along[0] && i != holding->along[1]) {
            const double extent = preset_value(span(var->low[i], var->high[i]));
            elements *= extent;
            longest = MAX(longest, extent);
            holding->is_column |= !is_short(var->low[i], var->high[i]) && !may_contract(touches, i);
        }
    if (holding->along[0] == PRIVATE_TO_PASS
            ? elements <= MAX_PRIVATE_ELEMENTS
            : elements <= MAX_HELD_ELEMENTS && longest <= MAX_HELD_EXTENT)
        map_put(stage->holdings, var, holding);
}

void find_holdings(Stage *stage, const List *all_touches) {
    const Stmt *first = stage->statements->items[0], *last = list_last(stage->statements);
    stage->holdings = map_of_pointers();
    for (int axis = 0; axis < stage->plan.axes; axis++)
        stage->periods[axis] = find_period(stage, all_touches, axis);
    FOR_ALL (const List, touches, all_touches) {
        const Var *var = ((Touch *)touches->items[0])->reference->var;
        bool can_hold = var->kind == VAR_LOCAL && var->first_use >= first->order &&
                        var->last_use <= last->end &&
                        (!stage->repeated || is_private_to(var, stage->repeated));
        Holding *holding = NEW(Holding, {SAME_FOR_ALL, SAME_FOR_ALL});
        for (int axis = 0; axis < stage->plan.axes && can_hold; axis++)
            can_hold = find_holding(stage, touches, axis, &holding->along[axis]);
        if (can_hold)
            hold_if_small(stage, touches, holding);
    }
}
