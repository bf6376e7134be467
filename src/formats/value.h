/* The tree that the JSON, YAML and TOML readers all produce, with each value's place in its file.
 *
 * Every accessor takes NULL, and a value of another type, as "absent", so look-ups chain:
 *     Str range = value_text(value_at(manifest, "engines.node"));
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef enum ValueType {
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_STRING,
    VALUE_DATETIME, /* TOML only */
    VALUE_ARRAY,
    VALUE_OBJECT,
} ValueType;

typedef struct Value Value;

/* An object's member, or an array's item (which has no key). */
typedef struct Member {
    Str key;
    int line; /* of the key */
    int column;
    size_t start; /* JSON: offset of the key's opening quote, or of the item */
    Value *value;
} Member;

typedef LIST(Member) MemberList;

struct Value {
    ValueType type;
    int line;
    int column;
    size_t start; /* JSON: the bytes of the source that it spans */
    size_t end;
    Str text;       /* a string's contents; any other scalar as written, so 3.10 stays "3.10" */
    Str tag;        /* YAML: "!override" */
    bool is_folded; /* YAML: text without quotes that was joined from several lines */
    bool boolean;
    int64_t integer;
    double number;      /* set for integers too */
    MemberList members; /* in the order written */
};

/* An object's member. Of duplicate keys, the last counts. */
const Member *value_member(const Value *object, Str key);
const Value *value_get(const Value *object, const char *key);

/* Follows keys separated by dots. */
const Value *value_at(const Value *object, const char *path);

bool value_is(const Value *value, ValueType type);
bool value_is_true(const Value *value);

/* An integer's value; otherwise `fallback`. */
int64_t value_integer_or(const Value *value, int64_t fallback);

/* The text of a scalar other than null; otherwise the empty string. */
Str value_text(const Value *value);

/* An object's members or an array's items; otherwise none. */
MemberList value_members(const Value *value);

/* "a string", "a list"... for error messages. */
const char *value_type_name(ValueType type);

/* Fails at the value's place with "NAME must be a list, not a string". An absent value passes. */
bool value_expect(Arena *arena, const Value *value, Str name, ValueType type, Error *error);
