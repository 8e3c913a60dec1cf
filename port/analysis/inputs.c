#include "port/analysis/inputs.h"

#include "port/emit/print.h"
#include "port/ir/inequalities.h"

enum { MAX_LIMIT_SIZE = 64, USUAL_PASSES = 4, USUAL_SPREAD = 9 };

typedef struct {
    const Expr *low, *high;           /* keep subscripts in bounds; NULL if there is no limit */
    const Expr *first_met, *last_met; /* of a counter that it is compared with */
    bool starts_loop, ends_loop;
    bool is_sensitive; /* it reaches a divisor, a root or the like */
} Usage;

typedef struct {
    Map *usages, *seen;
    const Stmt *stmt;
    const Expr *reference;
    bool is_certain; /* no condition guards it */
} Survey;

static Usage *usage_of(Survey *survey, const Var *var) {
    if (!map_has(survey->usages, var))
        map_put(survey->usages, var, NEW(Usage, 0));
    return map_get(survey->usages, var);
}

static bool is_free_integer(const Var *var) {
    return var && is_integer(var->type) && !var->is_size &&
           (var->kind == VAR_PARAMETER || (var->kind == VAR_ARGUMENT && var->intent != INTENT_OUT));
}

static bool follows_sizes(const Expr *expr) {
    List *parameters = list_new();
    add_references(expr, parameters);
    FOR_ALL (const Expr, parameter, parameters)
        if (!parameter->var->is_size)
            return false;
    return is_size(expr);
}

static void limit_term(Survey *survey, const Term *term, const Expr *rest, bool is_certain) {
    Var *var = term->atom->var;
    if (var && var->is_size && rest->known && term->factor == 1 && is_certain)
        var->least = MAX(var->least, -rest->whole);
    if (!is_free_integer(var) || labs(term->factor) != 1 || !follows_sizes(rest))
        return;
    Usage *usage = usage_of(survey, var);
    if (term->factor > 0)
        usage->low = larger(usage->low, minus(whole(0), rest));
    else
        usage->high = smaller(usage->high, rest);
}

/* Limits the inputs so that `room` is at least 0 in every pass. It stays certain as long as the
 * extreme of each counter is really reached. */
static void require_room(Survey *survey, const Expr *room, bool is_certain) {
    if (room->size > MAX_LIMIT_SIZE ||
        (!is_certain && !g_hash_table_add(survey->seen, (void *)room)))
        return;
    if (room->known && room->whole < 0 && is_certain)
        refuse(survey->stmt->line, "`%s` goes out of bounds", print_plain(survey->reference));
    const Linear *sum = linear_of(room);
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        const Expr *atom = term->atom, *factor = whole(term->factor);
        const Expr *rest = minus(room, product(factor, atom));
        if (atom->var && atom->var->kind == VAR_COUNTER) {
            const Expr *extreme = term->factor > 0 ? atom->var->loop->low : atom->var->loop->high;
            require_room(survey, plus(rest, product(factor, expanded(extreme))), is_certain);
            return;
        }
        if (is_call(atom, term->factor > 0 ? "min" : "max")) {
            for (int i = 0; i < 2; i++)
                require_room(survey, plus(rest, product(factor, atom->args[i])), false);
            return;
        }
        limit_term(survey, term, rest, is_certain);
    }
}

static void mark_sensitive(Survey *survey, const Expr *expr) {
    List *references = list_new();
    add_references(expr, references);
    FOR_ALL (const Expr, reference, references)
        usage_of(survey, reference->var)->is_sensitive = true;
}

static void note_comparison(Survey *survey, const Expr *comparison) {
    for (int i = 0; i < 2; i++) {
        const Var *var = expanded(comparison->args[i])->var;
        const Expr *other = comparison->args[1 - i];
        const Stmt *loop = other->var && other->var->kind == VAR_COUNTER ? other->var->loop : NULL;
        if (is_free_integer(var) && loop && follows_sizes(loop->low) && follows_sizes(loop->high)) {
            Usage *usage = usage_of(survey, var);
            usage->first_met = smaller(usage->first_met, offset(loop->low, -1));
            usage->last_met = larger(usage->last_met, loop->high);
        }
    }
}

static void survey_expr(Survey *survey, const Expr *expr, bool is_certain) {
    if (!expr || expr->known)
        return;
    for (int i = 0; i < expr->count; i++)
        survey_expr(survey, expr->args[i], is_certain && !is_operator(expr, "? && ||"));
    for (int i = 0; expr->var && i < expr->count; i++) {
        survey->reference = expr;
        require_room(survey, minus(expanded(expr->args[i]), expr->var->low[i]), is_certain);
        require_room(survey, minus(expr->var->high[i], expanded(expr->args[i])), is_certain);
    }
    if (is_operator(expr, "== != < <= > >="))
        note_comparison(survey, expr);
    else if (is_operator(expr, "/") || is_call(expr, "mod modulo"))
        mark_sensitive(survey, expr->args[1]);
    else if (is_call(expr, "sqrt log log10 pow") ||
             (is_call(expr, "power") && !(expr->args[1]->known && expr->args[1]->whole >= 0)))
        mark_sensitive(survey, expr->args[0]);
}

static bool always_runs(const Stmt *stmt) {
    for (const Stmt *outer = stmt->parent; outer; outer = outer->parent)
        if (outer->kind != STMT_DO || !follows_sizes(outer->low) || !follows_sizes(outer->high))
            return false;
    return true;
}

static void survey_routine(Survey *survey, const List *statements) {
    FOR_ALL (const Stmt, stmt, statements) {
        const Expr *const parts[] = {stmt->target, stmt->value, stmt->low, stmt->high};
        survey->stmt = stmt;
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            survey_expr(survey, parts[i], always_runs(stmt));
        const Linear *last = stmt->high ? linear_of(stmt->high) : NULL;
        for (int i = 0; last && i < last->count; i++)
            if (last->terms[i].factor > 0 && last->terms[i].atom->var)
                usage_of(survey, last->terms[i].atom->var)->ends_loop = true;
        if (stmt->low && stmt->low->var)
            usage_of(survey, stmt->low->var)->starts_loop = true;
    }
    /* Values mostly flow forward. The second round follows them around a loop. */
    for (int round = 0; round < 2; round++)
        for (size_t i = statements->count; i-- > 0;) {
            const Stmt *stmt = statements->items[i];
            if (stmt->target && usage_of(survey, stmt->target->var)->is_sensitive)
                mark_sensitive(survey, stmt->value);
        }
}

static const char *usual_fill(const Var *var, const Usage *usage) {
    if (is_real(var->type))
        return usage->is_sensitive || var->rank == 0 ? "uniform(0.25, 1)" : "uniform(-1, 1)";
    if (var->type == LOGICAL)
        return "integers(0, 1)";
    const Expr *low = usage->low, *high = usage->high ? usage->high : usage->last_met;
    if (!low)
        low = usage->first_met ? usage->first_met : whole(usage->is_sensitive);
    return format("integers(%s, %s)", print_plain(low),
                  print_plain(high ? high : offset(low, USUAL_SPREAD)));
}

/* An index whose limit depends on the sizes follows them, so that --set cannot leave it out of
 * bounds. */
static void choose_integer(Var *var, const Usage *usage) {
    const bool has_floor = usage->low && usage->low->known;
    var->least = has_floor ? MAX(usage->low->whole, 0) : 0;
    var->most = usage->high && usage->high->known ? usage->high->whole : var->most;
    if (usage->ends_loop && usage->high && !usage->high->known)
        var->value = larger(usage->high, whole(0));
    else if (!usage->ends_loop && usage->low && !has_floor)
        var->value = larger(usage->low, whole(0));
    else if (usage->ends_loop)
        var->preset = usage->high ? var->most : MAX(var->least, USUAL_PASSES);
    else
        var->preset = MIN(MAX(var->least, 1), var->most);
}

static void follow_directive(const Directive *directive) {
    Var *var = directive->var;
    const Expr *low = directive->low, *high = directive->high;
    if (!is_real(var->type) && (is_real(low->type) || (high && is_real(high->type))))
        refuse(directive->line, "`%s` takes whole numbers", var->name);
    if (var->kind != VAR_PARAMETER) {
        if (var->intent == INTENT_OUT)
            refuse(directive->line, "`%s` is only written, so it takes no values", var->name);
        var->fill = high ? format("%s(%s, %s)", is_real(var->type) ? "uniform" : "integers",
                                  print_plain(low), print_plain(high))
                         : print_plain(low);
        return;
    }
    if (high || (low->known ? low->whole < var->least || low->whole > var->most
                            : var->is_size || !follows_sizes(low)))
        refuse(directive->line, "`%s` takes one number from %ld to %ld%s", var->name, var->least,
               var->most, var->is_size ? "" : ", or an expression of the sizes");
    var->preset = low->whole;
    var->value = low->known ? NULL : larger(tidy(low), whole(0));
}

static bool sizes_an_argument(const Routine *routine, const Var *size) {
    FOR_ALL (const Var, array, routine->arguments)
        for (int i = 0; i < array->rank; i++)
            if (mentions(array->low[i], size) || mentions(array->high[i], size))
                return true;
    return false;
}

/* The bounds of a tile, which size only work arrays, start as the widest that the arguments allow.
 */
static void fit_work_arrays(const Routine *routine, const List *sizes) {
    FOR_ALL (Var, size, sizes)
        size->is_size = sizes_an_argument(routine, size);
    Survey survey = {map_of_pointers(), map_of_pointers(), .stmt = NULL};
    survey_routine(&survey, all_statements(routine->body));
    FOR_ALL (Var, size, sizes) {
        const Usage *usage = usage_of(&survey, size);
        const Expr *limit = usage->ends_loop && usage->high ? usage->high : usage->low;
        if (!size->is_size && limit && (!limit->known || usage->starts_loop))
            size->preset = (long)CLAMP(preset_value(limit), (double)size->least, G_MAXINT32);
        size->is_size = true;
    }
}

void choose_inputs(const Routine *routine) {
    Survey survey = {map_of_pointers(), map_of_pointers(), .stmt = NULL};
    survey_routine(&survey, all_statements(routine->body));
    List *open_sizes = list_new();
    FOR_ALL (Var, var, routine->arguments) {
        var->most = var->type == LOGICAL ? 1 : G_MAXINT32;
        if (var->kind != VAR_PARAMETER)
            var->fill = usual_fill(var, usage_of(&survey, var));
        else if (!var->is_size)
            choose_integer(var, usage_of(&survey, var));
        bool is_open = var->is_size;
        FOR_ALL (const Directive, directive, routine->directives)
            if (directive->var == var) {
                follow_directive(directive);
                is_open = false;
            }
        if (is_open)
            list_add(open_sizes, var);
    }
    choose_sizes(routine, open_sizes);
    fit_work_arrays(routine, open_sizes);
}
