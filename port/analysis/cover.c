#include "port/analysis/cover.h"

#include "port/ir/inequalities.h"

enum { MAX_PIECES = 24 };

List *bounds_around(const Stmt *stmt) {
    List *system = list_new();
    for (const Stmt *loop = stmt->parent; loop; loop = loop->parent) {
        if (loop->kind == STMT_DO && is_fixed(expanded(loop->low)))
            list_add(system, minus(scalar(loop->counter), expanded(loop->low)));
        if (loop->kind == STMT_DO && is_fixed(expanded(loop->high)))
            list_add(system, minus(expanded(loop->high), scalar(loop->counter)));
    }
    return system;
}

static const Expr *opposite(const Expr *inequality) {
    return minus(whole(-1), inequality);
}

/* An inequality that holds just when the condition does. A condition that is no comparison of
 * integers is an unknown; one that is not fixed, an unknown of its IF and the counters around. */
static const Expr *as_inequality(const Stmt *test, const Expr *condition) {
    if (!is_fixed(condition)) {
        condition = call("outcome", whole((long)test->order), NULL);
        for (const Stmt *loop = test; loop; loop = loop->parent)
            condition =
                loop->counter ? call("outcome", condition, scalar(loop->counter)) : condition;
    }
    if (is_operator(condition, "!"))
        return opposite(as_inequality(test, condition->args[0]));
    if (!is_operator(condition, "< <= > >=") || condition->args[0]->type != INT4)
        return offset(converted(condition, INT4), -1);
    const bool is_less = is_operator(condition, "< <=");
    return offset(minus(condition->args[is_less], condition->args[!is_less]),
                  -is_operator(condition, "< >"));
}

/* Holds just when the IF that holds `stmt` takes its side. */
static const Expr *branch_taken(const Stmt *stmt) {
    const Expr *holds = as_inequality(stmt->parent, expanded(stmt->parent->value));
    return is_in_else(stmt) ? opposite(holds) : holds;
}

Uncovered uncovered_new(const Stmt *stmt, const Expr *reference) {
    const Var *var = reference->var;
    List *system = stmt ? bounds_around(stmt) : list_new();
    Uncovered read = {.pieces = list_of(system)};
    for (const Stmt *inner = stmt; inner && inner->parent; inner = inner->parent)
        if (inner->parent->kind == STMT_IF)
            list_add(system, branch_taken(inner));
    for (int i = 0; i < var->rank; i++) {
        const Expr *subscript = stmt ? expanded(reference->args[i]) : NULL;
        read.subscripts[i] = subscript && is_fixed(subscript)
                                 ? subscript
                                 : scalar(var_new("any", 0, VAR_COUNTER, INT4));
        require_within(system, read.subscripts[i], var->low[i], var->high[i]);
    }
    return read;
}

static const Expr *in_pass(const Expr *expr, Map *pass) {
    return rewritten(expanded(expr), look_up, pass);
}

/* Guesses the pass of each loop in which the write sets the element that is read. Any guess is
 * sound, because the conditions then check it. `loops` start with the innermost. */
static Map *guess_passes(const Uncovered *read, const Expr *target, const List *loops) {
    Map *pass = map_of_pointers();
    for (size_t n = loops->count; n-- > 0;) {
        const Stmt *loop = loops->items[n];
        const Expr *counter = scalar(loop->counter);
        const Expr *guess = in_pass(loop->downward ? loop->high : loop->low, pass);
        for (int i = target->count; i-- > 0;) {
            const Expr *subscript = expanded(target->args[i]);
            const Expr *factor = whole(factor_of(subscript, counter));
            const Expr *rest = minus(subscript, product(factor, counter));
            if (labs(factor->whole) == 1)
                guess = product(factor, minus(read->subscripts[i], in_pass(rest, pass)));
        }
        map_put(pass, loop->counter, guess);
    }
    return pass;
}

/* Under which the write has set the element; NULL if they cannot be told. */
static List *conditions_of(const Uncovered *read, const Stmt *write, const Stmt *common,
                           bool carried) {
    List *loops = list_new(), *system = list_new();
    const Stmt *outside = carried ? common->parent : common;
    for (const Stmt *inner = write; inner->parent != outside; inner = inner->parent) {
        const Stmt *outer = inner->parent;
        if (outer->kind == STMT_WHILE)
            return NULL;
        if (outer->kind == STMT_IF) {
            list_add(system, branch_taken(inner));
        } else {
            list_add(loops, outer);
            require_within(system, scalar(outer->counter), outer->low, outer->high);
        }
    }
    Map *pass = guess_passes(read, write->target, loops);
    List *conditions = list_new();
    for (int i = 0; i < write->target->count; i++) {
        const Expr *subscript = in_pass(write->target->args[i], pass);
        require_within(conditions, subscript, read->subscripts[i], read->subscripts[i]);
    }
    FOR_ALL (const Expr, inequality, system)
        list_add(conditions, in_pass(inequality, pass));
    if (carried) {
        const Expr *ahead = minus(scalar(common->counter), map_get(pass, common->counter));
        list_add(conditions, offset(product(ahead, whole(common->downward ? -1 : 1)), -1));
    }
    FOR_ALL (const Expr, inequality, conditions)
        if (!is_fixed(inequality))
            return NULL;
    return conditions;
}

/* Adds the parts of `piece` in which a condition fails. */
static void add_remainder(List *pieces, const List *piece, const List *conditions) {
    List *within = list_copy(piece);
    FOR_ALL (const Expr, condition, conditions) {
        if ((condition->known && condition->whole >= 0) || list_has(within, condition))
            continue;
        List *beyond = list_copy(within);
        list_add(beyond, opposite(condition));
        if (may_hold(beyond)) {
            list_add(pieces, beyond);
            list_add(within, condition);
        }
    }
}

bool cover(Uncovered *read, const Stmt *write, const Stmt *common, bool carried) {
    const List *conditions = conditions_of(read, write, common, carried);
    if (!conditions)
        return false;
    List *pieces = list_new();
    FOR_ALL (const List, piece, read->pieces) {
        List *parts = list_new(), *overlap = list_copy(piece);
        add_remainder(parts, piece, conditions);
        list_extend(overlap, conditions);
        list_extend(pieces, parts->count > 0 && !may_hold(overlap) ? list_of(piece) : parts);
    }
    if (pieces->count <= MAX_PIECES)
        read->pieces = pieces;
    return pieces->count == 0;
}
