#include "plots/comparison.h"

#include <math.h>

#include "plots/pairs.h"
#include "results/median.h"

enum { MOST_CHANGES_NAMED = 3 };

static void say(GString *text, PmFormat format, FILE *stream) {
    pm_write_paragraph(text->str, format, stream);
    g_string_truncate(text, 0);
}

static void leave_space(PmFormat format, FILE *stream) {
    fputs(format == PM_FORMAT_TEXT || format == PM_FORMAT_MD ? "\n" : "", stream);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void append_side(GString *text, char letter, const PmSide *side) {
    g_string_append_printf(text, "%c: %s, %u case%s", letter, side->name, side->cases->len,
                           plural(side->cases->len));
    if (side->runs == 1)
        g_string_append_printf(text, " of run %.8s", ((PmPooled *)side->cases->pdata[0])->run);
    else
        g_string_append_printf(text, " of %zu runs", side->runs);
}

/* The changes of one key, which start at `first`. Gives their number. */
static guint append_changes(GString *text, const PmComparison *comparison, guint first) {
    const PmDifference *changes = &g_array_index(comparison->differences, PmDifference, first);
    g_string_append_printf(text, "%s%s: ", changes->kind == PM_FACTS_SETTINGS ? "setting " : "",
                           changes->key);
    guint count = 0;
    for (const PmDifference *change = changes;
         first + count < comparison->differences->len && change->kind == changes->kind &&
         g_str_equal(change->key, changes->key);
         change++) {
        if (count++ >= MOST_CHANGES_NAMED)
            continue;
        g_string_append_printf(text, "%s%s → %s", count > 1 ? "; " : "",
                               change->values[0] ? change->values[0] : "none",
                               change->values[1] ? change->values[1] : "none");
        if (change->pairs < comparison->paired)
            g_string_append_printf(text, " (%zu pair%s)", change->pairs, plural(change->pairs));
    }
    if (count > MOST_CHANGES_NAMED)
        g_string_append_printf(text, "; and %u more", count - MOST_CHANGES_NAMED);
    return count;
}

static void write_introduction(const PmComparison *comparison, PmFormat format, FILE *stream) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t side = 0; side < 2; side++) {
        append_side(text, side ? 'B' : 'A', comparison->sides[side]);
        say(text, format, stream);
    }
    for (guint i = 0; i < comparison->differences->len;) {
        i += append_changes(text, comparison, i);
        say(text, format, stream);
    }
    if (comparison->differences->len == 0 && comparison->paired)
        pm_write_paragraph("The environments and settings are the same.", format, stream);
}

static void append_remedy(GString *text, const PmComparison *comparison, PmTime time) {
    g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(double));
    double most = 0;
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const double need =
            (double)g_array_index(comparison->pairs, PmPair, i).times[time].rounds_needed;
        most = fmax(most, need);
        if (need > 0)
            g_array_append_val(needs, need);
    }
    const double usual = needs->len ? ceil(pm_median((double *)needs->data, needs->len).median) : 0;
    if (usual < most)
        g_string_append_printf(text, " (about %.0f rounds a side would settle half, and %.0f all)",
                               usual, most);
    else if (most > 0)
        g_string_append_printf(text, " (about %.0f rounds a side would settle that)", most);
}

static void append_mean(GString *text, const char *of, PmMean mean) {
    g_string_append_printf(text, "%s: geometric mean ", of);
    if (!isnan(mean.real))
        g_string_append_printf(text, "%.3f× on real matrices", mean.real);
    if (!isnan(mean.generated))
        g_string_append_printf(text, isnan(mean.real) ? "%.3f×" : " and %.3f× on the rest",
                               mean.generated);
}

static void append_tally(GString *text, const PmComparison *comparison, PmTime time) {
    append_mean(text, time == PM_TIME_KERNEL ? "Kernel" : "End to end",
                comparison->mean_speedup[time]);
    for (PmVerdict verdict = PM_FASTER; verdict < PM_VERDICTS; verdict++)
        g_string_append_printf(text, "%s %zu %s", verdict == PM_FASTER ? ";" : ",",
                               comparison->verdicts[time][verdict], pm_verdict_name(verdict));
    append_remedy(text, comparison, time);
    g_string_append_c(text, '.');
}

static void write_summary(const PmComparison *comparison, PmFormat format, FILE *stream) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "%zu pair%s; %zu only in A, %zu only in B. A speedup above 1 means that B is "
                    "faster; the threshold is %g%%.",
                    comparison->paired, plural(comparison->paired),
                    comparison->sides[0]->cases->len - comparison->paired,
                    comparison->sides[1]->cases->len - comparison->paired,
                    100 * comparison->threshold);
    say(text, format, stream);
    if (!pm_mean_is_known(comparison->mean_speedup[PM_TIME_KERNEL]))
        pm_write_paragraph("No case is ok on both sides.", format, stream);
    for (PmTime time = 0; time < PM_TIMES; time++)
        if (pm_mean_is_known(comparison->mean_speedup[time])) {
            append_tally(text, comparison, time);
            say(text, format, stream);
        }
    append_mean(text, "Energy, A's over B's", comparison->mean_energy_ratio);
    g_string_append_c(text, '.');
    if (pm_mean_is_known(comparison->mean_energy_ratio))
        say(text, format, stream);
    if (comparison->leaves_out_roofs)
        pm_write_paragraph("The means leave out the roofs that the runs added.", format, stream);
}

void pm_show_comparison(const PmComparison *comparison, PmFormat format, FILE *stream,
                        FILE *aside) {
    const bool is_data = pm_format_is_data(format);
    const PmFormat prose = is_data ? PM_FORMAT_TEXT : format;
    write_introduction(comparison, prose, is_data ? aside : stream);
    leave_space(format, stream);
    g_autoptr(PmTable) table = pm_pairs_table(comparison->pairs, format);
    pm_table_write(table, format, stream);
    leave_space(format, stream);
    write_summary(comparison, prose, is_data ? aside : stream);
}
