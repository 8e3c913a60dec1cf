#include "port/front/units.h"

static Unit *unit_new(UnitKind kind, const char *name, int line, Unit *parent) {
    int depth = 0;
    for (const Unit *outer = parent; outer; outer = outer->parent)
        if (++depth > MAX_NESTING)
            refuse(line, "program units are nested more than %d deep", MAX_NESTING);
    Unit *unit = NEW(Unit, kind, name, line, parent, map_of_names(), list_new(), name,
                     .sentences = list_new());
    if (parent)
        map_put(parent->children, name, unit);
    return unit;
}

Cursor skip_type(Cursor at) {
    if (consume(&at, "doubleprecision") || consume(&at, "doublecomplex"))
        return at;
    if (!is_among(at->text, "integer real logical complex character byte") &&
        !starts_with(at, "type(") && !starts_with(at, "class(") && !starts_with(at, "procedure("))
        return NULL;
    at++;
    return consume(&at, "*") || same(at->text, "(") ? skip_item(at) : at;
}

/* NULL unless a procedure starts here. */
static Unit *parse_procedure(Cursor at, Unit *parent) {
    Cursor type = NULL;
    bool is_elemental = false;
    while (skip_type(at) || is_among(at->text, "pure impure elemental recursive")) {
        is_elemental |= same(at->text, "elemental");
        type = skip_type(at) ? at : type;
        at = skip_type(at) ? skip_type(at) : at + 1;
    }
    if (!is_among(at->text, "subroutine function") || at[1].kind != TOKEN_NAME)
        return NULL;
    Unit *unit = unit_new(same(at->text, "function") ? UNIT_FUNCTION : UNIT_SUBROUTINE, at[1].text,
                          at->line, parent);
    unit->result_type = type;
    unit->is_elemental = is_elemental;
    at += 2;
    if (consume(&at, "("))
        for (; at->kind != TOKEN_END && !consume(&at, ")"); at++)
            if (!same(at->text, ","))
                list_add(unit->dummies, at->text);
    for (; at->kind != TOKEN_END; at = skip_item(at)) {
        unit->has_binding |= same(at->text, "bind");
        if (starts_with(at, "result("))
            unit->result = at[2].text;
    }
    return unit;
}

static Unit *parse_heading(Cursor at, Unit *parent) {
    Unit *procedure = parse_procedure(at, parent);
    if (procedure || parent->kind != UNIT_FILE)
        return procedure;
    if (same(at->text, "module"))
        return unit_new(UNIT_MODULE, at[1].text, at->line, parent);
    return unit_new(UNIT_OTHER, "", at->line, parent);
}

static bool ends_unit(Cursor at) {
    return (same(at->text, "end") && at[1].kind == TOKEN_END) || starts_with(at, "endmodule") ||
           starts_with(at, "endsubroutine") || starts_with(at, "endfunction") ||
           starts_with(at, "endprogram") || starts_with(at, "endblockdata");
}

/* Interface blocks and definitions of types hold nothing that a kernel can use. */
static int change_of_depth(Cursor at) {
    if (starts_with(at, "interface") || starts_with(at, "abstractinterface"))
        return 1;
    if (same(at->text, "type") && !starts_with(at, "type(") && !starts_with(at, "typeis("))
        return 1;
    return starts_with(at, "endinterface") || starts_with(at, "endtype") ? -1 : 0;
}

Unit *find_units(const List *sentences, List *subroutines) {
    Unit *file = unit_new(UNIT_FILE, "", 0, NULL), *unit = file;
    int skipping = 0;
    FOR_ALL (const Sentence, sentence, sentences) {
        Cursor at = sentence->start;
        const bool is_plain = is_assignment(at) || (at->kind != TOKEN_END && same(at[1].text, ":"));
        if (starts_with(at, "include") && at[1].kind == TOKEN_STRING)
            refuse(at->line, "INCLUDE is not supported; put the text into the file");
        unit->last_line = at->line;
        const bool was_skipping = skipping > 0;
        skipping += is_plain ? 0 : change_of_depth(at);
        if (was_skipping)
            continue;
        Unit *inner = is_plain ? NULL : parse_heading(at, unit);
        if (inner && inner->kind == UNIT_SUBROUTINE)
            list_add(subroutines, inner);
        if (inner)
            unit = inner;
        else if (!is_plain && ends_unit(at) && unit->parent)
            unit = unit->parent;
        else if (is_plain || !same(at->text, "contains"))
            list_add(unit->sentences, sentence);
    }
    return file;
}
