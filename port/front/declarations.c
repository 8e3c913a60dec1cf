#include "port/front/units.h"

static Declaration *declare(Unit *unit, Cursor name) {
    Declaration *declaration = map_get(unit->declarations, name->text);
    if (!declaration)
        map_put(unit->declarations, name->text,
                declaration = NEW(Declaration, name->text, name->line));
    return declaration;
}

static const char *obstacle_of(const char *attribute) {
    static const char *const obstacles[][2] = {
        {"pointer", "a pointer"},        {"allocatable", "allocatable"},
        {"optional", "optional"},        {"save", "saved"},
        {"value", "passed by value"},    {"volatile", "volatile"},
        {"interface", "a generic name"}, {"common", "in a COMMON block"},
        {"enumerator", "an enumerator"}};
    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++)
        if (same(attribute, obstacles[i][0]))
            return obstacles[i][1];
    return NULL;
}

static void apply_attribute(Declaration *declaration, Cursor at) {
    if (obstacle_of(at->text))
        declaration->obstacle = obstacle_of(at->text);
    else if (same(at->text, "parameter"))
        declaration->is_constant = true;
    else if (starts_with(at, "dimension("))
        declaration->bounds = at + 1;
    else if (is_among(at->text, "public private"))
        declaration->access = same(at->text, "public") ? ACCESS_PUBLIC : ACCESS_PRIVATE;
    else if (consume(&at, "intent("))
        declaration->intent = starts_with(at, "inout") ? INTENT_INOUT
                              : same(at->text, "in")   ? INTENT_IN
                                                       : INTENT_OUT;
}

/* The names that a declaration lists, each with its own bounds and value. */
static void read_entities(Unit *unit, Cursor at, Cursor type, const List *attributes) {
    consume(&at, "::");
    do {
        if (at->kind == TOKEN_NAME) {
            Declaration *declaration = declare(unit, at++);
            declaration->type = type ? type : declaration->type;
            FOR_ALL (const Token, attribute, attributes)
                apply_attribute(declaration, attribute);
            if (same(at->text, "(")) {
                declaration->bounds = at;
                at = skip_item(at);
            }
            if (consume(&at, "="))
                declaration->value = at;
            else if (is_among(at->text, "* /"))
                declaration->obstacle = "declared in an old form";
        }
        at = skip_to_comma(at);
    } while (consume(&at, ","));
}

static void read_typed(Unit *unit, Cursor type) {
    List *attributes = list_new();
    Cursor at = skip_type(type);
    while (consume(&at, ",")) {
        list_add(attributes, at);
        while (at->kind != TOKEN_END && !is_among(at->text, ", ::"))
            at = skip_item(at);
    }
    read_entities(unit, at, type, attributes);
}

static void read_use(Unit *unit, Cursor at) {
    if (consume(&at, ","))
        expect_name(&at);
    consume(&at, "::");
    Use *use = NEW(Use, .line = at->line, .renames = map_of_names());
    use->module = expect_name(&at);
    use->only = consume(&at, ",only:");
    for (consume(&at, ","); at->kind != TOKEN_END; consume(&at, ",")) {
        map_put(use->renames, at->text, same(at[1].text, "=>") ? at[2].text : at->text);
        at = skip_to_comma(at + 1);
    }
    list_add(unit->uses, use);
}

/* In `real (a-h)` the bracket holds letters, so each type is copied without the last bracket. */
static void read_implicit(Unit *unit, Cursor at) {
    while (at->kind == TOKEN_NAME && !same(at->text, "none")) {
        Cursor end = skip_to_comma(at), letters = at;
        while (skip_item(letters) != end)
            letters = skip_item(letters);
        const size_t length = (size_t)(letters - at);
        Token *type = memcpy(allocate((length + 1) * sizeof(Token)), at, length * sizeof(Token));
        type[length] = (Token){TOKEN_END, "", at->line};
        at = letters;
        expect(&at, "(");
        do {
            const char first = *expect_name(&at);
            const char last = *(consume(&at, "-") ? expect_name(&at) : &first);
            for (char letter = first; letter <= last; letter++)
                unit->implicit_types[letter - 'a'] = type;
        } while (consume(&at, ","));
        expect(&at, ")");
        consume(&at, ",");
    }
}

/* Every name in the statement is beyond use. */
static void read_unusable(Unit *unit, Cursor statement) {
    for (Cursor at = statement + 1; at->kind != TOKEN_END; at = skip_item(at))
        if (at->kind == TOKEN_NAME && !(same(at[-1].text, "/") && same(at[1].text, "/")))
            apply_attribute(declare(unit, at), statement);
}

static bool read_declaration(Unit *unit, Cursor at) {
    if (is_assignment(at) || at->kind == TOKEN_END || same(at[1].text, ":"))
        return false;
    if (skip_type(at))
        read_typed(unit, at);
    else if (consume(&at, "use"))
        read_use(unit, at);
    else if (consume(&at, "implicit"))
        read_implicit(unit, at);
    else if (same(at->text, "private") && at[1].kind == TOKEN_END)
        unit->is_private = true;
    else if (starts_with(at, "parameter("))
        read_entities(unit, at + 2, NULL, list_of(at));
    else if (same(at->text, "intent"))
        read_entities(unit, skip_item(at + 1), NULL, list_of(at));
    else if (is_among(at->text, "dimension public private pointer allocatable optional target"))
        read_entities(unit, at + 1, NULL, list_of(at));
    else if (is_among(at->text, "interface common enumerator"))
        read_unusable(unit, at);
    else
        return is_among(at->text, "external intrinsic type abstract") || unit->kind == UNIT_MODULE;
    return true;
}

Unit *unit_read(Unit *unit) {
    if (unit->declarations)
        return unit;
    unit->declarations = map_of_names();
    unit->uses = list_new();
    size_t read = 0;
    while (read < unit->sentences->count &&
           read_declaration(unit, ((Sentence *)unit->sentences->items[read])->start))
        read++;
    if (unit->result_type)
        declare(unit, &(Token){TOKEN_NAME, unit->result, unit->line})->type = unit->result_type;
    unit->actions = parse_actions(list_slice(unit->sentences, read, unit->sentences->count));
    return unit;
}

bool unit_exports(const Unit *module, const char *name) {
    const Declaration *declaration = map_get(module->declarations, name);
    return declaration && declaration->access ? declaration->access == ACCESS_PUBLIC
                                              : !module->is_private;
}
