/* Numbers as people read them: three significant digits, and a unit. */
#pragma once

/* "12.3 GB/s" or "45.6M offspring/s". The unit may be "". */
char *pm_number_text(double number, const char *unit);

/* "12.3 ms", for a unit that takes the prefixes from p to m. */
char *pm_scaled_text(double number, const char *unit);

/* "3.5%" for 0.035, and "35%" for 0.35. */
char *pm_percent_text(double fraction);

/* "GB/J" for "GB/s". */
char *pm_per_joule_unit(const char *throughput_unit);

/* "1.25×", with at least two digits. */
char *pm_ratio_text(double ratio);
