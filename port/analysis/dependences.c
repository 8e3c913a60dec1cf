#include "port/analysis/dependences.h"

#include "port/analysis/cover.h"
#include "port/emit/print.h"
#include "port/ir/inequalities.h"

/* After so many pairs of one variable that need a proof, a conflict is assumed. */
enum { MAX_PROOFS = 2000 };

static const Expr *to_twin(const Expr *reference, void *from) {
    Var *var = reference->var;
    if (var->kind != VAR_COUNTER || (var->loop && var->loop->order < *(size_t *)from))
        return reference;
    var->twin = var->twin ? var->twin : var_new(var->name, var->line, VAR_COUNTER, INT4);
    return scalar(var->twin);
}

/* The same expression in the other pass. */
static const Expr *twin_of(const Expr *expr, size_t from) {
    return rewritten(expr, to_twin, &from);
}

/* Whether the subscript has another value for each value of the counter. */
static bool tells_apart(const Expr *subscript, Var *counter, size_t from) {
    const long factor = factor_of(subscript, scalar(counter));
    const Expr *rest = minus(subscript, product(whole(factor), scalar(counter)));
    return factor != 0 && is_fixed(rest) && twin_of(rest, from) == rest;
}

static bool may_meet(const Touch *a, const Touch *b, Var *counter, size_t from) {
    List *system = list_copy(a->system);
    FOR_ALL (const Expr, inequality, b->system)
        list_add(system, twin_of(inequality, from));
    for (int i = 0; i < a->reference->count; i++) {
        const Expr *first = a->reference->args[i], *second = twin_of(b->reference->args[i], from);
        if (is_fixed(first) && is_fixed(second))
            require_within(system, first, second, second);
    }
    const Expr *mine = scalar(counter), *theirs = twin_of(mine, from);
    return !is_at_most(mine, theirs, system) || !is_at_most(theirs, mine, system);
}

static bool share_owner(const List *touches, Var *counter, size_t from) {
    const Expr *first = ((Touch *)touches->items[0])->reference;
    for (int i = 0; i < first->count; i++) {
        bool is_shared = true;
        FOR_ALL (const Touch, touch, touches)
            is_shared &= touch->reference->args[i] == first->args[i];
        if (is_shared && tells_apart(first->args[i], counter, from))
            return true;
    }
    return false;
}

Conflict find_conflict(const List *touches, Var *counter, size_t from) {
    if (share_owner(touches, counter, from))
        return (Conflict){0};
    List *earlier = list_new(), *writes = list_new();
    int proofs = 0;
    FOR_ALL (const Touch, later, touches) {
        list_add(earlier, later);
        if (later->writes)
            list_add(writes, later);
        FOR_ALL (const Touch, other, later->writes ? earlier : writes)
            if (++proofs > MAX_PROOFS || may_meet(other, later, counter, from))
                return (Conflict){other, later};
    }
    return (Conflict){0};
}

const char *describe_conflict(Conflict conflict) {
    const Touch *a = conflict.earlier, *b = conflict.later;
    const char *first = print_plain(a->reference), *second = print_plain(b->reference);
    if (a->reference->count == 0)
        return format("`%s`, set in line %d, carries a value", first,
                      (a->writes ? a : b)->stmt->line);
    if (a == b)
        return format("line %d may write `%s` more than once", a->stmt->line, first);
    return format("line %d %s `%s`, and line %d %s `%s`", a->stmt->line,
                  a->writes ? "writes" : "reads", first, b->stmt->line,
                  b->writes ? "writes" : "reads", second);
}

static void note_dimension(Stmt *loop, const Expr *reference, bool writes, int *best) {
    const int weight = 2 * reference->count + writes;
    for (int i = 0; i < reference->count && weight > *best; i++)
        if (factor_of(reference->args[i], scalar(loop->counter)) != 0) {
            *best = weight;
            loop->dimension = i;
            loop->widest = reference->count;
        }
}

/* A pair that shows the flow of a value says more than a write that meets itself. */
static Conflict telling_conflict(const List *touches, const Stmt *loop) {
    const Conflict first = find_conflict(touches, loop->counter, loop->order);
    if (first.later && first.earlier == first.later)
        FOR_ALL (const Touch, touch, touches)
            if (!touch->writes && may_meet(first.later, touch, loop->counter, loop->order))
                return (Conflict){first.later, touch};
    return first;
}

static void examine_loop(Stmt *loop, Map *touches_of) {
    Map *written = written_in(loop->body), *by_var = map_of_pointers();
    List *shared = list_new();
    int best = 0;
    FOR_ALL (const Stmt, stmt, all_statements(loop->body))
        FOR_ALL (const Touch, touch, list_at(touches_of, stmt)) {
            const Var *var = touch->reference->var;
            note_dimension(loop, touch->reference, touch->writes, &best);
            if (!map_has(written, var) || is_private_to(var, loop))
                continue;
            if (!map_has(by_var, var))
                list_add(shared, list_at(by_var, var));
            list_add(list_at(by_var, var), touch);
        }
    if (!loop->is_added && is_short(loop->low, loop->high))
        loop->dimension = -1;
    FOR_ALL (const List, touches, shared) {
        const Conflict conflict =
            loop->dependence ? (Conflict){0} : telling_conflict(touches, loop);
        loop->dependence = conflict.later ? describe_conflict(conflict) : loop->dependence;
    }
    loop->is_parallel = !loop->dependence;
}

List *touches_in(const Stmt *stmt, const List *system, Replace replace, void *data) {
    List *touches = list_new();
    const List *references = references_of(stmt);
    for (size_t i = 0; i < references->count; i++) {
        const Expr *reference = references->items[i], *subscripts[MAX_RANK];
        for (int d = 0; d < reference->count; d++) {
            subscripts[d] = expanded(reference->args[d]);
            subscripts[d] = replace ? rewritten(subscripts[d], replace, data) : subscripts[d];
        }
        if (reference->var->kind == VAR_LOCAL || reference->var->kind == VAR_ARGUMENT)
            list_add(touches, NEW(Touch, stmt, element(reference->var, subscripts), system,
                                  stmt->target && i + 1 == references->count));
    }
    return touches;
}

void find_dependences(const List *body) {
    const List *statements = all_statements(body);
    Map *touches_of = map_of_pointers();
    FOR_ALL (const Stmt, stmt, statements)
        map_put(touches_of, stmt, touches_in(stmt, bounds_around(stmt), NULL, NULL));
    FOR_ALL (Stmt, stmt, statements) {
        stmt->dimension = -1;
        if (stmt->kind == STMT_DO)
            examine_loop(stmt, touches_of);
        else if (stmt->kind == STMT_WHILE)
            stmt->dependence = "its passes are not counted beforehand";
    }
}
