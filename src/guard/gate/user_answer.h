/* What a person said to a question. */
#pragma once

#include "base/str.h"

typedef enum UserAnswer {
    USER_NOT_ASKED,
    USER_PROMPT, /* yes, in the agent's own prompt */
    USER_ONCE,
    USER_RUN,
    USER_ALWAYS,
    USER_NO,
    USER_SILENCE,
} UserAnswer;

/* As the log has it. */
static inline Str user_answer_name(UserAnswer answer)
{
    static const char *const names[] = {"", "prompt", "once", "run", "always", "no", "silence"};
    return str_from(names[answer]);
}

static inline bool user_answer_allows(UserAnswer answer)
{
    return answer > USER_NOT_ASKED && answer < USER_NO;
}
