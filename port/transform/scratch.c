/* Temporaries in memory. Those of one name and shape share it if their kernels do not overlap. */
#include "port/transform/kernel.h"

typedef struct {
    Var *var;
    int first, last; /* launches outside any loop, and whole loops of launches */
} Life;

static bool is_alike(const Var *a, const Var *b) {
    const size_t bytes = (size_t)a->rank * sizeof(Expr *);
    return a->type == b->type && a->rank == b->rank && memcmp(a->low, b->low, bytes) == 0 &&
           memcmp(a->high, b->high, bytes) == 0;
}

static void note_lives(const Step *step, int time, Map *by_var, List *lives) {
    FOR_ALL (const Step, inner, step->kernel ? list_new() : step->steps)
        note_lives(inner, time, by_var, lives);
    FOR_ALL (const Stmt, stmt, step->kernel ? all_statements(step->kernel->body) : list_new())
        FOR_ALL (const Expr, reference, references_of(stmt)) {
            Var *var = reference->var;
            if (var->kind != VAR_LOCAL || var->store != STORE_MEMORY)
                continue;
            if (!map_has(by_var, var)) {
                list_add(lives, NEW(Life, var, time, time));
                map_put(by_var, var, list_last(lives));
            }
            ((Life *)map_get(by_var, var))->last = time;
        }
}

List *share_scratch(const Schedule *schedule) {
    List *lives = list_new(), *scratch = list_new();
    Map *by_var = map_of_pointers(), *by_name = map_of_names(), *hosts = map_of_pointers();
    int time = 0;
    FOR_ALL (const Step, step, schedule->steps)
        note_lives(step, time++, by_var, lives);
    FOR_ALL (Life, life, lives) {
        Life *host = NULL;
        FOR_ALL (Life, earlier, list_at(by_name, life->var->name))
            if (!host && earlier->last < life->first && is_alike(earlier->var, life->var))
                host = earlier;
        if (host) {
            host->last = life->last;
            map_put(hosts, life->var, host->var);
        } else {
            list_add(list_at(by_name, life->var->name), life);
            list_add(scratch, life->var);
        }
    }
    FOR_ALL (const Kernel, kernel, schedule->kernels)
        rewrite_block(kernel->body, renamed, hosts);
    return scratch;
}
