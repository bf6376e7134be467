/* The glob patterns of search tools. */
#pragma once

#include "guard/adapters/tool_call.h"

enum { PATTERN_ALTERNATIVE_LIMIT = 256 };

/* What the braces in a pattern stand for: "a.{b,c}" gives "a.b" and "a.c". Fails past the limit. */
bool pattern_alternatives(Arena *arena, Str pattern, StrList *alternatives, Error *error);

/* Moves the next pattern out of a list that has white space, or commas outside braces, between
 * them. False once there is none. */
bool pattern_next(Str *rest, Str *pattern);

/* For each alternative, a read of the folder in which the search starts. With `opens_matches`, also
 * of the alternative as written, so that a rule about a file's name meets one that spells it out.
 */
bool tool_call_add_pattern(ToolCall *call, Str folder, Str pattern, bool opens_matches,
                           Error *error);
