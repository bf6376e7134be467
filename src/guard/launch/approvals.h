/* The open questions of the runs on this machine, as seen and answered from outside them. */
#pragma once

#include "guard/gate/question_file.h"

typedef struct Approvals {
    OpenQuestionList open; /* oldest first */
    size_t waiting_runs;   /* that would put a question here */
} Approvals;

Approvals approvals_find(Arena *arena, const Host *host);

/* Whether this process is plainly one of a run's. That is a guard rail: what stops a confined one
 * is that it cannot change a QUESTIONS_FOLDER. */
bool approvals_asked_from_inside(Arena *arena, const Host *host);

/* The error has ERROR_CODE_MISSING when the question is no longer open. After any other, it is. */
bool approvals_answer(Arena *arena, const Host *host, const OpenQuestion *question,
                      UserAnswer answer, Error *error);
