/* Inlining. A dummy argument becomes a view of its actual argument, so nothing is copied. */
#include "port/lower/lowering.h"

typedef struct {
    Lowering *caller;
    Lowering callee;
    const Node *node;
    Position position; /* of an elemental function's result */
    List *relied_on;   /* expressions that must keep their value during the call */
} Call;

static const Node *actual_of(const Call *call, size_t index, const char *name) {
    const Node *actual = argument_of(call->node, index, name);
    if (!actual)
        refuse(call->node->line, "optional arguments, such as `%s`, are not supported", name);
    return actual;
}

static void rely_on_subscripts(Call *call, const Expr *pattern) {
    for (int i = 0; pattern->var && i < pattern->count; i++)
        list_add(call->relied_on, pattern->args[i]);
}

static void require_type(const Call *call, const Declaration *dummy, const Expr *actual) {
    if (type_of(call->callee.scope, dummy) != actual->type)
        refuse(call->node->line, "the argument `%s` has another type than its dummy", dummy->name);
}

static const Symbol *bind_scalar(Call *call, const Declaration *dummy, const Node *actual) {
    const Expr *value = lower_value(call->caller, actual, call->position);
    const bool is_simple =
        value->known || (is_integer(value->type) && is_fixed(value) && value->size < 16);
    if (value->var && data_of(call->caller, actual))
        rely_on_subscripts(call, value);
    else if (!is_simple)
        value = saved(call->caller, dummy->name, actual->line, value);
    return NEW(Symbol, .pattern = value);
}

/* An element stands for the array from there on. */
static const Node *as_section(Call *call, const Node *actual, size_t rank) {
    const Symbol *symbol = data_of(call->caller, actual);
    if (!symbol || !actual->items || rank > (size_t)symbol->rank)
        return actual;
    Node *section = NEW(Node, NODE_NAME, actual->line, actual->text, .items = list_new());
    FOR_ALL (const Node, item, actual->items) {
        const size_t i = section->items->count;
        if (i + 1 < rank && lower_index(call->caller, item) != symbol->low[i])
            return actual;
        list_add(section->items, i < rank ? NEW(Node, NODE_RANGE, item->line, .left = item) : item);
    }
    return section;
}

static Symbol *view_of(Call *call, const Declaration *dummy, const Node *actual) {
    Lowering *caller = call->caller;
    Symbol *view = NEW(Symbol, .rank = rank_of(caller, actual));
    view->pattern = data_of(caller, actual) ? lower_reference(caller, actual, any_position())
                                            : saved_array(caller, dummy->name, actual)->pattern;
    for (int i = 0; i < view->rank; i++)
        view->extent[i] = extent_of(caller, actual, i);
    rely_on_subscripts(call, view->pattern);
    return view;
}

static const Symbol *bind_array(Call *call, const Declaration *dummy, const Node *actual) {
    Cursor at = dummy->bounds;
    const List *all_bounds = parse_items(&at);
    const bool is_element = rank_of(call->caller, actual) == 0;
    if (is_element)
        actual = as_section(call, actual, all_bounds->count);
    if (all_bounds->count == 0 || (size_t)rank_of(call->caller, actual) != all_bounds->count)
        refuse(actual->line, "the argument `%s` has another rank than its dummy", dummy->name);
    Symbol *view = view_of(call, dummy, actual);
    for (int i = 0; i < view->rank; i++) {
        const Node *bounds = all_bounds->items[i];
        const Node *low = bounds->kind == NODE_RANGE ? bounds->left : NULL;
        const Node *high = bounds->kind == NODE_RANGE ? bounds->right : bounds;
        view->low[i] = low ? lower_index(&call->callee, low) : whole(1);
        const Expr *extent =
            high ? span(view->low[i], lower_index(&call->callee, high)) : view->extent[i];
        if (extent != view->extent[i] && i + 1 < view->rank)
            refuse(actual->line,
                   "dimension %d of the argument `%s` may have another extent than "
                   "its dummy's",
                   i + 1, dummy->name);
        view->extent[i] = extent;
        list_add(call->relied_on, view->low[i]);
        list_add(call->relied_on, extent);
    }
    return view;
}

/* Scalars come first, because bounds name them. */
static void bind_arguments(Call *call) {
    Scope *scope = call->callee.scope;
    for (int arrays = 0; arrays < 2; arrays++)
        for (size_t i = 0; i < scope->unit->dummies->count; i++) {
            const Declaration *dummy = declaration_of(scope, scope->unit->dummies->items[i]);
            if ((dummy->bounds != NULL) != arrays)
                continue;
            const Node *actual = actual_of(call, i, dummy->name);
            const Symbol *symbol = (arrays ? bind_array : bind_scalar)(call, dummy, actual);
            map_put(scope->symbols, dummy->name, symbol);
            require_type(call, dummy, symbol->pattern);
        }
}

static Scope *enter(const Lowering *lowering, const Node *node, UnitKind kind) {
    const Symbol *symbol = find_procedure(lowering->scope, node);
    if (!symbol || symbol->procedure->kind != kind)
        refuse(node->line, "`%s` is not a %s of this file", node->text,
               kind == UNIT_FUNCTION ? "function" : "subroutine");
    for (const Scope *open = lowering->scope; open; open = open->caller)
        if (open->unit == symbol->procedure)
            refuse(node->line, "`%s` calls itself, and recursion is not supported", node->text);
    return open_scope(symbol->procedure, symbol->host, lowering->scope);
}

static void check_effects(const Call *call) {
    const Scope *scope = call->callee.scope;
    Map *written = written_in(call->callee.block);
    FOR_ALL (const Expr, expr, call->relied_on)
        if (reads_any(expr, written))
            refuse(call->node->line, "`%s` changes a subscript or a bound of one of its arguments",
                   scope->unit->name);
    FOR_ALL (const Stmt, stmt, all_statements(call->callee.block))
        if (scope->unit->kind == UNIT_FUNCTION && stmt->target &&
            calls_of(stmt->target->var) < scope->calls)
            refuse(stmt->line, "the function `%s` changes `%s`; only a subroutine may",
                   scope->unit->name, stmt->target->var->name);
}

const Expr *lower_call(Lowering *lowering, const Node *node, UnitKind kind, Position position) {
    Scope *scope = enter(lowering, node, kind);
    const Unit *unit = scope->unit;
    Call call = {lowering,
                 {scope, list_new(), .depth = lowering->depth},
                 node,
                 unit->is_elemental ? position : NULL,
                 list_new()};
    deepen(&call.callee, node->line);
    bind_arguments(&call);
    const Expr *result = NULL;
    if (unit->kind == UNIT_FUNCTION) {
        const Declaration *declaration = declaration_of(scope, unit->result);
        if (declaration->bounds)
            refuse(node->line, "`%s` gives an array, which is not supported; use a subroutine",
                   unit->name);
        Var *var = var_new(unit->result, unit->line, VAR_LOCAL, type_of(scope, declaration));
        result = declare_variable(scope, declaration, var)->pattern;
    }
    lower_procedure(&call.callee);
    check_effects(&call);
    list_extend(lowering->block, call.callee.block);
    return result;
}
