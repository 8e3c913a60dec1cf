/* The routine that is ported: its arguments, and the directives in it. */
#include "port/lower/lower.h"
#include "port/lower/lowering.h"

static const char *linker_symbol(Unit *unit) {
    Unit *parent = unit->parent;
    if (unit->has_binding)
        refuse(unit->line, "BIND is not supported on the routine that is ported");
    if (parent->kind == UNIT_FILE)
        return format("%s_", unit->name);
    if (parent->kind != UNIT_MODULE || !unit_exports(unit_read(parent), unit->name))
        refuse(unit->line, "`%s` is private or internal, so it cannot serve as the reference",
               unit->name);
    return format("__%s_MOD_%s", parent->name, unit->name);
}

/* An upper bound's parameters are at least 1. A lower bound's, such as a halo's width, may be 0. */
static void limit_sizes(const List *arguments) {
    FOR_ALL (Var, size, arguments) {
        size->least = size->is_size;
        FOR_ALL (const Var, array, arguments)
            for (int i = 0; i < array->rank; i++)
                size->least = mentions(array->low[i], size) ? 0 : size->least;
    }
}

static List *declare_arguments(Scope *scope, const List *changed) {
    const List *dummies = scope->unit->dummies;
    List *arguments = list_copy(dummies);
    for (int arrays = 0; arrays < 2; arrays++)
        for (size_t i = 0; i < dummies->count; i++) {
            const Declaration *dummy = declaration_of(scope, dummies->items[i]);
            if ((dummy->bounds != NULL) != arrays)
                continue;
            Var *var = var_new(dummies->items[i], dummy->line, VAR_ARGUMENT, type_of(scope, dummy));
            var->intent = dummy->intent;
            if (!arrays && !is_real(var->type) && !list_has(changed, var->name))
                var->kind = VAR_PARAMETER;
            declare_variable(scope, dummy, var);
            arguments->items[i] = var;
        }
    limit_sizes(arguments);
    return arguments;
}

static void read_directive(Lowering *lowering, Routine *routine, Cursor at) {
    if (!is_assignment(at) || !same(at[1].text, "="))
        refuse(at->line,
               "a directive is `!$portmark NAME = VALUE` or `!$portmark NAME = LOW, HIGH`");
    Directive *directive = NEW(Directive, .line = at->line);
    const char *name = at->text;
    FOR_ALL (Var, argument, routine->arguments)
        directive->var = same(argument->name, name) ? argument : directive->var;
    at += 2;
    const Expr **value = &directive->low;
    do {
        /* gfortran has not vouched for it, so only what cannot be ill-formed is let through. */
        for (Cursor token = at; token->kind != TOKEN_END; token++)
            if (token->kind == TOKEN_NAME && same(token[1].text, "("))
                refuse(at->line, "a directive may hold only numbers, names and operators");
        *value = lower_value(lowering, parse_expression(&at), NULL);
        if (!(*value)->known && !is_size(*value))
            refuse(at->line, "a directive's values must be constants, or follow from the sizes");
    } while (value++ == &directive->low && consume(&at, ","));
    if (at->kind != TOKEN_END)
        refuse_token(at);
    if (directive->var)
        list_add(routine->directives, directive);
    else if (same(name, "tolerance") && directive->low->known)
        routine->tolerance = converted(directive->low, MAX(directive->low->type, REAL4));
    else
        refuse(at->line, "`%s` is neither an argument of `%s` nor `tolerance`", name,
               routine->name);
}

/* Integer scalars are taken for parameters, until one turns out to be assigned. */
static Routine *lower_with(Unit *unit, const List *directives, List *changed) {
    Scope *host = scopes_start(unit);
    Lowering lowering = {open_scope(unit, host, host), .block = list_new()};
    Routine *routine =
        NEW(Routine, unit->name, linker_symbol(unit), unit->line, .directives = list_new());
    routine->arguments = declare_arguments(lowering.scope, changed);
    lower_procedure(&lowering);
    routine->body = lowering.block;
    routine->inlined = inlined_names();
    const size_t known = changed->count;
    FOR_ALL (const Stmt, stmt, all_statements(routine->body)) {
        const Var *var = stmt->target ? stmt->target->var : NULL;
        if (var && var->kind == VAR_TABLE)
            refuse(stmt->line, "`%s` has an initial value, and so is saved between calls",
                   var->name);
        if (var && var->kind == VAR_PARAMETER)
            list_add(changed, var->name);
    }
    if (changed->count > known)
        return lower_with(unit, directives, changed);
    FOR_ALL (const Sentence, directive, directives)
        if (directive->start->line >= unit->line && directive->start->line <= unit->last_line)
            read_directive(&lowering, routine, directive->start);
    return routine;
}

Routine *lower_routine(Unit *unit, const List *directives) {
    return lower_with(unit, directives, list_new());
}
