#include "formats/json_writer.h"

#include "base/utf8.h"

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void json_quote(Buffer *out, Str text)
{
    static const char escaped[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";
    buffer_add_char(out, '"');
    for (;;) {
        buffer_add(out, str_take_while(&text, is_plain));
        if (!text.length)
            break;
        uint32_t code_point = UTF8_REPLACEMENT;
        size_t size = utf8_decode(text, &code_point);
        size_t escape = str_find_char(str_from(escaped), text.data[0]);
        if (escape != STR_NOT_FOUND)
            buffer_format(out, "\\%c", letters[escape]);
        else if (utf8_is_control(code_point))
            buffer_format(out, "\\u%04x", (unsigned)code_point);
        else
            utf8_encode(out, code_point);
        text = str_skip(text, size ? size : 1);
    }
    buffer_add_char(out, '"');
}

static void break_line(JsonWriter *json)
{
    if (json->indent == 0)
        return;
    buffer_add_char(json->out, '\n');
    buffer_repeat(json->out, ' ', (size_t)json->indent * (size_t)json->depth);
}

static void begin_item(JsonWriter *json)
{
    if (json->depth == 0)
        return;
    if (json->has_items)
        buffer_add_char(json->out, ',');
    break_line(json);
}

void json_key(JsonWriter *json, Str key)
{
    begin_item(json);
    json_quote(json->out, key);
    buffer_add_c(json->out, json->indent ? ": " : ":");
    json->has_key = true;
}

static void begin_value(JsonWriter *json, const char *key)
{
    if (key)
        json_key(json, str_from(key));
    else if (!json->has_key)
        begin_item(json);
    json->has_key = false;
    json->has_items = true;
}

static void begin_container(JsonWriter *json, const char *key, char bracket)
{
    begin_value(json, key);
    buffer_add_char(json->out, bracket);
    json->depth++;
    json->has_items = false;
}

static void end_container(JsonWriter *json, char bracket)
{
    json->depth--;
    if (json->has_items)
        break_line(json);
    buffer_add_char(json->out, bracket);
    json->has_items = true;
}

void json_begin_object(JsonWriter *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(JsonWriter *json)
{
    end_container(json, '}');
}

void json_begin_array(JsonWriter *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(JsonWriter *json)
{
    end_container(json, ']');
}

void json_string_if_any(JsonWriter *json, const char *key, Str text)
{
    if (text.length)
        json_string(json, key, text);
}

void json_string_or_null(JsonWriter *json, const char *key, Str text)
{
    if (text.length)
        json_string(json, key, text);
    else
        json_null(json, key);
}

void json_raw(JsonWriter *json, const char *key, Str encoded)
{
    begin_value(json, key);
    buffer_add(json->out, encoded);
}

void json_string(JsonWriter *json, const char *key, Str text)
{
    begin_value(json, key);
    json_quote(json->out, text);
}

void json_strings(JsonWriter *json, const char *key, StrList texts)
{
    json_begin_array(json, key);
    FOR_EACH (const Str, text, texts)
        json_string(json, NULL, *text);
    json_end_array(json);
}

void json_integer(JsonWriter *json, const char *key, int64_t number)
{
    begin_value(json, key);
    buffer_format(json->out, "%lld", (long long)number);
}

void json_boolean(JsonWriter *json, const char *key, bool truth)
{
    json_raw(json, key, truth ? STR("true") : STR("false"));
}

void json_null(JsonWriter *json, const char *key)
{
    json_raw(json, key, STR("null"));
}

void json_value(JsonWriter *json, const char *key, const Value *value)
{
    if (!value || value->type == VALUE_NULL) {
        json_null(json, key);
    } else if (value->type == VALUE_OBJECT || value->type == VALUE_ARRAY) {
        bool is_object = value->type == VALUE_OBJECT;
        begin_container(json, key, is_object ? '{' : '[');
        FOR_EACH (const Member, member, value->members) {
            if (is_object)
                json_key(json, member->key);
            json_value(json, NULL, member->value);
        }
        end_container(json, is_object ? '}' : ']');
    } else if (value->type == VALUE_STRING) {
        json_string(json, key, value->text);
    } else {
        json_raw(json, key, value->text);
    }
}
