/* Names: local, used from a module, or the host's. Each gets its symbol when it is first met. */
#include "port/lower/lowering.h"

static struct {
    Map *scopes;   /* of modules and of the file */
    Map *owners;   /* the scope of each declared variable */
    Map *counting; /* see set_counting */
    const Expr *places[MAX_RANK];
    List *inlined;
    int pending; /* constants whose definitions are being read */
} names;

List *inlined_names(void) {
    return names.inlined;
}

Scope *open_scope(Unit *unit, Scope *host, Scope *caller) {
    if (caller && caller->caller && !list_has(names.inlined, unit->name))
        list_add(names.inlined, unit->name);
    return NEW(Scope, unit_read(unit), host, caller, caller ? caller->calls + 1 : 0,
               map_of_names());
}

static Scope *scope_of(Unit *unit) {
    if (!map_has(names.scopes, unit))
        map_put(names.scopes, unit,
                open_scope(unit, unit->parent ? scope_of(unit->parent) : NULL, NULL));
    return map_get(names.scopes, unit);
}

Scope *scopes_start(const Unit *unit) {
    names.scopes = map_of_pointers();
    names.owners = map_of_pointers();
    names.counting = map_of_pointers();
    names.inlined = list_new();
    names.pending = 0;
    for (int i = 0; i < MAX_RANK; i++)
        names.places[i] = scalar(var_new("place", 0, VAR_COUNTER, INT4));
    return scope_of(unit->parent);
}

Position any_position(void) {
    return names.places;
}

static const Expr *place(const Expr *reference, void *position) {
    for (int i = 0; i < MAX_RANK; i++)
        if (reference == names.places[i])
            return ((Position)position)[i];
    return reference;
}

const Expr *at_position(const Expr *pattern, Position position) {
    return rewritten(pattern, place, (void *)position);
}

Symbol *symbol_of(Var *var) {
    Symbol *symbol = NEW(Symbol, .rank = var->rank);
    const Expr *subscripts[MAX_RANK];
    for (int i = 0; i < var->rank; i++) {
        symbol->low[i] = var->low[i];
        symbol->extent[i] = span(var->low[i], var->high[i]);
        subscripts[i] = plus(names.places[i], var->low[i]);
    }
    symbol->pattern = element(var, subscripts);
    return symbol;
}

int calls_of(const Var *var) {
    const Scope *owner = map_get(names.owners, var);
    return owner ? owner->calls : G_MAXINT;
}

void set_counting(const Var *var, const Expr *value) {
    map_put(names.counting, var, value);
}

const Expr *current_value(const Expr *reference) {
    const Expr *value = reference->var ? map_get(names.counting, reference->var) : NULL;
    return value ? value : reference;
}

const Declaration *declaration_of(const Scope *scope, const char *name) {
    if (!g_ascii_isalpha(*name))
        refuse(scope->unit->line, "`%s` is not a name, and alternate returns are not supported",
               name);
    const Declaration *declaration = map_get(scope->unit->declarations, name);
    if (declaration && declaration->obstacle)
        refuse(declaration->line, "`%s` is %s, which is not supported", name,
               declaration->obstacle);
    return declaration ? declaration : NEW(Declaration, name, scope->unit->line);
}

Type type_of_kind(Lowering *lowering, Type family, const Node *kind) {
    if (!kind)
        return family;
    const long bytes = lower_constant(lowering, kind);
    if (bytes != 4 && (bytes != 8 || family == LOGICAL))
        refuse(kind->line,
               "kind %ld is not supported; reals and integers may have 4 or 8 bytes, "
               "and logicals 4",
               bytes);
    return is_real(family) ? (bytes == 4 ? REAL4 : REAL8) : bytes == 8 ? INT8 : MIN(family, INT4);
}

Type type_of(Scope *scope, const Declaration *declaration) {
    const char initial = declaration->name[0];
    Cursor at = declaration->type;
    for (; !at && scope; scope = at ? scope : scope->host)
        at = scope->unit->implicit_types[initial - 'a'];
    if (!at)
        return initial >= 'i' && initial <= 'n' ? INT4 : REAL4;
    if (starts_with(at, "doubleprecision"))
        return REAL8;
    if (!is_among(at->text, "real integer logical"))
        refuse(declaration->line, "`%s` is not real, integer or logical", declaration->name);
    const Type family = same(at->text, "real") ? REAL4 : same(at->text, "integer") ? INT4 : LOGICAL;
    const Node *kind = NULL;
    at++;
    if (consume(&at, "*"))
        kind = NEW(Node, NODE_LITERAL, at->line, at->text);
    else if (same(at->text, "("))
        kind = parse_items(&at)->items[0];
    return type_of_kind(&(Lowering){scope, .block = list_new()}, family, kind);
}

static const Expr *size_bound(Scope *scope, const Var *var, const Node *node) {
    if (!node)
        refuse(var->line, "`%s` has no explicit shape; declare its bounds", var->name);
    const Expr *bound = lower_index(&(Lowering){scope, .block = list_new()}, node);
    if (!is_size(bound))
        refuse(var->line,
               "the bounds of `%s` depend on more than constants and integer arguments "
               "that stay unchanged",
               var->name);
    List *sizes = list_new();
    add_references(bound, sizes);
    FOR_ALL (const Expr, size, sizes)
        size->var->is_size = true;
    return bound;
}

const Symbol *declare_variable(Scope *scope, const Declaration *declaration, Var *var) {
    Cursor at = declaration->bounds;
    FOR_ALL (const Node, bounds, at ? parse_items(&at) : list_new()) {
        const bool is_range = bounds->kind == NODE_RANGE;
        if (var->rank == MAX_RANK)
            refuse(var->line, "`%s` has more than %d dimensions", var->name, MAX_RANK);
        var->high[var->rank] = size_bound(scope, var, is_range ? bounds->right : bounds);
        var->low[var->rank++] = is_range ? size_bound(scope, var, bounds->left) : whole(1);
    }
    const Symbol *symbol = symbol_of(var);
    map_put(names.owners, var, scope);
    map_put(scope->symbols, var->name, symbol);
    return symbol;
}

static const Expr *constant_at(Scope *scope, const Var *var, const Node *node, long place) {
    const Expr *value = converted(
        lower_value(&(Lowering){scope, .block = list_new()}, node, (const Expr *[]){whole(place)}),
        var->type);
    if (!value->known)
        refuse(var->line, "the value of `%s` cannot be worked out", var->name);
    return expr_make((Expr){EXPR_CONSTANT, var->type, var->rank ? NULL : var->name,
                            .whole = value->whole, .real = value->real});
}

/* A variable with an initial value counts as a constant, so an assignment to it is refused. */
static const Symbol *declare_constant(Scope *scope, const Declaration *declaration) {
    Var *var =
        var_new(declaration->name, declaration->line, VAR_TABLE, type_of(scope, declaration));
    Symbol *symbol = (Symbol *)declare_variable(scope, declaration, var);
    Cursor at = declaration->value;
    const Node *value = parse_expression(&at);
    require_conformance(&(Lowering){scope, .block = list_new()}, value, var->rank);
    if (var->rank == 0) {
        symbol->pattern = constant_at(scope, var, value, 0);
        return symbol;
    }
    if (var->rank > 1 || symbol->extent[0]->whole > MAX_STATEMENT_TOKENS)
        refuse(var->line, "a constant array may have one dimension of up to %d elements",
               MAX_STATEMENT_TOKENS);
    List *values = list_new();
    for (long place = 0; place < symbol->extent[0]->whole; place++)
        list_add(values, constant_at(scope, var, value, place));
    var->values = values;
    return symbol;
}

static const Symbol *declare_own(Scope *scope, const char *name, int line) {
    const Declaration *declaration = declaration_of(scope, name);
    if (scope->unit->kind == UNIT_MODULE && !declaration->is_constant)
        refuse(line, "`%s` is a variable of the module `%s`; pass it as an argument", name,
               scope->unit->name);
    if (declaration->value)
        return declare_constant(scope, declaration);
    return declare_variable(
        scope, declaration,
        var_new(name, declaration->line, VAR_LOCAL, type_of(scope, declaration)));
}

static const Symbol *standard_kind(const char *name) {
    const bool is_narrow = is_among(name, "real32 int32 c_float c_int c_int32_t");
    if (!is_narrow &&
        !is_among(name, "real64 int64 c_double c_long c_long_long c_int64_t c_size_t"))
        return NULL;
    return NEW(Symbol, .pattern = whole(is_narrow ? 4 : 8));
}

static const Symbol *find_in_unit(Scope *scope, const char *name, int line);

static gboolean has_value(G_GNUC_UNUSED void *key, void *value, void *wanted) {
    return same(value, wanted);
}

static const Symbol *find_through(const Scope *scope, const Use *use, const char *name, int line) {
    const char *theirs = map_get(use->renames, name);
    if (!theirs && (use->only || g_hash_table_find(use->renames, has_value, (void *)name)))
        return NULL;
    theirs = theirs ? theirs : name;
    while (scope->host)
        scope = scope->host;
    Unit *module = map_get(scope->unit->children, use->module);
    if (!module && is_among(use->module, "iso_fortran_env iso_c_binding"))
        return standard_kind(theirs);
    if (!module)
        refuse(use->line, "the module `%s` is not in this file", use->module);
    return unit_exports(unit_read(module), theirs) ? find_in_unit(scope_of(module), theirs, line)
                                                   : NULL;
}

static const Symbol *find_in_unit(Scope *scope, const char *name, int line) {
    if (map_has(scope->symbols, name))
        return map_get(scope->symbols, name);
    if (++names.pending > 10 * MAX_NESTING)
        refuse(line, "constants and modules depend on each other more than %d deep",
               10 * MAX_NESTING);
    const Declaration *own = map_get(scope->unit->declarations, name);
    Unit *child = map_get(scope->unit->children, name);
    const Symbol *symbol = NULL;
    if (child && child->kind != UNIT_MODULE && scope->host && !(own && own->obstacle))
        symbol = NEW(Symbol, .procedure = child, .host = scope);
    else if (own && (own->type || own->bounds || own->value || own->obstacle))
        symbol = declare_own(scope, name, line);
    FOR_ALL (const Use, use, scope->unit->uses)
        symbol = symbol ? symbol : find_through(scope, use, name, line);
    map_put(scope->symbols, name, symbol);
    names.pending--;
    return symbol;
}

const Symbol *find_symbol(Scope *scope, const char *name, int line) {
    const Symbol *symbol = find_in_unit(scope, name, line);
    return symbol || !scope->host ? symbol : find_symbol(scope->host, name, line);
}

const Symbol *find_procedure(Scope *scope, const Node *call) {
    const Symbol *symbol = find_symbol(scope, call->text, call->line);
    if (symbol && symbol->procedure)
        return symbol;
    while (scope->host)
        scope = scope->host;
    Unit *external = map_get(scope->unit->children, call->text);
    if (external && is_intrinsic(call->text))
        refuse(call->line, "`%s` is both an intrinsic and an external procedure", call->text);
    return external ? NEW(Symbol, .procedure = external, .host = scope) : NULL;
}

/* Whether the unit's own statements have the name, which then is its variable. */
static bool spells(const Unit *unit, const char *name) {
    FOR_ALL (const Sentence, sentence, unit->sentences)
        for (Cursor at = sentence->start; at->kind != TOKEN_END; at++)
            if (same(at->text, name))
                return true;
    return false;
}

const Symbol *require_symbol(Scope *scope, const char *name, int line) {
    const Symbol *symbol = find_symbol(scope, name, line);
    if (symbol)
        return symbol;
    const bool is_hosts = scope->host && scope->host->caller && spells(scope->host->unit, name);
    return declare_own(is_hosts ? scope->host : scope, name, line);
}
