/* Loads that are moved up, where they are sure to be within bounds and the kernel does not write
 * their array. */
#include "port/analysis/cover.h"
#include "port/ir/inequalities.h"
#include "port/transform/kernel.h"

/* More columns than this would not fit in a GPU's registers. */
enum { MAX_GATHERED = 2 };

typedef struct {
    const Stage *stage;
    Map *written;
    const Stmt *place; /* the strip that will do the load, or that it will come before */
    bool is_in_strip;
    List *block; /* takes the loads */
    Map *loaded; /* what stands for each */
} Mover;

static bool is_known(const Mover *mover, const Expr *subscript) {
    const Linear *sum = linear_of(subscript);
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        const Var *var = term->atom->var;
        bool known = is_size(term->atom) || (var && var == mover->stage->counters[1]) ||
                     (var == mover->stage->counters[0] && mover->is_in_strip);
        for (const Stmt *loop = mover->place->parent; loop; loop = loop->parent)
            known |= var && loop->counter == var;
        if (!known)
            return false;
    }
    return true;
}

static bool can_move(const Mover *mover, const Expr *reference) {
    const Var *var = reference->var;
    if (var->store != STORE_MEMORY || map_has(mover->written, var) ||
        (var->rank == 0 && var->kind != VAR_LOCAL))
        return false;
    for (int i = 0; i < var->rank; i++)
        if (!is_known(mover, reference->args[i]))
            return false;
    const Stage *stage = mover->stage;
    List *system = bounds_around(mover->place);
    for (int axis = 0; axis < stage->plan.axes; axis++)
        require_within(system, scalar(stage->counters[axis]), stage->low[axis], stage->high[axis]);
    for (int i = 0; i < var->rank; i++)
        if (!is_at_most(var->low[i], reference->args[i], system) ||
            !is_at_most(reference->args[i], var->high[i], system))
            return false;
    return true;
}

/* What is the same for a whole strip goes before it. Under a condition, such a load would keep a
 * CPU's compiler from vectorising the strip. */
static const Expr *before_strip(const Expr *reference, void *data) {
    Mover *mover = data;
    if (!map_has(mover->loaded, reference) && can_move(mover, reference)) {
        const Expr *first = reference->count == 1 ? reference->args[0] : NULL;
        const char *name =
            format("%s_%s", reference->var->name, first && first->var ? first->var->name : "here");
        const Expr *copy = scalar(item_variable(name, mover->place->line, reference->type));
        list_add(mover->block, assignment(mover->place->line, copy, reference));
        map_put(mover->loaded, reference, copy);
    }
    return look_up_element(reference, mover->loaded);
}

static List *column_inputs(const Mover *mover, const Stmt *loop) {
    List *inputs = list_new();
    List *whole_strips = list_new();
    FOR_ALL (const Stmt, stmt, loop->body)
        if (stmt->kind == STMT_STRIP && !stmt->low && !stmt->high)
            list_add(whole_strips, stmt);
    FOR_ALL (const Stmt, stmt, all_statements(whole_strips))
        FOR_ALL (const Expr, read, reads_of(stmt))
            if (inputs->count <= MAX_GATHERED && read->var->rank > 1 &&
                mentions(read, loop->counter) && mentions(read, mover->stage->counters[0]) &&
                !list_has(inputs, read) && can_move(mover, read))
                list_add(inputs, read);
    return inputs;
}

/* A sweep's work arrays leave a GPU room for few work-items, so each must have many loads under
 * way. It loads its inputs' columns first, into registers that the work arrays then take over. */
static void gather_columns(Mover mover, const Stmt *loop) {
    mover.place = loop->body->items[0];
    mover.is_in_strip = true;
    const List *inputs = column_inputs(&mover, loop);
    if (inputs->count == 0 || inputs->count > MAX_GATHERED)
        return;
    Stmt *gather = stmt_like(loop), *strip = stmt_new(STMT_STRIP, loop->line);
    gather->origins = list_new();
    list_add(gather->body, strip);
    mover.loaded = map_of_pointers();
    FOR_ALL (const Expr, input, inputs) {
        Var *column = item_variable(format("%s_column", input->var->name), loop->line, input->type);
        column->rank = 1;
        column->low[0] = loop->low;
        column->high[0] = loop->high;
        const Expr *copy = element(column, (const Expr *[]){scalar(loop->counter)});
        list_add(strip->body,
                 assignment(loop->line, copy,
                            input->type == REAL8 ? call("GATHER", input, NULL) : input));
        map_put(mover.loaded, input, copy);
    }
    rewrite_block(loop->body, look_up_element, mover.loaded);
    list_add(mover.block, gather);
}

static List *with_loads(Mover mover, const List *block) {
    mover.block = list_new();
    mover.loaded = map_of_pointers();
    FOR_ALL (Stmt, stmt, block) {
        if (stmt->kind == STMT_STRIP) {
            mover.place = stmt;
            rewrite_block(stmt->body, before_strip, &mover);
        } else if (!stmt->target) {
            if (is_sweep(stmt))
                gather_columns(mover, stmt);
            stmt->body = with_loads(mover, stmt->body);
            stmt->other = with_loads(mover, stmt->other);
        }
        list_add(mover.block, stmt);
    }
    return mover.block;
}

void move_loads(Kernel *kernel) {
    number_statements(kernel->body);
    kernel->body =
        with_loads((Mover){kernel->stage, .written = written_in(kernel->body)}, kernel->body);
}
