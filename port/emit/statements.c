/* The body of a kernel. */
#include "port/emit/emit.h"
#include "port/ir/inequalities.h"

typedef struct {
    GString *text;
    Printer printer;
    const Kernel *kernel;
    Map *writes;   /* the assignments to each variable */
    Map *declares; /* the assignments that declare their target */
    Map *opening;  /* what to declare at the start of each strip, and of the kernel (NULL) */
    int depth;
    int *line; /* the last that a comment has named */
} Body;

static const char *print(const Body *body, const Expr *expr) {
    return print_c(&body->printer, expr);
}

static void add_declarations(const Body *body, const Stmt *place) {
    FOR_ALL (const Var, var, list_at(body->opening, place)) {
        GString *extents = text_new();
        for (int i = var->rank; i-- > 0;)
            g_string_append_printf(extents, "[%s]",
                                   print(body, larger(span(var->low[i], var->high[i]), whole(1))));
        g_string_append(extents, var->store == STORE_LANES ? "[STRIP]"
                                 : var->rank == 0          ? " = 0"
                                                           : "");
        add_line(body->text, body->depth, "%s %s%s;", c_type(var->type),
                 name_of(body->printer.names, var), extents->str);
    }
}

static void add_block(Body body, const List *block);

static void add_assignment(const Body *body, const Stmt *stmt) {
    const Var *var = stmt->target->var;
    const char *type = "";
    if (map_has(body->declares, stmt))
        type = format("%s%s ", list_at(body->writes, var)->count == 1 ? "const " : "",
                      c_type(var->type));
    add_line(body->text, body->depth, "%s%s = %s;", type, print(body, stmt->target),
             print(body, stmt->value));
}

static void add_if(Body body, const Stmt *stmt, const char *lead) {
    add_line(body.text, body.depth, "%sif (%s) {", lead, print(&body, stmt->value));
    add_block(body, stmt->body);
    const Stmt *only = stmt->other->count == 1 ? stmt->other->items[0] : NULL;
    if (only && only->kind == STMT_IF) {
        add_if(body, only, "} else ");
        return;
    }
    if (stmt->other->count > 0) {
        add_line(body.text, body.depth, "} else {");
        add_block(body, stmt->other);
    }
    add_line(body.text, body.depth, "}");
}

static void add_strip(Body body, const Stmt *strip) {
    const Stage *stage = body.kernel->stage;
    const char *counter = print(&body, scalar(stage->counters[0]));
    if (strip->low || strip->high)
        add_line(body.text, body.depth, "FOR_STRIP_IN (%s, %s, %s) {", counter,
                 print(&body, strip->low ? strip->low : stage->low[0]),
                 print(&body, strip->high ? strip->high : stage->high[0]));
    else
        add_line(body.text, body.depth, "FOR_STRIP (%s) {", counter);
    body.depth++;
    add_declarations(&body, strip);
    body.depth--;
    add_block(body, strip->body);
    add_line(body.text, body.depth, "}");
}

static bool has_only_counters(const Expr *reference) {
    const List *parts = reads_of(&(Stmt){.target = reference});
    FOR_ALL (const Expr, part, parts)
        if (part->var->kind != VAR_COUNTER && part->var->kind != VAR_PARAMETER)
            return false;
    return true;
}

/* Whether a reference steps through an array with the loop, at the work-item's own point of a row.
 */
static bool is_streamed(const Stage *stage, const Stmt *loop, const Expr *reference) {
    return reference->var->store == STORE_MEMORY && reference->count > 1 &&
           reference->args[0] == scalar(stage->counters[0]) && has_only_counters(reference) &&
           mentions(reference, loop->counter);
}

/* Of each input that a loop steps through, an element at the work-item's own point. */
static List *streamed_elements(const Body *body, const Stmt *loop) {
    const Stage *stage = body->kernel->stage;
    List *elements = list_new();
    if (stage->plan.axes == 0)
        return elements;
    Map *seen = map_of_pointers();
    Map *written = written_in(loop->body);
    FOR_ALL (const Stmt, stmt, all_statements(loop->body))
        FOR_ALL (const Expr, read, loop_at(stmt) == loop ? reads_of(stmt) : list_new()) {
            if (map_has(written, read->var) || !is_streamed(stage, loop, read))
                continue;
            if (read->count > 2 && stage->counters[1] &&
                read->args[1] != scalar(stage->counters[1]))
                continue;
            if (g_hash_table_add(seen, read->var))
                list_add(elements, read);
        }
    return elements;
}

static void add_fetches(Body body, const Stmt *loop) {
    const List *elements = streamed_elements(&body, loop);
    if (elements->count == 0 || loop == body.kernel->divided || !is_level_loop(loop) ||
        is_sweep(loop))
        return;
    Var *distance = var_new("", 0, VAR_PARAMETER, INT4);
    take_name(body.printer.names, distance, "FETCH_AHEAD");
    const Expr *later = (loop->downward ? minus : plus)(scalar(loop->counter), scalar(distance));
    add_line(body.text, ++body.depth, "if (FETCH_AHEAD && %s %s %s)", print(&body, later),
             loop->downward ? ">=" : "<=", print(&body, loop->downward ? loop->low : loop->high));
    add_line(body.text, ++body.depth, "FOR_STRIP (%s) {",
             print(&body, scalar(body.kernel->stage->counters[0])));
    FOR_ALL (const Expr, element, elements)
        add_line(body.text, body.depth + 1, "FETCH(%s);",
                 print(&body, substituted(element, loop->counter, later)));
    add_line(body.text, body.depth, "}");
}

/* Whether a reference walks along memory with the strip, at a place known when the pass begins. */
static bool is_row_of_pass(const Body *body, const Stmt *loop, const Expr *reference) {
    const Stage *stage = body->kernel->stage;
    bool is_row = is_streamed(stage, loop, reference);
    for (int i = 1; i < reference->count; i++)
        is_row &= !mentions(reference->args[i], stage->counters[0]);
    return is_row;
}

/* What later strips of a pass will write can come from memory while the first ones work. */
static void add_result_fetches(Body body, const Stmt *loop) {
    const Stage *stage = body.kernel->stage;
    if (stage->plan.axes == 0 || !is_level_loop(loop))
        return;
    Var *begin = var_new("", 0, VAR_PARAMETER, INT4);
    take_name(body.printer.names, begin, "strip_begin");
    Map *seen = map_of_pointers();
    bool is_later = false;
    FOR_ALL (const Stmt, strip, loop->body) {
        if (strip->kind != STMT_STRIP || strip->low || strip->high)
            continue;
        FOR_ALL (const Stmt, stmt, strip->body)
            if (stmt->target && is_row_of_pass(&body, loop, stmt->target) &&
                g_hash_table_add(seen, stmt->target->var) && is_later)
                add_line(
                    body.text, body.depth + 1, "FETCH_STRIP(%s);",
                    print(&body, substituted(stmt->target, stage->counters[0], scalar(begin))));
        is_later = true;
    }
}

static void add_do(Body body, const Stmt *loop) {
    body.printer.names = names_new(body.printer.names);
    const char *counter = give_name(body.printer.names, loop->counter, loop->counter->name);
    const char *low = print(&body, loop->low), *high = print(&body, loop->high);
    if (is_sweep(loop))
        add_line(body.text, body.depth, "UNROLL_COLUMN(%s)",
                 print(&body, span(loop->low, loop->high)));
    else if (is_level_loop(loop))
        add_line(body.text, body.depth, "UNROLL_PASSES");
    if (loop == body.kernel->divided) {
        add_line(body.text, body.depth, "for (int level = 0; level < ITEM_LEVELS; level++) {");
        add_line(body.text, body.depth + 1, "const int %s = %s + (int)part * ITEM_LEVELS + level;",
                 counter, low);
        add_line(body.text, body.depth + 1, "if (%s > %s)", counter, high);
        add_line(body.text, body.depth + 2, "break;");
    } else if (loop->downward) {
        add_line(body.text, body.depth, "for (int %s = %s; %s >= %s; %s--) {", counter, high,
                 counter, low, counter);
    } else {
        add_line(body.text, body.depth, "for (int %s = %s; %s <= %s; %s++) {", counter, low,
                 counter, high, counter);
    }
    add_fetches(body, loop);
    add_result_fetches(body, loop);
    add_block(body, loop->body);
    add_line(body.text, body.depth, "}");
    if (loop->origins->count == 0)
        add_line(body.text, body.depth, "END_GATHER;");
}

static void add_block(Body body, const List *block) {
    body.depth++;
    FOR_ALL (const Stmt, stmt, block) {
        if (stmt->kind != STMT_STRIP) {
            if (stmt->line < *body.line || stmt->line > *body.line + 10)
                add_line(body.text, body.depth, "/* line %d */", stmt->line);
            *body.line = stmt->line;
        }
        if (stmt->kind == STMT_ASSIGN) {
            add_assignment(&body, stmt);
        } else if (stmt->kind == STMT_IF) {
            add_if(body, stmt, "");
        } else if (stmt->kind == STMT_WHILE) {
            add_line(body.text, body.depth, "while (%s) {", print(&body, stmt->value));
            add_block(body, stmt->body);
            add_line(body.text, body.depth, "}");
        } else {
            (stmt->kind == STMT_DO ? add_do : add_strip)(body, stmt);
        }
    }
}

/* A scalar is declared by its first assignment if the rest of that block holds all its uses. */
static void place_declaration(Body *body, const Var *var) {
    const Stmt *first = list_at(body->writes, var)->items[0];
    if (first && first->order == var->first_use && var->rank == 0 && var->store != STORE_LANES &&
        !mentions(first->value, var)) {
        const List *block = !first->parent      ? body->kernel->body
                            : is_in_else(first) ? first->parent->other
                                                : first->parent->body;
        if (var->last_use <= ((Stmt *)list_last(block))->end) {
            g_hash_table_add(body->declares, (void *)first);
            return;
        }
    }
    while (first && (first->kind != STMT_STRIP || var->store != STORE_POINT))
        first = first->parent;
    list_add(list_at(body->opening, first), var);
}

void add_body(GString *text, const Printer *printer, const Kernel *kernel, int depth) {
    Body body = {text,
                 *printer,
                 kernel,
                 writes_by_var(all_statements(kernel->body)),
                 map_of_pointers(),
                 map_of_pointers(),
                 depth,
                 &(int){G_MAXINT}};
    FOR_ALL (const Var, var, kernel->locals)
        place_declaration(&body, var);
    add_declarations(&body, NULL);
    body.depth--;
    add_block(body, kernel->body);
}
