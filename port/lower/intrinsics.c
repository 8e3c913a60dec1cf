/* The elemental intrinsics. */
#include <float.h>

#include "port/lower/lowering.h"

static const char conversions[] = "real dble int nint floor ceiling aint anint";
static const char of_one[] =
    "abs sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc";
static const char of_two[] = "mod modulo sign dim hypot atan2 atan dprod";

static const char *generic_name(const char *name) {
    static const char *const specifics[][2] = {
        {"abs", "iabs dabs"},  {"max", "max0 amax1 dmax1"}, {"min", "min0 amin1 dmin1"},
        {"mod", "amod dmod"},  {"sign", "isign dsign"},     {"dim", "idim ddim"},
        {"log", "alog dlog"},  {"log10", "alog10 dlog10"},  {"real", "float sngl"},
        {"int", "ifix idint"}, {"nint", "idnint"},          {"dble", "dfloat"},
        {"aint", "dint"},      {"anint", "dnint"}};
    for (size_t i = 0; i < G_N_ELEMENTS(specifics); i++)
        if (is_among(name, specifics[i][1]))
            return specifics[i][0];
    return name +
           is_among(name, "dsqrt dexp dsin dcos dtan dasin dacos datan datan2 dsinh dcosh dtanh");
}

bool is_intrinsic(const char *name) {
    name = generic_name(name);
    return is_among(name, conversions) || is_among(name, of_one) || is_among(name, of_two) ||
           is_among(name, "min max merge selected_real_kind selected_int_kind") ||
           is_array_intrinsic(name);
}

const Expr *huge_of(Type type) {
    if (is_real(type))
        return real_constant(type, type == REAL4 ? FLT_MAX : DBL_MAX);
    return whole(type == INT4 ? G_MAXINT32 : G_MAXINT64);
}

static const Expr *operand(Lowering *lowering, const Node *node, Position position, size_t index,
                           const char *keywords) {
    return lower_value(lowering, required_argument(node, index, keywords), position);
}

static const Expr *lower_conversion(Lowering *lowering, const Node *node, const char *name,
                                    const Expr *value) {
    const Node *kind = argument_of(node, 1, "kind");
    if (is_among(name, "aint anint"))
        return converted(call(name, value, NULL), type_of_kind(lowering, value->type, kind));
    if (is_among(name, "real dble"))
        return converted(value, type_of_kind(lowering, same(name, "real") ? REAL4 : REAL8, kind));
    if (!same(name, "int"))
        value = call(same(name, "nint") ? "anint" : name, value, NULL);
    return converted(value, type_of_kind(lowering, INT4, kind));
}

static const Expr *lower_selected_kind(Lowering *lowering, const Node *node) {
    const bool of_real = same(node->text, "selected_real_kind");
    const Node *digits = of_real ? argument_of(node, 0, "p") : NULL;
    const Node *range = argument_of(node, of_real, "r");
    const long p = digits ? lower_constant(lowering, digits) : 0;
    const long r = range ? lower_constant(lowering, range) : 0;
    if (of_real)
        return whole(p <= 6 && r <= 37 ? 4 : p <= 15 && r <= 307 ? 8 : 16);
    return whole(r <= 2 ? 1 : r <= 4 ? 2 : r <= 9 ? 4 : r <= 18 ? 8 : 16);
}

const Expr *lower_intrinsic(Lowering *lowering, const Node *node, Position position) {
    const char *name = generic_name(node->text);
    if (is_among(name, "selected_real_kind selected_int_kind"))
        return lower_selected_kind(lowering, node);
    if (is_among(name, conversions))
        return lower_conversion(lowering, node, name, operand(lowering, node, position, 0, "a"));
    if (is_among(name, of_one) && node->items->count == 1)
        return call(name, operand(lowering, node, position, 0, "a x"), NULL);
    if (is_among(name, of_two)) {
        const bool is_angle = is_among(name, "atan2 atan");
        const Expr *a = operand(lowering, node, position, 0, is_angle ? "y" : "a x");
        const Expr *b = operand(lowering, node, position, 1, is_angle ? "x" : "b p y");
        return same(name, "dprod") ? binary("*", converted(a, REAL8), b)
                                   : call(is_angle ? "atan2" : name, a, b);
    }
    if (is_among(name, "min max") && node->items->count > 0) {
        const Expr *result = NULL;
        FOR_ALL (const Node, item, node->items) {
            const Expr *value = lower_value(lowering, item, position);
            result = result ? call(name, result, value) : value;
        }
        return result;
    }
    if (!same(name, "merge"))
        refuse(node->line, "this form of `%s` is not supported", node->text);
    const Expr *yes = operand(lowering, node, position, 0, "tsource");
    const Expr *no = operand(lowering, node, position, 1, "fsource");
    return selection(operand(lowering, node, position, 2, "mask"), yes, no);
}
