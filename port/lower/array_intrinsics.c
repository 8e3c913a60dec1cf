/* Inquiries, shifts and reductions. */
#include <float.h>

#include "port/lower/lowering.h"

static const char inquiries[] = "kind huge tiny epsilon size lbound ubound";
static const char shifts[] = "cshift eoshift";
static const char reductions[] = "sum product maxval minval any all count dot_product";

bool is_array_intrinsic(const char *name) {
    return is_among(name, inquiries) || is_among(name, shifts) || is_among(name, reductions);
}

static const Node *subject_of(const Node *node) {
    return required_argument(node, 0,
                             is_among(node->text, "any all count") ? "mask" : "x array vector_a");
}

/* DIM, counted from 0; or -1. In the place of a reduction's, there may be its MASK. */
static int dimension_of(Lowering *lowering, const Node *node) {
    const size_t index = same(node->text, "eoshift") ? 3 : same(node->text, "cshift") ? 2 : 1;
    const Node *dimension = argument_of(node, index, "dim");
    if (!dimension || rank_of(lowering, dimension) > 0)
        return is_among(node->text, shifts) ? 0 : -1;
    const long wanted = lower_constant(lowering, dimension);
    if (wanted < 1 || wanted > rank_of(lowering, subject_of(node)))
        refuse(node->line, "the array of `%s` has no dimension %ld", node->text, wanted);
    return (int)wanted - 1;
}

int intrinsic_rank(Lowering *lowering, const Node *node) {
    if (is_among(node->text, shifts))
        return rank_of(lowering, subject_of(node));
    if (is_among(node->text, inquiries) || dimension_of(lowering, node) < 0)
        return 0;
    return rank_of(lowering, subject_of(node)) - 1;
}

const Expr *intrinsic_extent(Lowering *lowering, const Node *node, int dimension) {
    dimension += !is_among(node->text, shifts) && dimension >= dimension_of(lowering, node);
    return extent_of(lowering, subject_of(node), dimension);
}

static const Expr *lower_bounds_inquiry(Lowering *lowering, const Node *node) {
    const Node *array = subject_of(node);
    const int wanted = dimension_of(lowering, node), rank = rank_of(lowering, array);
    if (wanted < 0 && !same(node->text, "size"))
        refuse(node->line, "`%s` is supported only with DIM", node->text);
    if (!data_of(lowering, array))
        type_of_value(lowering, array); /* refuses what has no shape that is known here */
    const Expr *size = whole(1), *low = whole(1);
    for (int i = 0; i < rank; i++)
        if (wanted < 0 || i == wanted)
            size = product(size, larger(extent_of(lowering, array, i), whole(0)));
    if (wanted >= 0 && array->kind == NODE_NAME && !array->items)
        low = data_of(lowering, array)->low[wanted];
    return converted(same(node->text, "size")     ? size
                     : same(node->text, "lbound") ? low
                                                  : offset(plus(low, size), -1),
                     type_of_kind(lowering, INT4, argument_of(node, 2, "kind")));
}

static const Expr *lower_type_inquiry(Lowering *lowering, const Node *node) {
    const Type type = type_of_value(lowering, subject_of(node));
    if (same(node->text, "tiny"))
        return real_constant(type, type == REAL4 ? FLT_MIN : DBL_MIN);
    if (same(node->text, "epsilon"))
        return real_constant(type, type == REAL4 ? FLT_EPSILON : DBL_EPSILON);
    return same(node->text, "huge") ? huge_of(type) : whole(type_bytes(type));
}

static const Expr *lower_shift(Lowering *lowering, const Node *node, Position position) {
    const Node *array = subject_of(node), *boundary = argument_of(node, 2, "boundary");
    const int dimension = dimension_of(lowering, node), rank = rank_of(lowering, array);
    if (rank == 0)
        refuse(node->line, "`%s` needs an array", node->text);
    const Expr *extent = extent_of(lowering, array, dimension), *moved[MAX_RANK];
    const Expr *shift = lower_index(lowering, required_argument(node, 1, "shift"));
    const Expr *from = plus(position[dimension], shift);
    for (int i = 0; i < rank; i++)
        moved[i] = position[i];
    moved[dimension] = same(node->text, "cshift") ? call("modulo", from, extent) : from;
    const size_t statements = lowering->block->count;
    const Expr *value = lower_value(lowering, array, moved), *inside = NULL;
    if (same(node->text, "cshift") || shift == whole(0))
        return value;
    if (lowering->block->count > statements)
        refuse(node->line, "EOSHIFT of a function's result is not supported; assign that first");
    if (!shift->known || shift->whole < 0)
        inside = binary(">=", from, whole(0));
    if (!shift->known || shift->whole > 0)
        inside = conjunction(inside, binary("<", from, extent));
    return selection(inside, value,
                     boundary ? lower_value(lowering, boundary, NULL)
                              : converted(whole(0), value->type));
}

static const Expr *empty_result(const char *name, Type type) {
    if (is_among(name, "maxval minval")) {
        const Expr *lowest = unary("-", huge_of(type));
        return same(name, "minval") ? huge_of(type)
               : is_real(type)      ? lowest
                                    : binary("-", lowest, whole(1));
    }
    return converted(whole(is_among(name, "product all")), type);
}

static const Expr *combined(const char *name, const Expr *result, const Expr *term) {
    if (is_among(name, "maxval minval"))
        return call(same(name, "maxval") ? "max" : "min", result, term);
    if (term->type == LOGICAL)
        return binary(same(name, "all") ? "&&" : "||", result, term);
    return binary(same(name, "product") ? "*" : "+", result, term);
}

static const Expr *lower_term(Lowering *lowering, const Node *node, Position position) {
    const Expr *term = lower_value(lowering, subject_of(node), position);
    if (same(node->text, "count"))
        return converted(term, type_of_kind(lowering, INT4, argument_of(node, 2, "kind")));
    if (!same(node->text, "dot_product"))
        return term;
    const Node *other = required_argument(node, 1, "vector_b");
    require_conformance(lowering, other, rank_of(lowering, subject_of(node)));
    return binary(term->type == LOGICAL ? "&&" : "*", term, lower_value(lowering, other, position));
}

static const Expr *lower_reduction(Lowering *lowering, const Node *node, Position position) {
    const int wanted = dimension_of(lowering, node);
    const bool takes_mask = is_among(node->text, "sum product maxval minval");
    const Node *mask = takes_mask ? argument_of(node, wanted < 0 ? 1 : 2, "mask") : NULL;
    List *loops = list_new();
    Lowering inner = *lowering;
    inner.block = loops;
    inner.before = inner.before ? inner.before : lowering->block;
    const Expr *places[MAX_RANK];
    for (int i = rank_of(lowering, subject_of(node)); i-- > 0;) {
        if (wanted >= 0 && i != wanted) {
            places[i] = position[i - (i > wanted)];
            continue;
        }
        Stmt *loop = loop_new(node->line, format("%c", 'i' + i), whole(1),
                              extent_of(lowering, subject_of(node), i));
        loop->is_implied = true;
        places[i] = offset(scalar(loop->counter), -1);
        list_add(inner.block, loop);
        inner.block = loop->body;
    }
    if (mask) {
        require_conformance(lowering, mask, rank_of(lowering, subject_of(node)));
        Stmt *test = branch(node->line, lower_value(&inner, mask, places), list_new());
        list_add(inner.block, test);
        inner.block = test->body;
    }
    const Expr *term = lower_term(&inner, node, places);
    const Expr *result =
        saved(lowering, node->text, node->line, empty_result(node->text, term->type));
    list_add(inner.block, assignment(node->line, result, combined(node->text, result, term)));
    list_extend(lowering->block, loops);
    return result;
}

const Expr *lower_array_intrinsic(Lowering *lowering, const Node *node, Position position) {
    if (!position && intrinsic_rank(lowering, node) > 0)
        refuse(node->line, "`%s` gives an array where only a scalar is supported", node->text);
    position = position ? position : any_position();
    if (is_among(node->text, "size lbound ubound"))
        return lower_bounds_inquiry(lowering, node);
    if (is_among(node->text, inquiries))
        return lower_type_inquiry(lowering, node);
    return (is_among(node->text, shifts) ? lower_shift : lower_reduction)(lowering, node, position);
}
