/* Writing the two wrappers of DEFLATE. `data` must be shorter than 4 GiB. */
#pragma once

#include "base/str.h"

/* RFC 1952. */
Str gzip_compress(Arena *arena, Str data);

/* RFC 1950, with blocks that are stored, not compressed. */
Str zlib_store(Arena *arena, Str data);
