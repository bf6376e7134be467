#include "formats/json_stream.h"

#include "base/ascii.h"

/* A value is read from the window as a whole, and read again after a refill if that cut it. */
typedef struct Cursor {
    const char *at;
    const char *end;
    int lines;
    const char *fault;
} Cursor;

/* The next byte that is not white space; NUL at the window's end. */
static char peek(Cursor *cursor)
{
    for (; cursor->at < cursor->end; cursor->at++) {
        char byte = *cursor->at;
        if (byte == ' ')
            continue;
        if (byte != '\n' && byte != '\t' && byte != '\r')
            return byte;
        cursor->lines += byte == '\n';
    }
    return '\0';
}

static bool refuse(Cursor *cursor, const char *expected)
{
    Str rest = {cursor->at, (size_t)(cursor->end - cursor->at)};
    if (rest.length)
        cursor->fault =
            str_starts_with(rest, "<<") ? "holds an unresolved merge conflict" : expected;
    return false;
}

static bool take_string(Cursor *cursor, Str *text)
{
    const char *start = cursor->at + 1;
    for (const char *from = start, *quote;
         (quote = memchr(from, '"', (size_t)(cursor->end - from))); from = quote + 1) {
        const char *escapes = quote;
        while (escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2)
            continue;
        *text = (Str){start, (size_t)(quote - start)};
        if (memchr(start, '\n', text->length))
            return refuse(cursor, "a string is not closed");
        cursor->at = quote + 1;
        return true;
    }
    return false;
}

static bool is_word_byte(char byte)
{
    return ascii_is_alphanumeric(byte) || byte == '-' || byte == '+' || byte == '.';
}

static bool take_word(Cursor *cursor, bool is_whole, JsonValue *value)
{
    Str rest = {cursor->at, (size_t)(cursor->end - cursor->at)};
    value->text = str_take_while(&rest, is_word_byte);
    if (!rest.length && !is_whole)
        return false;
    char first = str_at(value->text, 0);
    if (ascii_is_digit(first) || first == '-')
        value->type = VALUE_FLOAT;
    else if (str_is(value->text, "true") || str_is(value->text, "false"))
        value->type = VALUE_BOOLEAN;
    else if (!str_is(value->text, "null"))
        return refuse(cursor, "expected a value");
    cursor->at += value->text.length;
    return true;
}

static bool take_value(const JsonStream *json, Cursor *cursor, bool is_whole, JsonValue *value)
{
    *value = (JsonValue){.depth = json->depth};
    if (json->depth && json->closers[json->depth - 1] == '}') {
        if (peek(cursor) != '"')
            return refuse(cursor, "expected a key in double quotes");
        if (!take_string(cursor, &value->key))
            return false;
        if (peek(cursor) != ':')
            return refuse(cursor, "expected ':'");
        cursor->at++;
    }
    char first = peek(cursor);
    if (first == '{' || first == '[') {
        value->type = first == '{' ? VALUE_OBJECT : VALUE_ARRAY;
        cursor->at++;
        return true;
    }
    if (first != '"')
        return take_word(cursor, is_whole, value);
    value->type = VALUE_STRING;
    return take_string(cursor, &value->text);
}

static Cursor cursor_of(const Stream *stream)
{
    const char *start = stream->rest.length ? stream->rest.data : "";
    return (Cursor){start, start + stream->rest.length};
}

static void advance(Stream *stream, const Cursor *cursor)
{
    stream->rest = (Str){cursor->at, (size_t)(cursor->end - cursor->at)};
    stream->line += cursor->lines;
}

/* Passes the brackets and the comma before the next value. */
static void take_punctuation(JsonStream *json, Cursor *cursor)
{
    while (json->depth && (!json->is_after_comma || json->allows_trailing_commas)) {
        char byte = peek(cursor);
        if (byte == json->closers[json->depth - 1]) {
            json->depth--;
            json->is_after_value = true;
            json->is_after_comma = false;
        } else if (byte == ',' && json->is_after_value) {
            json->is_after_value = false;
            json->is_after_comma = true;
        } else {
            return;
        }
        cursor->at++;
    }
}

static bool enter(JsonStream *json, const JsonValue *value)
{
    json->is_after_comma = false;
    json->is_after_value = value->type != VALUE_OBJECT && value->type != VALUE_ARRAY;
    if (json->is_after_value)
        return true;
    if (json->depth == JSON_DEPTH_LIMIT) {
        stream_fail(json->stream, "is nested too deeply");
        return fail_as(&json->stream->error, ERROR_CODE_PAST_LIMIT);
    }
    json->closers[json->depth++] = value->type == VALUE_OBJECT ? '}' : ']';
    return true;
}

bool json_stream_next(JsonStream *json, JsonValue *value)
{
    Stream *stream = json->stream;
    if (!stream->line)
        stream->line = 1;
    for (bool is_whole = false;; is_whole = !stream_refill(stream)) {
        Cursor cursor = cursor_of(stream);
        take_punctuation(json, &cursor);
        peek(&cursor);
        advance(stream, &cursor);
        cursor.lines = 0;
        if (json->is_after_value) {
            refuse(&cursor,
                   json->depth ? "expected ',' or a closing bracket" : "text after the end");
        } else if (take_value(json, &cursor, is_whole, value)) {
            advance(stream, &cursor);
            return enter(json, value);
        }
        if (cursor.fault) {
            stream->line += cursor.lines;
            return stream_fail(stream, cursor.fault);
        }
        if (is_whole)
            return (json->depth || !json->is_after_value) && stream_fail(stream, "ends too early");
    }
}

Str json_stream_text(Arena *arena, Str written)
{
    if (str_find_char(written, '\\') == STR_NOT_FOUND)
        return str_copy(arena, written);
    Str quoted = str_format(arena, "\"%.*s\"", STR_ARG(written));
    return value_text(json_parse(arena, quoted, JSON_LONE_SURROGATES, NULL));
}
