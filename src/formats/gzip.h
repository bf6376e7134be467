/* Writing gzip (RFC 1952), simply: it only finds repeats, which is most of the gain for a log. */
#pragma once

#include "base/str.h"

Str gzip_compress(Arena *arena, Str data);
