/* The worker: the only process of a run that loads drivers, holds data and runs variants.
 *
 * It answers each request on PM_WORKER_FD, until the parent closes it. By the request's `do`:
 *   list   backend                      -> devices, or problem
 *   peer   module                       -> version, or problem
 *   meter  device                       -> its energy meter in words, or problem
 *   check  counters                     -> nothing, or problem
 *   events                              -> sources, as pm_counters_list gives them
 *   load   problem, device, settings    -> nothing, or the outcome of a case that cannot run
 *   run    variant, cache_bytes, dump,  -> the outcome, on what was just loaded
 *          is_brief
 *   ahead  variant, candidates          -> nothing; compiles for these settings, on what is loaded
 * Loading is apart so that a case's time limit does not include it. */
#pragma once

#include "workloads/problem.h"

void pm_worker_serve(void);

/* A planned problem as a floating a{sv}. */
GVariant *pm_problem_pack(const PmProblem *problem);
