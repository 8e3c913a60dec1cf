#include "port/emit/print.h"

#include <math.h>

#include "port/ir/linear.h"

/* How tightly a text binds, as in C. */
typedef enum { CHOICE, EITHER, BOTH, COMPARISON, SUM, PRODUCT, PREFIX, ATOM } Binding;

typedef struct {
    const Printer *printer; /* NULL for plain text */
    GString *text;
} Writer;

static void write_expr(Writer writer, const Expr *expr, Binding least);

const char *c_type(Type type) {
    return (const char *[]){"int", "int", "long", "float", "double"}[type];
}

/* With the fewest digits that give the value back. */
static const char *shortest_real(const Expr *known) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int count = known->type == REAL4 ? 6 : 15;; count++) {
        g_ascii_formatd(digits, sizeof digits, format("%%.%dg", count), known->real);
        const double back = g_ascii_strtod(digits, NULL);
        if (count == 17 || (known->type == REAL4 ? (float)back : back) == known->real)
            return format("%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
    }
}

const char *print_literal(const Expr *known) {
    if (is_real(known->type))
        return format("%s%s", shortest_real(known), known->type == REAL4 ? "f" : "");
    if (known->whole == G_MININT32 && known->type == INT4)
        return "(-2147483647 - 1)";
    return format("%ld%s", known->whole, known->type == INT8 ? "L" : "");
}

/* Arithmetic on constants stays as it was written where every compiler gives it the same value. */
static bool is_literal(Writer writer, const Expr *expr) {
    if (!expr->known || !writer.printer)
        return expr->known;
    if (expr->kind == EXPR_CAST)
        return is_literal(writer, expr->args[0]) &&
               (expr->args[0]->type != REAL4 || expr->real == rint(expr->real));
    return expr->kind == EXPR_CONSTANT
               ? !expr->text
               : expr->kind == EXPR_CALL || (expr->type == REAL4 && expr->count > 1);
}

static bool is_power_of_two(const Expr *expr) {
    int exponent;
    return expr->known && fabs(frexp(expr->real, &exponent)) == 0.5;
}

/* See intrinsics.cl. */
static bool is_helper(Writer writer, const Expr *expr) {
    return writer.printer && expr->type == REAL8 && !expr->known &&
           (is_call(expr, "sqrt") || (is_operator(expr, "/") && !is_power_of_two(expr->args[1])));
}

static const char *operator_of(const Expr *expr) {
    return expr->kind == EXPR_OPERATOR                      ? expr->text
           : is_call(expr, "mod") && is_integer(expr->type) ? "%"
                                                            : NULL;
}

static Binding binding_of(Writer writer, const Expr *expr) {
    const char *text = is_helper(writer, expr) ? NULL : operator_of(expr);
    if (is_literal(writer, expr))
        return expr->whole < 0 || signbit(expr->real) ? PREFIX : ATOM;
    if (!text)
        return expr->kind == EXPR_CAST ? PREFIX : ATOM;
    if (expr->count != 2)
        return expr->count == 1 ? PREFIX : CHOICE;
    if (is_among(text, "&& ||"))
        return same(text, "&&") ? BOTH : EITHER;
    return is_among(text, "+ -") ? SUM : is_among(text, "* / %") ? PRODUCT : COMPARISON;
}

/* Whether it can be evaluated even where the program would not. */
static bool is_harmless(const Expr *expr) {
    if (expr->var && expr->count > 0)
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!is_harmless(expr->args[i]))
            return false;
    return !(is_integer(expr->type) && (is_operator(expr, "/") || expr->kind == EXPR_CALL));
}

static void write_operation(Writer writer, const Expr *expr, Binding own) {
    const Expr *const *args = expr->args;
    if (expr->count == 1) {
        g_string_append(writer.text, expr->text);
        write_expr(writer, args[0], ATOM);
    } else if (own <= BOTH && expr->count == 2 && is_harmless(args[1])) {
        /* Without a branch, so that the loop around it can be vectorised. */
        write_expr(writer, args[0],
                   is_operator(args[0], expr->text) && is_harmless(args[0]->args[1]) ? own
                                                                                     : PREFIX);
        g_string_append(writer.text, own == BOTH ? " & " : " | ");
        write_expr(writer, args[1], PREFIX);
    } else if (expr->count == 2) {
        const Binding right = own == EITHER ? COMPARISON : own + 1;
        write_expr(writer, args[0],
                   own == COMPARISON || (own == EITHER && is_operator(args[0], "&&")) ? right
                                                                                      : own);
        g_string_append_printf(writer.text, " %s ", operator_of(expr));
        write_expr(writer, args[1], right);
    } else {
        write_expr(writer, args[0], EITHER);
        g_string_append(writer.text, " ? ");
        write_expr(writer, args[1], EITHER);
        g_string_append(writer.text, " : ");
        write_expr(writer, args[2], CHOICE);
    }
}

static void write_arguments(Writer writer, const Expr *expr) {
    for (int i = 0; i < expr->count; i++) {
        g_string_append(writer.text, i ? ", " : "(");
        write_expr(writer, expr->args[i], CHOICE);
    }
    g_string_append(writer.text, expr->count ? ")" : "");
}

static void write_variable(Writer writer, const Expr *expr) {
    const Var *var = expr->var;
    if (writer.printer && var->kind == VAR_PARAMETER && var->type == INT8)
        g_string_append(writer.text, "(long)"); /* its macro is an int */
    g_string_append(writer.text, writer.printer ? name_of(writer.printer->names, var) : var->name);
    if (!writer.printer || var->store == STORE_MEMORY) {
        const bool is_pointer = writer.printer && var->rank == 0 && !is_passed_by_value(var) &&
                                (var->kind == VAR_LOCAL || var->kind == VAR_ARGUMENT);
        write_arguments(writer, expr);
        g_string_append(writer.text, is_pointer ? "[0]" : "");
        return;
    }
    for (int i = var->rank; i-- > 0;) {
        g_string_append_c(writer.text, '[');
        write_expr(writer, minus(expr->args[i], var->low[i]), CHOICE);
        g_string_append_c(writer.text, ']');
    }
    g_string_append(writer.text, var->store == STORE_LANES ? "[lane]" : "");
}

static const char *function_of(const Expr *call) {
    static const char *const spellings[][2] = {{"abs", "fabs"},      {"aint", "trunc"},
                                               {"anint", "round"},   {"ceiling", "ceil"},
                                               {"sign", "copysign"}, {"mod", "fmod"}};
    if (is_call(call, "min max") && is_size(call) && call->size < 16)
        return same(call->text, "min") ? "LESSER" : "GREATER";
    if (is_integer(call->type) || is_call(call, "min max dim modulo power"))
        return format("%s_%c%d", call->text, is_real(call->type) ? 'r' : 'i',
                      type_bytes(call->type));
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (same(call->text, spellings[i][0]))
            return spellings[i][1];
    return call->text;
}

static void write_constant(Writer writer, const Expr *expr) {
    const Printer *printer = writer.printer;
    if (!printer || is_literal(writer, expr)) {
        g_string_append(writer.text, printer               ? print_literal(expr)
                                     : is_real(expr->type) ? shortest_real(expr)
                                                           : format("%ld", expr->whole));
        return;
    }
    if (!name_of(printer->file, expr))
        list_add(printer->constants, expr);
    g_string_append(writer.text, give_name(printer->file, expr, upper_case(expr->text)));
}

static void write_expr(Writer writer, const Expr *expr, Binding least) {
    while (!writer.printer && expr->kind == EXPR_CAST && !expr->known)
        expr = expr->args[0];
    const Binding own = binding_of(writer, expr);
    g_string_append(writer.text, own < least ? "(" : "");
    if (is_literal(writer, expr) || expr->kind == EXPR_CONSTANT) {
        write_constant(writer, expr);
    } else if (is_helper(writer, expr)) {
        g_string_append(writer.text, expr->count == 2 ? "divide_r8" : "sqrt_r8");
        write_arguments(writer, expr);
    } else if (operator_of(expr)) {
        write_operation(writer, expr, own);
    } else if (expr->kind == EXPR_CAST) {
        g_string_append_printf(writer.text, "(%s)", c_type(expr->type));
        write_expr(writer, expr->args[0], PREFIX);
    } else if (expr->kind == EXPR_CALL) {
        g_string_append(writer.text, writer.printer ? function_of(expr) : expr->text);
        write_arguments(writer, expr);
    } else {
        write_variable(writer, expr);
    }
    g_string_append(writer.text, own < least ? ")" : "");
}

static const char *print_bound(const Printer *printer, const Expr *expr, Binding least) {
    const Writer writer = {printer, text_new()};
    write_expr(writer, expr, least);
    return writer.text->str;
}

const char *print_c(const Printer *printer, const Expr *expr) {
    return print_bound(printer, expr, CHOICE);
}

const char *print_factor(const Printer *printer, const Expr *expr) {
    return print_bound(printer, expr, PREFIX);
}
