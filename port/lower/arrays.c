/* Array assignments and WHERE, as loops.
 *
 * Fortran evaluates a mask and a right side whole before it stores anything. One nest does the
 * same unless an element is used at another position than its own. If one is, masks and right sides
 * go through temporary arrays, each in a nest of its own. */
#include "port/lower/lowering.h"

typedef struct {
    Lowering inner;
    List *loops; /* holds the outermost */
    const Expr *position[MAX_RANK];
} Nest;

/* The subscript of `pattern` that runs along a dimension of the section. */
static int subscript_along(const Expr *pattern, int dimension) {
    int i = 0;
    while (i + 1 < pattern->count && !mentions(pattern->args[i], any_position()[dimension]->var))
        i++;
    return i;
}

/* Where it can, a counter is the subscript of the target itself. */
static Nest nest_over(const Lowering *lowering, int line, const Symbol *target) {
    Nest nest = {*lowering, .loops = list_new()};
    nest.inner.block = nest.loops;
    nest.inner.before = list_new();
    for (int i = target->rank; i-- > 0;) {
        const int along = subscript_along(target->pattern, i);
        const Expr *subscript = target->pattern->args[along], *place = any_position()[i];
        const Expr *low = factor_of(subscript, place) == 1 ? minus(subscript, place) : whole(0);
        Stmt *loop = loop_new(line, format("%c", 'i' + along), low,
                              offset(plus(low, target->extent[i]), -1));
        loop->is_implied = true;
        nest.position[i] = minus(scalar(loop->counter), low);
        list_add(nest.inner.block, loop);
        nest.inner.block = loop->body;
    }
    return nest;
}

static void close_nest(Lowering *lowering, const Nest *nest) {
    Map *written = written_in(nest->loops);
    FOR_ALL (const Stmt, loop, all_statements(nest->loops))
        if (loop->is_implied && loop->line == ((Stmt *)nest->loops->items[0])->line &&
            (reads_any(loop->low, written) || reads_any(loop->high, written)))
            refuse(loop->line, "a section's bounds depend on what the statement assigns");
    list_extend(lowering->block, nest->inner.before);
    list_extend(lowering->block, nest->loops);
}

static Symbol *section_of(Lowering *lowering, const Node *node) {
    FOR_ALL (const Node, item, node->items ? node->items : list_new())
        if (item->kind != NODE_RANGE && rank_of(lowering, item) > 0)
            refuse(node->line, "assignment through a vector subscript is not supported");
    Symbol *section = NEW(Symbol, lower_reference(lowering, node, any_position()),
                          rank_of(lowering, node), .procedure = NULL);
    if (!section->pattern->var)
        refuse(node->line, "`%s` cannot be assigned", node->text);
    if (section->rank == 0)
        refuse(node->line, "WHERE assigns only to arrays");
    for (int i = 0; i < section->rank; i++)
        section->extent[i] = extent_of(lowering, node, i);
    return section;
}

/* A temporary array that lies over the section, element for element. */
static const Symbol *shadow_of(const Symbol *section, const char *name, int line, Type type) {
    Var *var = var_new(name, line, VAR_LOCAL, type);
    const Expr *subscripts[MAX_RANK];
    for (; var->rank < section->rank; var->rank++) {
        const int along = subscript_along(section->pattern, var->rank);
        var->low[var->rank] = section->pattern->var->low[along];
        var->high[var->rank] = section->pattern->var->high[along];
        subscripts[var->rank] = section->pattern->args[along];
    }
    Symbol *shadow = memcpy(allocate(sizeof(Symbol)), section, sizeof(Symbol));
    shadow->pattern = element(var, subscripts);
    return shadow;
}

static const Node *first_target(const Action *action) {
    const Node *target = action->target;
    FOR_ALL (const Action, inner, action->body)
        target = target ? target : first_target(inner);
    FOR_ALL (const Action, inner, action->other)
        target = target ? target : first_target(inner);
    return target;
}

static void require_shape(Lowering *lowering, const Action *action, int rank) {
    if (action->kind != ACTION_ASSIGN && action->kind != ACTION_WHERE)
        refuse(action->line, "WHERE may hold only assignments");
    require_conformance(lowering, action->value, rank);
    if (action->target)
        require_conformance(lowering, action->target, rank);
    FOR_ALL (const Action, inner, action->body)
        require_shape(lowering, inner, rank);
    FOR_ALL (const Action, inner, action->other)
        require_shape(lowering, inner, rank);
}

static bool is_along_nest(const Nest *nest, const Expr *subscript) {
    for (const List *block = nest->loops; block != nest->inner.block;) {
        const Stmt *loop = block->items[0];
        if (mentions(subscript, loop->counter))
            return true;
        block = loop->body;
    }
    return false;
}

/* Whether `use` may be the element that `target` is at another position. */
static bool may_overlap(const Nest *nest, const Expr *target, const Expr *use) {
    bool is_moved = false;
    for (int i = 0; i < target->count; i++) {
        long distance;
        if (is_along_nest(nest, target->args[i]))
            is_moved |= use->args[i] != target->args[i];
        else if (differ_by(use->args[i], target->args[i], &distance) && distance != 0)
            return false;
    }
    return is_moved;
}

static bool has_overlap(const Nest *nest, const List *block, Map *targets) {
    FOR_ALL (const Stmt, stmt, all_statements(block))
        FOR_ALL (const Expr, use, references_of(stmt))
            FOR_ALL (const Expr, target, list_at(targets, use->var))
                if (may_overlap(nest, target, use))
                    return true;
    return false;
}

static void lower_at(Lowering lowering, const Action *action, Position position, Map *targets) {
    if (action->kind == ACTION_ASSIGN) {
        const Expr *section = section_of(&lowering, action->target)->pattern;
        const Expr *target = at_position(section, position);
        const Expr *value = lower_value(&lowering, action->value, position);
        if (!list_has(list_at(targets, target->var), target))
            list_add(list_at(targets, target->var), target);
        list_add(lowering.block, assignment(action->line, target, value));
        return;
    }
    Stmt *test = branch(action->line, lower_value(&lowering, action->value, position), list_new());
    list_add(lowering.block, test);
    lowering.block = test->body;
    FOR_ALL (const Action, inner, action->body)
        lower_at(lowering, inner, position, targets);
    lowering.block = test->other;
    FOR_ALL (const Action, inner, action->other)
        lower_at(lowering, inner, position, targets);
}

/* Sets each element of `target` where `mask` holds: to `node`, or else to `pattern`. `mask` is a
 * pattern too, or NULL. Gives the nest, not closed yet. */
static Nest masked_nest(Lowering *lowering, int line, const Symbol *target, const Expr *mask,
                        const Node *node, const Expr *pattern) {
    Nest nest = nest_over(lowering, line, target);
    Lowering inner = nest.inner;
    if (mask) {
        inner.block = list_new();
        list_add(nest.inner.block, branch(line, at_position(mask, nest.position), inner.block));
    }
    const Expr *value =
        node ? lower_value(&inner, node, nest.position) : at_position(pattern, nest.position);
    list_add(inner.block, assignment(line, at_position(target->pattern, nest.position), value));
    return nest;
}

static void fill(Lowering *lowering, int line, const Symbol *target, const Expr *mask,
                 const Node *node, const Expr *pattern) {
    const Nest nest = masked_nest(lowering, line, target, mask, node, pattern);
    close_nest(lowering, &nest);
}

static void lower_assignment(Lowering *lowering, const Action *action, const Expr *mask) {
    const Symbol *target = section_of(lowering, action->target);
    Var *var = target->pattern->var;
    for (int i = 0; i < target->pattern->count; i++)
        if (mentions(target->pattern->args[i], var))
            refuse(action->line, "a section's subscripts depend on what the statement assigns");
    const Nest nest = masked_nest(lowering, action->line, target, mask, action->value, NULL);
    Map *targets = map_of_pointers();
    map_put(targets, var, list_of(at_position(target->pattern, nest.position)));
    if (!has_overlap(&nest, nest.loops, targets)) {
        close_nest(lowering, &nest);
        return;
    }
    const Symbol *next = shadow_of(target, format("%s_new", var->name), action->line, var->type);
    fill(lowering, action->line, next, mask, action->value, NULL);
    fill(lowering, action->line, target, mask, NULL, next->pattern);
}

static void lower_stepwise(Lowering *lowering, const Action *action, const Symbol *shape,
                           const Expr *mask) {
    if (action->kind == ACTION_ASSIGN) {
        lower_assignment(lowering, action, mask);
        return;
    }
    const Symbol *own = shadow_of(shape, "mask", action->line, LOGICAL);
    if (mask)
        fill(lowering, action->line, own, NULL, NULL, truth(false));
    fill(lowering, action->line, own, mask, action->value, NULL);
    FOR_ALL (const Action, inner, action->body)
        lower_stepwise(lowering, inner, shape, own->pattern);
    FOR_ALL (const Action, inner, action->other)
        lower_stepwise(lowering, inner, shape, conjunction(mask, unary("!", own->pattern)));
}

void lower_array_action(Lowering *lowering, const Action *action) {
    if (!first_target(action))
        return;
    require_shape(lowering, action, rank_of(lowering, first_target(action)));
    if (action->kind == ACTION_ASSIGN) {
        lower_assignment(lowering, action, NULL);
        return;
    }
    const Symbol *shape = section_of(lowering, first_target(action));
    const Nest nest = nest_over(lowering, action->line, shape);
    Map *targets = map_of_pointers();
    lower_at(nest.inner, action, nest.position, targets);
    bool overlaps =
        has_overlap(&nest, nest.loops, targets) || has_overlap(&nest, nest.inner.before, targets);
    for (int i = 0; i < shape->pattern->count; i++)
        if (reads_any(shape->pattern->args[i], written_in(nest.loops)))
            refuse(action->line, "a section's subscripts depend on what the statement assigns");
    if (overlaps)
        lower_stepwise(lowering, action, shape, NULL);
    else
        close_nest(lowering, &nest);
}

const Symbol *saved_array(Lowering *lowering, const char *name, const Node *node) {
    Var *var = var_new(name, node->line, VAR_LOCAL, type_of_value(lowering, node));
    for (const int rank = rank_of(lowering, node); var->rank < rank; var->rank++) {
        var->low[var->rank] = whole(1);
        var->high[var->rank] = extent_of(lowering, node, var->rank);
        if (!is_size(var->high[var->rank]))
            refuse(node->line, "the shape of the value for `%s` changes while the routine runs",
                   name);
    }
    const Symbol *symbol = symbol_of(var);
    fill(lowering, node->line, symbol, NULL, node, NULL);
    return symbol;
}
