/* Trying a rule on what an entry names, to learn whether the rule is about all of that. */
#pragma once

#include "guard/policy/file/read.h"

/* Actions without a request, from the two ends of what an entry names. The second has no type where
 * one says enough. A connection without a port stands for any. */
typedef struct Examples {
    Action one;
    Action other;
} Examples;

/* For which of an agent's tools, the kernel and the language hooks a rule holds. */
typedef enum Reach { REACHES_NONE, REACHES_SOME, REACHES_ALL } Reach;

typedef struct Trial Trial;

Trial *trial_create(Arena *arena, const PolicyUse *use, const Examples *examples);

/* The least that it has for any example. */
Reach trial_reach(Trial *trial, const Rule *rule);
