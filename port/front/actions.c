#include "port/front/syntax.h"

typedef struct {
    Sentence **next;
    int depth;
    long label; /* of the last statement that was taken */
} Parser;

static List *parse_block(Parser *parser, long label);

static Action *action_new(ActionKind kind, int line) {
    return NEW(Action, kind, line, .body = list_new(), .other = list_new());
}

static void expect_end(Cursor at) {
    if (at->kind != TOKEN_END)
        refuse_token(at);
}

static Cursor take(Parser *parser, int line) {
    if (!*parser->next)
        refuse(line, "this construct has no end");
    parser->label = (*parser->next)->label;
    return (*parser->next++)->start;
}

static void descend(Parser *parser, int line) {
    if (++parser->depth > MAX_NESTING)
        refuse(line, "constructs are nested more than %d deep", MAX_NESTING);
}

static const Node *parse_condition(Cursor *at) {
    expect(at, "(");
    const Node *condition = parse_expression(at);
    expect(at, ")");
    return condition;
}

/* The blocks of an IF or a WHERE whose condition has been read. */
static void parse_branches(Parser *parser, Action *action) {
    descend(parser, action->line);
    action->body = parse_block(parser, 0);
    Cursor at = take(parser, action->line);
    if (consume(&at, "elseif(") || consume(&at, "elsewhere(")) {
        at--;
        Action *next = action_new(action->kind, at->line);
        next->value = parse_condition(&at);
        parse_branches(parser, next);
        list_add(action->other, next);
    } else if (starts_with(at, "else") || starts_with(at, "elsewhere")) {
        action->other = parse_block(parser, 0);
        take(parser, action->line);
    }
    parser->depth--;
}

static const Node *both(const char *text, const Node *left, const Node *right) {
    return left && right ? operator_node(text, left, right) : left ? left : right;
}

static const Node *case_condition(const Node *selector, const List *values) {
    const Node *any = NULL;
    FOR_ALL (const Node, value, values) {
        if (value->kind != NODE_RANGE)
            any = both(".or.", any, operator_node("==", selector, value));
        else
            any =
                both(".or.", any,
                     both(".and.", value->left ? operator_node(">=", selector, value->left) : NULL,
                          value->right ? operator_node("<=", selector, value->right) : NULL));
    }
    return any;
}

/* As a chain of IFs, with the default at its end. */
static void parse_select(Parser *parser, Cursor at, List *block) {
    const int depth = parser->depth, line = at->line;
    const Node *selector = parse_condition(&at);
    List *otherwise = list_new();
    while (at = take(parser, line), !starts_with(at, "endselect")) {
        descend(parser, at->line);
        if (consume(&at, "casedefault")) {
            otherwise = parse_block(parser, 0);
            continue;
        }
        expect(&at, "case");
        Action *test = action_new(ACTION_IF, at->line);
        test->value = case_condition(selector, parse_items(&at));
        if (!test->value)
            refuse(test->line, "CASE needs a value or a bound");
        test->body = parse_block(parser, 0);
        list_add(block, test);
        block = test->other;
    }
    list_extend(block, otherwise);
    parser->depth = depth;
}

static Action *parse_do(Parser *parser, Cursor at, const char *name) {
    Action *loop = action_new(ACTION_WHILE, at->line);
    const long label = at->kind == TOKEN_NUMBER ? atol(at++->text) : 0;
    loop->name = name;
    consume(&at, ",");
    if (starts_with(at, "concurrent("))
        refuse(at->line, "DO CONCURRENT is not supported; write plain DO loops");
    if (starts_with(at, "while(")) {
        at++;
        loop->value = parse_condition(&at);
    } else if (at->kind != TOKEN_END) {
        Node *range = NEW(Node, NODE_RANGE, at->line);
        loop->kind = ACTION_DO;
        loop->target = NEW(Node, NODE_NAME, loop->line, expect_name(&at));
        loop->value = range;
        expect(&at, "=");
        range->left = parse_expression(&at);
        expect(&at, ",");
        range->right = parse_expression(&at);
        range->stride = consume(&at, ",") ? parse_expression(&at) : NULL;
    }
    expect_end(at);
    descend(parser, loop->line);
    loop->body = parse_block(parser, label);
    if (label == 0 || parser->label != label)
        take(parser, loop->line);
    parser->depth--;
    return loop;
}

static _Noreturn void refuse_statement(Cursor at) {
    const char *word = starts_with(at, "goto") ? "GO TO" : keep(g_ascii_strup(at->text, -1));
    if (is_among(at->text, "read write print open close inquire rewind backspace flush format"))
        refuse(at->line, "%s: a kernel can do no input or output", word);
    refuse(at->line, "%s statements are not supported", word);
}

/* A statement that is complete in itself; NULL for CONTINUE. */
static Action *parse_simple(Cursor at) {
    Action *action = action_new(ACTION_ASSIGN, at->line);
    if (is_assignment(at)) {
        action->target = parse_name(&at);
        expect(&at, "=");
        action->value = parse_expression(&at);
    } else if (consume(&at, "call")) {
        action->kind = ACTION_CALL;
        action->value = parse_name(&at);
    } else if (is_among(at->text, "exit cycle")) {
        action->kind = same(at++->text, "exit") ? ACTION_EXIT : ACTION_CYCLE;
        action->name = at->kind == TOKEN_NAME ? at++->text : NULL;
    } else if (consume(&at, "return")) {
        action->kind = ACTION_RETURN;
    } else if (consume(&at, "continue")) {
        return NULL;
    } else {
        refuse_statement(at);
    }
    expect_end(at);
    return action;
}

static void parse_action(Parser *parser, Cursor at, List *block) {
    const char *name = at->kind == TOKEN_NAME && same(at[1].text, ":") ? at->text : NULL;
    at += name ? 2 : 0;
    const bool assigns = is_assignment(at);
    if (!assigns && consume(&at, "selectcase")) {
        parse_select(parser, at, block);
    } else if (!assigns && consume(&at, "do")) {
        list_add(block, parse_do(parser, at, name));
    } else if (!assigns && is_among(at->text, "if where")) {
        Action *action = action_new(same(at->text, "if") ? ACTION_IF : ACTION_WHERE, at->line);
        at++;
        action->value = parse_condition(&at);
        if (at->kind == TOKEN_END || (same(at->text, "then") && at[1].kind == TOKEN_END)) {
            parse_branches(parser, action);
        } else {
            descend(parser, at->line);
            parse_action(parser, at, action->body);
            parser->depth--;
        }
        list_add(block, action);
    } else {
        const Action *action = parse_simple(at);
        if (action)
            list_add(block, action);
    }
}

static bool ends_block(Cursor at) {
    return is_among(at->text, "end enddo endif endwhere endselect else elseif elsewhere case") &&
           !is_assignment(at) && !same(at[1].text, ":");
}

/* Up to the statement that ends a block, or through the one with this label. */
static List *parse_block(Parser *parser, long label) {
    List *block = list_new();
    while (*parser->next && !ends_block((*parser->next)->start)) {
        parse_action(parser, take(parser, 0), block);
        if (label != 0 && parser->label == label)
            break;
    }
    return block;
}

List *parse_actions(const List *sentences) {
    Parser parser = {.next = (Sentence **)sentences->items};
    List *actions = parse_block(&parser, 0);
    if (*parser.next)
        refuse_token((*parser.next)->start);
    return actions;
}

void check_nesting(const List *sentences) {
    Parser parser = {0};
    FOR_ALL (const Sentence, sentence, sentences) {
        Cursor at = sentence->start;
        at += at->kind == TOKEN_NAME && same(at[1].text, ":") ? 2 : 0;
        if (is_assignment(at))
            continue;
        Cursor rest = is_among(at->text, "if where") ? skip_item(at + 1) : NULL;
        if (rest
                ? rest->kind == TOKEN_END || (same(rest->text, "then") && rest[1].kind == TOKEN_END)
                : (same(at->text, "do") && at[1].kind != TOKEN_NUMBER) ||
                      starts_with(at, "selectcase"))
            descend(&parser, at->line);
        if (starts_with(at, "enddo") || starts_with(at, "endif") || starts_with(at, "endwhere") ||
            starts_with(at, "endselect"))
            parser.depth = MAX(parser.depth - 1, 0);
    }
}
