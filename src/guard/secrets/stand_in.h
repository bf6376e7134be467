/* What a run sees in the place of a secret. */
#pragma once

#include "base/str.h"

/* A shorter secret would be found in innocent text, so it is never searched for. */
enum { SHORTEST_SECRET = 8 };

/* A name may have several values, as in .env and .env.local. */
enum { STAND_IN_VARIANTS = 64 };

/* Punctuation that a stand-in keeps, since it needs no quoting. Any other becomes a letter. */
#define STAND_IN_PUNCTUATION "-_.:/+="

/* A text with the value's length, its well-known prefix, and a letter or digit where it has one.
 * It follows from that shape, the name and the variant alone. So it says nothing more of the value,
 * and is the same in each run, as agents that ask about a new key need. A short one is lengthened.
 */
Str stand_in_for(Arena *arena, Str name, Str value, int variant);

/* As in a run inside a run, or a file that an earlier run has copied. */
bool is_stand_in(Arena *arena, Str name, Str value);

/* As opposed to "changeme" or "dummy-key-1". A real secret need not. */
bool looks_like_key(Str value);
