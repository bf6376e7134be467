/* Fitting other people's text into a line. */
#pragma once

#include "base/str.h"

/* `raw` made printable, and no longer than `width` characters. */
Str abridge_text(Arena *arena, Str raw, size_t width);

/* "A, B and 41 more": as many as fit in `width` characters, but at least `least`. */
Str abridge_list(Arena *arena, StrList names, size_t least, size_t width);
