/* The folder of a report. Files are written to a draft inside it, and moved into place together.
 * A list of checksums tells which files are portmark's; no other file is replaced or removed. */
#pragma once

#include <stdio.h>

#include "core/error.h"

typedef struct PmDraft PmDraft;

/* Creates the folder if need be, and waits for any other report that is being written to it. */
PmDraft *pm_draft_open(const char *path, GError **error);

/* Removes what is left of the draft. */
void pm_draft_close(PmDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmDraft, pm_draft_close)

/* A path in the draft, which has the subfolders figures, tables and data. */
char *pm_draft_path(const PmDraft *draft, const char *name);

/* A new file of the draft. The stream is never NULL: the first failure waits for the publishing. */
FILE *pm_draft_create(PmDraft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void pm_draft_finish(PmDraft *draft, FILE *stream);

/* Moves the draft into place, and removes what only an earlier report had. If a file is in the way
 * that portmark did not write, or that has changed since, the error names it and nothing moves. */
bool pm_draft_publish(PmDraft *draft, GError **error);
