/* The order of a work-item's statements. The points of a strip never meet, so only the order within
 * one point has to be kept. */
#include "port/ir/linear.h"
#include "port/transform/kernel.h"

/* It reads only parameters and counters, and so has one value for a whole strip unless it names
 * `across`. */
static bool is_plain(const Expr *expr, const Var *across) {
    for (int i = 0; i < expr->count; i++)
        if (!is_plain(expr->args[i], across))
            return false;
    return !expr->var || expr->var->kind == VAR_PARAMETER ||
           (expr->var->kind == VAR_COUNTER && expr->var != across);
}

static bool belongs_outside(const Stmt *stmt, const Var *across) {
    if (stmt->kind == STMT_DO)
        return is_plain(stmt->low, across) && is_plain(stmt->high, across) &&
               !is_short(stmt->low, stmt->high);
    bool holds_loop = false;
    FOR_ALL (const Stmt, inner,
             stmt->kind == STMT_IF && is_plain(stmt->value, across) ? stmt->body : list_new())
        holds_loop = holds_loop || belongs_outside(inner, across);
    return holds_loop;
}

/* A sweep whose depth differs from column to column goes through all levels, under a condition. Its
 * work arrays then have the same subscripts at every point, which registers and vectors need. */
static void level_out(Stmt *loop) {
    const Expr *low, *high;
    if (loop->kind != STMT_DO || !steps_through_local(loop) || !find_hull(loop, &low, &high))
        return;
    const Expr *counter = scalar(loop->counter);
    const Expr *inside = conjunction(low == loop->low ? NULL : binary(">=", counter, loop->low),
                                     high == loop->high ? NULL : binary("<=", counter, loop->high));
    if (inside)
        loop->body = list_of(branch(loop->line, inside, loop->body));
    loop->low = low;
    loop->high = high;
}

/* The statements of `strip`, with the loop over its points innermost, where a CPU vectorises it. */
static List *in_strips(const Stmt *strip, const List *block, const Var *across) {
    List *result = list_new();
    Stmt *open = NULL;
    FOR_ALL (Stmt, stmt, block) {
        level_out(stmt);
        if (belongs_outside(stmt, across)) {
            stmt->body = in_strips(strip, stmt->body, across);
            stmt->other = in_strips(strip, stmt->other, across);
            list_add(result, stmt);
            open = NULL;
            continue;
        }
        if (!open)
            list_add(result, open = stmt_like(strip));
        list_add(open->body, stmt);
    }
    return result;
}

static List *interchanged(const List *block, const Var *across) {
    List *result = list_new();
    FOR_ALL (Stmt, stmt, block) {
        if (stmt->kind == STMT_STRIP) {
            list_extend(result, in_strips(stmt, stmt->body, across));
            continue;
        }
        stmt->body = interchanged(stmt->body, across);
        stmt->other = interchanged(stmt->other, across);
        list_add(result, stmt);
    }
    return result;
}

/* The distinct references of some statements, by variable. */
typedef struct {
    Map *reads, *writes;
} Footprint;

static Footprint footprint_new(void) {
    return (Footprint){map_of_pointers(), map_of_pointers()};
}

static void add_once(Map *references, const Expr *reference) {
    if (!list_has(list_at(references, reference->var), reference))
        list_add(list_at(references, reference->var), reference);
}

static void add_footprint(Footprint footprint, const List *block) {
    FOR_ALL (const Stmt, stmt, all_statements(block)) {
        FOR_ALL (const Expr, read, reads_of(stmt))
            add_once(footprint.reads, read);
        if (stmt->target)
            add_once(footprint.writes, stmt->target);
    }
}

static bool can_pass(const Stmt *stmt, Footprint earlier) {
    FOR_ALL (const Stmt, inner, all_statements(list_of(stmt))) {
        if (inner->kind != STMT_ASSIGN && inner->kind != STMT_IF)
            return false;
        if (inner->target && (inner->target->var->store == STORE_MEMORY ||
                              map_has(earlier.reads, inner->target->var)))
            return false;
        FOR_ALL (const Expr, reference, references_of(inner))
            if (map_has(earlier.writes, reference->var))
                return false;
    }
    return true;
}

/* Moves what is the same for all points up, from between strips and loops that could be fused. */
static List *hoisted(const List *block) {
    List *result = list_new(), *passed = list_new();
    Footprint footprint = footprint_new();
    FOR_ALL (const Stmt, stmt, block) {
        if (can_pass(stmt, footprint)) {
            list_add(result, stmt);
        } else {
            list_add(passed, stmt);
            add_footprint(footprint, list_of(stmt));
        }
    }
    list_extend(result, passed);
    return result;
}

/* How many passes before its use of `later` the fused loop meets that element at `earlier`; below
 * 0 if it may be afterwards. */
static long lead_of(const Stmt *loop, const Expr *earlier, const Expr *later) {
    for (int i = 0; i < earlier->count; i++) {
        long lead, from_counter;
        if (differ_by(earlier->args[i], scalar(loop->counter), &from_counter) &&
            differ_by(earlier->args[i], later->args[i], &lead))
            return loop->downward ? -lead : lead;
    }
    return -1;
}

static bool keeps_order(const Stmt *loop, const Expr *later, Map *earlier, bool *is_parallel) {
    const List *references = map_get(earlier, later->var);
    FOR_ALL (const Expr, reference, references ? references : list_new()) {
        const long lead = lead_of(loop, reference, later);
        if (lead < 0)
            return false;
        *is_parallel &= lead == 0;
    }
    return true;
}

static bool fuse_loops(Stmt *first, Footprint footprint, Stmt *second) {
    if (first->downward != second->downward || !is_plain(first->low, NULL) ||
        !is_plain(first->high, NULL))
        return false;
    rewrite_block(second->body, substitute,
                  &(Substitution){second->counter, scalar(first->counter)});
    second->counter = first->counter;
    bool is_parallel = first->is_parallel && second->is_parallel;
    FOR_ALL (const Stmt, stmt, all_statements(second->body)) {
        if (stmt->target && !keeps_order(first, stmt->target, footprint.reads, &is_parallel))
            return false;
        FOR_ALL (const Expr, reference, references_of(stmt))
            if (!keeps_order(first, reference, footprint.writes, &is_parallel))
                return false;
    }
    first->is_parallel = is_parallel;
    list_extend(first->origins, second->origins);
    return true;
}

static bool can_join(Stmt *first, Footprint footprint, Stmt *second) {
    if (first->kind != second->kind || first->low != second->low || first->high != second->high)
        return false;
    if (first->kind == STMT_DO)
        return fuse_loops(first, footprint, second);
    return first->kind == STMT_STRIP || (first->kind == STMT_IF && first->value == second->value &&
                                         !reads_any(first->value, footprint.writes));
}

static List *joined(const List *block, bool in_strip) {
    List *result = list_new();
    Footprint footprint = footprint_new();
    FOR_ALL (Stmt, stmt, in_strip ? block : hoisted(block)) {
        Stmt *last = list_last(result);
        if (last && can_join(last, footprint, stmt)) {
            list_extend(last->body, stmt->body);
            list_extend(last->other, stmt->other);
        } else {
            list_add(result, stmt);
            g_hash_table_remove_all(footprint.reads);
            g_hash_table_remove_all(footprint.writes);
        }
        add_footprint(footprint, stmt->body);
        add_footprint(footprint, stmt->other);
    }
    FOR_ALL (Stmt, stmt, result) {
        const bool is_inside = in_strip || stmt->kind == STMT_STRIP;
        stmt->body = stmt->body->count ? joined(stmt->body, is_inside) : stmt->body;
        stmt->other = stmt->other->count ? joined(stmt->other, is_inside) : stmt->other;
    }
    return result;
}

void fuse(Kernel *kernel) {
    const Stage *stage = kernel->stage;
    kernel->body = joined(interchanged(kernel->body, stage->counters[0]), stage->plan.axes == 0);
}

static List *with_strips_joined(const List *block) {
    List *result = list_new();
    FOR_ALL (Stmt, stmt, block) {
        Stmt *last = list_last(result);
        if (last && stmt->kind == STMT_STRIP && can_join(last, (Footprint){0}, stmt)) {
            list_extend(last->body, stmt->body);
            continue;
        }
        stmt->body = with_strips_joined(stmt->body);
        stmt->other = with_strips_joined(stmt->other);
        list_add(result, stmt);
    }
    return result;
}

void fuse_strips(Kernel *kernel) {
    kernel->body = with_strips_joined(kernel->body);
}
