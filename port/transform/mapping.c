/* Which loops become a kernel's axes. */
#include "port/ir/inequalities.h"
#include "port/transform/stage.h"

typedef struct {
    const Stmt *loop;
    const Expr *counter, *low, *high;
} Hull;

/* Wherever a subscript with a stride starts, the array has room for only so many passes. */
static void narrow_by_stride(Hull *hull, const Expr *subscript, const Expr *extent) {
    const Stmt *loop = hull->loop;
    const long stride = factor_of(subscript, hull->counter);
    const Expr *start = minus(subscript, product(whole(stride), hull->counter));
    if (labs(stride) < 2 || !is_size(loop->low) || !is_fixed(start))
        return;
    FOR_ALL (const Stmt, inner, all_statements(list_of(loop)))
        if (inner->counter && mentions(start, inner->counter))
            return;
    const Expr *more = binary("/", offset(extent, -1), whole(labs(stride)));
    hull->high = smaller(hull->high, plus(loop->low, more));
}

/* A subscript that each pass is sure to use keeps the counter within its array's bounds. */
static void narrow_to(Hull *hull, const Expr *expr) {
    for (int i = 0; i < expr->count && !is_operator(expr, "? && ||"); i++) {
        long distance;
        narrow_to(hull, expr->args[i]);
        if (expr->var && differ_by(expr->args[i], hull->counter, &distance)) {
            hull->low = larger(hull->low, offset(expr->var->low[i], -distance));
            hull->high = smaller(hull->high, offset(expr->var->high[i], -distance));
        } else if (expr->var) {
            narrow_by_stride(hull, expr->args[i], span(expr->var->low[i], expr->var->high[i]));
        }
    }
}

bool find_hull(const Stmt *loop, const Expr **low, const Expr **high) {
    *low = loop->low;
    *high = loop->high;
    if (is_size(*low) && is_size(*high))
        return true;
    const List *block = loop->body;
    while (block->count == 1 && ((Stmt *)block->items[0])->kind == STMT_DO)
        block = ((Stmt *)block->items[0])->body;
    Hull hull = {loop, scalar(loop->counter), NULL, NULL};
    FOR_ALL (const Stmt, stmt, block)
        if (stmt->target) {
            narrow_to(&hull, stmt->target);
            narrow_to(&hull, stmt->value);
        }
    *low = is_size(*low) ? *low : hull.low;
    *high = is_size(*high) ? *high : hull.high;
    return *low && *high;
}

/* Sets of axes. */
typedef unsigned Axes;

/* The axis that the loop runs along, if that is still free. On its own, a loop through a table of
 * one dimension is on neither of two axes. */
static int free_axis(const Plan *plan, const Stmt *loop, Axes taken) {
    if (loop->kind != STMT_DO || (plan->axes == 2 && taken == 0 && loop->widest < 2))
        return -1;
    for (int axis = 0; axis < plan->axes; axis++)
        if (plan->dimensions[axis] == loop->dimension && !(taken & 1U << axis))
            return axis;
    return -1;
}

bool can_map(const Stmt *loop) {
    const Expr *low, *high;
    return loop->is_parallel && find_hull(loop, &low, &high);
}

typedef struct {
    const Plan *plan;
    Stage *stage; /* to fill in, or NULL */
    bool is_filled, is_wasteful;
} Mapping;

/* Gives the axes that were mapped within. */
static Axes map_block(Mapping *mapping, const List *block, Axes taken) {
    Axes within = 0;
    FOR_ALL (const Stmt, stmt, block) {
        const int axis = free_axis(mapping->plan, stmt, taken);
        const Axes own = axis >= 0 && can_map(stmt) ? 1U << axis : 0;
        if (own && mapping->stage) {
            Var **counter = &mapping->stage->counters[axis];
            *counter =
                *counter ? *counter : var_new(stmt->counter->name, stmt->line, VAR_COUNTER, INT4);
            map_put(mapping->stage->mapped, stmt->counter, *counter);
        }
        const Axes inner = own | map_block(mapping, stmt->body, taken | own) |
                           map_block(mapping, stmt->other, taken);
        mapping->is_filled |= (taken | own) + 1 == 1U << mapping->plan->axes;
        mapping->is_wasteful |= axis >= 0 && !(inner & 1U << axis);
        within |= inner;
    }
    return within;
}

bool suits(const Plan *plan, const Stmt *stmt) {
    Mapping mapping = {.plan = plan};
    map_block(&mapping, list_of(stmt), 0);
    return mapping.is_filled && !mapping.is_wasteful;
}

void map_loops(Stage *stage) {
    stage->mapped = map_of_pointers();
    map_block(&(Mapping){&stage->plan, stage, false, false}, stage->statements, 0);
}

int axis_of(const Stage *stage, const Stmt *stmt) {
    const Var *counter = stmt->counter ? map_get(stage->mapped, stmt->counter) : NULL;
    return !counter ? -1 : counter == stage->counters[1];
}

const Stmt *loop_on(const Stage *stage, const Stmt *stmt, int axis) {
    do
        stmt = stmt->parent;
    while (stmt && axis_of(stage, stmt) != axis);
    return stmt;
}
