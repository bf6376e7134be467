/* Reading JSON (RFC 8259). A leading BOM is skipped; offsets still count it. */
#pragma once

#include "base/error.h"
#include "formats/value.h"

enum { JSON_DEPTH_LIMIT = 128 };

typedef enum JsonOption {
    JSON_STRICT = 0,
    JSON_COMMENTS = 1 << 0,           /* also trailing commas */
    JSON_UNIQUE_KEYS = 1 << 1,        /* a repeated key is an error */
    JSON_LONE_SURROGATES = 1 << 2,    /* become U+FFFD rather than an error */
    JSON_NO_TRAILING_COMMAS = 1 << 3, /* even with comments */
    JSON_ANY_BYTES = 1 << 4,          /* a string need not be UTF-8, and is left as it is */
} JsonOption;

/* Errors give line, column and cause, and never quote the input. Strings may point into `text`. */
const Value *json_parse(Arena *arena, Str text, unsigned options, Error *error);
