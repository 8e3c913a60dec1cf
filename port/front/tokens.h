/* Free-form source as statements of tokens, in lower case, and a cursor over one of them. */
#pragma once

#include "port/support.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; /* a number has its kind; `.lt.` and the like are `<` */
    int line;         /* on which its statement starts */
} Token;

typedef const Token *Cursor;

typedef struct {
    Cursor start;
    long label; /* or 0 */
} Sentence;

typedef struct {
    List *sentences;
    List *directives; /* a Sentence for each `!$portmark` comment */
} Source;

Source read_source(const char *text);

/* Takes these tokens if they come next. Keywords may be written with or without spaces between
 * them, so `words` has none: "enddo". */
bool consume(Cursor *at, const char *words);
void expect(Cursor *at, const char *words);
const char *expect_name(Cursor *at);
_Noreturn void refuse_token(Cursor at);

static inline bool starts_with(Cursor at, const char *words) {
    return consume(&at, words);
}

/* Past one token, or past a bracket and all that it holds. */
Cursor skip_item(Cursor at);
/* The next comma outside brackets, the bracket that closes, or the end. */
Cursor skip_to_comma(Cursor at);

/* No word is reserved, so only its shape tells an assignment from other statements. */
bool is_assignment(Cursor at);
