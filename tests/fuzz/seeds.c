/* A search that starts from refused inputs finds little, so each seed must stay right. */
#include "tests/fuzz/parsers.h"
#include "tests/support.h"

static void test_seeds(void) {
    g_setenv("PORTMARK_TEST_SOURCE", test_data_path(""), TRUE);
    for (const Parser *parser = parsers; parser->name; parser++) {
        g_autofree char *folder =
            g_build_filename(test_data_path("fuzz/seeds"), parser->name, NULL);
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        g_assert_nonnull(entries);
        for (const char *name; (name = g_dir_read_name(entries));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_autofree char *data = NULL;
            size_t bytes = 0;
            g_assert_true(g_file_get_contents(path, &data, &bytes, NULL));
            if (!parser_accepts(parser, data, bytes))
                g_error("%s is refused", path);
            parser_accepts(parser, data, bytes / 2);
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/fuzz/seeds", test_seeds);
    return g_test_run();
}
