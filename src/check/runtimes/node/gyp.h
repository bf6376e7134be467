/* Reading a GYP file, which is one Python literal, into the tree that the other formats share. */
#pragma once

#include "base/error.h"
#include "formats/value.h"

enum { GYP_DEPTH_LIMIT = 64 };

/* Strings keep their escapes as written. Any other scalar is VALUE_INTEGER, with only its text. */
const Value *gyp_parse(Arena *arena, Str text, Error *error);
