#include "tests/folder/edit.h"

void write_text(const char *path, const char *text) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

const char *read_text(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return until_test_ends(text);
}

void edit(const char *path, const char *old, const char *new) {
    g_autoptr(GString) text = g_string_new(read_text(path));
    assert_contains(text->str, old);
    g_string_replace(text, old, new, 1);
    write_text(path, text->str);
}

void shell(const char *command) {
    int status = -1;
    g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", (char *)command, NULL}, NULL, 0, NULL, NULL,
                 NULL, NULL, &status, NULL);
    g_assert_cmpint(status, ==, 0);
}

void copy_workload(const char *name) {
    g_autofree char *source = g_shell_quote(test_data_path("folder"));
    shell(until_test_ends(g_strdup_printf("cp -r %s/%s . && chmod -R u+w %s", source, name, name)));
}

bool require_gfortran(void) {
    g_autofree char *path = g_find_program_in_path("gfortran");
    if (!path)
        g_test_skip("there is no gfortran");
    return path != NULL;
}
