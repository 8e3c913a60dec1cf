/* Making and editing workloads in a test's scratch folder. */
#pragma once

#include "tests/support.h"

#define SMALL "--set nx=67 --set ny=9 --set budget=0.001"
#define ON_CPU "--device cpu --set threads=1 --set budget=0.001"

void write_text(const char *path, const char *text);
const char *read_text(const char *path);

/* Replaces the first `old`, which must be there. */
void edit(const char *path, const char *old, const char *new);

/* Asserts that the command succeeds. */
void shell(const char *command);

/* Copies a workload of tests/folder here. */
void copy_workload(const char *name);

/* If there is none, the test is marked as skipped. */
bool require_gfortran(void);
