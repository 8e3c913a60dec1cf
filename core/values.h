/* Named values, sorted by name: parameters, settings, capabilities and messages. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Maps a name to a GVariant: a count (uint64), a real, a flag, text, or a container of those. */
typedef GTree PmValues;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmValues, g_tree_unref)

PmValues *pm_values_new(void);
PmValues *pm_values_copy(PmValues *values);
/* Sets in `values` everything that `more` holds. */
void pm_values_merge(PmValues *values, PmValues *more);
/* A copy of `values`, with `more` merged into it. */
PmValues *pm_values_with(PmValues *values, PmValues *more);

/* Takes a floating reference to `value`. */
void pm_values_set(PmValues *values, const char *name, GVariant *value);
void pm_values_set_count(PmValues *values, const char *name, size_t count);
void pm_values_set_real(PmValues *values, const char *name, double real);
void pm_values_set_flag(PmValues *values, const char *name, bool flag);
/* Bytes that are not UTF-8 are replaced. NULL removes the name. */
void pm_values_set_text(PmValues *values, const char *name, const char *text);

/* An absent name reads as NULL, 0 or false. */
GVariant *pm_values_get(PmValues *values, const char *name);
size_t pm_values_count(PmValues *values, const char *name);
double pm_values_real(PmValues *values, const char *name);
bool pm_values_flag(PmValues *values, const char *name);
const char *pm_values_text(PmValues *values, const char *name);

/* To a floating a{sv}, and back. Unpacking NULL gives no values. */
GVariant *pm_values_pack(PmValues *values);
PmValues *pm_values_unpack(GVariant *packed);

/* "k=30 m=3", as typed after --set. */
char *pm_values_to_text(PmValues *values);
