#include "formats/value.h"

bool value_is(const Value *value, ValueType type)
{
    return value && value->type == type;
}

const Member *value_member(const Value *object, Str key)
{
    if (!value_is(object, VALUE_OBJECT))
        return NULL;
    for (size_t i = object->members.count; i > 0; i--)
        if (str_equal(object->members.items[i - 1].key, key))
            return &object->members.items[i - 1];
    return NULL;
}

const Value *value_get(const Value *object, const char *key)
{
    const Member *member = value_member(object, str_from(key));
    return member ? member->value : NULL;
}

const Value *value_at(const Value *object, const char *path)
{
    Str rest = str_from(path);
    for (Str key; str_next_field(&rest, '.', &key);) {
        const Member *member = value_member(object, key);
        object = member ? member->value : NULL;
    }
    return object;
}

bool value_is_true(const Value *value)
{
    return value_is(value, VALUE_BOOLEAN) && value->boolean;
}

int64_t value_integer_or(const Value *value, int64_t fallback)
{
    return value_is(value, VALUE_INTEGER) ? value->integer : fallback;
}

Str value_text(const Value *value)
{
    return value && value->type != VALUE_NULL ? value->text : STR_EMPTY;
}

MemberList value_members(const Value *value)
{
    return value ? value->members : (MemberList){0};
}

const char *value_type_name(ValueType type)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",      [VALUE_BOOLEAN] = "a boolean", [VALUE_INTEGER] = "a number",
        [VALUE_FLOAT] = "a number", [VALUE_STRING] = "a string",   [VALUE_DATETIME] = "a date",
        [VALUE_ARRAY] = "a list",   [VALUE_OBJECT] = "a mapping",
    };
    return names[type];
}

bool value_expect(Arena *arena, const Value *value, Str name, ValueType type, Error *error)
{
    return !value || value->type == type ||
           fail_at(arena, error, value->line, value->column, "%.*s must be %s, not %s",
                   STR_ARG(name), value_type_name(type), value_type_name(value->type));
}
