/* An element that a pass writes several times is built up in a local and stored once. A GPU sends
 * every store on to its second-level cache. */
#include "port/transform/kernel.h"

typedef struct {
    const Expr *element; /* NULL if the block has references to several */
    int writes;
    size_t first, last; /* statements of the block */
} Usage;

/* Whether the statements set the element, whichever way they go, before they read it. */
static bool sets_first(const List *block, const Var *var) {
    FOR_ALL (const Stmt, stmt, block) {
        if (!map_has(used_in(list_of(stmt)), var))
            continue;
        if (stmt->value && mentions(stmt->value, var))
            return false;
        return stmt->target || (stmt->kind == STMT_IF && sets_first(stmt->body, var) &&
                                sets_first(stmt->other, var));
    }
    return false;
}

static bool is_same_in_block(const Expr *element, const Stmt *loop) {
    FOR_ALL (const Expr, part, reads_of(&(Stmt){.target = element})) {
        bool is_same = part->var->kind == VAR_PARAMETER ||
                       (part->var->kind == VAR_COUNTER && !part->var->loop);
        for (const Stmt *outer = loop; outer; outer = outer->parent)
            is_same |= outer->counter == part->var;
        if (!is_same)
            return false;
    }
    return true;
}

static List *find_usages(const List *block) {
    List *usages = list_new();
    Map *by_var = map_of_pointers();
    for (size_t i = 0; i < block->count; i++)
        FOR_ALL (const Stmt, stmt, all_statements(list_of(block->items[i]))) {
            FOR_ALL (const Expr, reference, references_of(stmt)) {
                if (!map_has(by_var, reference->var)) {
                    list_add(usages, NEW(Usage, reference, 0, i, i));
                    map_put(by_var, reference->var, list_last(usages));
                }
                Usage *usage = map_get(by_var, reference->var);
                usage->element = usage->element == reference ? reference : NULL;
                usage->last = i;
            }
            if (stmt->target)
                ((Usage *)map_get(by_var, stmt->target->var))->writes++;
        }
    return usages;
}

/* The first strip to use it must set it for all the points at which any other does. */
static bool can_defer(const List *block, const Usage *usage, const Stmt *loop) {
    const Stmt *first = block->items[usage->first];
    const Expr *element = usage->element;
    if (!element || element->var->store != STORE_MEMORY || usage->writes < 2 ||
        first->kind != STMT_STRIP || !is_same_in_block(element, loop) ||
        !sets_first(first->body, element->var))
        return false;
    FOR_ALL (const Stmt, stmt, all_statements(list_slice(block, usage->first, usage->last + 1))) {
        const Stmt *strip = strip_at(stmt);
        FOR_ALL (const Expr, reference, references_of(stmt))
            if (reference == element &&
                (!strip || strip->low != first->low || strip->high != first->high))
                return false;
    }
    return (!first->low || is_size(first->low)) && (!first->high || is_size(first->high));
}

static List *with_single_stores(const List *block, const Stmt *loop) {
    Map *locals = map_of_pointers(), *stores_after = map_of_pointers();
    FOR_ALL (const Usage, usage, find_usages(block)) {
        if (!can_defer(block, usage, loop))
            continue;
        const Var *var = usage->element->var;
        const Stmt *last = block->items[usage->last];
        Var *local = item_variable(format("%s_new", var->name), last->line, var->type);
        local->loop = loop ? loop->origins->items[0] : NULL;
        map_put(locals, usage->element, scalar(local));
        Stmt *strip = stmt_like(block->items[usage->first]);
        list_add(strip->body, assignment(((Stmt *)list_last(all_statements(list_of(last))))->line,
                                         usage->element, scalar(local)));
        list_add(list_at(stores_after, last), strip);
    }
    rewrite_block(block, look_up_element, locals);
    List *result = list_new();
    FOR_ALL (Stmt, stmt, block) {
        if (stmt->kind == STMT_DO)
            stmt->body = with_single_stores(stmt->body, stmt);
        list_add(result, stmt);
        list_extend(result, list_at(stores_after, stmt));
    }
    return result;
}

void store_once(Kernel *kernel) {
    number_statements(kernel->body);
    kernel->body = with_single_stores(kernel->body, NULL);
}
