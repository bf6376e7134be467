#include "fuzz/target.h"
#include "guard/audit/export/cursor.h"
#include "guard/audit/export/reply.h"
#include "guard/audit/export/settings.h"

/* A cursor that was read can be written and read again. */
static void fuzz_cursor(Arena *arena, Str input)
{
    ExportCursor cursor = {arena};
    ExportCursor again = {arena};
    if (!cursor_decode(&cursor, input, NULL))
        return;
    REQUIRE(cursor_decode(&again, cursor_encode(arena, &cursor, STR_EMPTY), NULL));
    REQUIRE(again.places.count == cursor.places.count);
}

/* No failure passes for a success, and no wait is unbounded. */
static void fuzz_reply(Arena *arena, Str input, int status, const char *type)
{
    HttpField fields[] = {{STR("Content-Type"), str_from(type)}, {STR("Retry-After"), input}};
    FetchResult result = {.head = {.status = status, .fields = {fields, 2}}, .body = input};
    OtlpReply reply = otlp_reply_read(arena, &result, 0);
    REQUIRE(status == 200 || reply.verdict == OTLP_TRY_AGAIN);
    REQUIRE((reply.verdict == OTLP_ACCEPTED) == !reply.problem.length);
    REQUIRE(reply.wait_ms >= 0 && reply.wait_ms <= OTLP_LONGEST_WAIT_MS);
}

/* Whatever the variables say, each header stays one line. */
static void fuzz_settings(Arena *arena, Str input)
{
    Environment environment = {0};
    for (Str line; str_next_line(&input, &line);)
        LIST_PUSH(arena, &environment.entries, line);
    OtlpSettings settings;
    if (!otlp_settings_read(arena, &environment, STR(OTLP_FROM_ENVIRONMENT), &settings, NULL))
        return;
    REQUIRE(settings.batch_size > 0 && settings.timeout_ms > 0 && settings.interval_ms > 0);
    FOR_EACH (const HttpField, header, settings.headers) {
        Str line = str_concat(arena, header->name, header->value);
        REQUIRE(!str_contains(line, "\r") && !str_contains(line, "\n"));
        REQUIRE(header->name.length && !str_contains(header->name, ":"));
    }
}

static void fuzz_one(Arena *arena, Str input)
{
    fuzz_cursor(arena, input);
    fuzz_settings(arena, input);
    static const int statuses[] = {200, 503};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        fuzz_reply(arena, input, statuses[i], OTLP_PROTOBUF_TYPE);
        fuzz_reply(arena, input, statuses[i], OTLP_JSON_TYPE);
    }
}
