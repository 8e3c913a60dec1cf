#include "port/transform/stage.h"

#include "port/analysis/cover.h"
#include "port/ir/inequalities.h"

enum {
    SIDE = 2 * MAX_SHIFT + 1,
    MAX_COPIES = 13, /* of a temporary; beyond that, memory is cheaper than work */
};

int shift_index(Shift shift) {
    if (labs(shift.along[0]) > MAX_SHIFT || labs(shift.along[1]) > MAX_SHIFT)
        return -1;
    return (int)(shift.along[0] + MAX_SHIFT + SIDE * (shift.along[1] + MAX_SHIFT));
}

Shift shift_at(int index) {
    return (Shift){{index % SIDE - MAX_SHIFT, index / SIDE - MAX_SHIFT}};
}

/* 0 if it goes too far. */
static Shifts bit_of(Shift shift) {
    const int index = shift_index(shift);
    return index < 0 ? 0 : (Shifts)1 << index;
}

static size_t first_order(const Stage *stage) {
    return ((Stmt *)stage->statements->items[0])->order;
}

Shifts *needs_of(const Stage *stage, const Stmt *stmt) {
    return &stage->needs[stmt->order - first_order(stage)];
}

const Expr *at_point(const Expr *reference, void *data) {
    const Point *point = data;
    if (reference->var->kind != VAR_COUNTER)
        return reference;
    Var *axis = map_get(point->stage->mapped, reference->var);
    const Stmt *loop = reference->var->loop;
    if (axis) {
        const int which = axis == point->stage->counters[1];
        const Expr *index = offset(scalar(axis), point->shift.along[which]);
        const Period period = point->stage->periods[which];
        return period.low && point->shift.along[which] != 0 ? wrapped(period, index) : index;
    }
    return loop && loop->is_added && loop->low == loop->high ? loop->low : reference;
}

Shift owner_of(const Point *point, const Expr *reference) {
    const Holding *holding = map_get(point->stage->holdings, reference->var);
    Shift owner = {{0}};
    for (int axis = 0; axis < point->stage->plan.axes; axis++) {
        const int along = holding->along[axis];
        if (along == PRIVATE_TO_PASS)
            owner.along[axis] = point->shift.along[axis];
        else if (along >= 0)
            owner.along[axis] = distance_in(reference->args[along]);
    }
    return owner;
}

/* The touches of each variable, and the variables in the order of their first. */
typedef struct {
    Map *by_var;
    List *all;
} Touches;

static void add_touches(Touches *touches, const List *more) {
    FOR_ALL (const Touch, touch, more) {
        List *own = list_at(touches->by_var, touch->reference->var);
        if (own->count == 0)
            list_add(touches->all, own);
        list_add(own, touch);
    }
}

typedef struct {
    const Stmt *stmt;
    Shift shift;
} Demand;

typedef struct {
    Stage *stage;
    const Touches *touches;
    Map *copies; /* the Shifts of each temporary */
    List *demands;
    List *too_wide; /* temporaries */
} Demands;

static void demand(Demands *demands, const Stmt *stmt, Shift shift) {
    const Stage *stage = demands->stage;
    for (; stmt && stmt->order >= first_order(stage); stmt = stmt->parent) {
        const Shifts bit = bit_of(shift);
        if (*needs_of(stage, stmt) & bit)
            return;
        *needs_of(stage, stmt) |= bit;
        list_add(demands->demands, NEW(Demand, stmt, shift));
    }
}

static void demand_copy(Demands *demands, Var *var, Shift owner) {
    if (!map_has(demands->copies, var))
        map_put(demands->copies, var, allocate(sizeof(Shifts)));
    Shifts *copies = map_get(demands->copies, var);
    const Holding *holding = map_get(demands->stage->holdings, var);
    if (!bit_of(owner) ||
        __builtin_popcountl(*copies | bit_of(owner)) > (holding->is_column ? 1 : MAX_COPIES)) {
        list_add(demands->too_wide, var);
        return;
    }
    if (*copies & bit_of(owner))
        return;
    *copies |= bit_of(owner);
    Point own = {demands->stage, {{0}}};
    FOR_ALL (const Touch, touch, list_at(demands->touches->by_var, var)) {
        if (!touch->writes)
            continue;
        const Shift written = owner_of(&own, rewritten(touch->stmt->target, at_point, &own));
        const Shift shift = {
            {owner.along[0] - written.along[0], owner.along[1] - written.along[1]}};
        if (shift_index(shift) < 0)
            list_add(demands->too_wide, var);
        else
            demand(demands, touch->stmt, shift);
    }
}

/* Follows reads back from what is written to memory. False if temporaries had to be given up. */
static bool find_needs(Stage *stage, const List *statements, const Touches *touches) {
    Demands demands = {stage, touches, map_of_pointers(), list_new(), list_new()};
    stage->needs = allocate(statements->count * sizeof(Shifts));
    FOR_ALL (const Stmt, stmt, statements)
        if (stmt->target && !map_has(stage->holdings, stmt->target->var))
            demand(&demands, stmt, (Shift){{0}});
    for (size_t i = 0; i < demands.demands->count; i++) {
        const Demand *next = demands.demands->items[i];
        Point point = {stage, next->shift};
        FOR_ALL (const Expr, read, reads_of(next->stmt))
            if (map_has(stage->holdings, read->var))
                demand_copy(&demands, read->var,
                            owner_of(&point, rewritten(read, at_point, &point)));
    }
    FOR_ALL (const Var, var, demands.too_wide)
        g_hash_table_remove(stage->holdings, var);
    return demands.too_wide->count == 0;
}

/* The first work-item does a write that is on no pass of the axis, so there must be one. */
static void find_range(Stage *stage, const List *statements, int axis) {
    bool needs_first = false;
    FOR_ALL (const Stmt, stmt, statements) {
        if (!stmt->target || map_has(stage->holdings, stmt->target->var))
            continue;
        const Stmt *loop = loop_on(stage, stmt, axis);
        const Expr *low, *high;
        needs_first |= !loop;
        if (loop && find_hull(loop, &low, &high)) {
            stage->low[axis] = smaller(stage->low[axis], low);
            stage->high[axis] = larger(stage->high[axis], high);
        }
    }
    stage->low[axis] = stage->low[axis] ? stage->low[axis] : whole(1);
    if (needs_first || !stage->high[axis])
        stage->high[axis] = larger(stage->high[axis], stage->low[axis]);
}

static List *touches_at(Point *point, const Stmt *stmt) {
    const Stage *stage = point->stage;
    List *system = list_new();
    FOR_ALL (const Expr, inequality, bounds_around(stmt))
        list_add(system, rewritten(inequality, at_point, point));
    const bool writes_memory = stmt->target && !map_has(stage->holdings, stmt->target->var);
    for (int axis = 0; axis < stage->plan.axes; axis++)
        require_within(system, scalar(stage->counters[axis]), stage->low[axis],
                       writes_memory && !loop_on(stage, stmt, axis) ? stage->low[axis]
                                                                    : stage->high[axis]);
    return touches_in(stmt, system, at_point, point);
}

static bool touches_memory(const Stage *stage, const Stmt *stmt) {
    FOR_ALL (const Expr, reference, references_of(stmt)) {
        const Var *var = reference->var;
        if (var->kind == VAR_ARGUMENT ? var->intent != INTENT_IN
                                      : var->kind == VAR_LOCAL && !map_has(stage->holdings, var))
            return true;
    }
    return false;
}

static void find_first_conflict(Stage *stage, const List *statements) {
    Touches touches = {map_of_pointers(), list_new()};
    FOR_ALL (const Stmt, stmt, statements) {
        const Shifts needs = touches_memory(stage, stmt) ? *needs_of(stage, stmt) : 0;
        for (int index = 0; index < SHIFTS; index++)
            if (needs >> index & 1)
                add_touches(&touches, touches_at(&(Point){stage, shift_at(index)}, stmt));
    }
    FOR_ALL (const List, own, touches.all) {
        if (map_has(stage->holdings, ((Touch *)own->items[0])->reference->var))
            continue;
        for (int axis = 0; axis < stage->plan.axes; axis++) {
            const Conflict found = find_conflict(own, stage->counters[axis], first_order(stage));
            const Touch *known = stage->conflict.later;
            if (found.later && (!known || found.later->stmt->order < known->stmt->order))
                stage->conflict = found;
        }
    }
}

Stage *stage_new(const Plan *plan, const List *block, const Stmt *repeated) {
    Stage *stage = NEW(Stage, *plan, block, repeated, .mapped = NULL);
    const List *statements = all_statements(block);
    map_loops(stage);
    Touches touches = {map_of_pointers(), list_new()};
    FOR_ALL (const Stmt, stmt, statements)
        add_touches(&touches, touches_in(stmt, NULL, NULL, NULL));
    find_holdings(stage, touches.all);
    while (!find_needs(stage, statements, &touches))
        continue;
    for (int axis = 0; axis < plan->axes; axis++)
        find_range(stage, statements, axis);
    find_first_conflict(stage, statements);
    return stage;
}
