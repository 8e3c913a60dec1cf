/* Spares a search most downloads and comparisons. Knobs seldom change an answer's bits, so the
 * device digests each answer, and the host checks only those that it has not found right before. */
#pragma once

#include "harness/worker/flow.h"

/* Whether the flow's outputs lie whole in a memory that is not the host's. */
bool pm_answers_suit(const PmStage *stage, const PmFlow *flow);

/* Poisons the outputs, executes once, and checks the answer. The stage remembers right ones. */
bool pm_answers_check(PmStage *stage, PmFlow *flow, GError **error);

void pm_answers_free(PmAnswers *answers);
