#include <math.h>

#include "port/ir/linear.h"
#include "port/ir/program.h"

enum { MAX_COUNTED_SIZE = 1 << 24 };

static Map *all_expressions;

static guint hash_expr(const void *key) {
    const Expr *expr = key;
    guint64 hash;
    memcpy(&hash, &expr->real, sizeof hash);
    hash += (guint64)expr->whole + expr->type + (guintptr)expr->text + (guintptr)expr->var;
    for (int i = 0; i < expr->count; i++)
        hash = hash * 1000003 + expr->args[i]->id;
    return (guint)(hash ^ hash >> 32);
}

static gboolean equal_exprs(const void *first, const void *second) {
    const Expr *a = first, *b = second;
    return a->kind == b->kind && a->type == b->type && a->text == b->text && a->var == b->var &&
           a->count == b->count && a->whole == b->whole && a->real == b->real &&
           signbit(a->real) == signbit(b->real) &&
           memcmp(a->args, b->args, (size_t)a->count * sizeof(Expr *)) == 0;
}

void expr_start(void) {
    all_expressions = map_with(hash_expr, equal_exprs);
}

const Expr *expr_make(Expr model) {
    model.text = g_intern_string(model.text);
    fold(&model);
    const Expr *found = map_get(all_expressions, &model);
    if (found)
        return found;
    model.id = g_hash_table_size(all_expressions) + 1;
    model.linear = NULL;
    model.tidied = NULL;
    model.size = 1;
    for (int i = 0; i < model.count; i++)
        model.size = MIN(model.size + model.args[i]->size, MAX_COUNTED_SIZE);
    Expr *made = memcpy(allocate(sizeof model), &model, sizeof model);
    g_hash_table_add(all_expressions, made);
    return made;
}

const Expr *whole(long value) {
    return expr_make((Expr){EXPR_CONSTANT, value == (int)value ? INT4 : INT8, .whole = value});
}

const Expr *truth(bool value) {
    return expr_make((Expr){EXPR_CONSTANT, LOGICAL, .whole = value});
}

const Expr *real_constant(Type type, double value) {
    return expr_make((Expr){EXPR_CONSTANT, type, .real = type == REAL4 ? (float)value : value});
}

const Expr *converted(const Expr *value, Type type) {
    if (value->type == type)
        return value;
    return expr_make((Expr){EXPR_CAST, type, .count = 1, .args = {value}});
}

const Expr *unary(const char *text, const Expr *operand) {
    if (same(text, "!") && is_operator(operand, "!"))
        return operand->args[0];
    return expr_make((Expr){EXPR_OPERATOR, operand->type, text, .count = 1, .args = {operand}});
}

const Expr *binary(const char *text, const Expr *left, const Expr *right) {
    const Type type = MAX(left->type, right->type);
    return expr_make((Expr){EXPR_OPERATOR, is_among(text, "== != < <= > >=") ? LOGICAL : type, text,
                            .count = 2, .args = {converted(left, type), converted(right, type)}});
}

const Expr *selection(const Expr *condition, const Expr *yes, const Expr *no) {
    const Type type = MAX(yes->type, no->type);
    return expr_make((Expr){EXPR_OPERATOR, type, "?", .count = 3,
                            .args = {condition, converted(yes, type), converted(no, type)}});
}

const Expr *call(const char *name, const Expr *first, const Expr *second) {
    const Type type = second ? MAX(first->type, second->type) : first->type;
    return expr_make(
        (Expr){EXPR_CALL, type, name, .count = second ? 2 : 1,
               .args = {converted(first, type), second ? converted(second, type) : NULL}});
}

const Expr *conjunction(const Expr *left, const Expr *right) {
    return left && right ? binary("&&", left, right) : left ? left : right;
}

const Expr *scalar(Var *var) {
    return expr_make((Expr){EXPR_VAR, var->type, .var = var});
}

const Expr *element(Var *var, const Expr *const *subscripts) {
    Expr model = {EXPR_VAR, var->type, .var = var, .count = var->rank};
    for (int i = 0; i < var->rank; i++)
        model.args[i] = tidy(subscripts[i]);
    return expr_make(model);
}

const Expr *rewritten(const Expr *expr, Replace replace, void *data) {
    if (expr->known)
        return expr;
    Expr model = *expr;
    bool changed = false;
    for (int i = 0; i < expr->count; i++) {
        model.args[i] = rewritten(expr->args[i], replace, data);
        changed |= model.args[i] != expr->args[i];
    }
    if (expr->kind == EXPR_VAR)
        return replace(changed ? element(expr->var, model.args) : expr, data);
    return changed ? expr_make(model) : expr;
}

const Expr *substitute(const Expr *reference, void *data) {
    const Substitution *substitution = data;
    return reference->var == substitution->var ? substitution->value : reference;
}

const Expr *look_up(const Expr *reference, void *values) {
    const Expr *value = map_get(values, reference->var);
    return value ? value : reference;
}

const Expr *look_up_element(const Expr *reference, void *values) {
    return map_has(values, reference) ? map_get(values, reference) : reference;
}

const Expr *renamed(const Expr *reference, void *vars) {
    Var *other = map_get(vars, reference->var);
    return other ? element(other, reference->args) : reference;
}

const Expr *substituted(const Expr *expr, Var *var, const Expr *value) {
    return rewritten(expr, substitute, &(Substitution){var, value});
}

void add_references(const Expr *expr, List *references) {
    for (int i = 0; i < expr->count; i++)
        add_references(expr->args[i], references);
    if (expr->kind == EXPR_VAR)
        list_add(references, expr);
}

bool mentions(const Expr *expr, const Var *var) {
    for (int i = 0; i < expr->count; i++)
        if (mentions(expr->args[i], var))
            return true;
    return expr->var == var;
}
