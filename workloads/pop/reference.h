/* The right answers, in doubles, straight from the definitions and by code that no variant uses. */
#pragma once

#include "workloads/pop/model.h"

/* Sets every output's expected values and tolerance. */
void pop_reference(const PopModel *model);

/* Stands for a sum that happens to cancel: in another order it need not cancel exactly. */
#define POP_UNMASKED_ZERO FLT_MIN

/* The rest is for reference*.c. */

/* A thread's part of the work. */
typedef struct {
    const PopModel *model;
    double slack[POP_FIELDS]; /* the largest that pop_expect was given */
} PopAnswers;

/* An output's value at a cell that no mask covers; all others are expected to be exactly 0.
 * Rounding in a kernel can move the value by `slack` times the precision's epsilon. */
static inline void pop_expect(PopAnswers *answers, PopField field, size_t at, double value,
                              double slack) {
    pm_set_real(answers->model->fields[field]->expected, answers->model->real, at,
                value == 0 ? POP_UNMASKED_ZERO : value);
    answers->slack[field] = MAX(answers->slack[field], slack);
}

static inline void pop_expect_zero(PopAnswers *answers, PopField field, size_t at) {
    pm_set_real(answers->model->fields[field]->expected, answers->model->real, at, 0);
}

/* Whichever of state, buoydiff and ddmix the model has outputs for, in one column. */
void pop_expect_seawater(PopAnswers *answers, size_t column);

typedef struct {
    double rho, by_temp, by_salt;
} PopDensity;

/* For temperature in degrees Celsius, salinity as a mass fraction and pressure in decibar. */
PopDensity pop_density(double temp, double salt, double pressure);
