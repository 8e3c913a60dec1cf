/* Constant expressions. A device's functions are less exact than a compiler's, so they are worked
 * out here. */
#include <math.h>

#include "port/ir/expr.h"

static double value_of(const Expr *expr) {
    return is_real(expr->type) ? expr->real : (double)expr->whole;
}

static double modulo_of(double a, double p) {
    const double rest = fmod(a, p);
    return rest != 0 && (rest < 0) != (p < 0) ? rest + p : rest;
}

static double real_function(const char *name, double a, double b) {
    static const struct {
        const char *name;
        double (*of_one)(double);
        double (*of_two)(double, double);
    } functions[] = {
        {"abs", fabs, 0},        {"sqrt", sqrt, 0},    {"exp", exp, 0},     {"log", log, 0},
        {"log10", log10, 0},     {"sin", sin, 0},      {"cos", cos, 0},     {"tan", tan, 0},
        {"asin", asin, 0},       {"acos", acos, 0},    {"atan", atan, 0},   {"sinh", sinh, 0},
        {"cosh", cosh, 0},       {"tanh", tanh, 0},    {"aint", trunc, 0},  {"anint", round, 0},
        {"floor", floor, 0},     {"ceiling", ceil, 0}, {"erf", erf, 0},     {"erfc", erfc, 0},
        {"asinh", asinh, 0},     {"acosh", acosh, 0},  {"atanh", atanh, 0}, {"hypot", 0, hypot},
        {"atan2", 0, atan2},     {"pow", 0, pow},      {"power", 0, pow},   {"min", 0, fmin},
        {"max", 0, fmax},        {"mod", 0, fmod},     {"dim", 0, fdim},    {"sign", 0, copysign},
        {"modulo", 0, modulo_of}};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (same(name, functions[i].name))
            return functions[i].of_one ? functions[i].of_one(a) : functions[i].of_two(a, b);
    return NAN;
}

static double real_operation(const Expr *expr) {
    const double a = value_of(expr->args[0]), b = expr->count > 1 ? value_of(expr->args[1]) : 0;
    if (expr->kind == EXPR_CALL)
        return real_function(expr->text, a, b);
    switch (expr->kind == EXPR_CAST ? '\0' : expr->text[0]) {
    case '+':
        return a + b;
    case '-':
        return expr->count == 1 ? -a : a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '?':
        return a != 0 ? b : value_of(expr->args[2]);
    default:
        return a;
    }
}

static bool logical_operation(const Expr *expr) {
    const double a = value_of(expr->args[0]), b = expr->count > 1 ? value_of(expr->args[1]) : 0;
    if (is_operator(expr, "&& ||"))
        return same(expr->text, "&&") ? a != 0 && b != 0 : a != 0 || b != 0;
    if (is_operator(expr, "! == != < <= > >="))
        return is_among(expr->text, a < b ? "!= < <=" : a > b ? "!= > >=" : "! == <= >=");
    return real_operation(expr) != 0;
}

/* Doubles hold whole numbers exactly up to here. Larger ones are left to the kernel. */
static const double exact_limit = 0x1p53;

static bool is_exact(const Expr *expr) {
    return is_real(expr->type) || fabs((double)expr->whole) < exact_limit;
}

static double whole_operation(const Expr *expr) {
    const long a = expr->args[0]->whole, b = expr->count > 1 ? expr->args[1]->whole : 0;
    if (is_operator(expr, "/")) {
        const long quotient = b != 0 ? a / b : 0;
        return b != 0 ? (double)quotient : NAN;
    }
    return trunc(real_operation(expr));
}

void fold(Expr *expr) {
    expr->known = expr->kind == EXPR_CONSTANT;
    if (expr->known)
        return;
    expr->whole = 0;
    expr->real = 0;
    for (int i = 0; i < expr->count; i++)
        if (!expr->args[i]->known || !is_exact(expr->args[i]))
            return;
    if (expr->kind == EXPR_VAR || expr->count == 0)
        return;
    if (is_real(expr->type)) {
        const double value = real_operation(expr);
        const double rounded = expr->type == REAL4 ? (float)value : value;
        expr->known = isfinite(rounded);
        expr->real = expr->known ? rounded : 0;
    } else if (expr->type == LOGICAL) {
        expr->known = true;
        expr->whole = logical_operation(expr);
    } else {
        const double value = whole_operation(expr);
        expr->known = fabs(value) < (expr->type == INT4 ? 0x1p31 : exact_limit);
        expr->whole = expr->known ? (long)value : 0;
    }
}
