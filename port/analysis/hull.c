#include "port/analysis/hull.h"

#include "port/ir/inequalities.h"

typedef struct {
    const Stmt *loop;
    const Expr *counter, *low, *high;
} Hull;

/* Wherever a subscript with a stride starts, the array has room for only so many passes. */
static void narrow_by_stride(Hull *hull, const Expr *subscript, const Expr *extent) {
    const Stmt *loop = hull->loop;
    const long stride = factor_of(subscript, hull->counter);
    const Expr *start = minus(subscript, product(whole(stride), hull->counter));
    if (labs(stride) < 2 || !is_size(loop->low) || !is_fixed(start))
        return;
    FOR_ALL (const Stmt, inner, all_statements(list_of(loop)))
        if (inner->counter && mentions(start, inner->counter))
            return;
    const Expr *more = binary("/", offset(extent, -1), whole(labs(stride)));
    hull->high = smaller(hull->high, plus(loop->low, more));
}

/* A subscript that each pass is sure to use keeps the counter within its array's bounds. */
static void narrow_to(Hull *hull, const Expr *expr) {
    for (int i = 0; i < expr->count && !is_operator(expr, "? && ||"); i++) {
        long distance;
        narrow_to(hull, expr->args[i]);
        if (expr->var && differ_by(expr->args[i], hull->counter, &distance)) {
            hull->low = larger(hull->low, offset(expr->var->low[i], -distance));
            hull->high = smaller(hull->high, offset(expr->var->high[i], -distance));
        } else if (expr->var) {
            narrow_by_stride(hull, expr->args[i], span(expr->var->low[i], expr->var->high[i]));
        }
    }
}

bool find_hull(const Stmt *loop, const Expr **low, const Expr **high) {
    *low = loop->low;
    *high = loop->high;
    if (is_size(*low) && is_size(*high))
        return true;
    const List *block = loop->body;
    while (block->count == 1 && ((Stmt *)block->items[0])->kind == STMT_DO)
        block = ((Stmt *)block->items[0])->body;
    Hull hull = {loop, scalar(loop->counter), NULL, NULL};
    FOR_ALL (const Stmt, stmt, block)
        if (stmt->target) {
            narrow_to(&hull, stmt->target);
            narrow_to(&hull, stmt->value);
        }
    *low = is_size(*low) ? *low : hull.low;
    *high = is_size(*high) ? *high : hull.high;
    return *low && *high;
}
