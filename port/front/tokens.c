#include "port/front/tokens.h"

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t\r\f");
}

static const char *skip_while(const char *at, GAsciiType type) {
    while (g_ascii_table[(guchar)*at] & type)
        at++;
    return at;
}

static const char *skip_word(const char *at) {
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
}

/* Past `.and.` or the like; NULL if there is none. */
static const char *skip_dotted(const char *at) {
    const char *end = *at == '.' ? skip_while(at + 1, G_ASCII_ALPHA) : at;
    return end > at + 1 && *end == '.' ? end + 1 : NULL;
}

static const char *skip_number(const char *at) {
    at = skip_while(at, G_ASCII_DIGIT);
    if (*at == '.' && !skip_dotted(at))
        at = skip_while(at + 1, G_ASCII_DIGIT);
    if (*at && strchr("edq", *at)) {
        const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
        if (g_ascii_isdigit(*digits))
            at = skip_while(digits, G_ASCII_DIGIT);
    }
    return *at == '_' ? skip_word(at) : at;
}

static const char *skip_token(const char *at, TokenKind *kind) {
    if (g_ascii_isalpha(*at)) {
        *kind = TOKEN_NAME;
        return skip_word(at);
    }
    if (g_ascii_isdigit(at[*at == '.'])) {
        *kind = TOKEN_NUMBER;
        return skip_number(at);
    }
    if (*at == '\'' || *at == '"') {
        const char *end = strchrnul(at + 1, *at);
        *kind = TOKEN_STRING;
        return *end ? end + 1 : end;
    }
    *kind = TOKEN_SYMBOL;
    const char *dotted = skip_dotted(at);
    if (dotted)
        return *dotted == '_' ? skip_word(dotted) : dotted;
    return at +
           (at[1] && is_among((char[]){at[0], at[1], 0}, "** == /= <= >= => :: (/ /) //") ? 2 : 1);
}

static const char *modern_spelling(const char *text) {
    static const char *const spellings[][2] = {{".eq.", "=="}, {".ne.", "/="}, {".lt.", "<"},
                                               {".le.", "<="}, {".gt.", ">"},  {".ge.", ">="},
                                               {"(/", "["},    {"/)", "]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (same(text, spellings[i][0]))
            return spellings[i][1];
    return text;
}

/* Adds the statement that `text` holds, if any, and empties it. */
static void add_sentence(List *sentences, GString *text, int line) {
    static Token tokens[MAX_STATEMENT_TOKENS + 1];
    size_t count = 0;
    int depth = 0;
    for (const char *at = skip_blanks(text->str), *end; *at; at = skip_blanks(end), count++) {
        if (count == MAX_STATEMENT_TOKENS)
            refuse(line, "a statement has more than %d tokens", MAX_STATEMENT_TOKENS);
        Token *token = &tokens[count];
        end = skip_token(at, &token->kind);
        const size_t length = (size_t)(end - at);
        token->text = modern_spelling(memcpy(allocate(length + 1), at, length));
        token->line = line;
        depth += is_among(token->text, "( [") - is_among(token->text, ") ]");
        if (depth > MAX_NESTING)
            refuse(line, "brackets are nested more than %d deep", MAX_NESTING);
    }
    g_string_truncate(text, 0);
    if (count == 0)
        return;
    if (sentences->count == MAX_STATEMENTS)
        refuse(line, "the file has more than %d statements", MAX_STATEMENTS);
    tokens[count++] = (Token){TOKEN_END, "", line};
    Cursor start = memcpy(allocate(count * sizeof(Token)), tokens, count * sizeof(Token));
    const bool labelled = start->kind == TOKEN_NUMBER;
    list_add(sentences, NEW(Sentence, start + labelled, labelled ? atol(start->text) : 0));
}

typedef struct {
    Source source;
    GString *text; /* of the statement so far */
    int first_line;
    bool continued;
    char quote; /* of the string that is open */
} Reader;

static void read_comment(Reader *reader, const char *at, int line) {
    static const char mark[] = "!$portmark";
    if (!g_str_has_prefix(at, mark))
        return;
    at += strlen(mark);
    GString *text = g_string_append_len(text_new(), at, (gssize)strcspn(at, "!\n"));
    add_sentence(reader->source.directives, text, line);
}

static bool ends_line(const char *at) {
    return *at == '\n' || *at == '\0';
}

static void read_line(Reader *reader, const char *at, int line) {
    const char *first = skip_blanks(at);
    if (*first == '#')
        refuse(line, "a preprocessor line; port the output of `gfortran -cpp -E -P` instead");
    if (*first == '!' || ends_line(first)) {
        read_comment(reader, first, line);
        return;
    }
    if (!reader->continued)
        reader->first_line = line;
    else if (*first == '&')
        at = first + 1;
    else
        g_string_append_c(reader->text, ' ');
    reader->continued = false;
    for (; !ends_line(at) && (reader->quote || *at != '!'); at++) {
        if (*at == '&' && (!reader->quote || ends_line(skip_blanks(at + 1)))) {
            reader->continued = true;
        } else if (*at == ';' && !reader->quote) {
            add_sentence(reader->source.sentences, reader->text, reader->first_line);
            reader->first_line = line;
        } else if (!reader->continued) {
            if (reader->quote ? *at == reader->quote : *at == '\'' || *at == '"')
                reader->quote = (char)(reader->quote ? '\0' : *at);
            g_string_append_c(reader->text, *at);
        }
    }
    read_comment(reader, at, line);
    if (!reader->continued) {
        reader->quote = '\0';
        add_sentence(reader->source.sentences, reader->text, reader->first_line);
    }
}

Source read_source(const char *text) {
    Reader reader = {{list_new(), list_new()}, .text = text_new()};
    const char *at = keep(g_ascii_strdown(text, -1));
    for (int line = 1; *at; line++) {
        read_line(&reader, at, line);
        at = strchrnul(at, '\n');
        at += *at == '\n';
    }
    return reader.source;
}

bool consume(Cursor *at, const char *words) {
    Cursor next = *at;
    for (; *words; words += strlen(next++->text))
        if (next->kind == TOKEN_END || !g_str_has_prefix(words, next->text))
            return false;
    *at = next;
    return true;
}

void refuse_token(Cursor at) {
    if (at->kind == TOKEN_END)
        refuse(at->line, "the statement ends too early");
    if (at->kind == TOKEN_STRING)
        refuse(at->line, "character data is not supported");
    if (same(at->text, "%"))
        refuse(at->line, "derived types are not supported");
    if (same(at->text, "=>"))
        refuse(at->line, "pointers are not supported");
    refuse(at->line, "`%s` is not supported here", at->text);
}

void expect(Cursor *at, const char *words) {
    if (!consume(at, words))
        refuse_token(*at);
}

const char *expect_name(Cursor *at) {
    if ((*at)->kind != TOKEN_NAME)
        refuse_token(*at);
    return (*at)++->text;
}

Cursor skip_item(Cursor at) {
    for (int depth = 0; at->kind != TOKEN_END;) {
        depth += is_among(at->text, "( [") - is_among(at->text, ") ]");
        at++;
        if (depth <= 0)
            break;
    }
    return at;
}

Cursor skip_to_comma(Cursor at) {
    while (at->kind != TOKEN_END && !is_among(at->text, ", ) ]"))
        at = skip_item(at);
    return at;
}

bool is_assignment(Cursor at) {
    do {
        if (at++->kind != TOKEN_NAME)
            return false;
        while (same(at->text, "("))
            at = skip_item(at);
    } while (consume(&at, "%"));
    return is_among(at->text, "= =>");
}
