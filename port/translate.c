#include "port/translate.h"

#include "port/analysis/inputs.h"
#include "port/analysis/webs.h"
#include "port/emit/emit.h"
#include "port/lower/lower.h"
#include "port/transform/prepare.h"

/* gfortran takes about half a second over so many tokens: with optimisation, and without. A
 * statement may be a whole loop nest, and counts extra. */
enum { MOST_TO_OPTIMISE = 6000, MOST_TO_COMPILE_AT_ONCE = 16000, TOKENS_OF_STATEMENT = 15 };

static size_t count_tokens(const List *sentences) {
    size_t count = TOKENS_OF_STATEMENT * sentences->count;
    FOR_ALL (const Sentence, sentence, sentences)
        for (Cursor at = sentence->start; at->kind != TOKEN_END; at++)
            count++;
    return count;
}

void check_limits(void *data) {
    const Translation *translation = data;
    check_nesting(read_source(translation->source).sentences);
}

static Unit *find_subroutine(const List *sentences, const char *wanted) {
    List *subroutines = list_new(), *names = list_new(), *found = list_new();
    find_units(sentences, subroutines);
    FOR_ALL (Unit, unit, subroutines) {
        list_add(names, unit->name);
        if (!wanted || g_ascii_strcasecmp(unit->name, wanted) == 0)
            list_add(found, unit);
    }
    if (found->count == 1)
        return found->items[0];
    const char *choices = list_join(list_slice(names, 0, MIN(names->count, 20)), ", ");
    if (names->count == 0)
        refuse(0, "it has no subroutine");
    if (!wanted)
        refuse(0, "name one of its subroutines with --routine: %s", choices);
    if (found->count == 0)
        refuse(0, "it has no subroutine `%s`, only %s", wanted, choices);
    refuse(((Unit *)found->items[1])->line, "a second subroutine is named `%s`", wanted);
}

static List *source_loops(const List *body) {
    List *loops = list_new();
    FOR_ALL (const Stmt, stmt, all_statements(body))
        if (is_loop(stmt) && !stmt->is_added)
            list_add(loops, stmt);
    return loops;
}

void translate(void *data) {
    Translation *translation = data;
    program_start();
    const Source source = read_source(translation->source);
    Routine *routine =
        lower_routine(find_subroutine(source.sentences, translation->routine), source.directives);
    rename_parameters(routine->arguments);
    find_webs(routine);
    choose_inputs(routine);
    const size_t tokens = count_tokens(source.sentences);
    translation->compiles_quickly = tokens <= MOST_TO_COMPILE_AT_ONCE;
    Port port = {translation->file,
                 tokens > MOST_TO_OPTIMISE,
                 routine,
                 source_loops(routine->body),
                 count_costs(routine),
                 {0},
                 NULL};
    separate_inputs(routine);
    wrap_edges(routine->body);
    number_statements(routine->body);
    find_dependences(routine->body);
    port.schedule = schedule_routine(routine);
    port.scratch = share_scratch(&port.schedule);
    const char *kernel = kernel_text(&port), *manifest = manifest_text(&port),
               *account = account_text(&port);
    translation->kernel = g_strdup(kernel);
    translation->manifest = g_strdup(manifest);
    translation->account = g_strdup(account);
}
