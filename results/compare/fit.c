#include "results/compare/fit.h"

#include <math.h>

/* The limits of the slopes. A case can follow the memory's speed only as far as it uses the
 * bandwidth, and the threads' meeting only as far as it is short or shares data between them. Cores
 * that are far apart meet slowly, but each has its own path to memory. Threads that wait for each
 * other lose more than their own wait. */
#define MEMORY_SLOPE 1.5
#define SPREAD_CORES_SLOPE (-0.4)
#define SHARING_SLOPE 0.15
#define MEETINGS_PER_EXECUTION 20.0
#define FULL_SLOPE 1.2
#define DELAY_SLOPE 1.5

/* No response is straight, so rounds say this many times less about a slope than they seem to. */
#define CURVATURE 5.0

#define NOISE_PER_DELAY 0.3  /* a delayed round is also less predictable */
#define CONTENTION_NOISE 0.3 /* where it is known only that there was a competitor */
#define NOTICEABLE_WAITING 0.25

enum { MOST_SWEEPS = 50 };
#define SETTLED 1e-5

typedef struct {
    double time; /* logarithm */
    double signs[PM_SIGNS];
    double weight;
} Point;

typedef struct {
    PmTime time;
    double noise;
    bool has_references;
} Model;

typedef struct {
    const PmRound *rounds;
    size_t count;
} Span;

bool pm_round_is_disturbed(const PmRound *round) {
    return isnan(round->waiting) ? round->is_contended : round->waiting > NOTICEABLE_WAITING;
}

static Span span_of(const GArray *rounds) {
    return rounds ? (Span){(const PmRound *)rounds->data, rounds->len} : (Span){0};
}

/* Takes the rounds of the first run off `rest`. */
static Span take_run(Span *rest) {
    Span run = {rest->rounds, 0};
    while (run.count < rest->count && run.rounds[run.count].run == run.rounds->run)
        run.count++;
    *rest = (Span){rest->rounds + run.count, rest->count - run.count};
    return run;
}

static bool share_fact(const PmPooled *const cases[2], const char *key) {
    return g_strcmp0(pm_values_text(cases[0]->facts[PM_FACTS_DEVICE], key),
                     pm_values_text(cases[1]->facts[PM_FACTS_DEVICE], key)) == 0;
}

/* On other hardware, a faster reference is part of the difference that is asked about. */
bool pm_share_references(const PmPooled *const cases[2]) {
    for (size_t side = 0; side < 2; side++)
        for (guint i = 0; i < cases[side]->rounds->len; i++)
            if (!g_array_index(cases[side]->rounds, PmRound, i).has_references)
                return false;
    return g_str_equal(cases[0]->part, cases[1]->part) && share_fact(cases, "unit") &&
           share_fact(cases, "hardware");
}

static double square(double value) {
    return value * value;
}

static double dot(const double left[PM_SIGNS], const double right[PM_SIGNS]) {
    double sum = 0;
    for (PmSign sign = 0; sign < PM_SIGNS; sign++)
        sum += left[sign] * right[sign];
    return sum;
}

static Point point_of(const Model *model, const PmRound *round) {
    Point point = {.time = log(round->seconds[model->time])};
    for (PmSign sign = 0; sign < PM_SIGNS; sign++)
        point.signs[sign] =
            model->has_references || sign == PM_SIGN_DELAY ? round->signs[model->time][sign] : 0;
    const double contention = round->is_contended && isnan(round->waiting) ? CONTENTION_NOISE : 0;
    point.weight = 1 / (square(model->noise) + square(round->sampling_error) + square(contention) +
                        square(NOISE_PER_DELAY * point.signs[PM_SIGN_DELAY]));
    return point;
}

/* Its weight is the sum of theirs. */
static Point mean_of(const Model *model, Span span) {
    Point mean = {0};
    for (size_t i = 0; i < span.count; i++) {
        const Point point = point_of(model, &span.rounds[i]);
        mean.weight += point.weight;
        mean.time += point.weight / mean.weight * (point.time - mean.time);
        for (PmSign sign = 0; sign < PM_SIGNS; sign++)
            mean.signs[sign] += point.weight / mean.weight * (point.signs[sign] - mean.signs[sign]);
    }
    return mean;
}

static Point minus(Point point, const Point *origin) {
    point.time -= origin->time;
    for (PmSign sign = 0; sign < PM_SIGNS; sign++)
        point.signs[sign] -= origin->signs[sign];
    return point;
}

static void add_point(PmScatter *scatter, Point point) {
    scatter->squares += point.weight * square(point.time);
    for (PmSign sign = 0; sign < PM_SIGNS; sign++) {
        scatter->moments[sign] += point.weight * point.signs[sign] * point.time;
        for (PmSign other = 0; other < PM_SIGNS; other++)
            scatter->products[sign][other] += point.weight * point.signs[sign] * point.signs[other];
    }
}

/* Of rounds about their own level, which it gives. */
static Point add_scatter(PmScatter *scatter, const Model *model, Span span) {
    const Point mean = mean_of(model, span);
    for (size_t i = 0; i < span.count; i++)
        add_point(scatter, minus(point_of(model, &span.rounds[i]), &mean));
    return mean;
}

static double squares_left(const PmScatter *scatter, const double slopes[PM_SIGNS]) {
    double left = scatter->squares;
    for (PmSign sign = 0; sign < PM_SIGNS; sign++)
        left += slopes[sign] * (dot(scatter->products[sign], slopes) - 2 * scatter->moments[sign]);
    return fmax(0, left);
}

/* Moves one slope at a time to where it leaves the least, within the fit's limits. */
static void descend(const PmScatter *scatter, const PmFit *fit, double slopes[PM_SIGNS]) {
    double moved = INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS && moved > SETTLED; sweep++) {
        moved = 0;
        for (PmSign sign = 0; sign < PM_SIGNS; sign++) {
            const double *products = scatter->products[sign];
            if (!(products[sign] > 0))
                continue;
            const double old = slopes[sign];
            const double best =
                old + (scatter->moments[sign] - dot(products, slopes)) / products[sign];
            slopes[sign] = CLAMP(best, fit->least[sign], fit->most[sign]);
            moved += fabs(slopes[sign] - old);
        }
    }
}

/* The reference's time over the case's, in its most favourable round. If nothing changed, the
 * smaller of the two sides' holds for both. */
static double least_ratio(const PmPooled *const cases[2], PmTime time, PmSign sign) {
    double ratios[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        const Span span = span_of(cases[side]->rounds);
        for (size_t i = 0; i < span.count; i++)
            ratios[side] = fmax(ratios[side], exp(span.rounds[i].signs[time][sign]) /
                                                  span.rounds[i].seconds[time]);
        ratios[side] *= sign == PM_SIGN_MEMORY ? cases[side]->bytes / PM_REFERENCE_BYTES : 1;
    }
    return fmin(ratios[0], ratios[1]);
}

static void set_limits(PmFit *fit, const PmPooled *const cases[2], const Model *model) {
    fit->most[PM_SIGN_DELAY] = DELAY_SLOPE;
    if (!model->has_references)
        return;
    fit->memory_share = fmin(1, least_ratio(cases, model->time, PM_SIGN_MEMORY));
    const double meetings =
        MEETINGS_PER_EXECUTION * least_ratio(cases, model->time, PM_SIGN_MEETING);
    fit->most[PM_SIGN_MEMORY] = MEMORY_SLOPE * square(fit->memory_share);
    fit->most[PM_SIGN_CLOCK] = FULL_SLOPE;
    fit->most[PM_SIGN_MEETING] = fmin(FULL_SLOPE, SHARING_SLOPE + meetings);
    fit->least[PM_SIGN_MEETING] = SPREAD_CORES_SLOPE * square(fit->memory_share);
}

static double unexplained(const PmFit *fit, Point point) {
    return point.time - dot(fit->slopes, point.signs);
}

/* Of a side's level, from the scatter of its runs' levels. */
static double variance_between_runs(const PmFit *fit, const Model *model, Span rest,
                                    const Point *mean) {
    double sum = 0;
    double runs = 0;
    for (; rest.count; runs++) {
        const Point run = minus(mean_of(model, take_run(&rest)), mean);
        sum += square(run.weight / mean->weight * unexplained(fit, run));
    }
    return runs > 1 ? sum * runs / (runs - 1) : 0;
}

PmFit pm_fit(const PmPooled *const cases[2], PmTime time, double noise) {
    const Model model = {time, noise, pm_share_references(cases)};
    const Span sides[] = {span_of(cases[0]->rounds), span_of(cases[1]->rounds)};
    PmFit fit = {.degrees = sides[0].count + sides[1].count - 2};
    set_limits(&fit, cases, &model);
    PmScatter own = {0};
    const Point a = add_scatter(&own, &model, sides[0]);
    const Point b = add_scatter(&own, &model, sides[1]);
    fit.scatter = own;
    for (Span rest = span_of(cases[0]->repeats); rest.count;)
        add_scatter(&fit.scatter, &model, take_run(&rest));
    descend(&fit.scatter, &fit, fit.slopes);
    const Point gap = minus(a, &b);
    memcpy(fit.gaps, gap.signs, sizeof fit.gaps);
    fit.change = unexplained(&fit, gap);
    fit.variance = 1 / a.weight + 1 / b.weight;
    fit.misfit = squares_left(&own, fit.slopes);
    fit.variance_between_runs = variance_between_runs(&fit, &model, sides[0], &a) +
                                variance_between_runs(&fit, &model, sides[1], &b);
    return fit;
}

/* The gap between the sides becomes one more point that the slopes must fit. */
double pm_fit_distance(const PmFit *fit, double change, double error, double scale) {
    Point gap = {.time = fit->change + dot(fit->slopes, fit->gaps) - change,
                 .weight = CURVATURE * scale / square(error)};
    memcpy(gap.signs, fit->gaps, sizeof gap.signs);
    PmScatter scatter = fit->scatter;
    add_point(&scatter, gap);
    double slopes[PM_SIGNS];
    memcpy(slopes, fit->slopes, sizeof slopes);
    descend(&scatter, fit, slopes);
    const double added = squares_left(&scatter, slopes) - squares_left(&fit->scatter, fit->slopes);
    return copysign(sqrt(fmax(0, added) / (CURVATURE * scale)), fit->change - change);
}

double pm_fit_leeway(const PmFit *fit) {
    double leeway = 0;
    for (PmSign sign = 0; sign < PM_SIGNS; sign++)
        leeway += (fit->most[sign] - fit->least[sign]) * fabs(fit->gaps[sign]);
    return leeway;
}
