/* Expressions and executable statements as they are written. Names are not resolved yet. */
#pragma once

#include "port/front/tokens.h"

typedef enum {
    NODE_LITERAL,  /* text */
    NODE_NAME,     /* text, and `items` if brackets follow */
    NODE_OPERATOR, /* text, `left` unless it is unary, and `right`. Brackets are the operator "(" */
    NODE_RANGE,    /* left:right:stride, any of them NULL */
    NODE_ARRAY,    /* a constructor's `items` */
} NodeKind;

typedef struct Node {
    NodeKind kind;
    int line;
    const char *text;
    const char *keyword; /* of an argument, or NULL */
    const struct Node *left, *right, *stride;
    List *items;
} Node;

Node *parse_expression(Cursor *at);
/* A name, and the bracket after it if there is one. */
Node *parse_name(Cursor *at);
/* Arguments, subscripts or bounds, with their brackets. */
List *parse_items(Cursor *at);
Node *operator_node(const char *text, const Node *left, const Node *right);

typedef enum {
    ACTION_ASSIGN, /* target = value */
    ACTION_CALL,   /* value */
    ACTION_IF,     /* value, body, other; SELECT CASE too */
    ACTION_WHERE,  /* the same */
    ACTION_DO,     /* target takes the range `value`; body */
    ACTION_WHILE,  /* value, or NULL for ever; body */
    ACTION_EXIT,
    ACTION_CYCLE,
    ACTION_RETURN,
} ActionKind;

typedef struct {
    ActionKind kind;
    int line;
    const char *name; /* of a loop, or of the loop to leave; or NULL */
    const Node *target, *value;
    List *body, *other;
} Action;

/* Refuses a file in which DO, IF, WHERE and SELECT are nested beyond the limit. */
void check_nesting(const List *sentences);

/* Refuses whatever statement it does not know. */
List *parse_actions(const List *sentences);
