#include "workloads/folder/manifest/expression.h"

#include <math.h>

#include "core/names.h"

enum { DEEPEST = 32 };

const char *const type_names[] = {"real", "u8", "u16", "i32", "u32", "i64", "f32", "f64", NULL};

Scope *scope_new(const Scope *outer) {
    const Scope scope = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), outer,
                         outer && outer->is_dry};
    return g_memdup2(&scope, sizeof scope);
}

void scope_free(Scope *scope) {
    g_hash_table_unref(scope->numbers);
    g_free(scope);
}

void scope_set(Scope *scope, const char *name, Number number) {
    g_hash_table_insert(scope->numbers, g_strdup(name), g_memdup2(&number, sizeof number));
}

void scope_set_size(Scope *scope, const char *name, size_t bytes) {
    g_autofree char *key = g_strdup_printf("sizeof(%s)", name);
    scope_set(scope, key, number_whole((int64_t)bytes));
}

const Number *scope_find(const Scope *scope, const char *name) {
    const Number *number = NULL;
    for (; scope && !number; scope = scope->outer)
        number = g_hash_table_lookup(scope->numbers, name);
    return number;
}

typedef struct {
    const Scope *scope;
    const char *at;
    size_t depth;
    GError **error;
} Reader;

#define refuse(reader, ...) pm_fail((reader)->error, PM_ERROR_USAGE, __VA_ARGS__)

static char peek(Reader *reader) {
    while (g_ascii_isspace(*reader->at))
        reader->at++;
    return *reader->at;
}

static bool take(Reader *reader, char wanted) {
    const bool is_there = peek(reader) == wanted;
    reader->at += is_there;
    return is_there;
}

static bool unexpected(Reader *reader, const char *wanted) {
    if (!peek(reader))
        return refuse(reader, "%s is missing at the end", wanted);
    g_autofree char *rest = g_utf8_make_valid(reader->at, (gssize)strnlen(reader->at, 20));
    return refuse(reader, "expected %s at '%s'", wanted, rest);
}

static bool expect(Reader *reader, char wanted) {
    return take(reader, wanted) || unexpected(reader, (const char[]){'\'', wanted, '\'', 0});
}

static char *read_name(Reader *reader) {
    peek(reader);
    const char *start = reader->at;
    while (g_ascii_isalnum(*reader->at) || *reader->at == '_')
        reader->at++;
    return g_ascii_strdown(start, reader->at - start);
}

static bool look_up(Reader *reader, const char *name, Number *number) {
    const Number *found = scope_find(reader->scope, name);
    if (found) {
        *number = *found;
        return true;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Scope *scope = reader->scope; scope; scope = scope->outer) {
        g_autofree gpointer *keys = g_hash_table_get_keys_as_array(scope->numbers, NULL);
        for (gpointer *key = keys; *key; key++)
            if (!strchr(*key, '(') == !strchr(name, '('))
                g_ptr_array_add(names, *key);
    }
    g_ptr_array_add(names, NULL);
    return pm_fail_unknown(reader->error, "name", name, (const char *const *)names->pdata);
}

static bool read_literal(Reader *reader, Number *number) {
    const char *start = reader->at;
    const char *after = start + strspn(start, "0123456789");
    char *end = NULL;
    errno = 0;
    if (*after == '.' || g_ascii_tolower(*after) == 'e')
        *number = number_real(g_ascii_strtod(start, &end));
    else
        *number = number_whole(g_ascii_strtoll(start, &end, 10));
    reader->at = end;
    if (end == start)
        return unexpected(reader, "a number");
    return errno == 0 || refuse(reader, "a number is out of range");
}

/* `<` and `>` are min and max, and `^` divides upwards. False if there is no result. */
static bool combine_wholes(char operation, int64_t left, int64_t right, int64_t *result) {
    if (strchr("/%^", operation) && (right == 0 || (right == -1 && left == INT64_MIN)))
        return false;
    switch (operation) {
    case '+':
        return !__builtin_add_overflow(left, right, result);
    case '-':
        return !__builtin_sub_overflow(left, right, result);
    case '*':
        return !__builtin_mul_overflow(left, right, result);
    case '/':
    case '^':
        *result = left / right + (operation == '^' && left % right && (left < 0) == (right < 0));
        return true;
    case '%':
        *result = left % right;
        return true;
    default:
        *result = (left < right) == (operation == '<') ? left : right;
        return true;
    }
}

static double combine_reals(char operation, double left, double right) {
    switch (operation) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    case '^':
        return ceil(left / right);
    case '%':
        return fmod(left, right);
    default:
        return (left < right) == (operation == '<') ? left : right;
    }
}

static PmType wider(PmType left, PmType right) {
    static const int rank[] = {[PM_I64] = 1, [PM_F32] = 2, [TYPE_REAL] = 3, [PM_F64] = 4};
    return rank[left] > rank[right] ? left : right;
}

static bool combine(Reader *reader, char operation, Number *left, Number right) {
    left->type = wider(left->type, right.type);
    bool exists = true;
    if (type_is_whole(left->type)) {
        exists = combine_wholes(operation, left->whole, right.whole, &left->whole);
        left->real = (double)left->whole;
    } else {
        left->real = combine_reals(operation, left->real, right.real);
        exists = isfinite(left->real);
    }
    return exists || reader->scope->is_dry ||
           refuse(reader, "%s", right.real == 0 ? "a division by 0" : "a number overflows");
}

static bool convert(Reader *reader, PmType type, Number *number) {
    const bool truncates = type_is_whole(type) && !type_is_whole(number->type);
    const bool fits = !truncates || fabs(number->real) < 0x1p63;
    if (truncates)
        *number = number_whole(fits ? (int64_t)number->real : 0);
    if (type == PM_F32)
        number->real = (float)number->real;
    number->type = type;
    return (fits && isfinite(number->real)) || reader->scope->is_dry ||
           refuse(reader, "a number overflows");
}

static bool read_sum(Reader *reader, Number *number);

/* Between the brackets. */
static bool read_function(Reader *reader, const char *name, Number *number) {
    static const char *const names[] = {"min", "max", "ceil_div", "sizeof", "i32",
                                        "i64", "f32", "f64",      "real",   NULL};
    if (!g_strv_contains(names, name))
        return pm_fail_unknown(reader->error, "function", name, names);
    if (g_str_equal(name, "sizeof")) {
        g_autofree char *of = read_name(reader);
        g_autofree char *key = g_strdup_printf("sizeof(%s)", of);
        return look_up(reader, key, number);
    }
    if (!read_sum(reader, number))
        return false;
    for (PmType type = 0; type_names[type]; type++)
        if (g_str_equal(name, type_names[type]))
            return convert(reader, type, number);
    const char operation = (char)(*name == 'c' ? '^' : name[1] == 'i' ? '<' : '>');
    Number next = {0};
    do {
        if (!expect(reader, ',') || !read_sum(reader, &next) ||
            !combine(reader, operation, number, next))
            return false;
    } while (operation != '^' && peek(reader) == ',');
    return true;
}

static bool read_operand(Reader *reader, Number *number) {
    if (take(reader, '('))
        return read_sum(reader, number) && expect(reader, ')');
    if (g_ascii_isdigit(*reader->at) || *reader->at == '.')
        return read_literal(reader, number);
    g_autofree char *name = read_name(reader);
    if (!*name)
        return unexpected(reader, "a number or a name");
    return take(reader, '(') ? read_function(reader, name, number) && expect(reader, ')')
                             : look_up(reader, name, number);
}

static bool read_signed(Reader *reader, Number *number) {
    if (take(reader, '-'))
        return read_operand(reader, number) && combine(reader, '*', number, number_whole(-1));
    take(reader, '+');
    return read_operand(reader, number);
}

static bool read_chain(Reader *reader, const char *operations, bool (*read)(Reader *, Number *),
                       Number *number) {
    bool is_read = read(reader, number);
    while (is_read && peek(reader) && strchr(operations, *reader->at)) {
        const char operation = *reader->at++;
        Number right = {0};
        is_read = read(reader, &right) && combine(reader, operation, number, right);
    }
    return is_read;
}

static bool read_product(Reader *reader, Number *number) {
    return read_chain(reader, "*/%", read_signed, number);
}

static bool read_sum(Reader *reader, Number *number) {
    if (reader->depth++ > DEEPEST)
        return refuse(reader, "brackets are nested more than %d deep", DEEPEST);
    const bool is_read = read_chain(reader, "+-", read_product, number);
    reader->depth--;
    return is_read;
}

bool evaluate(const Scope *scope, const char *text, Number *number, GError **error) {
    Reader reader = {scope, text, 0, error};
    return read_sum(&reader, number) && (!peek(&reader) || unexpected(&reader, "an operator"));
}

bool evaluate_whole(const Scope *scope, const char *text, int64_t *whole, GError **error) {
    Number number = {0};
    const bool is_read = evaluate(scope, text, &number, error);
    *whole = number.whole;
    return is_read && (type_is_whole(number.type) ||
                       pm_fail(error, PM_ERROR_USAGE, "'%s' must be a whole number", text));
}
