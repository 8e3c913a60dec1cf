#include "port/transform/kernel.h"

enum { MAX_REPEAT_DEPTH = 4 };

/* Once so many statements have been tried in vain, a stage looks only a little further than the
 * last one reached. That keeps the search linear. */
enum { MAX_WASTE = 10000, LEAST_WINDOW = 4 };

/* The best first: the fastest dimension on the first axis, so that neighbours' accesses coalesce.
 */
static const Plan plans[] = {{2, {0, 1}}, {2, {0, 2}}, {2, {1, 2}}, {2, {2, 3}}, {1, {0}},
                             {1, {1}},    {1, {2}},    {1, {3}},    {0, {0}}};
static const Plan *const serial = &plans[G_N_ELEMENTS(plans) - 1];

typedef struct {
    Routine *routine;
    List *kernels;
    Map *best_plans;
    /* Of the block at hand. */
    List *block, *steps;
    Stmt *repeated;
    int depth;
    size_t waste, window;
} Scheduler;

static bool has_loop(const Stmt *stmt) {
    bool found = is_loop(stmt);
    FOR_ALL (const Stmt, inner, stmt->body)
        found = found || has_loop(inner);
    FOR_ALL (const Stmt, inner, stmt->other)
        found = found || has_loop(inner);
    return found;
}

/* A copy or an edge is too little work to be worth a launch in each pass of a loop around it. */
static bool is_worth_sharing(const Stmt *stmt) {
    return stmt->dimension >= 0 && !stmt->is_added && can_map(stmt);
}

/* How many such loops lie one inside another. */
static int parallel_depth(const List *block) {
    int deepest = 0;
    FOR_ALL (const Stmt, stmt, block) {
        const int inner = parallel_depth(stmt->body) + is_worth_sharing(stmt);
        const int other = parallel_depth(stmt->other);
        deepest = MAX(deepest, MAX(inner, other));
    }
    return deepest;
}

/* NULL for a statement without loops, which any kernel can take. */
static const Plan *best_plan(Scheduler *scheduler, const Stmt *stmt) {
    if (!map_has(scheduler->best_plans, stmt)) {
        const Plan *plan = has_loop(stmt) ? plans : NULL;
        while (plan && plan != serial && !suits(plan, stmt))
            plan++;
        map_put(scheduler->best_plans, stmt, plan);
    }
    return map_get(scheduler->best_plans, stmt);
}

static size_t add_kernel(Scheduler *scheduler, const Stage *stage, const char *ends_because) {
    Kernel *kernel = NEW(Kernel, stage, (int)scheduler->kernels->count + 1, ends_because,
                         .body = item_statements(stage));
    list_add(scheduler->kernels, kernel);
    list_add(scheduler->steps, NEW(Step, .kernel = kernel));
    if (scheduler->waste > MAX_WASTE)
        scheduler->window = MAX(LEAST_WINDOW, 2 * stage->statements->count);
    return stage->statements->count;
}

/* Adds a kernel for the statements from `begin` on, at least through `needed` and before `end`.
 * Gives how many it took, or 0 and the reason. */
static size_t add_longest(Scheduler *scheduler, const Plan *plan, size_t begin, size_t needed,
                          size_t end, const char **reason) {
    for (const char *cut = NULL; end > needed; *reason = cut) {
        const Stage *stage =
            stage_new(plan, list_slice(scheduler->block, begin, end), scheduler->repeated);
        if (!stage->conflict.later)
            return add_kernel(scheduler, stage, cut);
        cut = describe_conflict(stage->conflict);
        scheduler->waste += all_statements(stage->statements)->count;
        while (end > begin && ((Stmt *)scheduler->block->items[end - 1])->end >=
                                  stage->conflict.later->stmt->order)
            end--;
    }
    return 0;
}

/* What lies under a chain of IFs that each have one statement. */
static Stmt *core_of(Stmt *stmt) {
    while (stmt->kind == STMT_IF && stmt->body->count == 1 && stmt->other->count == 0 &&
           stmt->is_added)
        stmt = stmt->body->items[0];
    return stmt;
}

static Stmt *guarded(int line, const Expr *condition, Stmt *stmt) {
    Stmt *guard = branch(line, condition, list_of(stmt));
    guard->is_added = true;
    guard->dimension = -1;
    return guard;
}

/* An IF as one for each statement that it holds, so that kernels can end between them. */
static List *distributed(Stmt *stmt, Stmt *repeated) {
    if (stmt->kind != STMT_IF || !has_loop(stmt))
        return list_of(stmt);
    List *parts = list_new();
    const Expr *condition = stmt->value;
    if (!is_fixed(condition)) {
        condition = scalar(var_new("taken", stmt->line, VAR_LOCAL, LOGICAL));
        condition->var->loop = repeated;
        list_add(parts, assignment(stmt->line, condition, stmt->value));
    }
    for (int side = 0; side < 2; side++)
        FOR_ALL (Stmt, inner, side ? stmt->other : stmt->body)
            FOR_ALL (Stmt, part, distributed(inner, repeated))
                list_add(parts,
                         guarded(stmt->line, side ? unary("!", condition) : condition, part));
    return parts;
}

static void replace(Scheduler *scheduler, size_t at, const List *parts) {
    List *block = list_slice(scheduler->block, 0, at);
    list_extend(block, parts);
    list_extend(block, list_slice(scheduler->block, at + 1, scheduler->block->count));
    *scheduler->block = *block;
    number_statements(scheduler->routine->body);
}

static Stmt *under_guards(Stmt *guards, Stmt *stmt) {
    if (guards->kind != STMT_IF)
        return stmt;
    return guarded(guards->line, guards->value, under_guards(guards->body->items[0], stmt));
}

static void schedule_block(Scheduler scheduler);

/* The host runs the loop, and any guards move inside it. */
static size_t add_repeat(Scheduler *scheduler, size_t at, const char *reason) {
    Stmt *guards = scheduler->block->items[at], *loop = core_of(guards);
    if (guards != loop) {
        FOR_ALL (Stmt, inner, loop->body)
            *inner_at = under_guards(guards, inner);
        replace(scheduler, at, list_of(loop));
    }
    Scheduler inner = *scheduler;
    inner.block = loop->body;
    inner.steps = list_new();
    inner.repeated = loop;
    inner.depth++;
    schedule_block(inner);
    list_add(scheduler->steps, NEW(Step, NULL, loop, inner.steps, reason));
    return 1;
}

/* For a statement that its best plan cannot take. Gives 0 if it was cut into others. */
static size_t add_alone(Scheduler *scheduler, size_t at, const char *reason) {
    Stmt *stmt = scheduler->block->items[at], *core = core_of(stmt);
    if (core->kind == STMT_IF) {
        replace(scheduler, at, distributed(stmt, scheduler->repeated));
        return 0;
    }
    const bool can_repeat = core->kind == STMT_DO && is_size(core->low) && is_size(core->high) &&
                            scheduler->depth < MAX_REPEAT_DEPTH;
    const int depth = can_repeat ? parallel_depth(core->body) : 0;
    const char *ignored;
    for (const Plan *plan = plans; plan != serial && depth <= plan->axes; plan++)
        if (suits(plan, stmt) && add_longest(scheduler, plan, at, at, at + 1, &ignored))
            return 1;
    if (depth > 0)
        return add_repeat(scheduler, at, reason);
    return add_kernel(scheduler, stage_new(serial, list_of(stmt), scheduler->repeated), reason);
}

static bool joins(Scheduler *scheduler, const Plan *plan, const Stmt *stmt) {
    const Plan *own = best_plan(scheduler, stmt);
    return !own || (own == plan && (plan != serial || parallel_depth(list_of(stmt)) == 0));
}

static size_t add_next(Scheduler *scheduler, size_t begin) {
    Stmt **statements = (Stmt **)scheduler->block->items;
    size_t nest = begin;
    while (statements[nest + 1] && !best_plan(scheduler, statements[nest]))
        nest++;
    const Plan *plan = best_plan(scheduler, statements[nest]);
    plan = plan ? plan : serial;
    size_t end = nest;
    while (statements[end] && end - nest < scheduler->window &&
           joins(scheduler, plan, statements[end]))
        end++;
    const char *reason = NULL;
    const size_t taken = add_longest(scheduler, plan, begin, nest, end, &reason);
    if (taken > 0)
        return taken;
    if (begin < nest)
        return add_longest(scheduler, serial, begin, begin, nest, &reason);
    return add_alone(scheduler, nest, reason);
}

static void schedule_block(Scheduler scheduler) {
    scheduler.window = MAX_STATEMENTS;
    for (size_t done = 0; done < scheduler.block->count;)
        done += add_next(&scheduler, done);
}

Schedule schedule_routine(Routine *routine) {
    const Schedule schedule = {list_new(), list_new()};
    schedule_block((Scheduler){routine, schedule.kernels, map_of_pointers(), routine->body,
                               .steps = schedule.steps});
    FOR_ALL (Kernel, kernel, schedule.kernels) {
        fuse(kernel);
        contract_locals(kernel);
        store_once(kernel);
        move_loads(kernel);
        fuse_strips(kernel);
        place_variables(kernel);
        find_habits(kernel);
    }
    return schedule;
}
