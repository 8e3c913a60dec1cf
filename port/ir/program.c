#include "port/ir/program.h"

#include <math.h>

#include "port/ir/linear.h"

static size_t statement_count;

Var *var_new(const char *name, int line, VarKind kind, Type type) {
    Var *var = NEW(Var, name, line, kind, type);
    return var->origin = var;
}

Var *var_like(const Var *model) {
    return memcpy(allocate(sizeof(Var)), model, sizeof(Var));
}

void program_start(void) {
    statement_count = 0;
    expr_start();
}

Stmt *stmt_new(StmtKind kind, int line) {
    if (++statement_count > MAX_STATEMENTS)
        refuse(line, "the routine has more than %d statements and loops once its calls are inlined",
               MAX_STATEMENTS);
    return NEW(Stmt, kind, line, .body = list_new(), .other = list_new());
}

Stmt *stmt_like(const Stmt *model) {
    Stmt *stmt = memcpy(allocate(sizeof(Stmt)), model, sizeof(Stmt));
    stmt->body = list_new();
    stmt->other = list_new();
    return stmt;
}

Stmt *assignment(int line, const Expr *target, const Expr *value) {
    Stmt *stmt = stmt_new(STMT_ASSIGN, line);
    stmt->target = target;
    stmt->value = converted(value, target->type);
    return stmt;
}

Stmt *branch(int line, const Expr *condition, List *body) {
    return NEW(Stmt, STMT_IF, line, .value = condition, .body = body, .other = list_new());
}

Stmt *loop_new(int line, const char *counter, const Expr *low, const Expr *high) {
    Stmt *loop = stmt_new(STMT_DO, line);
    loop->counter = var_new(counter, line, VAR_COUNTER, INT4);
    loop->counter->loop = loop;
    loop->low = tidy(low);
    loop->high = tidy(high);
    return loop;
}

static void add_statements(const List *block, List *all) {
    FOR_ALL (const Stmt, stmt, block) {
        list_add(all, stmt);
        add_statements(stmt->body, all);
        add_statements(stmt->other, all);
    }
}

List *all_statements(const List *block) {
    List *all = list_new();
    add_statements(block, all);
    return all;
}

List *reads_of(const Stmt *stmt) {
    List *reads = list_new();
    const Expr *const parts[] = {stmt->value, stmt->low, stmt->high};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            add_references(parts[i], reads);
    for (int i = 0; stmt->target && i < stmt->target->count; i++)
        add_references(stmt->target->args[i], reads);
    return reads;
}

List *references_of(const Stmt *stmt) {
    List *references = reads_of(stmt);
    if (stmt->target)
        list_add(references, stmt->target);
    return references;
}

Map *written_in(const List *block) {
    Map *vars = map_of_pointers();
    FOR_ALL (const Stmt, stmt, all_statements(block))
        if (stmt->target)
            g_hash_table_add(vars, stmt->target->var);
    return vars;
}

Map *writes_by_var(const List *statements) {
    Map *writes = map_of_pointers();
    FOR_ALL (const Stmt, stmt, statements)
        if (stmt->target)
            list_add(list_at(writes, stmt->target->var), stmt);
    return writes;
}

Map *used_in(const List *block) {
    Map *vars = map_of_pointers();
    FOR_ALL (const Stmt, stmt, all_statements(block))
        FOR_ALL (const Expr, reference, references_of(stmt))
            g_hash_table_add(vars, reference->var);
    return vars;
}

bool reads_any(const Expr *expr, Map *vars) {
    for (int i = 0; i < expr->count; i++)
        if (reads_any(expr->args[i], vars))
            return true;
    return expr->var && map_has(vars, expr->var);
}

void rewrite_reads(Stmt *stmt, Replace replace, void *data) {
    stmt->value = stmt->value ? rewritten(stmt->value, replace, data) : NULL;
    stmt->low = stmt->low ? tidy(rewritten(stmt->low, replace, data)) : NULL;
    stmt->high = stmt->high ? tidy(rewritten(stmt->high, replace, data)) : NULL;
    if (!stmt->target)
        return;
    const Expr *subscripts[MAX_RANK];
    for (int i = 0; i < stmt->target->count; i++)
        subscripts[i] = rewritten(stmt->target->args[i], replace, data);
    stmt->target = element(stmt->target->var, subscripts);
}

void rewrite_block(const List *block, Replace replace, void *data) {
    FOR_ALL (Stmt, stmt, all_statements(block)) {
        rewrite_reads(stmt, replace, data);
        stmt->target = stmt->target ? replace(stmt->target, data) : NULL;
    }
}

static size_t number_block(const List *block, Stmt *parent, size_t last) {
    FOR_ALL (Stmt, stmt, block) {
        stmt->parent = parent;
        stmt->order = ++last;
        stmt->end = last = number_block(stmt->other, stmt, number_block(stmt->body, stmt, last));
    }
    return last;
}

void number_statements(const List *block) {
    number_block(block, NULL, 0);
    Map *seen = map_of_pointers();
    FOR_ALL (const Stmt, stmt, all_statements(block))
        FOR_ALL (const Expr, reference, references_of(stmt)) {
            if (g_hash_table_add(seen, reference->var))
                reference->var->first_use = stmt->order;
            reference->var->last_use = stmt->order;
        }
}

Stmt *loop_at(const Stmt *stmt) {
    while (stmt && !is_loop(stmt))
        stmt = stmt->parent;
    return (Stmt *)stmt;
}

bool is_in_else(const Stmt *stmt) {
    const Stmt *first = stmt->parent->other->items[0];
    return first && stmt->order >= first->order;
}

bool is_short(const Expr *low, const Expr *high) {
    long distance;
    return differ_by(high, low, &distance) && distance < 8;
}

bool is_fixed(const Expr *expr) {
    for (int i = 0; i < expr->count; i++)
        if (!is_fixed(expr->args[i]))
            return false;
    const Var *var = expr->var;
    return !var || (var->kind == VAR_ARGUMENT ? var->intent == INTENT_IN : var->kind != VAR_LOCAL);
}

bool is_size(const Expr *expr) {
    if (expr->known || !is_integer(expr->type))
        return expr->known && is_integer(expr->type);
    for (int i = 0; i < expr->count; i++)
        if (!is_size(expr->args[i]))
            return false;
    return expr->var ? expr->var->kind == VAR_PARAMETER
                     : expr->kind == EXPR_CAST || is_operator(expr, "+ - * /") ||
                           is_call(expr, "min max mod");
}

static const Expr *expand(const Expr *reference, G_GNUC_UNUSED void *data) {
    const Var *var = reference->var;
    return var->kind == VAR_LOCAL && var->value ? var->value : reference;
}

const Expr *expanded(const Expr *expr) {
    return rewritten(expr, expand, NULL);
}

double preset_value(const Expr *size) {
    if (size->known)
        return (double)size->whole;
    if (size->var)
        return size->var->value ? preset_value(size->var->value) : (double)size->var->preset;
    Expr model = *size;
    model.type = REAL8;
    for (int i = 0; i < size->count; i++)
        model.args[i] = real_constant(REAL8, preset_value(size->args[i]));
    fold(&model);
    return trunc(model.real);
}

double preset_elements(const Var *var) {
    double elements = 1;
    for (int i = 0; i < var->rank; i++)
        elements *= MAX(preset_value(span(var->low[i], var->high[i])), 0);
    return elements;
}
