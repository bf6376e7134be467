/* Writing gzip (RFC 1952). */
#pragma once

#include "base/str.h"

Str gzip_compress(Arena *arena, Str data);
