/* `submit` against a real Slurm, which with-slurm starts around this program. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support.h"

#define TINY "rs.encode --device cpu --variant plain --set size=4KiB --set threads=1"
#define BRIEF TINY " --set budget=0.001"
#define FOUR_SLOW_CASES                                                                            \
    TINY " --set budget=0.4 --set energy=off --set k=2 --set k=3 --set k=4 --set k=5"
#define OF_RS "FROM results WHERE workload = 'rs.encode'"

static const char *shell(const char *command) {
    char *out = NULL;
    int status = 0;
    g_spawn_sync(NULL, (char *[]){"sh", "-c", (char *)command, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                 NULL, NULL, &out, NULL, &status, NULL);
    g_assert_cmpint(status, ==, 0);
    return until_test_ends(out);
}

static void await(const char *condition) {
    shell(until_test_ends(g_strdup_printf(
        "for i in $(seq 1200); do %s && exit; sleep 0.05; done 2>/dev/null; exit 1", condition)));
}

static const char *hosts(void) {
    return query_text("SELECT group_concat(host) FROM (SELECT host FROM runs ORDER BY 1)");
}

static void test_each_node(void) {
    portmark_ok("submit " BRIEF " --partition all --label first --rounds 2");
    g_assert_cmpstr(hosts(), ==, "n1,n2");
    g_assert_cmpfloat(query_number("SELECT count(*) " OF_RS " AND status = 'ok' AND rounds = 2"
                                   " AND label = 'first'"),
                      ==, 2);
    assert_refused("submitted before", "submit " BRIEF " -w n1 --label first");
    assert_refused("did you mean 'first'", "submit --collect frist");

    portmark_ok("submit --like first --nodes 2 --label second");
    g_assert_cmpfloat(query_number("SELECT count(DISTINCT host) " OF_RS " AND label = 'second'"
                                   " AND rounds = 2"),
                      ==, 2);
    g_assert_cmpfloat(query_number("SELECT count(DISTINCT problem) " OF_RS), ==, 1);
}

static void test_tuned_values(void) {
    g_setenv("PORTMARK_EXTENSIONS", built_file("knobs.so"), TRUE);
    const char *knobs = "knobs --device cpu --set threads=1 --set manner=honest --set budget=0.001";
    const char *pace = "SELECT json_extract(settings, '$.pace') FROM results WHERE label = '%s'";
    portmark_ok("tune %s", knobs);
    portmark_ok("submit %s -w n1 --label with", knobs);
    portmark_ok("submit %s -w n1 --label without --untuned", knobs);
    g_assert_cmpstr(query_text(pace, "with"), ==, "fast");
    g_assert_cmpstr(query_text(pace, "without"), ==, "slow");
    g_unsetenv("PORTMARK_EXTENSIONS");
}

static void test_awkward_names(void) {
    static const char name[] = "a b'c\"d $HOME `id` %j\\;*";
    const char *quoted = until_test_ends(g_shell_quote(name));
    g_mkdir(name, 0700);
    g_assert_cmpint(g_chdir(name), ==, 0);
    g_file_set_contents(name, "some bytes to protect", -1, NULL);
    portmark_ok("submit rs.encode --device cpu --variant plain --set budget=0.001 --set input=%s"
                " --label %s --nodes 1 --no-wait -- --comment %s",
                quoted, quoted, quoted);
    assert_contains(shell("squeue -h -t all -o %k"), name);
    portmark_ok("submit --collect %s --wait", quoted);
    g_assert_cmpstr(query_text("SELECT label " OF_RS " AND status = 'ok'"), ==, name);
}

static void test_folder(void) {
    portmark_ok("new own");
    portmark_ok(
        "submit ./own --device cpu --set nx=9 --set ny=9 --set budget=0.001 -w n1 --label one");
    assert_refused("name its folder", "submit --like one -w n2");
    portmark_ok("submit --like one ./own -w n2");
    g_assert_cmpstr(query_text("SELECT group_concat(status) FROM results WHERE workload = 'own'"),
                    ==, "ok,ok");
}

static void test_split(void) {
    portmark_ok("submit " BRIEF " --set k=2 --set k=3 --set k=4 --set k=5 --set k=6 --split "
                "--nodes 3 --nodelist n2");
    g_assert_cmpstr(hosts(), ==, "n2,n2,n2");
    g_assert_cmpstr(query_text("SELECT count(*) || ' ' || count(DISTINCT problem) " OF_RS), ==,
                    "5 5");
}

/* One job is cancelled and the other's node fails; each had finished a case. */
static void test_lost_jobs(void) {
    portmark_ok("submit " FOUR_SLOW_CASES " -w 'n[1-2]' --label lost --no-wait");
    await("grep -q '\"round\"' portmark.db.jobs/lost/n1.jsonl.part");
    shell("scancel --nodelist=n1");
    await("grep -q '\"round\"' portmark.db.jobs/lost/n2.jsonl.part");
    shell("scancel --signal=KILL --full --nodelist=n2; "
          "scontrol update nodename=n2 state=drain reason=test");
    await("[ -z \"$(squeue -h)\" ]");
    shell("printf '{\"record\":\"portmark archive\",\"version\":1}\\n{\"rec' "
          ">>portmark.db.jobs/lost/n2.jsonl.part");

    TestOutput output = portmark("submit --collect lost --format csv");
    g_assert_cmpint(output.status, ==, 1);
    assert_contains(output.out, "n1,missing");
    assert_contains(output.out, "cancelled");
    assert_contains(output.out, "n2,missing");
    assert_contains(output.err, "--resume lost");
    g_assert_cmpfloat(query_number("SELECT count(DISTINCT host) " OF_RS), ==, 2);
    const char *first = query_text("SELECT min(measured_at) FROM rounds");

    output = portmark("submit --resume lost");
    g_assert_cmpint(output.status, ==, 1);
    assert_contains(output.err, "n2 is drained");
    assert_contains(output.err, "1 of 2 tasks finished");
    shell("scontrol update nodename=n2 state=undrain");
    await("[ \"$(sinfo -h -p brief -o %T)\" = idle ]");
    const char *plan = portmark_ok("submit --resume lost --dry-run");
    g_assert_true(strstr(plan, "--nodelist=n2") && !strstr(plan, "--nodelist=n1"));
    portmark_ok("submit --resume lost");
    g_assert_cmpstr(hosts(), ==, "n1,n2");
    g_assert_cmpfloat(query_number("SELECT count(*) " OF_RS " AND status = 'ok'"), ==, 8);
    g_assert_cmpstr(query_text("SELECT min(measured_at) FROM rounds"), ==, first);
}

static void test_killed_submitter(void) {
    g_auto(GStrv) words =
        g_strsplit("portmark submit " BRIEF " -N 2 --label held -- --hold", " ", -1);
    g_free(words[0]);
    words[0] = g_strdup(built_file("portmark"));
    GPid submitter = 0;
    g_assert_true(g_spawn_async(NULL, words, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                                &submitter, NULL));
    await("grep -q 'any-nodes=[0-9]' portmark.db.jobs/held/job.ini");
    kill(submitter, SIGKILL);
    waitpid(submitter, NULL, 0);
    assert_contains(portmark("submit --collect held").out, "pending (JobHeld");

    shell("scancel --state=pending --name=portmark");
    assert_contains(portmark("submit --collect held").out, "never started");
    portmark_ok("submit --resume held --no-wait");
    shell("scontrol release $(squeue -h -o %i)");
    portmark_ok("submit --collect held --wait");
    g_assert_cmpstr(hosts(), ==, "n1,n2");
}

static void test_failing_task(void) {
    const TestOutput output = portmark("submit " BRIEF " -w n1 --require cpu=9 --format csv");
    g_assert_cmpint(output.status, ==, 1);
    assert_contains(output.out, "9 cpu devices are required");
}

static void test_dry_run(void) {
    const char *script = portmark_ok("submit standard --dry-run -- -p brief");
    assert_contains(script, "#SBATCH --exclusive");
    assert_contains(script,
                    "--nodelist=n2 --parsable --partition=brief --time=5 --gres=gpu:2 --mem=0");
    script = portmark_ok("submit -w n2 --dry-run -- --gpus-per-node=1 --mem-per-cpu=1G");
    g_assert_false(strstr(script, "--gres") || strstr(script, "--mem=0"));
    script =
        portmark_ok("submit --dry-run --counters default -- -Jpaper --nodelist=n1 --nodefile x");
    assert_contains(script, "--set=counters=default");
    assert_contains(script, "--mem=0 -Jpaper --nodefile x");
    g_assert_null(strstr(script, "=n2"));
    g_assert_null(strstr(portmark_ok("submit -w n2 --dry-run --shared"), "--exclusive"));
    g_assert_false(g_file_test("portmark.db.jobs", G_FILE_TEST_EXISTS));
}

static void test_refusals(void) {
    assert_refused("no node n3", "submit -w 'n[1-3]'");
    assert_refused("in the partition none", "submit -p none");
    assert_refused("only 2 of", "submit --nodes 3");
    assert_refused("Invalid feature", "submit -w n1 --label again -- --constraint=none");
    g_assert_false(g_file_test("portmark.db.jobs/again", G_FILE_TEST_EXISTS));
}

static void test_without_slurm(void) {
    const char *path = until_test_ends(g_strdup(g_getenv("PATH")));
    g_setenv("PATH", "/nonexistent", TRUE);
    assert_refused("needs Slurm", "submit --nodes 2");
    assert_refused("--nodes, --nodelist or --partition", "submit");
    assert_refused("quick", "submit quik --nodes 2");
    assert_refused("cuda", "submit --device cdua --nodes 2");
    assert_refused("budget", "submit --set budget=soon --nodes 2");
    assert_refused("portmark fetch spmv", "submit spmv --set matrix=Nobody/nothing --nodes 2");
    assert_refused("nothing.bin: No such file", "submit rs --set input=nothing.bin --nodes 2");
    assert_refused("at most 256", "submit rs --set k=200 --set m=200 --nodes 2");
    assert_refused("no submission 'x'", "submit --collect x");
    assert_refused("from the submission", "submit --resume x --nodes 2");
    g_setenv("PATH", path, TRUE);
}

static void skip(void) {
    g_test_skip("it needs root, network namespaces, and Slurm (ci/setup cluster)");
}

static void restart_beside_slurm(char **argv) {
    g_autofree char *script = test_data_file("cluster/with-slurm");
    int status = 1;
    g_spawn_sync(NULL, (char *[]){script, "--check", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                 NULL, NULL, NULL, &status, NULL);
    if (status != 0)
        return;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, script);
    g_strv_builder_addv(words, (const char **)argv);
    execv(script, g_strv_builder_end(words));
}

int main(int argc, char **argv) {
    const bool has_slurm = g_getenv("PORTMARK_TEST_SLURM") != NULL;
    if (!has_slurm)
        restart_beside_slurm(argv);
    test_init(&argc, &argv);
    test_add("/submit/without-slurm", test_without_slurm);
    test_add("/submit/dry-run", has_slurm ? test_dry_run : skip);
    test_add("/submit/refusals", has_slurm ? test_refusals : skip);
    test_add("/submit/each-node", has_slurm ? test_each_node : skip);
    test_add("/submit/awkward-names", has_slurm ? test_awkward_names : skip);
    test_add("/submit/folder", has_slurm ? test_folder : skip);
    test_add("/submit/tuned-values", has_slurm ? test_tuned_values : skip);
    test_add("/submit/split", has_slurm ? test_split : skip);
    test_add("/submit/failing-task", has_slurm ? test_failing_task : skip);
    test_add("/submit/killed-submitter", has_slurm ? test_killed_submitter : skip);
    test_add("/submit/lost-jobs", has_slurm ? test_lost_jobs : skip);
    return g_test_run();
}
