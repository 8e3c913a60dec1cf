#include "port/ir/inequalities.h"
#include "port/transform/prepare.h"

/* The part of an array that one pass of some loops writes. */
typedef struct {
    Var *var;
    int count; /* of loops, the outermost first */
    int dimensions[MAX_RANK];
    const Expr *subscripts[MAX_RANK];
    bool downward[MAX_RANK];
    bool is_untouched; /* while reads are redirected: the slice itself has not been written yet */
} Slice;

/* Below 0 if the element belongs to an earlier pass, 0 if to this one. */
static long passes_ahead(const Slice *slice, const Expr *reference) {
    long ahead = 0;
    for (int i = 0; i < slice->count && ahead == 0; i++) {
        differ_by(reference->args[slice->dimensions[i]], slice->subscripts[i], &ahead);
        ahead = slice->downward[i] ? -ahead : ahead;
    }
    return ahead;
}

static const Expr *redirect(const Expr *reference, void *data) {
    const Slice *slice = data;
    const bool is_original =
        reference->var == slice->var && passes_ahead(slice, reference) >= !slice->is_untouched;
    return is_original ? element(slice->var->input, reference->args) : reference;
}

/* The subscript with which a loop writes a dimension in step with its counter, if its reads in the
 * slice keep a constant distance from that; or NULL. */
static const Expr *stepping_subscript(const Slice *slice, const Stmt *loop, int dimension) {
    const List *statements = all_statements(loop->body);
    const Expr *subscript = NULL;
    long distance;
    FOR_ALL (const Stmt, stmt, statements) {
        if (!stmt->target || stmt->target->var != slice->var)
            continue;
        if (subscript && subscript != stmt->target->args[dimension])
            return NULL;
        subscript = stmt->target->args[dimension];
    }
    if (!differ_by(subscript, scalar(loop->counter), &distance))
        return NULL;
    FOR_ALL (const Stmt, stmt, statements)
        FOR_ALL (const Expr, read, reads_of(stmt))
            if (read->var == slice->var && passes_ahead(slice, read) == 0 &&
                !differ_by(read->args[dimension], subscript, &distance))
                return NULL;
    return subscript;
}

/* Copies the slice, or its part from `low` to `high` along `dimension` if that is not -1. */
static void add_copy(List *block, int line, const Slice *slice, int dimension, const Expr *low,
                     const Expr *high) {
    Var *var = slice->var;
    if (dimension >= 0 && is_at_most(offset(high, 1), low, NULL))
        return;
    const Expr *subscripts[MAX_RANK] = {0};
    for (int i = 0; i < slice->count; i++)
        subscripts[slice->dimensions[i]] = slice->subscripts[i];
    for (int i = var->rank; i-- > 0;) {
        if (subscripts[i])
            continue;
        Stmt *loop = loop_new(line, format("%c", 'i' + i), i == dimension ? low : var->low[i],
                              i == dimension ? high : var->high[i]);
        loop->is_added = true;
        subscripts[i] = scalar(loop->counter);
        list_add(block, loop);
        block = loop->body;
    }
    list_add(block, assignment(line, element(var, subscripts), element(var->input, subscripts)));
}

static List *with_copies(const List *block, Slice slice);

static bool copy_within(List *block, Stmt *loop, const Slice *slice) {
    const Var *var = slice->var;
    if (loop->kind != STMT_DO || !is_size(loop->low) || !is_size(loop->high))
        return false;
    for (int i = 0; i < var->rank; i++) {
        const Expr *subscript = stepping_subscript(slice, loop, i);
        if (!subscript)
            continue;
        const Expr *first = tidy(substituted(subscript, loop->counter, loop->low));
        const Expr *last = tidy(substituted(subscript, loop->counter, loop->high));
        if (!is_at_most(var->low[i], first, NULL) || !is_at_most(last, var->high[i], NULL))
            continue;
        add_copy(block, loop->line, slice, i, var->low[i],
                 smaller(offset(first, -1), var->high[i]));
        add_copy(block, loop->line, slice, i, larger(offset(last, 1), var->low[i]), var->high[i]);
        Slice inner = *slice;
        inner.dimensions[inner.count] = i;
        inner.subscripts[inner.count] = subscript;
        inner.downward[inner.count++] = loop->downward;
        loop->body = with_copies(loop->body, inner);
        return true;
    }
    return false;
}

static List *with_copies(const List *block, Slice slice) {
    List *result = list_new();
    slice.is_untouched = true;
    FOR_ALL (Stmt, stmt, block) {
        const bool is_first = slice.is_untouched && map_has(written_in(list_of(stmt)), slice.var);
        slice.is_untouched &= !is_first || stmt->kind == STMT_ASSIGN;
        FOR_ALL (Stmt, inner, all_statements(list_of(stmt)))
            rewrite_reads(inner, redirect, &slice);
        slice.is_untouched &= !is_first;
        const bool overwrites = stmt->kind == STMT_ASSIGN && slice.count == slice.var->rank;
        if (is_first && !overwrites && !copy_within(result, stmt, &slice))
            add_copy(result, stmt->line, &slice, -1, NULL, NULL);
        list_add(result, stmt);
    }
    return result;
}

void separate_inputs(Routine *routine) {
    FOR_ALL (Var, var, routine->arguments) {
        if (var->intent != INTENT_INOUT)
            continue;
        var->input = var_like(var);
        var->input->name = format("%s_in", var->name);
        var->input->intent = INTENT_IN;
        routine->body = with_copies(routine->body, (Slice){.var = var});
    }
}
