/* Which loops become a kernel's axes. */
#include "port/transform/stage.h"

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
