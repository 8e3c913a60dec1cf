#include "port/analysis/webs.h"

#include "port/analysis/cover.h"
#include "port/ir/linear.h"

enum { MAX_VALUE_SIZE = 32 };

/* A read that so many assignments have not covered is taken to be uncovered. Once the routine has
 * used up its spare tries, each read gets only a few. */
enum { MAX_TRIES = 64, FEW_TRIES = 2, SPARE_TRIES = 5000 };

typedef struct {
    Stmt *stmt;
    const Expr *reference;
    const Stmt *source; /* one of the assignments that reach it, or NULL */
    Stmt *loop;         /* the innermost in one pass of which it finds its value */

    Uncovered uncovered;
    int tries;
} Read;

typedef struct {
    Map *writes;     /* of each variable, in order */
    size_t *leaders; /* by order: sets of assignments */
    int spare_tries;
} Flow;

static size_t leader_of(Flow *flow, size_t order) {
    while (flow->leaders[order] != order)
        order = flow->leaders[order] = flow->leaders[flow->leaders[order]];
    return order;
}

static void connect(Flow *flow, Read *read, const Stmt *write) {
    read->source = read->source ? read->source : write;
    flow->leaders[leader_of(flow, write->order)] = leader_of(flow, read->source->order);
}

static bool covers(Flow *flow, Read *read, const Stmt *write, const Stmt *common, bool carried) {
    if (!carried && write->parent == common && write->target == read->reference &&
        write->target->count == 0)
        return true;
    if (read->tries++ == 0)
        read->uncovered = uncovered_new(read->stmt, read->reference);
    if (read->tries > MAX_TRIES ||
        (read->tries > FEW_TRIES && read->stmt && flow->spare_tries-- <= 0))
        return false;
    return cover(&read->uncovered, write, common, carried);
}

static size_t count_before(const List *writes, size_t order) {
    size_t low = 0, high = writes->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (((Stmt *)writes->items[middle])->order < order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The assignments that come before `at` in its block, the latest first. Those that share a
 * statement of that block with the one that covers may run after it, so they reach the read too. */
static bool search_block(Flow *flow, Read *read, const List *writes, const Stmt *at) {
    const Stmt *common = at ? at->parent : NULL;
    size_t first =
        !common ? 0 : ((Stmt *)(is_in_else(at) ? common->other : common->body)->items[0])->order;
    bool covered = false;
    for (size_t i = at ? count_before(writes, at->order) : writes->count; i-- > 0;) {
        const Stmt *write = writes->items[i];
        if (write->order < first)
            break;
        connect(flow, read, write);
        if (covered || !covers(flow, read, write, common, false))
            continue;
        covered = true;
        while (write->parent != common)
            write = write->parent;
        first = write->order;
    }
    return covered;
}

static bool search_passes(Flow *flow, Read *read, const List *writes, const Stmt *loop) {
    bool covered = false;
    for (size_t i = count_before(writes, loop->order); i < count_before(writes, loop->end + 1);
         i++) {
        connect(flow, read, writes->items[i]);
        covered = covered || (loop->kind == STMT_DO && read->reference->count > 0 &&
                              covers(flow, read, writes->items[i], loop, true));
    }
    return covered;
}

/* An argument whose value from before the routine may be found becomes INTENT_INOUT. */
static void trace(Flow *flow, Read *read) {
    const List *writes = list_at(flow->writes, read->reference->var);
    if (read->stmt && read->stmt->kind == STMT_WHILE)
        search_passes(flow, read, writes, read->stmt);
    for (const Stmt *at = read->stmt;; at = at->parent) {
        const Stmt *outer = at ? at->parent : NULL;
        if (search_block(flow, read, writes, at)) {
            read->loop = loop_at(outer);
            return;
        }
        if (!outer) {
            Var *var = read->reference->var;
            var->intent = var->kind == VAR_ARGUMENT ? INTENT_INOUT : var->intent;
            return;
        }
        if (is_loop(outer) && search_passes(flow, read, writes, outer)) {
            read->loop = loop_at(outer->parent);
            return;
        }
    }
}

static bool is_traced(const Var *var, bool arrays) {
    return (var->rank > 0) == arrays &&
           (var->kind == VAR_LOCAL || (var->kind == VAR_ARGUMENT && var->intent == INTENT_OUT));
}

/* A statement's reads of one variable are put in one web, so that it can be renamed as a whole. */
static List *trace_reads(Flow *flow, const List *statements, bool arrays) {
    List *reads = list_new();
    FOR_ALL (Stmt, stmt, statements) {
        const size_t first = reads->count;
        FOR_ALL (const Expr, reference, reads_of(stmt)) {
            if (!is_traced(reference->var, arrays))
                continue;
            Read *read = NEW(Read, stmt, reference, .source = NULL);
            for (size_t i = first; read && i < reads->count; i++) {
                const Read *earlier = reads->items[i];
                if (earlier->reference->var == reference->var && earlier->source)
                    connect(flow, read, earlier->source);
                read = earlier->reference == reference ? NULL : read;
            }
            if (read) {
                trace(flow, read);
                list_add(reads, read);
            }
        }
    }
    return reads;
}

static void split_locals(Flow *flow, const List *statements, const List *reads, bool arrays) {
    Var **webs = allocate((statements->count + 1) * sizeof(Var *));
    FOR_ALL (Stmt, stmt, statements) {
        const Var *var = stmt->target ? stmt->target->var : NULL;
        if (!var || var->kind != VAR_LOCAL || !is_traced(var, arrays))
            continue;
        Var **web = &webs[leader_of(flow, stmt->order)];
        if (!*web) {
            *web = var_like(var);
            (*web)->loop = loop_at(stmt);
        }
        stmt->target = element(*web, stmt->target->args);
    }
    Map *names = map_of_pointers();
    for (Read **at = (Read **)reads->items, *read; (read = *at); at++) {
        if (read->reference->var->kind == VAR_LOCAL && read->source) {
            Var *web = webs[leader_of(flow, read->source->order)];
            while (web->loop && !(read->loop && encloses(web->loop, read->loop)))
                web->loop = loop_at(web->loop->parent);
            map_put(names, read->reference->var, web);
        }
        if (!at[1] || at[1]->stmt != read->stmt) {
            rewrite_reads(read->stmt, renamed, names);
            g_hash_table_remove_all(names);
        }
    }
}

static void find_webs_of(const Routine *routine, const List *statements, bool arrays) {
    Flow flow = {writes_by_var(statements), allocate((statements->count + 1) * sizeof(size_t)),
                 SPARE_TRIES};
    for (size_t order = 0; order <= statements->count; order++)
        flow.leaders[order] = order;
    List *reads = trace_reads(&flow, statements, arrays);
    FOR_ALL (Var, argument, routine->arguments)
        if (is_traced(argument, arrays))
            trace(&flow, &(Read){.reference = element(argument, argument->low)});
    split_locals(&flow, statements, reads, arrays);
}

/* Sums of counters and parameters are put in place. Other values serve only the proofs. */
static const Expr *put_in_place(const Expr *reference, G_GNUC_UNUSED void *data) {
    const Expr *value = reference->var->value;
    if (!value || value->type == LOGICAL)
        return reference;
    const Linear *sum = linear_of(value);
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (!is_size(term->atom) && !(term->atom->var && term->atom->var->kind == VAR_COUNTER))
            return reference;
    return value;
}

static void find_values(const List *statements) {
    Map *writes = writes_by_var(statements);
    FOR_ALL (Stmt, stmt, statements) {
        rewrite_reads(stmt, put_in_place, NULL);
        Var *var = stmt->target ? stmt->target->var : NULL;
        if (!var || var->kind != VAR_LOCAL || var->rank > 0 || is_real(var->type) ||
            list_at(writes, var)->count > 1 || var->loop != loop_at(stmt))
            continue;
        const Expr *value = expanded(stmt->value);
        var->value = is_fixed(value) && value->size <= MAX_VALUE_SIZE ? value : NULL;
    }
}

static List *only_live(const List *block, Map *live) {
    List *kept = list_new();
    FOR_ALL (Stmt, stmt, block)
        if (map_has(live, stmt)) {
            stmt->body = only_live(stmt->body, live);
            stmt->other = only_live(stmt->other, live);
            list_add(kept, stmt);
        }
    return kept;
}

static void remove_dead(Routine *routine, const List *statements) {
    Map *writes = writes_by_var(statements), *live = map_of_pointers();
    List *needed = list_copy(routine->arguments);
    for (size_t i = 0; i < needed->count; i++)
        FOR_ALL (Stmt, write, list_at(writes, needed->items[i]))
            for (Stmt *stmt = write; stmt && g_hash_table_add(live, stmt); stmt = stmt->parent)
                FOR_ALL (const Expr, read, reads_of(stmt)) {
                    if (read->var->kind != VAR_LOCAL || !g_hash_table_add(live, read->var))
                        continue;
                    if (list_at(writes, read->var)->count == 0)
                        refuse(stmt->line, "`%s` is read, but has not been set", read->var->name);
                    list_add(needed, read->var);
                }
    routine->body = only_live(routine->body, live);
    if (routine->body->count == 0)
        refuse(routine->line, "`%s` changes none of its arguments, so there is nothing to check",
               routine->name);
}

void find_webs(Routine *routine) {
    Map *written = written_in(routine->body);
    FOR_ALL (Var, argument, routine->arguments)
        argument->intent = map_has(written, argument) ? INTENT_OUT : INTENT_IN;
    number_statements(routine->body);
    const List *statements = all_statements(routine->body);
    find_webs_of(routine, statements, false);
    find_values(statements);
    find_webs_of(routine, statements, true);
    remove_dead(routine, statements);
    number_statements(routine->body);
}
