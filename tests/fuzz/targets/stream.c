/* Streamed lines and JSON, against the readers of whole texts, through a window that cuts often. */
#include "fuzz/target.h"

#include "formats/json_stream.h"

enum { WINDOW = 48 };

static size_t read_from(void *source, char *room, size_t size)
{
    Str *rest = source;
    Str piece = str_slice(*rest, 0, size);
    if (piece.length)
        memcpy(room, piece.data, piece.length);
    *rest = str_skip(*rest, piece.length);
    return piece.length;
}

static Stream stream_of(Arena *arena, Str *rest)
{
    return (Stream){arena, read_from, rest, ARENA_ARRAY(arena, char, WINDOW), WINDOW};
}

/* False once the window has proved too small. */
static bool follows(JsonStream *json, const Member *member, int depth)
{
    const Value *whole = member->value;
    JsonValue value;
    if (!json_stream_next(json, &value)) {
        REQUIRE(json->stream->error.code == ERROR_CODE_PAST_LIMIT);
        return false;
    }
    Arena *arena = json->stream->arena;
    REQUIRE(value.depth == depth && json->stream->line == whole->line);
    REQUIRE(value.type == (whole->type == VALUE_INTEGER ? VALUE_FLOAT : whole->type));
    REQUIRE(str_equal(json_stream_text(arena, value.key), member->key));
    REQUIRE(value.type != VALUE_STRING ||
            str_equal(json_stream_text(arena, value.text), whole->text));
    FOR_EACH (const Member, inner, whole->members)
        if (!follows(json, inner, depth + 1))
            return false;
    return true;
}

static void compare_json(Arena *arena, Str input)
{
    Value *whole = (Value *)json_parse(arena, input, JSON_STRICT, NULL);
    Stream stream = stream_of(arena, &input);
    JsonStream json = {&stream};
    JsonValue value;
    if (whole && follows(&json, &(Member){.value = whole}, 0))
        REQUIRE(!json_stream_next(&json, &value) && !stream.error.cause.length);
    while (json_stream_next(&json, &value))
        REQUIRE(!whole && value.depth <= JSON_DEPTH_LIMIT);
}

static void compare_lines(Arena *arena, Str input)
{
    Str whole = input;
    str_take_prefix(&whole, "\xEF\xBB\xBF");
    Stream stream = stream_of(arena, &input);
    for (Str line, expected; stream_next_line(&stream, &line);)
        REQUIRE(str_next_line(&whole, &expected) && str_equal(line, expected));
    REQUIRE(!whole.length || stream.error.cause.length);
}

static void fuzz_one(Arena *arena, Str input)
{
    compare_json(arena, input);
    compare_lines(arena, input);
}
