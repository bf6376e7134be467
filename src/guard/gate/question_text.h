/* A question in words for a person, without secrets. */
#pragma once

#include "guard/gate/gate.h"
#include "guard/gate/question_file.h"

/* All but its id and its times. `decision` is the first that asks. */
OpenQuestion question_describe(Arena *arena, const GateConfig *config, const Decision *decision,
                               QuestionList questions);

/* "git", "python" or "a client of the proxy". */
Str question_asker_name(const OpenQuestion *question);

/* Gives a decision that asked the ruling and the reason that follow from the answer. */
void decision_take_answer(Arena *arena, Decision *decision, UserAnswer answer);
