/* Writing JSON: `JsonWriter json = {.out = &buffer, .indent = 2};`
 *
 * Each call adds one value. `key` names it inside an object and is NULL elsewhere; for a key that
 * is not a C string, call json_key first and pass NULL. Invalid UTF-8 becomes U+FFFD, and control
 * characters are escaped, so the result is safe on a terminal. No final newline is written.
 */
#pragma once

#include "base/buffer.h"
#include "formats/value.h"

typedef struct JsonWriter {
    Buffer *out;
    int indent; /* spaces a level; 0 writes one compact line */
    int depth;
    bool has_items; /* in the innermost open object or array */
    bool has_key;   /* that still waits for its value */
} JsonWriter;

void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_array(JsonWriter *json, const char *key);
void json_end_array(JsonWriter *json);
void json_key(JsonWriter *json, Str key);

void json_string(JsonWriter *json, const char *key, Str text);
void json_strings(JsonWriter *json, const char *key, StrList texts);
void json_integer(JsonWriter *json, const char *key, int64_t number);
void json_boolean(JsonWriter *json, const char *key, bool truth);
void json_null(JsonWriter *json, const char *key);

/* For empty text, the first adds nothing and the second null. */
void json_string_if_any(JsonWriter *json, const char *key, Str text);
void json_string_or_null(JsonWriter *json, const char *key, Str text);

/* Text that is JSON already. */
void json_raw(JsonWriter *json, const char *key, Str encoded);

/* A tree read from JSON. Numbers keep their spelling. */
void json_value(JsonWriter *json, const char *key, const Value *value);

/* One string with its quotes. */
void json_quote(Buffer *out, Str text);
