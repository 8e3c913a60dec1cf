/* The texts that a port consists of. */
#pragma once

#include "port/analysis/costs.h"
#include "port/emit/print.h"
#include "port/transform/kernel.h"

#define SOURCE_FILE "original.f90"

typedef struct {
    const char *file; /* the source's name, for people */
    bool is_long;     /* too long for an optimised reference */
    const Routine *routine;
    const List *loops; /* as the source has them */
    Costs costs;
    Schedule schedule;
    List *scratch; /* the temporaries in memory */
} Port;

const char *kernel_text(const Port *port);
const char *manifest_text(const Port *port);
const char *account_text(const Port *port);

const char *kernel_name(const Port *port, const Kernel *kernel);
/* What it is passed: arguments, temporaries, then the counters of the loops that launch it. */
List *kernel_arguments(const Port *port, const Kernel *kernel);

/* The largest output, whose elements count as the points. */
const Var *largest_output(const Routine *routine);

/* Adds a line, broken at spaces if it is long. */
void add_line(GString *text, int depth, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* In statements.c. */
void add_body(GString *text, const Printer *printer, const Kernel *kernel, int depth);
