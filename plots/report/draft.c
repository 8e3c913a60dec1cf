#include "plots/report/draft.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <xxhash.h>

#include "core/folders.h"

#define DRAFT ".portmark-draft"
#define LIST ".portmark-files"

static const char *const subfolders[] = {"", "data", "figures", "tables"};

struct PmDraft {
    char *path;
    int lock;
    int failure; /* the first errno */
};

static bool fail_to_write(const char *path, int cause, GError **error) {
    return pm_fail(error, PM_ERROR_USAGE, "cannot write the report to %s: %s", path,
                   g_strerror(cause));
}

char *pm_draft_path(const PmDraft *draft, const char *name) {
    return g_build_filename(draft->path, DRAFT, name, NULL);
}

static void remove_draft(const PmDraft *draft) {
    g_autofree char *root = pm_draft_path(draft, NULL);
    pm_remove_tree(root);
}

PmDraft *pm_draft_open(const char *path, GError **error) {
    const int lock = g_mkdir_with_parents(path, 0777) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0) {
        fail_to_write(path, errno, error);
        return NULL;
    }
    flock(lock, LOCK_EX); /* some network file systems cannot, which is no reason to stop */
    g_autoptr(PmDraft) draft = g_new(PmDraft, 1);
    *draft = (PmDraft){.path = g_strdup(path), .lock = lock};
    remove_draft(draft);
    for (size_t i = 0; i < G_N_ELEMENTS(subfolders); i++) {
        g_autofree char *subfolder = pm_draft_path(draft, subfolders[i]);
        if (g_mkdir(subfolder, 0777) != 0) {
            fail_to_write(path, errno, error);
            return NULL;
        }
    }
    return g_steal_pointer(&draft);
}

void pm_draft_close(PmDraft *draft) {
    remove_draft(draft);
    close(draft->lock);
    g_free(draft->path);
    g_free(draft);
}

FILE *pm_draft_create(PmDraft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = pm_draft_path(draft, name);
    FILE *stream = fopen(path, "wxe");
    if (!stream && !draft->failure)
        draft->failure = errno;
    return stream ? stream : fopencookie(NULL, "w", (cookie_io_functions_t){0});
}

void pm_draft_finish(PmDraft *draft, FILE *stream) {
    const bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && !draft->failure)
        draft->failure = errno ? errno : EIO;
}

/* The line of the list for the file `name` under `root`; NULL unless it is a plain file. */
static char *line_for(const char *root, const char *name) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    GStatBuf status;
    if (g_lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return NULL;
    guint64 sum = 0;
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, stream));)
        sum = XXH64(block, size, sum);
    fclose(stream);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x  %s", sum, name);
}

static int compare_names(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data) {
    return strcmp(left, right);
}

/* Maps names to lines, in order. */
static GTree *new_list(void) {
    return g_tree_new_full(compare_names, NULL, g_free, g_free);
}

static GTree *list_draft(const PmDraft *draft) {
    GTree *list = new_list();
    g_autofree char *root = pm_draft_path(draft, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(subfolders); i++) {
        g_autofree char *path = pm_draft_path(draft, subfolders[i]);
        g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
        for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
            g_autofree char *name = g_build_filename(subfolders[i], entry, NULL);
            char *line = line_for(root, name);
            if (line)
                g_tree_insert(list, g_steal_pointer(&name), line);
        }
    }
    return list;
}

/* The files of earlier reports that are still as they were written. */
static GTree *list_untouched(const PmDraft *draft, const char *list_path) {
    GTree *list = new_list();
    g_autofree char *text = NULL;
    g_file_get_contents(list_path, &text, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit_set(text ? text : "", "\r\n", -1);
    for (char **line = lines; *line; line++) {
        const char *gap = strstr(*line, "  ");
        g_autofree char *now = gap && !strstr(gap, "../") ? line_for(draft->path, gap + 2) : NULL;
        if (g_strcmp0(now, *line) == 0)
            g_tree_insert(list, g_strdup(gap + 2), g_steal_pointer(&now));
    }
    return list;
}

#define FOR_EACH_FILE(node, list)                                                                  \
    for (GTreeNode *node = g_tree_node_first(list); node; node = g_tree_node_next(node))

static bool check_way(const PmDraft *draft, GTree *written, GTree *earlier, GError **error) {
    FOR_EACH_FILE(file, written) {
        const char *name = g_tree_node_key(file);
        g_autofree char *path = g_build_filename(draft->path, name, NULL);
        GStatBuf status;
        if (g_tree_lookup(earlier, name) || (g_lstat(path, &status) != 0 && errno == ENOENT))
            continue;
        g_autofree char *line = line_for(draft->path, name);
        if (g_strcmp0(line, g_tree_node_value(file)) != 0)
            return pm_fail(error, PM_ERROR_USAGE,
                           "%s is in the way: portmark did not write it, or it has changed "
                           "since; move it, or give -o another folder",
                           path);
    }
    return true;
}

static bool write_list(const char *path, GTree *const *lists, size_t count, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        FOR_EACH_FILE(file, lists[i]) {
            g_string_append_printf(text, "%s\n", (const char *)g_tree_node_value(file));
        }
    return g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    error);
}

static bool move_files(const PmDraft *draft, GTree *written, GTree *earlier, GError **error) {
    FOR_EACH_FILE(file, earlier) {
        g_autofree char *path = g_build_filename(draft->path, g_tree_node_key(file), NULL);
        g_remove(path);
    }
    FOR_EACH_FILE(file, written) {
        g_autofree char *from = pm_draft_path(draft, g_tree_node_key(file));
        g_autofree char *to = g_build_filename(draft->path, g_tree_node_key(file), NULL);
        g_autofree char *parent = g_path_get_dirname(to);
        if (g_mkdir_with_parents(parent, 0777) != 0 || g_rename(from, to) != 0)
            return fail_to_write(to, errno, error);
    }
    return true;
}

bool pm_draft_publish(PmDraft *draft, GError **error) {
    if (draft->failure)
        return fail_to_write(draft->path, draft->failure, error);
    g_autofree char *list_path = g_build_filename(draft->path, LIST, NULL);
    g_autoptr(GTree) written = list_draft(draft);
    g_autoptr(GTree) earlier = list_untouched(draft, list_path);
    /* While files move, the list has both reports, so an interruption disowns nothing. */
    GTree *const lists[] = {written, earlier};
    return check_way(draft, written, earlier, error) && write_list(list_path, lists, 2, error) &&
           move_files(draft, written, earlier, error) && write_list(list_path, lists, 1, error);
}
