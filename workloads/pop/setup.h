/* What the model works out once, before its first time step. */
#pragma once

#include "workloads/pop/model.h"

/* Writes the inputs that follow from others: the levels' pressure, and the barotropic weights. */
void pop_derive(const PopModel *model);
