/* A policy's `approved` list: the questions to which the answer was "always". */
#pragma once

#include "guard/policy/file/read.h"

/* "{rule: NAME, KIND: SUBJECT}" */
Str approved_entry(Arena *arena, const RuleQuestion *question);

/* Inserts an entry into the text of a policy, unless it has that one. No other byte changes, and
 * the result has been read back. */
bool approved_insert(Arena *arena, const PolicyUse *use, Str file, Str *text,
                     const RuleQuestion *question, Error *error);

/* The same for each question in the file itself, which gets all of them or none. */
bool approved_save(Arena *arena, const Host *host, Str file, QuestionList questions, Error *error);
