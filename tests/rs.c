#include "core/numbers.h"
#include "tests/support.h"
#include "workloads/rs/code.h"

static size_t random_below(size_t limit, uint64_t *index) {
    return pm_random(2016, (*index)++) % limit;
}

static const uint8_t *dumped(const char *pattern, const char *name, size_t expected_bytes) {
    g_autofree char *path = g_build_filename(dumped_case("dump", pattern), name, NULL);
    size_t bytes = 0;
    const uint8_t *data = read_npy(path, &bytes);
    g_assert_cmpuint(bytes, ==, expected_bytes);
    return data;
}

/* With k = 2 the coefficients are 1/2 = 0x8E and 1/3 = 0xF4, then the same two exchanged. */
static void parity_of_a_file(void) {
    g_file_set_contents("a file", "\x01\x00\x02\x00\x01", 5, NULL);
    assert_all_ok("rs.encode --set k=2 --set m=2 --set 'input=a file' --device cpu --dump dump");
    g_assert_cmpmem(dumped("*tuned*", "in_data.npy", 6), 6, "\x01\x00\x02\x00\x01\x00", 6);
    g_assert_cmpmem(dumped("*tuned*", "out_parity.npy", 6), 6, "\x8E\xF4\x01\xF4\x8E\xF5", 6);
}

static void repair_of_a_file(void) {
    g_file_set_contents("text", "abcdefghijk", -1, NULL);
    assert_all_ok("rs.decode --set k=4 --set m=3 --set 'erased=3, 1' --set input=text"
                  " --device cpu --dump dump");
    g_assert_cmpmem(dumped("*tuned*", "out_recovered.npy", 6), 6, "defjk\0", 6);
    assert_contains(query_text("SELECT params FROM results"), "\"1,3\"");
}

/* Erases `count` random shards. */
static void append_loss(GString *text, size_t shards, size_t count, uint64_t *index) {
    g_string_append(text, "erased = ");
    for (size_t shard = 0; shard < shards; shard++)
        if (random_below(shards - shard, index) < count) {
            g_string_append_printf(text, "%zu,", shard);
            count--;
        }
}

static void write_random_suite(size_t problems, size_t most_shards, uint64_t index) {
    g_autoptr(GString) suite = g_string_new(NULL);
    for (size_t i = 0; i < problems; i++) {
        const size_t k = 1 + random_below(most_shards - 1, &index);
        const size_t m = 1 + random_below(most_shards - k, &index);
        const size_t size = 1 + random_below((size_t)1 << (4 + i % 15), &index);
        g_string_append_printf(suite, "\n[rs.%s %zu]\nk = %zu\nm = %zu\nsize = %zu\n",
                               i % 3 ? "decode" : "encode", i, k, m, size);
        if (i % 3)
            append_loss(suite, k + m, 1 + random_below(m, &index), &index);
    }
    g_file_set_contents("random.ini", suite->str, -1, NULL);
}

static void random_codes_on_the_cpu(void) {
    write_random_suite(30, 40, 0);
    assert_all_ok("random.ini %s --set stores=cached --set stores=streaming --set prefetch=256 "
                  "--set block=512 --set streams=3",
                  every_isa());
    write_random_suite(9, RS_MOST_SHARDS, 10000);
    assert_all_ok("random.ini %s --set multiply=shuffle", every_isa());
}

static void random_codes_on_every_device(void) {
    write_random_suite(3, 16, 20000);
    assert_all_ok("random.ini --set size=70001");
}

static void widest_codes(void) {
    assert_all_ok("rs.encode --set k=255 --set m=1 --set size=1");
    assert_all_ok("rs.decode --set k=128 --set m=128 --set size=40000");
    assert_all_ok("rs.encode --set k=1 --set m=19 --set size=257");
}

static void every_form_of_kernel(void) {
    if (require_backend("opencl"))
        assert_all_ok(
            "rs.decode --set k=5 --set m=3 --set erased=1,4,6 --set size=5000 --variant tuned"
            " --set form=horner --set form=sliced --set form=grouped --set form=looped");
}

static void grouped_form_in_two_passes(void) {
    if (require_backend("opencl"))
        assert_all_ok("rs.encode --set k=9 --set m=21 --set size=5000 --variant tuned"
                      " --set form=grouped");
}

static void streamed_in_pieces(void) {
    assert_all_ok("rs.encode --set k=3 --set m=2 --set size=2000003 --set device_memory=1MiB");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results WHERE status = 'ok'"
                                   " AND json_extract(notes, '$.streamed') IS NULL"),
                      ==, 0);
}

static void every_transfer(void) {
    assert_all_ok("rs.encode --set k=3 --set m=2 --set size=100001 --variant tuned --set piece=9kB"
                  " --set transfer=explicit --set transfer=mapped --set transfer=streams");
    g_assert_cmpfloat(query_number("SELECT count(total_seconds) FROM results WHERE device = 'cpu'"),
                      ==, 3);
}

static void bad_parameters(void) {
    g_file_set_contents("empty", "", 0, NULL);
    assert_refused("k=0", "run rs.encode --set k=0");
    assert_refused("at most 256", "run rs.encode --set k=250 --set m=7");
    assert_refused("lost=5", "run rs.decode --set lost=5");
    assert_refused("twice", "run rs.decode --set erased=1,1");
    assert_refused("from 0 to 13", "run rs.decode --set erased=14");
    assert_refused("names 5 shards", "run rs.decode --set erased=0,1,2,3,4");
    assert_refused("size=", "run rs.encode --set size=99999999999999999999GB");
    assert_refused("No such file", "run rs.encode --set input=absent");
    assert_refused("is empty", "run rs.encode --set input=empty");
    assert_refused("folder", "run rs.encode --set input=.");
    g_assert_false(g_file_test("portmark.db", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/rs/parity-of-a-file", parity_of_a_file);
    test_add("/rs/repair-of-a-file", repair_of_a_file);
    test_add("/rs/random-on-the-cpu", random_codes_on_the_cpu);
    test_add("/rs/random-on-every-device", random_codes_on_every_device);
    test_add("/rs/widest", widest_codes);
    test_add("/rs/forms", every_form_of_kernel);
    test_add("/rs/two-passes", grouped_form_in_two_passes);
    test_add("/rs/streamed", streamed_in_pieces);
    test_add("/rs/transfers", every_transfer);
    test_add("/rs/bad-parameters", bad_parameters);
    return g_test_run();
}
