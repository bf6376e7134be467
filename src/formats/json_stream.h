/* Reading JSON of any size, one value at a time: `JsonStream json = {stream};`
 *
 * Its structure is checked, but not the spelling of numbers and escapes. */
#pragma once

#include "formats/json.h"
#include "formats/stream.h"

typedef struct JsonStream {
    Stream *stream;
    bool allows_trailing_commas;
    int depth;
    bool is_after_value;
    bool is_after_comma;
    char closers[JSON_DEPTH_LIMIT];
} JsonStream;

/* A scalar, or the start of an object or array. One of those has ended when the next value is no
 * deeper than it. The slices have their escapes as written, and last until the next call. */
typedef struct JsonValue {
    ValueType type; /* every number is VALUE_FLOAT */
    int depth;      /* 0 for the whole document */
    Str key;        /* empty in an array */
    Str text;       /* a string's contents, or another scalar as written */
} JsonValue;

/* False at the end, or on an error, which the stream then has. Its `line` is the value's. */
bool json_stream_next(JsonStream *json, JsonValue *value);

/* A copy of a key or text with its escapes read. */
Str json_stream_text(Arena *arena, Str written);
