#include "results/compare/verdict.h"

#include <math.h>

#include "results/compare/fit.h"
#include "results/median.h"
#include "results/statistics.h"

#define RISK 0.05 /* of finding any change where there is none */
#define LEAST_NOISE 0.002

/* Rounds of one run are more alike than rounds of two. */
#define PERSISTENCE 1.5

/* One erratic case may count as this many times the assumed variance of its fellows. */
#define MOST_MISFIT 4.0

enum {
    USUAL_DEGREES = 4, /* the weight of the usual noise against a device's rounds */
    REFITS = 6,
    BISECTIONS = 16,
};

/* How a kind of device varies. A run's level also drifts in ways that neither its rounds nor the
 * references show. That adds to a round's variance: */
typedef struct {
    double drift;         /* this many times the variance of the device's rounds, */
    double memory_drift;  /* this many more if the case needs all of the memory's bandwidth, */
    double scatter_drift; /* and this many times the variance of the case's samples */
    double usual_noise;   /* between undisturbed rounds, where too few rounds show it */
    size_t borrowed;      /* the weight of the device's noise against a pair's rounds */
} Habits;

/* On CPUs all cases meet the same neighbours. On a GPU, those that wait for the host vary ten times
 * as much as the rest. */
static const Habits cpu_habits = {
    .drift = 0.5, .memory_drift = 1.5, .scatter_drift = 0.25, .usual_noise = 0.05, .borrowed = 16};
static const Habits gpu_habits = {.scatter_drift = 0.75, .usual_noise = 0.01, .borrowed = 4};

/* One clock of one pair, as logarithms of speedups. */
typedef struct {
    PmJudgement *judgement;
    double measured;
    PmFit fit;
    double error, scale; /* as for pm_fit_distance */
    double evidence;     /* the distance from no change */
    size_t degrees;
    size_t rounds; /* of the side that has fewer */
} Estimate;

/* Student's quantiles for one level of confidence. */
typedef struct {
    double risk;
    double quantiles[PM_MOST_DEGREES + 1]; /* by degrees of freedom; 0 until needed */
} Level;

static double quantile(Level *level, size_t degrees) {
    double *known = &level->quantiles[MIN(degrees, PM_MOST_DEGREES)];
    return *known > 0 ? *known : (*known = pm_student_quantile(level->risk / 2, degrees));
}

static double median_seconds(const PmPooled *pooled, PmTime time) {
    if (!pm_pooled_is_ok(pooled))
        return NAN;
    g_autofree double *seconds = g_new(double, pooled->rounds->len);
    for (guint i = 0; i < pooled->rounds->len; i++)
        if (!((seconds[i] = g_array_index(pooled->rounds, PmRound, i).seconds[time]) > 0))
            return NAN;
    return pm_median(seconds, pooled->rounds->len).median;
}

static bool is_disturbed(const PmPooled *pooled) {
    guint disturbed = 0;
    for (guint i = 0; i < pooled->rounds->len; i++)
        disturbed += pm_round_is_disturbed(&g_array_index(pooled->rounds, PmRound, i));
    return 2 * disturbed > pooled->rounds->len;
}

/* A set of devices is timed by the host. */
static const Habits *habits_of(const PmPair *pair) {
    for (size_t side = 0; side < 2; side++)
        if (*pair->cases[side]->part || strchr(pair->cases[side]->device, '+'))
            return &cpu_habits;
    return &gpu_habits;
}

/* The noise at which the rounds of pairs on one device fit as well as they should. */
static double common_noise(const GPtrArray *pairs, PmTime time) {
    const double usual = habits_of(pairs->pdata[0])->usual_noise;
    double noise = usual;
    for (int step = 0; step < REFITS; step++) {
        double misfit = USUAL_DEGREES * fmin(MOST_MISFIT, pow(usual / noise, 2));
        size_t degrees = USUAL_DEGREES;
        for (guint i = 0; i < pairs->len; i++) {
            const PmFit fit = pm_fit(((const PmPair *)pairs->pdata[i])->cases, time, noise);
            misfit += fmin(fit.misfit, MOST_MISFIT * (double)fit.degrees);
            degrees += fit.degrees;
        }
        noise = fmax(LEAST_NOISE, noise * sqrt(misfit / (double)degrees));
    }
    return noise;
}

static double median_scatter(const PmPooled *pooled, PmTime time) {
    g_autofree double *scatters = g_new(double, pooled->rounds->len);
    for (guint i = 0; i < pooled->rounds->len; i++)
        scatters[i] = g_array_index(pooled->rounds, PmRound, i).scatter[time];
    return pm_median(scatters, pooled->rounds->len).median;
}

static double variance_from_drift(const PmPair *pair, const PmFit *fit, PmTime time, double noise) {
    const Habits *habits = habits_of(pair);
    const double drift = habits->drift + habits->memory_drift * pow(fit->memory_share, 2);
    double variance = 0;
    for (size_t side = 0; side < 2; side++) {
        const double scatter = median_scatter(pair->cases[side], time);
        variance += (drift * noise * noise + habits->scatter_drift * scatter * scatter) /
                    pair->cases[side]->rounds->len;
    }
    return variance;
}

static Estimate estimate_pair(PmPair *pair, PmTime time, double noise) {
    const PmFit fit = pm_fit(pair->cases, time, noise);
    const size_t borrowed = habits_of(pair)->borrowed;
    const size_t degrees = borrowed + fit.degrees;
    const double scale = ((double)borrowed + fit.misfit) / (double)degrees;
    const double variance =
        PERSISTENCE * scale * fit.variance + variance_from_drift(pair, &fit, time, noise);
    const double error = sqrt(fmax(variance, fit.variance_between_runs));
    pair->times[time].is_disturbed = is_disturbed(pair->cases[0]) || is_disturbed(pair->cases[1]);
    return (Estimate){.judgement = &pair->times[time],
                      .measured = log(pair->times[time].speedup),
                      .fit = fit,
                      .error = error,
                      .scale = scale,
                      .evidence = pm_fit_distance(&fit, 0, error, scale),
                      .degrees = degrees,
                      .rounds = MIN(pair->cases[0]->rounds->len, pair->cases[1]->rounds->len)};
}

static void estimate_pairs(GArray *pairs, PmTime time, GArray *estimates) {
    g_autoptr(GHashTable) devices =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < pairs->len; i++) {
        PmPair *pair = &g_array_index(pairs, PmPair, i);
        const double a = median_seconds(pair->cases[0], time);
        const double b = median_seconds(pair->cases[1], time);
        pair->times[time] =
            (PmJudgement){.seconds = {a, b}, .speedup = a / b, .low = NAN, .high = NAN};
        if (isnan(a / b))
            continue;
        g_autofree char *name = g_strjoin(" ", pair->cases[0]->device, pair->cases[1]->device,
                                          habits_of(pair) == &cpu_habits ? "CPU" : "GPU", NULL);
        if (!g_hash_table_contains(devices, name))
            g_hash_table_insert(devices, g_strdup(name), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(devices, name), pair);
    }
    GHashTableIter next;
    g_hash_table_iter_init(&next, devices);
    for (GPtrArray *fellows; g_hash_table_iter_next(&next, NULL, (gpointer *)&fellows);) {
        const double noise = common_noise(fellows, time);
        for (guint i = 0; i < fellows->len; i++) {
            const Estimate estimate = estimate_pair(fellows->pdata[i], time, noise);
            g_array_append_val(estimates, estimate);
        }
    }
}

/* What was measured and what is left without the machine's part must both pass the threshold. */
static bool shows_change(Level *level, const Estimate *estimate, double threshold) {
    const double direction = copysign(1, estimate->evidence);
    return fabs(estimate->evidence) > quantile(level, estimate->degrees) &&
           fmin(direction * estimate->measured, direction * estimate->fit.change) > threshold;
}

/* The furthest change in a direction, 1 or -1, that the rounds allow, or the one measured. */
static double interval_end(Level *level, const Estimate *estimate, double direction) {
    const PmFit *fit = &estimate->fit;
    const double limit = quantile(level, estimate->degrees);
    double inside = limit * estimate->error;
    double outside = inside + pm_fit_leeway(fit);
    for (int step = 0; step < BISECTIONS && inside < outside; step++) {
        const double middle = (inside + outside) / 2;
        const double distance = pm_fit_distance(fit, fit->change + direction * middle,
                                                estimate->error, estimate->scale);
        *(fabs(distance) <= limit ? &inside : &outside) = middle;
    }
    return direction * fmax(direction * fit->change + inside, direction * estimate->measured);
}

/* Gives whether it lies within the threshold. */
static bool set_interval(Level *level, const Estimate *estimate, double threshold) {
    const double low = interval_end(level, estimate, -1);
    const double high = interval_end(level, estimate, 1);
    PmJudgement *judgement = estimate->judgement;
    judgement->low = fmin(judgement->speedup, exp(low));
    judgement->high = fmax(judgement->speedup, exp(high));
    return low >= -threshold && high <= threshold;
}

/* Benjamini and Hochberg's rule: the risk is divided by the number of estimates, and multiplied by
 * the number of changes that it then finds. */
static Level level_for_changes(const GArray *estimates, double threshold) {
    for (guint changes = estimates->len;;) {
        Level level = {.risk = RISK * MAX(changes, 1) / MAX(estimates->len, 1)};
        guint found = 0;
        for (guint i = 0; i < estimates->len; i++)
            found += shows_change(&level, &g_array_index(estimates, Estimate, i), threshold);
        if (found >= changes)
            return level;
        changes = found;
    }
}

/* A change that is close to the threshold would take any number, and is likely to move as rounds
 * are added. */
static size_t rounds_needed(Level *level, const Estimate *estimate, double threshold) {
    const double rounds = (double)estimate->rounds;
    const double size = fabs(estimate->fit.change);
    const double room =
        fmax(fmax(threshold, LEAST_NOISE) / 2, size > threshold ? size : threshold - size);
    const double needed =
        rounds * pow(quantile(level, PM_MOST_DEGREES) * estimate->error / room, 2);
    return (size_t)fmin(fmax(ceil(needed), rounds + 1), 1e9);
}

void pm_judge_pairs(GArray *pairs, double threshold) {
    const double limit = log1p(threshold);
    g_autoptr(GArray) estimates = g_array_new(FALSE, FALSE, sizeof(Estimate));
    for (PmTime time = 0; time < PM_TIMES; time++)
        estimate_pairs(pairs, time, estimates);
    Level strict = level_for_changes(estimates, limit);
    Level plain = {.risk = RISK}; /* `same` raises no alarm, so it pays for no other pair */
    for (guint i = 0; i < estimates->len; i++) {
        const Estimate *estimate = &g_array_index(estimates, Estimate, i);
        PmJudgement *judgement = estimate->judgement;
        if (quantile(&plain, estimate->degrees) * estimate->error <= limit &&
            set_interval(&plain, estimate, limit)) {
            judgement->verdict = PM_SAME;
            continue;
        }
        set_interval(&strict, estimate, limit);
        if (shows_change(&strict, estimate, limit)) {
            judgement->verdict = estimate->evidence > 0 ? PM_FASTER : PM_SLOWER;
        } else {
            judgement->verdict = PM_UNSURE;
            judgement->rounds_needed = rounds_needed(
                fabs(estimate->fit.change) > limit ? &strict : &plain, estimate, limit);
        }
    }
}
