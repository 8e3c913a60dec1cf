/* Statements. A jump sets a flag, and what it would skip runs only while that is not set. */
#include "port/lower/lowering.h"

struct Loop {
    Loop *outer; /* NULL for the procedure itself */
    const char *name;
    const Expr *variable, *value; /* of a DO, and what it holds in this pass */
    const Expr *left, *skipped;   /* the flags of EXIT or RETURN, and of CYCLE; or NULL */
};

/* Like the others here, it gives the flags that may have been set. */
static List *lower_block(Lowering lowering, const List *actions);

static const Expr *none_of(const List *flags) {
    const Expr *none = NULL;
    FOR_ALL (const Expr, flag, flags)
        none = conjunction(none, unary("!", flag));
    return none;
}

static void add_flags(List *flags, const List *more, const Expr *except) {
    FOR_ALL (const Expr, flag, more)
        if (flag != except && !list_has(flags, flag))
            list_add(flags, flag);
}

static List *with_flag_cleared(const Expr *flag, const List *block) {
    List *all = flag ? list_of(assignment(flag->var->line, flag, truth(false))) : list_new();
    list_extend(all, block);
    return all;
}

static const Expr *lower_target(Lowering *lowering, const Node *node) {
    const Expr *target = lower_reference(lowering, node, NULL);
    if (!target->var || target->var->kind == VAR_COUNTER)
        refuse(node->line,
               "`%s` cannot be assigned here: it is constant, or has an initial value "
               "and so is saved between calls",
               node->text);
    return target;
}

static List *lower_jump(Lowering *lowering, const Action *action) {
    const bool cycles = action->kind == ACTION_CYCLE;
    Loop *loop = lowering->loop;
    for (;; loop = loop->outer) {
        const bool is_it = action->kind == ACTION_RETURN
                               ? !loop->outer
                               : !action->name || same(action->name, loop->name);
        if (!loop->outer && action->kind != ACTION_RETURN)
            refuse(action->line, "EXIT is supported only from a loop");
        if (loop->variable && !(is_it && cycles))
            list_add(lowering->block, assignment(action->line, loop->variable, loop->value));
        if (is_it)
            break;
    }
    const Expr **flag = cycles ? &loop->skipped : &loop->left;
    if (!*flag)
        *flag = scalar(var_new(cycles        ? "cycled"
                               : loop->outer ? "exited"
                                             : "returned",
                               action->line, VAR_LOCAL, LOGICAL));
    list_add(lowering->block, assignment(action->line, *flag, truth(true)));
    return list_of(*flag);
}

/* `flags` gets those that end the loop. */
static List *lower_pass(Lowering lowering, const Action *action, Loop *loop, List *flags) {
    lowering.loop = loop;
    lowering.block = list_new();
    const List *set = lower_block(lowering, action->body);
    add_flags(flags, set, loop->skipped);
    return with_flag_cleared(loop->skipped, lowering.block);
}

static List *finish_loop(Lowering *lowering, const Loop *loop, const Stmt *stmt,
                         const List *flags) {
    List *beyond = list_new();
    list_extend(lowering->block, with_flag_cleared(loop->left, list_of(stmt)));
    add_flags(beyond, flags, loop->left);
    return beyond;
}

static const Expr *held(Lowering *lowering, int line, const Expr *bound, Map *written) {
    return reads_any(bound, written) ? saved(lowering, "bound", line, bound) : bound;
}

/* A step other than 1 or -1 is a multiple of a counter that starts at 0. */
static List *lower_do(Lowering *lowering, const Action *action) {
    const Node *range = action->value;
    const int line = action->line;
    const Expr *variable = lower_target(lowering, action->target);
    if (!is_integer(variable->type) || variable->count > 0)
        refuse(line, "a DO variable must be an integer scalar");
    const Expr *first = lower_index(lowering, range->left),
               *last = lower_index(lowering, range->right);
    const Expr *step = range->stride ? lower_index(lowering, range->stride) : whole(1);
    const bool is_unit = step->known && labs(step->whole) == 1;
    Stmt *stmt = loop_new(
        line, is_unit ? variable->var->name : format("%s_pass", variable->var->name), first, last);
    const Expr *value = scalar(stmt->counter);
    if (!is_unit) {
        first = is_fixed(first) ? first : saved(lowering, "first", line, first);
        step = is_fixed(step) ? step : saved(lowering, "step", line, step);
        value = plus(first, product(step, value));
    }
    Loop loop = {lowering->loop, action->name, variable, converted(value, variable->type),
                 NULL,           NULL};
    List *flags = list_new();
    set_counting(variable->var, loop.value);
    const List *pass = lower_pass(*lowering, action, &loop, flags);
    set_counting(variable->var, NULL);
    list_extend(stmt->body,
                flags->count ? list_of(branch(line, none_of(flags), (List *)pass)) : pass);

    Map *written = written_in(stmt->body);
    g_hash_table_add(written, variable->var);
    first = held(lowering, line, first, written);
    last = held(lowering, line, last, written);
    const Expr *reach = plus(minus(last, first), step);
    const Expr *passes = is_unit ? product(reach, step) : binary("/", reach, step);
    stmt->downward = is_unit && step->whole < 0;
    stmt->low = !is_unit ? whole(0) : stmt->downward ? last : first;
    stmt->high = !is_unit ? offset(passes, -1) : stmt->downward ? first : last;
    /* The value that it has after the last pass. Inside, only the counter is read. */
    list_add(lowering->block,
             assignment(line, variable, plus(first, product(step, call("max", passes, whole(0))))));
    return finish_loop(lowering, &loop, stmt, flags);
}

static List *lower_while(Lowering *lowering, const Action *action) {
    Loop loop = {lowering->loop, .name = action->name};
    Stmt *stmt = stmt_new(STMT_WHILE, action->line);
    Lowering test = *lowering;
    test.block = stmt->body;
    const Expr *condition = action->value ? lower_value(&test, action->value, NULL) : NULL;
    List *flags = list_new(), *pass = lower_pass(*lowering, action, &loop, flags);
    if (stmt->body->count > 0) {
        const Action exit = {ACTION_EXIT, action->line, .name = NULL};
        Stmt *choice = branch(action->line, condition, pass);
        test.block = choice->other;
        test.loop = &loop;
        add_flags(flags, lower_jump(&test, &exit), NULL);
        pass = list_of(choice);
        condition = NULL;
    }
    list_extend(stmt->body, pass);
    stmt->value = conjunction(none_of(flags), condition);
    if (!stmt->value)
        refuse(action->line, "this loop never ends");
    return finish_loop(lowering, &loop, stmt, flags);
}

static List *lower_if(Lowering lowering, const Action *action) {
    const Expr *condition = lower_value(&lowering, action->value, NULL);
    if (condition->known)
        return lower_block(lowering, condition->whole ? action->body : action->other);
    Stmt *stmt = stmt_new(STMT_IF, action->line);
    stmt->value = condition;
    list_add(lowering.block, stmt);
    lowering.block = stmt->body;
    List *flags = lower_block(lowering, action->body);
    lowering.block = stmt->other;
    add_flags(flags, lower_block(lowering, action->other), NULL);
    return flags;
}

static List *lower_action(Lowering lowering, const Action *action) {
    deepen(&lowering, action->line);
    if (action->kind == ACTION_IF)
        return lower_if(lowering, action);
    if (action->kind == ACTION_DO || action->kind == ACTION_WHILE)
        return (action->kind == ACTION_DO ? lower_do : lower_while)(&lowering, action);
    if (action->kind >= ACTION_EXIT)
        return lower_jump(&lowering, action);
    if (action->kind == ACTION_CALL) {
        lower_call(&lowering, action->value, UNIT_SUBROUTINE, NULL);
    } else if (action->kind == ACTION_WHERE ||
               (data_of(&lowering, action->target) && rank_of(&lowering, action->target) > 0)) {
        lower_array_action(&lowering, action);
    } else {
        const Expr *target = lower_target(&lowering, action->target);
        const Expr *value = lower_value(&lowering, action->value, NULL);
        list_add(lowering.block, assignment(action->line, target, value));
    }
    return list_new();
}

static List *lower_block(Lowering lowering, const List *actions) {
    List *flags = list_new();
    FOR_ALL (const Action, action, actions) {
        const List *set = lower_action(lowering, action);
        add_flags(flags, set, NULL);
        if (set->count == 0 || action == list_last(actions))
            continue;
        const Stmt *rest = branch(action->line, none_of(set), list_new());
        list_add(lowering.block, rest);
        lowering.block = rest->body;
        deepen(&lowering, action->line);
    }
    return flags;
}

void lower_procedure(Lowering *lowering) {
    Loop procedure = {0};
    lowering->loop = &procedure;
    lower_block(*lowering, lowering->scope->unit->actions);
    lowering->loop = NULL;
    lowering->block = with_flag_cleared(procedure.left, lowering->block);
}
