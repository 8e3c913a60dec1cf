#include "workloads/folder/manifest/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/numbers.h"
#include "workloads/problem.h"

#define MOST_BYTES (64 * PM_MIB)
#define BLANKS " \t"

enum { DEEPEST = 16 };

/* `name` as seen from the file `from`, or NULL if it leaves the folder. */
static char *name_in_folder(const char *from, const char *name) {
    g_autofree char *place = g_path_get_dirname(from);
    g_autofree char *root = g_build_filename("/\n", place, NULL);
    g_autofree char *path = g_canonicalize_filename(name, root);
    return g_str_has_prefix(path, "/\n/") ? g_strdup(path + 3) : NULL;
}

static bool fail_outside(const char *name, GError **error) {
    return pm_fail(error, PM_ERROR_USAGE,
                   "'%s' is not inside the folder: copy the file there, or link to it", name);
}

static bool require_mappable(int file, const char *name, size_t limit, GError **error) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", name, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return pm_fail(error, PM_ERROR_USAGE, "%s is not a regular file", name);
    return (size_t)status.st_size <= limit ||
           pm_fail(error, PM_ERROR_USAGE, "%s is larger than %zu MiB", name, limit / PM_MIB);
}

GBytes *files_map(const char *folder, const char *name, size_t limit, GError **error) {
    g_autofree char *inside = name_in_folder("", name);
    if (!inside) {
        fail_outside(name, error);
        return NULL;
    }
    g_autofree char *path = g_build_filename(folder, inside, NULL);
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    g_autoptr(GMappedFile) mapped = require_mappable(file, name, limit, error)
                                        ? g_mapped_file_new_from_fd(file, FALSE, error)
                                        : NULL;
    if (file >= 0)
        close(file);
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

static const File *find(const Sources *sources, const char *name) {
    for (size_t i = 0; name && i < sources->count; i++)
        if (g_str_equal(sources->files[i].name, name))
            return &sources->files[i];
    return NULL;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* What follows the word at the start of a line, with or without #; or NULL. */
static const char *after_directive(const char *line, const char *word, bool needs_hash) {
    line += strspn(line, BLANKS);
    if (*line != '#' && needs_hash)
        return NULL;
    line += *line == '#';
    line += strspn(line, BLANKS);
    if (g_ascii_strncasecmp(line, word, strlen(word)) != 0)
        return NULL;
    line += strlen(word);
    return line + strspn(line, BLANKS);
}

/* The name that the line includes between quotes, or NULL. */
static char *included_by(const char *line, FileKind kind) {
    const char *quote = after_directive(line, "include", kind != FILE_FORTRAN);
    return quote && (*quote == '"' || *quote == '\'')
               ? g_strndup(quote + 1, strcspn(quote + 1, "\"'\n"))
               : NULL;
}

typedef struct {
    Arena *arena;
    Sources *sources;
    const char *folder;
} Collector;

static bool collect(const Collector *collector, File file, size_t depth, GError **error);

/* What the folder lacks is left to the compiler: it may be the system's, or under #if 0. */
static bool collect_included(const Collector *collector, const File *from, const char *written,
                             size_t depth, GError **error) {
    if (g_path_is_absolute(written))
        return true;
    g_autofree char *name = name_in_folder(from->name, written);
    if (!name)
        return fail_outside(written, error);
    g_autofree char *path = g_build_filename(collector->folder, name, NULL);
    if (find(collector->sources, name) || !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    const File file = {arena_keep(collector->arena, g_steal_pointer(&name)), from->kind,
                       .is_included = true};
    return collect(collector, file, depth + 1, error);
}

static bool collect(const Collector *collector, File file, size_t depth, GError **error) {
    Sources *sources = collector->sources;
    g_autoptr(GBytes) content = files_map(collector->folder, file.name, MOST_BYTES, error);
    if (!content)
        return false;
    const char *data = g_bytes_get_data(content, &file.bytes);
    sources->bytes += file.bytes;
    if (sources->count == MOST_FILES || depth > DEEPEST || sources->bytes > MOST_BYTES)
        return pm_fail(error, PM_ERROR_USAGE,
                       "with %s, the sources exceed %d files, %d levels of includes or %zu MiB",
                       file.name, MOST_FILES, DEEPEST, MOST_BYTES / PM_MIB);
    const bool is_text = file.kind < FILE_OBJECT;
    file.data = arena_keep(collector->arena, is_text ? lines_normalise(data, file.bytes)
                                                     : g_memdup2(data, file.bytes));
    if (!file.data)
        return pm_fail(error, PM_ERROR_USAGE, "%s is %s", file.name,
                       is_text ? "not text in UTF-8" : "empty");
    file.bytes = is_text ? strlen(file.data) : file.bytes;
    sources->files[sources->count++] = file;
    sources->kinds |= file.kind;
    size_t number = 1;
    for (const char *line = file.data; is_text && *line; line = next_line(line), number++) {
        g_autofree char *included = included_by(line, file.kind);
        if (included && !collect_included(collector, &file, included, depth, error)) {
            g_prefix_error(error, "%s:%zu: ", file.name, number);
            return false;
        }
    }
    return true;
}

static FileKind kind_of_host_file(const char *name) {
    if (g_regex_match_simple("\\.(f|for|f90|f95|f03|f08|F|FOR|F90|F95|F03|F08)$", name, 0, 0))
        return FILE_FORTRAN;
    if (g_regex_match_simple("\\.so(\\.\\d+)*$", name, 0, 0))
        return FILE_LIBRARY;
    if (g_str_has_suffix(name, ".o") || g_str_has_suffix(name, ".a"))
        return FILE_OBJECT;
    return g_str_has_suffix(name, ".c") ? FILE_C : 0;
}

bool sources_add(Arena *arena, Sources *sources, const char *folder, const char *name, bool is_host,
                 GError **error) {
    const File file = {.name = arena_keep(arena, name_in_folder("", name)),
                       .kind = is_host ? kind_of_host_file(name) : FILE_KERNEL};
    if (!file.name)
        return fail_outside(name, error);
    if (strpbrk(name, "\"\\"))
        return pm_fail(error, PM_ERROR_USAGE, "%s: write / between folders, and no quote", name);
    if (!file.kind)
        return pm_fail(error, PM_ERROR_USAGE,
                       "%s is not host code: that ends with .c, .f90, .f, .o, .a or .so", name);
    if (find(sources, file.name))
        return pm_fail(error, PM_ERROR_USAGE, "%s is already named or included", name);
    if (!sources->files)
        sources->files = ARENA_NEW(arena, File, MOST_FILES);
    return collect(&(const Collector){arena, sources, folder}, file, 0, error);
}

void sources_identify(const Sources *sources, FileKind kinds, GString *identity) {
    for (size_t i = 0; i < sources->count; i++) {
        const File *file = &sources->files[i];
        g_autofree char *digest = file->kind & kinds ? pm_digest(file->data, file->bytes) : NULL;
        if (digest)
            g_string_append_printf(identity, "%s %s\n", file->name, digest);
    }
}

static bool is_in_word(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

bool sources_mention(const Sources *sources, FileKind kinds, const char *word) {
    for (size_t i = 0; i < sources->count; i++) {
        const char *text = sources->files[i].kind & kinds ? sources->files[i].data : "";
        for (const char *at = text; (at = strstr(at, word)); at++)
            if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
                return true;
    }
    return false;
}

const char **sources_parameters(Arena *arena, const Sources *sources, const char *kernel) {
    g_autofree char *pattern = g_strdup_printf(
        "KERNEL\\s*+\\((?:[^(),]++,)?\\s*+%s\\s*+\\)\\s*+\\(([^()#]*+)(\\))?", kernel);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    const char **parameters = NULL;
    size_t definitions = 0;
    for (size_t i = 0; regex && i < sources->count; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(regex, sources->files[i].data, 0, &match);
        for (; definitions < 2 && g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *list = g_match_info_fetch(match, 1);
            parameters =
                g_match_info_get_match_count(match) > 2 ? lines_split(arena, list, ',') : NULL;
            definitions++;
        }
    }
    return definitions == 1 ? parameters : NULL;
}

typedef struct {
    const Sources *sources;
    GString *text;
    bool is_open[MOST_FILES];
} Expansion;

/* #pragma once becomes a guard, since the compiler sees one file. A #line that #if leaves out is
 * lost, so each branch and its end get another. */
static void expand(Expansion *expansion, const File *file) {
    GString *text = expansion->text;
    const ptrdiff_t index = file - expansion->sources->files;
    if (expansion->is_open[index] || text->len > MOST_BYTES)
        return;
    expansion->is_open[index] = true;
    g_string_append_printf(text, "#ifndef PM_ONCE_%td\n#line 1 \"%s\"\n", index, file->name);
    size_t number = 1;
    for (const char *line = file->data; *line; line = next_line(line), number++) {
        const size_t length = strcspn(line, "\n");
        g_autofree char *written = included_by(line, file->kind);
        g_autofree char *name = written ? name_in_folder(file->name, written) : NULL;
        const File *included = find(expansion->sources, name);
        const char *pragma = after_directive(line, "pragma", true);
        if (included)
            expand(expansion, included);
        else if (written)
            g_string_append_printf(text, "#error the folder has no \"%s\"", written);
        else if (pragma && strncmp(pragma, "once", 4) == 0)
            g_string_append_printf(text, "#define PM_ONCE_%td", index);
        else if (!after_directive(line, "include", true))
            g_string_append_len(text, line, (gssize)length);
        g_string_append_c(text, '\n');
        const bool branches =
            after_directive(line, "el", true) || after_directive(line, "endif", true);
        if (included || (branches && line[length - 1] != '\\'))
            g_string_append_printf(text, "#line %zu \"%s\"\n", number + 1, file->name);
    }
    g_string_append(text, "\n#endif\n");
    expansion->is_open[index] = false;
}

bool sources_expand(const Sources *sources, GString *text, GError **error) {
    Expansion expansion = {sources, text, {false}};
    for (size_t i = 0; i < sources->count; i++)
        if (!sources->files[i].is_included)
            expand(&expansion, &sources->files[i]);
    return text->len <= MOST_BYTES ||
           pm_fail(error, PM_ERROR_USAGE, "with its includes, the kernel is larger than %zu MiB",
                   MOST_BYTES / PM_MIB);
}
