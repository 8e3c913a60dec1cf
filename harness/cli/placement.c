#include "harness/cli/placement.h"

#include "harness/cli/cli.h"

enum { MOST_NODES = 1000000 };

static char *node_count;
static char *nodelist;
static char *partition;
static gboolean splits;
static gboolean shares;

/* Those with a letter come first. They are sbatch's too. */
const GOptionEntry pm_placement_options[] = {
    {"nodes", 'N', 0, G_OPTION_ARG_STRING, &node_count,
     "So many nodes, of Slurm's choice; with --split, so many parts", "N"},
    {"nodelist", 'w', 0, G_OPTION_ARG_STRING, &nodelist, "These nodes, such as gpu[01-16]", "LIST"},
    {"partition", 'p', 0, G_OPTION_ARG_STRING, &partition, "The nodes of this partition", "NAME"},
    {"split", 0, 0, G_OPTION_ARG_NONE, &splits, "Divide the problems over a job array", NULL},
    {"shared", 0, 0, G_OPTION_ARG_NONE, &shares, "Ask for no whole nodes, memory or GPUs", NULL},
    {0},
};

bool pm_placement_is_given(void) {
    return node_count || nodelist || partition || splits || shares;
}

/* Takes -pVALUE, -p VALUE, --partition=VALUE or --partition VALUE from the start of `words`, and
 * gives the number of words that it used. GOption would read -Jpaper as five letters. */
static size_t take_option(const GOptionEntry *option, char **words) {
    g_autofree char *name = g_strconcat("--", option->long_name, NULL);
    const char *word = *words;
    const char *rest = NULL;
    if (word[0] == '-' && word[1] == option->short_name)
        rest = word + 2;
    else if (g_str_has_prefix(word, name) && strchr("=", word[strlen(name)]))
        rest = word + strlen(name);
    if (!rest || (!*rest && !words[1]))
        return 0;
    char **given = option->arg_data;
    g_free(*given);
    *given = g_strdup(*rest ? rest + (*rest == '=') : words[1]);
    return *rest ? 1 : 2;
}

static GStrv without_placement(char **words) {
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    while (*words) {
        size_t used = 0;
        for (const GOptionEntry *option = pm_placement_options; !used && option->short_name;
             option++)
            used = take_option(option, words);
        if (!used)
            g_strv_builder_add(rest, *words);
        words += MAX(used, 1);
    }
    return g_strv_builder_end(rest);
}

bool pm_read_placement(PmSubmission *submission, char **passed, GError **error) {
    submission->passed = without_placement(passed);
    if (!node_count && !nodelist && !partition && !splits)
        return pm_fail(error, PM_ERROR_USAGE, "submit needs --nodes, --nodelist or --partition");
    submission->nodelist = g_strdup(nodelist);
    submission->partition = g_strdup(partition ? partition : g_getenv("SBATCH_PARTITION"));
    submission->is_split = splits;
    submission->is_shared = shares;
    return pm_parse_count("--nodes", node_count, 1, MOST_NODES, &submission->count, error);
}
