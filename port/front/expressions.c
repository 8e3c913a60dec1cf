#include "port/front/syntax.h"

/* From the loosest to the tightest. */
enum { NEGATION = 3, SUM = 5, PRODUCT = 6, POWER = 7 };
static const char *const operators[] = {".eqv. .neqv.",    ".or.", ".and.", ".not.",
                                        "== /= < <= > >=", "+ -",  "* /",   "**"};

Node *operator_node(const char *text, const Node *left, const Node *right) {
    return NEW(Node, NODE_OPERATOR, right->line, text, .left = left, .right = right);
}

static Node *parse_item(Cursor *at) {
    const int line = (*at)->line;
    if (same((*at)->text, "*"))
        refuse(line, "assumed-size arrays are not supported; give each bound");
    if ((*at)->kind == TOKEN_NAME && same((*at)[1].text, "=")) {
        const char *keyword = (*at)->text;
        *at += 2;
        Node *value = parse_expression(at);
        value->keyword = keyword;
        return value;
    }
    Node *first = is_among((*at)->text, ": ::") ? NULL : parse_expression(at);
    if (!is_among((*at)->text, ": ::"))
        return first;
    Node *range = NEW(Node, NODE_RANGE, line, .left = first);
    if (consume(at, "::")) {
        range->stride = parse_expression(at);
        return range;
    }
    (*at)++;
    if (!is_among((*at)->text, ": , )"))
        range->right = parse_item(at);
    if (range->right && range->right->kind == NODE_RANGE) {
        range->stride = range->right->right;
        range->right = range->right->left;
    }
    return range;
}

List *parse_items(Cursor *at) {
    const char *close = consume(at, "[") ? "]" : ")";
    if (*close == ')')
        expect(at, "(");
    List *items = list_new();
    while (!consume(at, close)) {
        if (items->count > 0)
            expect(at, ",");
        list_add(items, parse_item(at));
    }
    return items;
}

Node *parse_name(Cursor *at) {
    const int line = (*at)->line;
    Node *name = NEW(Node, NODE_NAME, line, expect_name(at));
    if (same((*at)->text, "("))
        name->items = parse_items(at);
    return name;
}

static Node *parse_primary(Cursor *at) {
    Cursor token = *at;
    if (token->kind == TOKEN_NUMBER || g_str_has_prefix(token->text, ".true.") ||
        g_str_has_prefix(token->text, ".false.")) {
        (*at)++;
        return NEW(Node, NODE_LITERAL, token->line, token->text);
    }
    if (same(token->text, "["))
        return NEW(Node, NODE_ARRAY, token->line, .items = parse_items(at));
    if (consume(at, "(")) {
        const Node *inner = parse_expression(at);
        if (same((*at)->text, ","))
            refuse(token->line, "complex numbers and implied DO are not supported");
        expect(at, ")");
        return operator_node("(", NULL, inner);
    }
    return parse_name(at);
}

static Node *parse_level(Cursor *at, int level) {
    if (level > POWER)
        return parse_primary(at);
    Node *left = NULL;
    /* Above SUM, a sign after an operator, as in a * -b, which gfortran allows. */
    if ((level >= SUM && is_among((*at)->text, "+ -")) ||
        (level == NEGATION && same((*at)->text, ".not."))) {
        const char *sign = (*at)++->text;
        left = operator_node(sign, NULL, parse_level(at, level == SUM ? PRODUCT : level));
    } else {
        left = parse_level(at, level + 1);
    }
    while (level != NEGATION && is_among((*at)->text, operators[level])) {
        const char *text = (*at)++->text;
        left = operator_node(text, left, parse_level(at, level == POWER ? POWER : level + 1));
    }
    return left;
}

Node *parse_expression(Cursor *at) {
    return parse_level(at, 0);
}
