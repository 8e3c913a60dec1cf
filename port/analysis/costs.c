#include "port/analysis/costs.h"

#include "port/analysis/hull.h"
#include "port/ir/inequalities.h"

static double count_operations(Costs *costs, const Expr *expr) {
    costs->has_double_precision |= expr->type == REAL8;
    if (expr->known)
        return 0;
    double count = 0;
    for (int i = 0; i < expr->count; i++)
        count += count_operations(costs, expr->args[i]);
    const bool computes =
        is_real(expr->type) &&
        (expr->kind == EXPR_CALL ? !is_call(expr, "min max abs sign")
                                 : is_operator(expr, "+ - * /") && expr->count == 2);
    costs->has_single_precision |= expr->type == REAL4 && (computes || expr->kind == EXPR_CAST);
    return count + computes;
}

static bool are_equal(const List *a, const List *b) {
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof(void *)) == 0;
}

static void add_cost(List *costs, double operations, List *passes) {
    FOR_ALL (Cost, cost, costs)
        if (are_equal(cost->passes, passes)) {
            cost->operations += operations;
            return;
        }
    list_add(costs, NEW(Cost, operations, passes));
}

static void count_block(Costs *costs, const List *block, List *passes, bool always) {
    FOR_ALL (const Stmt, stmt, block) {
        const double operations = stmt->value ? count_operations(costs, stmt->value) : 0;
        if (operations > 0)
            add_cost(costs->at_most, operations, passes);
        if (operations > 0 && always)
            add_cost(costs->always, operations, passes);
        const Expr *low, *high;
        const bool is_counted = stmt->kind == STMT_DO && find_hull(stmt, &low, &high);
        List *inner = is_counted ? list_copy(passes) : passes;
        if (is_counted)
            list_add(inner, larger(span(low, high), whole(0)));
        count_block(costs, stmt->body, inner,
                    always && is_counted && low == stmt->low && high == stmt->high);
        count_block(costs, stmt->other, inner, false);
    }
}

Costs count_costs(const Routine *routine) {
    Costs costs = {list_new(), list_new(), false, false};
    FOR_ALL (const Var, argument, routine->arguments)
        costs.has_double_precision |= argument->type == REAL8;
    count_block(&costs, routine->body, list_new(), true);
    return costs;
}

double preset_total(const List *costs) {
    double total = 0;
    FOR_ALL (const Cost, cost, costs) {
        double operations = cost->operations;
        FOR_ALL (const Expr, passes, cost->passes)
            operations *= preset_value(passes);
        total += operations;
    }
    return total;
}
