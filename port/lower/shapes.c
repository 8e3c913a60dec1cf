/* The ranks and extents of expressions. */
#include "port/lower/lowering.h"

static const Node *first_array(Lowering *lowering, const List *nodes) {
    FOR_ALL (const Node, node, nodes)
        if (rank_of(lowering, node) > 0)
            return node;
    return NULL;
}

/* Of two operands of an elemental operation. */
static int common_rank(int line, int first, int second) {
    if (first != second && first != 0 && second != 0)
        refuse(line, "arrays of rank %d and %d do not conform", first, second);
    return MAX(first, second);
}

void require_conformance(Lowering *lowering, const Node *node, int rank) {
    if (common_rank(node->line, rank_of(lowering, node), rank) != rank)
        refuse(node->line, "an array stands where only a scalar is supported");
}

static int section_rank(Lowering *lowering, const Node *node, const Symbol *data) {
    if (node->items->count != (size_t)data->rank)
        refuse(node->line, "`%s` needs %d subscripts", node->text, data->rank);
    int rank = 0;
    FOR_ALL (const Node, item, node->items) {
        const int own = rank_of(lowering, item);
        rank += own ? common_rank(item->line, own, 1) : 0;
    }
    return rank;
}

int rank_of(Lowering *lowering, const Node *node) {
    if (node->kind == NODE_OPERATOR) {
        const int right = rank_of(lowering, node->right);
        return common_rank(node->line, node->left ? rank_of(lowering, node->left) : 0, right);
    }
    if (node->kind != NODE_NAME)
        return node->kind != NODE_LITERAL;
    const Symbol *data = data_of(lowering, node);
    if (!node->items)
        return data ? data->rank : 0;
    if (data)
        return section_rank(lowering, node, data);
    const Unit *function = function_of(lowering, node);
    if (!function && is_array_intrinsic(node->text))
        return intrinsic_rank(lowering, node);
    int rank = 0;
    FOR_ALL (const Node, item, !function || function->is_elemental ? node->items : list_new())
        rank = common_rank(node->line, rank, rank_of(lowering, item));
    return rank;
}

static const Expr *section_extent(Lowering *lowering, const Node *node, int dimension) {
    const Symbol *symbol = data_of(lowering, node);
    if (!node->items)
        return symbol->extent[dimension];
    Node *const *items = (Node **)node->items->items;
    int i = 0;
    while (rank_of(lowering, items[i]) == 0 || dimension-- > 0)
        i++;
    if (items[i]->kind != NODE_RANGE)
        return extent_of(lowering, items[i], 0);
    const Expr *high = offset(plus(symbol->low[i], symbol->extent[i]), -1);
    const Expr *stride = index_or(lowering, items[i]->stride, whole(1));
    const Expr *last = index_or(lowering, items[i]->right, high);
    const Expr *reach =
        plus(minus(last, index_or(lowering, items[i]->left, symbol->low[i])), stride);
    return stride->known && labs(stride->whole) == 1 ? product(reach, stride)
                                                     : tidy(binary("/", reach, stride));
}

const Expr *extent_of(Lowering *lowering, const Node *node, int dimension) {
    while (node->kind == NODE_OPERATOR)
        node = rank_of(lowering, node->right) > 0 ? node->right : node->left;
    if (node->kind == NODE_RANGE)
        refuse(node->line, "a range stands where a value is needed");
    if (node->kind == NODE_ARRAY)
        return whole((long)node->items->count);
    if (data_of(lowering, node))
        return section_extent(lowering, node, dimension);
    if (!function_of(lowering, node) && is_array_intrinsic(node->text))
        return intrinsic_extent(lowering, node, dimension);
    return extent_of(lowering, first_array(lowering, node->items), dimension);
}
