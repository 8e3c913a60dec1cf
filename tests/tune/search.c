/* The search, on made-up and recorded landscapes whose best point is known. */
#include <math.h>

#include "harness/tune/search.h"
#include "tests/support.h"

enum { AXES = 4, LANDSCAPES = 100 };

static const PmAxis axes[AXES] = {{3, 0, false}, {7, 3, true}, {7, 3, true}, {5, 1, true}};

/* A bowl with a valley across two axes, which lies elsewhere for each choice of the first. Points
 * that ask too much of both do not work. */
static double seconds_at(const PmSearch *search, size_t point, guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double offsets[AXES] = {0};
    for (size_t i = 1; i < AXES; i++)
        offsets[i] = (double)pm_search_place(search, point, i) -
                     g_rand_double_range(random, 0, (double)axes[i].length - 1);
    const double choice = (double)((pm_search_place(search, point, 0) + seed) % 3);
    if (pm_search_place(search, point, 1) + pm_search_place(search, point, 2) > 10)
        return INFINITY;
    return 1 + 0.1 * choice + 0.08 * pow(offsets[1] + offsets[2] + choice, 2) +
           0.02 * pow(offsets[1] - offsets[2], 2) + 0.03 * pow(offsets[3], 2);
}

static void nears_the_best_in_a_fifth(void) {
    for (guint32 seed = 0; seed < LANDSCAPES; seed++) {
        g_autoptr(PmSearch) search = pm_search_new(axes, AXES);
        double found = INFINITY;
        double best = INFINITY;
        for (size_t tried = 1; !pm_search_is_done(search); tried++) {
            g_assert_cmpuint(tried + PM_FINAL_TRIALS, <=, pm_search_size(search) / 5);
            const size_t point = pm_search_next(search);
            const double seconds = seconds_at(search, point, seed);
            pm_search_tell(search, point, seconds);
            found = MIN(found, seconds);
        }
        for (size_t point = 0; point < pm_search_size(search); point++)
            best = fmin(best, seconds_at(search, point, seed));
        g_assert_cmpfloat(found, <=, 1.03 * best);
    }
}

static void replay(const char *path) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_assert_true(g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL));
    size_t count = 0;
    size_t points = 0;
    g_autofree int *lengths =
        g_key_file_get_integer_list(file, "landscape", "lengths", &count, NULL);
    g_autofree int *starts = g_key_file_get_integer_list(file, "landscape", "starts", &count, NULL);
    g_autofree gboolean *ordered =
        g_key_file_get_boolean_list(file, "landscape", "ordered", &count, NULL);
    g_autofree double *times =
        g_key_file_get_double_list(file, "landscape", "times", &points, NULL);
    g_autofree PmAxis *recorded = g_new(PmAxis, count);
    for (size_t i = 0; i < count; i++)
        recorded[i] = (PmAxis){(size_t)lengths[i], (size_t)starts[i], ordered[i]};
    g_autoptr(PmSearch) search = pm_search_new(recorded, count);
    g_assert_cmpuint(pm_search_size(search), ==, points);
    double found = INFINITY;
    size_t tried = 0;
    for (; !pm_search_is_done(search); tried++) {
        const size_t point = pm_search_next(search);
        pm_search_tell(search, point, times[point]);
        found = MIN(found, times[point]);
    }
    g_test_message("%s: %.3f after %zu of %zu", path, found, tried, points);
    g_assert_cmpuint(tried + PM_FINAL_TRIALS, <=, points / 5);
    g_assert_cmpfloat(found, <=, 1.03);
}

static void nears_the_best_on_real_devices(void) {
    const char *folder = test_data_path("tune/landscapes");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        replay(until_test_ends(g_build_filename(folder, name, NULL)));
}

static void tries_each_point_once(void) {
    g_autoptr(PmSearch) search = pm_search_new(axes, AXES);
    g_autofree bool *seen = g_new0(bool, pm_search_size(search));
    for (size_t i = 0; i < AXES; i++)
        g_assert_cmpuint(pm_search_place(search, pm_search_next(search), i), ==, axes[i].start);
    for (size_t i = 0; i < pm_search_size(search); i++) {
        const size_t point = pm_search_next(search);
        g_assert_false(seen[point]);
        seen[point] = true;
        pm_search_tell(search, point, seconds_at(search, point, 1));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/search/fifth", nears_the_best_in_a_fifth);
    test_add("/search/recorded", nears_the_best_on_real_devices);
    test_add("/search/once", tries_each_point_once);
    return g_test_run();
}
