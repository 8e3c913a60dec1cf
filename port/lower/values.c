/* Expressions: literals, operators and parts of variables. */
#include "port/lower/lowering.h"

void deepen(Lowering *lowering, int line) {
    if (++lowering->depth > MAX_NESTING)
        refuse(line, "constructs, jumps and calls are nested more than %d deep", MAX_NESTING);
}

const Expr *saved(Lowering *lowering, const char *name, int line, const Expr *value) {
    const Expr *copy = scalar(var_new(name, line, VAR_LOCAL, value->type));
    list_add(lowering->block, assignment(line, copy, value));
    return copy;
}

const Node *argument_of(const Node *node, size_t index, const char *keyword) {
    if (!node->items)
        return NULL;
    FOR_ALL (const Node, item, node->items)
        if (item->keyword ? is_among(item->keyword, keyword) : index-- == 0)
            return item;
    return NULL;
}

const Node *required_argument(const Node *node, size_t index, const char *keywords) {
    const Node *argument = argument_of(node, index, keywords);
    if (!argument)
        refuse(node->line, "this form of `%s` is not supported", node->text);
    return argument;
}

const Expr *lower_index(Lowering *lowering, const Node *node) {
    const Expr *index = lower_value(lowering, node, NULL);
    if (!is_integer(index->type) || (index->known && index->whole != (int)index->whole))
        refuse(node->line, "bounds and subscripts must be integers that fit 32 bits");
    return tidy(index);
}

long lower_constant(Lowering *lowering, const Node *node) {
    const Expr *value = lower_index(lowering, node);
    if (!value->known)
        refuse(node->line, "a kind or a DIM must be a constant");
    return value->whole;
}

static const Expr *lower_literal(Lowering *lowering, const Node *node) {
    char *digits = keep(g_strdup(node->text)), *suffix = strchr(digits, '_');
    const Node *kind = NULL;
    if (suffix) {
        *suffix++ = '\0';
        kind = NEW(Node, g_ascii_isdigit(*suffix) ? NODE_LITERAL : NODE_NAME, node->line, suffix);
    }
    if (is_among(digits, ".true. .false."))
        return truth(same(digits, ".true."));
    if (!strpbrk(digits, ".edq"))
        return expr_make(
            (Expr){EXPR_CONSTANT, type_of_kind(lowering, INT4, kind), .whole = atol(digits)});
    if (strchr(digits, 'q'))
        refuse(node->line, "quadruple precision is not supported");
    const Type type = type_of_kind(lowering, strchr(digits, 'd') ? REAL8 : REAL4, kind);
    return real_constant(type, g_ascii_strtod(g_strdelimit(digits, "d", 'e'), NULL));
}

static const Expr *power(const Expr *base, const Expr *exponent) {
    if (is_real(exponent->type) || is_integer(base->type))
        base = converted(base, MAX(base->type, exponent->type));
    if (is_real(exponent->type) && !(exponent->known && exponent->real == 2))
        return call("pow", base, exponent);
    return expr_make((Expr){EXPR_CALL, base->type, "power", .count = 2,
                            .args = {base, converted(exponent, INT4)}});
}

static const Expr *lower_operator(Lowering *lowering, const Node *node, Position position) {
    static const char *const spellings[][2] = {{".and.", "&&"},  {".or.", "||"}, {".eqv.", "=="},
                                               {".neqv.", "!="}, {"/=", "!="},   {".not.", "!"}};
    const char *text = node->text;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        text = same(text, spellings[i][0]) ? spellings[i][1] : text;
    const Expr *left = node->left ? lower_value(lowering, node->left, position) : NULL;
    const Expr *right = lower_value(lowering, node->right, position);
    if (!left)
        return is_among(text, "( +") ? right : unary(text, right);
    return same(text, "**") ? power(left, right) : binary(text, left, right);
}

static const Expr *lower_constructor(Lowering *lowering, const Node *node, const Expr *place) {
    const List *items = node->items;
    if (place->known && (size_t)place->whole < items->count)
        return lower_value(lowering, items->items[place->whole], NULL);
    if (items->count == 0 || items->count > MAX_NESTING)
        refuse(node->line, "outside a constant, a constructor may have 1 to %d items", MAX_NESTING);
    const Expr *value = lower_value(lowering, list_last(items), NULL);
    for (size_t i = items->count - 1; i-- > 0;)
        value = selection(binary("==", place, whole((long)i)),
                          lower_value(lowering, items->items[i], NULL), value);
    return value;
}

const Symbol *data_of(Lowering *lowering, const Node *node) {
    if (node->kind != NODE_NAME)
        return NULL;
    const Symbol *symbol =
        (node->items ? find_symbol : require_symbol)(lowering->scope, node->text, node->line);
    return symbol && symbol->pattern && (symbol->rank > 0 || !node->items) ? symbol : NULL;
}

const Expr *index_or(Lowering *lowering, const Node *node, const Expr *absent) {
    return node ? lower_index(lowering, node) : absent;
}

const Expr *lower_reference(Lowering *lowering, const Node *node, Position position) {
    const Symbol *symbol = data_of(lowering, node);
    if (!symbol)
        refuse(node->line, "`%s` is not a variable; statement functions are not supported",
               node->text);
    if (rank_of(lowering, node) > 0 && !position)
        refuse(node->line, "the array `%s` stands where only a scalar is supported", node->text);
    if (!node->items)
        return symbol->rank > 0 ? at_position(symbol->pattern, position) : symbol->pattern;
    const Expr *places[MAX_RANK];
    position = position ? position : any_position();
    for (int i = 0; i < symbol->rank; i++) {
        const Node *item = node->items->items[i];
        if (item->kind == NODE_RANGE)
            places[i] = plus(index_or(lowering, item->left, symbol->low[i]),
                             product(*position++, index_or(lowering, item->stride, whole(1))));
        else if (rank_of(lowering, item) > 0)
            places[i] = tidy(lower_value(lowering, item, position++));
        else
            places[i] = lower_index(lowering, item);
        places[i] = minus(places[i], symbol->low[i]);
    }
    return at_position(symbol->pattern, places);
}

static const Expr *lower_data(Lowering *lowering, const Node *node, Position position) {
    const Expr *value = current_value(lower_reference(lowering, node, position));
    const Var *var = value->var;
    if (!var || !var->values || !value->args[0]->known)
        return value;
    const size_t place = (size_t)(value->args[0]->whole - var->low[0]->whole);
    return place < var->values->count ? var->values->items[place] : value;
}

const Unit *function_of(Lowering *lowering, const Node *node) {
    const Symbol *symbol = find_procedure(lowering->scope, node);
    if (!symbol && !is_intrinsic(node->text))
        refuse(node->line, "`%s` is neither a procedure of this file nor a supported intrinsic",
               node->text);
    return symbol ? symbol->procedure : NULL;
}

static const Expr *lower_function(Lowering *lowering, const Node *node, Position position) {
    if (!node->items)
        refuse(node->line, "the procedure `%s` stands where a value is needed", node->text);
    Lowering inner = *lowering;
    if (inner.before && rank_of(lowering, node) == 0) {
        inner.block = inner.before;
        inner.before = NULL;
    }
    if (function_of(lowering, node))
        return lower_call(&inner, node, UNIT_FUNCTION, position);
    return (is_array_intrinsic(node->text) ? lower_array_intrinsic : lower_intrinsic)(&inner, node,
                                                                                      position);
}

const Expr *lower_value(Lowering *lowering, const Node *node, Position position) {
    if (node->kind == NODE_LITERAL)
        return lower_literal(lowering, node);
    if (node->kind == NODE_OPERATOR)
        return lower_operator(lowering, node, position);
    if (node->kind == NODE_ARRAY && position)
        return lower_constructor(lowering, node, position[0]);
    if (node->kind != NODE_NAME)
        refuse(node->line, "a constructor may hold only scalars");
    return (data_of(lowering, node) ? lower_data : lower_function)(lowering, node, position);
}

Type type_of_value(const Lowering *lowering, const Node *node) {
    Lowering aside = {lowering->scope, list_new(), .depth = lowering->depth};
    return lower_value(&aside, node, any_position())->type;
}
