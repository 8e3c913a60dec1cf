#include "port/ir/linear.h"
#include "port/transform/kernel.h"

typedef struct {
    Var *var;
    const Stmt *first; /* the statement that first uses it */
    List *references;
    bool varies; /* a strip writes it */
} Local;

const Stmt *strip_at(const Stmt *stmt) {
    while (stmt && stmt->kind != STMT_STRIP)
        stmt = stmt->parent;
    return stmt;
}

Var *item_variable(const char *name, int line, Type type) {
    Var *var = var_new(name, line, VAR_LOCAL, type);
    var->store = STORE_ITEM;
    return var;
}

bool is_level_loop(const Stmt *stmt) {
    bool has_strip = false;
    FOR_ALL (const Stmt, inner, stmt->kind == STMT_DO ? all_statements(stmt->body) : list_new()) {
        if (is_loop(inner) && !(inner->low && is_short(inner->low, inner->high)))
            return false;
        has_strip |= inner->kind == STMT_STRIP;
    }
    return has_strip;
}

bool is_sweep(const Stmt *stmt) {
    return is_level_loop(stmt) && is_size(stmt->low) && is_size(stmt->high) &&
           steps_through_local(stmt);
}

bool steps_through_local(const Stmt *stmt) {
    FOR_ALL (const Stmt, inner, all_statements(stmt->body))
        FOR_ALL (const Expr, reference, references_of(inner))
            if (reference->var->store != STORE_MEMORY && mentions(reference, stmt->counter))
                return true;
    return false;
}

static List *find_locals(const List *body) {
    List *locals = list_new();
    Map *by_var = map_of_pointers();
    number_statements(body);
    FOR_ALL (const Stmt, stmt, all_statements(body))
        FOR_ALL (const Expr, reference, references_of(stmt)) {
            if (reference->var->store == STORE_MEMORY)
                continue;
            if (!map_has(by_var, reference->var)) {
                list_add(locals, NEW(Local, reference->var, stmt, list_new(), false));
                map_put(by_var, reference->var, list_last(locals));
            }
            Local *local = map_get(by_var, reference->var);
            list_add(local->references, reference);
            local->varies |= reference == stmt->target && strip_at(stmt);
        }
    return locals;
}

/* Whether each execution of the statement could have a copy of its own. */
static bool lives_within(const Var *var, const Stmt *stmt) {
    const Stmt *loop = loop_at(stmt->parent);
    if (var->first_use <= stmt->order || var->last_use > stmt->end)
        return false;
    FOR_ALL (const Stmt, origin, loop ? loop->origins : list_new())
        if (is_private_to(var, origin))
            return true;
    return !loop;
}

static bool is_stepped_by(const Local *local, int dimension, const Stmt *loop) {
    const Expr *subscript = ((Expr *)local->references->items[0])->args[dimension];
    FOR_ALL (const Expr, reference, local->references)
        if (reference->args[dimension] != subscript)
            return false;
    long distance;
    return differ_by(subscript, scalar(loop->counter), &distance);
}

typedef struct {
    Var *var;
    int dropped;
} Contraction;

/* Where each pass of a loop has an element to itself, they can all use one. */
static const Contraction *contraction_of(const Local *local) {
    const Var *var = local->var;
    for (const Stmt *loop = loop_at(local->first->parent); loop; loop = loop_at(loop->parent))
        for (int i = 0; i < var->rank && loop->counter && lives_within(var, loop); i++) {
            if (!is_stepped_by(local, i, loop))
                continue;
            Var *smaller = var_like(var);
            smaller->loop = loop->origins->items[0];
            smaller->rank--;
            memmove(smaller->low + i, var->low + i + 1,
                    (size_t)(smaller->rank - i) * sizeof(Expr *));
            memmove(smaller->high + i, var->high + i + 1,
                    (size_t)(smaller->rank - i) * sizeof(Expr *));
            return NEW(Contraction, smaller, i);
        }
    return NULL;
}

static const Expr *contract(const Expr *reference, void *contractions) {
    const Contraction *contraction = map_get(contractions, reference->var);
    if (!contraction)
        return reference;
    const Expr *subscripts[MAX_RANK];
    for (int i = 0; i < contraction->var->rank; i++)
        subscripts[i] = reference->args[i + (i >= contraction->dropped)];
    return element(contraction->var, subscripts);
}

/* Only if all that comes before it is the same for every point, and so cheap to repeat. */
static Stmt *dividable_loop(const Kernel *kernel) {
    Stmt *last = list_last(kernel->body);
    if (kernel->stage->plan.axes != 2 || !last || !last->is_parallel || last->dimension < 0 ||
        !is_size(last->low) || !is_size(last->high))
        return NULL;
    Map *written = written_in(last->body);
    FOR_ALL (const Stmt, stmt, kernel->body)
        if (stmt != last && (stmt->kind != STMT_ASSIGN || reads_any(stmt->value, written)))
            return NULL;
    return last;
}

void contract_locals(Kernel *kernel) {
    Map *contractions = map_of_pointers();
    FOR_ALL (const Local, local, find_locals(kernel->body))
        map_put(contractions, local->var, contraction_of(local));
    rewrite_block(kernel->body, contract, contractions);
}

void place_variables(Kernel *kernel) {
    kernel->locals = list_new();
    FOR_ALL (const Local, local, find_locals(kernel->body)) {
        const Stmt *strip = strip_at(local->first);
        if (local->varies)
            local->var->store =
                strip && lives_within(local->var, strip) ? STORE_POINT : STORE_LANES;
        list_add(kernel->locals, local->var);
    }
    kernel->divided = dividable_loop(kernel);
}
