/* Fitting other people's text into a line. */
#pragma once

#include "base/str.h"

/* `raw` made printable, and no longer than `width` characters. */
Str abridge_text(Arena *arena, Str raw, size_t width);

/* "A, B and 41 more": the first `most` of them, as they are. */
Str abridge_count(Arena *arena, StrList names, size_t most);

/* The same with as many as fit in `width` characters, but at least `least`. */
Str abridge_list(Arena *arena, StrList names, size_t least, size_t width);
