#include "plots/units.h"

#include <glib.h>
#include <math.h>

/* Just under 1000, from where three digits round up to it. */
static const double rounds_up = 999.5;

char *pm_number_text(double number, const char *unit) {
    const double size = fabs(number) * 1000 / rounds_up;
    const char *space = *unit ? " " : "";
    if (size >= 1e6 && size < 1e15) {
        const int thousands = (int)(log10(size) / 3);
        g_autofree char *digits = pm_number_text(number / pow(1000, thousands), "");
        return g_strdup_printf("%s%c%s%s", digits, "MGT"[thousands - 2], space, unit);
    }
    if (!(size >= 1e-3 && size < 1e6))
        return g_strdup_printf("%.3g%s%s", number, space, unit);
    return g_strdup_printf("%.*f%s%s", MAX(0, 2 - (int)floor(log10(size))), number, space, unit);
}

char *pm_scaled_text(double number, const char *unit) {
    static const char *const prefixes[] = {"", "m", "µ", "n", "p"};
    size_t step = 0;
    for (; number > 0 && number * 1000 < rounds_up && step + 1 < G_N_ELEMENTS(prefixes); step++)
        number *= 1000;
    g_autofree char *prefixed = g_strconcat(prefixes[step], unit, NULL);
    return pm_number_text(number, prefixed);
}

char *pm_percent_text(double fraction) {
    return g_strdup_printf("%.*f%%", fabs(fraction) < 0.0995, 100 * fraction);
}

char *pm_per_joule_unit(const char *throughput_unit) {
    const size_t suffix = g_str_has_suffix(throughput_unit, "/s") ? 2 : 0;
    return g_strdup_printf("%.*s%s/J", (int)(strlen(throughput_unit) - suffix), throughput_unit,
                           suffix ? "" : "·s");
}

char *pm_ratio_text(double ratio) {
    return g_strdup_printf(ratio > 0 && ratio < 0.1 ? "%#.2g×" : "%.2f×", ratio);
}
