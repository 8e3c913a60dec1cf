#include "port/ir/inequalities.h"
#include "port/transform/kernel.h"

typedef struct {
    Point point;
    bool is_within[MAX_AXES]; /* a loop of that axis, so that the shift along it is set */
    Map *copies;              /* of each temporary, by shift */
} Item;

static const char *suffix_of(const Stage *stage, Shift owner) {
    const char *suffix = "";
    for (int axis = 0; axis < stage->plan.axes; axis++)
        if (owner.along[axis] != 0)
            suffix = format("%s_%s%c%ld", suffix, stage->counters[axis]->name,
                            owner.along[axis] < 0 ? 'm' : 'p', labs(owner.along[axis]));
    return suffix;
}

static Var *copy_of(Item *item, const Var *var, const Holding *holding, Shift owner) {
    if (!map_has(item->copies, var))
        map_put(item->copies, var, allocate(SHIFTS * sizeof(Var *)));
    Var **copy = (Var **)map_get(item->copies, var) + shift_index(owner);
    if (*copy)
        return *copy;
    Var *made = *copy = var_like(var);
    made->name = format("%s%s", var->name, suffix_of(item->point.stage, owner));
    made->store = STORE_ITEM;
    made->value = NULL;
    made->rank = 0;
    for (int i = 0; i < var->rank; i++)
        if (i != holding->along[0] && i != holding->along[1]) {
            made->low[made->rank] = var->low[i];
            made->high[made->rank++] = var->high[i];
        }
    return made;
}

static const Expr *in_item(const Expr *reference, void *data) {
    Item *item = data;
    const Holding *holding = map_get(item->point.stage->holdings, reference->var);
    if (!holding)
        return at_point(reference, &item->point);
    const Expr *subscripts[MAX_RANK];
    for (int i = 0, kept = 0; i < reference->count; i++)
        if (i != holding->along[0] && i != holding->along[1])
            subscripts[kept++] = reference->args[i];
    return element(copy_of(item, reference->var, holding, owner_of(&item->point, reference)),
                   subscripts);
}

static bool is_needed(const Item *item, const Stmt *stmt) {
    const Shifts needs = *needs_of(item->point.stage, stmt);
    for (int index = 0; index < SHIFTS; index++) {
        bool fits = needs >> index & 1;
        for (int axis = 0; axis < MAX_AXES && fits; axis++)
            fits = !item->is_within[axis] ||
                   shift_at(index).along[axis] == item->point.shift.along[axis];
        if (fits)
            return true;
    }
    return false;
}

/* Adds `body` for the work-items from `low` to `high` along the axis. */
static void add_range(List *block, const Stage *stage, int axis, int line, const Expr *low,
                      const Expr *high, List *body) {
    low = is_at_most(low, stage->low[axis], NULL) ? NULL : low;
    high = is_at_most(stage->high[axis], high, NULL) ? NULL : high;
    if (axis == 0) {
        list_add(block, NEW(Stmt, STMT_STRIP, line, .low = low, .high = high, .body = body,
                            .other = list_new()));
        return;
    }
    const Expr *row = scalar(stage->counters[axis]);
    if (low && low == high)
        list_add(block, branch(line, binary("==", row, low), body));
    else if (low || high)
        list_add(block, branch(line,
                               conjunction(low ? binary(">=", row, low) : NULL,
                                           high ? binary("<=", row, high) : NULL),
                               body));
    else
        list_extend(block, body);
}

static List *translated(Item item, const List *block);

/* For a neighbour across a cyclic axis, the loop's bounds become a condition. */
static void add_wrapped(List *block, Item *item, const Stmt *loop, int axis) {
    const Stage *stage = item->point.stage;
    const Period period = stage->periods[axis];
    const Expr *index = at_point(scalar(loop->counter), &item->point), *inside = NULL;
    if (loop->low != period.low)
        inside = binary(">=", index, rewritten(loop->low, in_item, item));
    if (loop->high != period.high)
        inside = conjunction(inside, binary("<=", index, rewritten(loop->high, in_item, item)));
    List *body = translated(*item, loop->body);
    add_range(block, stage, axis, loop->line, stage->low[axis], stage->high[axis],
              inside ? list_of(branch(loop->line, inside, body)) : body);
}

static void add_passes(List *block, Item item, const Stmt *loop, int axis) {
    const Stage *stage = item.point.stage;
    item.is_within[axis] = true;
    for (long shift = -MAX_SHIFT; shift <= MAX_SHIFT; shift++) {
        item.point.shift.along[axis] = shift;
        if (!is_needed(&item, loop))
            continue;
        if (stage->periods[axis].low && shift != 0) {
            add_wrapped(block, &item, loop, axis);
            continue;
        }
        const Expr *low = offset(rewritten(loop->low, in_item, &item), -shift);
        const Expr *high = offset(rewritten(loop->high, in_item, &item), -shift);
        if (!is_at_most(offset(high, 1), stage->low[axis], NULL) &&
            !is_at_most(offset(stage->high[axis], 1), low, NULL))
            add_range(block, stage, axis, loop->line, low, high, translated(item, loop->body));
    }
}

/* Outside the loops of an axis, only its first work-item writes to memory. */
static void add_assignment(List *block, const Item *item, Stmt *copy) {
    const Stage *stage = item->point.stage;
    List *once = list_of(copy);
    for (int axis = 0; axis < stage->plan.axes && copy->target->var->store == STORE_MEMORY; axis++)
        if (!item->is_within[axis]) {
            List *outer = list_new();
            add_range(outer, stage, axis, copy->line, stage->low[axis], stage->low[axis], once);
            once = outer;
        }
    list_extend(block, once);
}

static List *translated(Item item, const List *block) {
    List *result = list_new();
    FOR_ALL (const Stmt, stmt, block) {
        const int axis = axis_of(item.point.stage, stmt);
        if (!is_needed(&item, stmt))
            continue;
        if (axis >= 0) {
            add_passes(result, item, stmt, axis);
            continue;
        }
        if (stmt->kind == STMT_DO && stmt->is_added && stmt->low == stmt->high) {
            list_extend(result, translated(item, stmt->body));
            continue;
        }
        Stmt *copy = stmt_like(stmt);
        rewrite_block(list_of(copy), in_item, &item);
        copy->origins = list_of(stmt);
        copy->body = translated(item, stmt->body);
        copy->other = translated(item, stmt->other);
        if (copy->target)
            add_assignment(result, &item, copy);
        else
            list_add(result, copy);
    }
    return result;
}

List *item_statements(const Stage *stage) {
    return translated((Item){{stage, {{0}}}, .copies = map_of_pointers()}, stage->statements);
}
