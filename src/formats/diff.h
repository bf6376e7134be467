/* The difference between two texts, by lines. */
#pragma once

#include "base/buffer.h"

/* Adds the hunks of a unified diff, byte for byte; nothing for equal texts. Time and memory are
 * linear in their size: where the shortest diff would cost more to find, it gives a longer one. */
void diff_add_hunks(Buffer *out, Arena *scratch, Str before, Str after);
