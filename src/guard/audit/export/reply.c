#include "guard/audit/export/reply.h"

#include "base/calendar.h"
#include "formats/json.h"
#include "formats/protobuf.h"

static bool has_type(Arena *arena, const FetchResult *result, const char *type)
{
    return str_starts_with(str_lower(arena, http_field(&result->head, "content-type")), type);
}

/* An ExportLogsServiceResponse. Any other page means that something else has answered. */
static bool read_success(Arena *arena, const FetchResult *result, OtlpReply *reply)
{
    if (has_type(arena, result, OTLP_JSON_TYPE) && result->body.length) {
        const Value *body = json_parse(arena, result->body, JSON_ANY_BYTES, NULL);
        const Value *partial = value_get(body, "partialSuccess");
        if (!str_to_number(value_text(value_get(partial, "rejectedLogRecords")), &reply->rejected))
            reply->rejected = 0;
        reply->message = value_text(value_get(partial, "errorMessage"));
        return value_is(body, VALUE_OBJECT);
    }
    ProtobufField partial;
    ProtobufField rejected;
    ProtobufField message;
    if ((result->body.length && !has_type(arena, result, OTLP_PROTOBUF_TYPE)) ||
        !protobuf_find(result->body, 1, &partial) || !protobuf_find(partial.bytes, 1, &rejected) ||
        !protobuf_find(partial.bytes, 2, &message))
        return false;
    reply->rejected = rejected.varint;
    reply->message = message.bytes;
    return true;
}

/* Of a google.rpc.Status. */
static Str read_complaint(Arena *arena, const FetchResult *result)
{
    ProtobufField message;
    if (has_type(arena, result, OTLP_PROTOBUF_TYPE))
        return protobuf_find(result->body, 2, &message) ? message.bytes : STR_EMPTY;
    if (has_type(arena, result, "text/plain"))
        return str_trim(result->body);
    return value_text(value_get(json_parse(arena, result->body, JSON_ANY_BYTES, NULL), "message"));
}

static int read_wait_ms(Arena *arena, const HttpHead *head, int64_t now)
{
    Str text = http_field(head, "retry-after");
    uint64_t seconds = 0;
    int64_t date = 0;
    if (http_parse_date(arena, text, &date))
        seconds = date > now ? (uint64_t)(date - now) : 0;
    else if (!str_to_number(text, &seconds))
        return 0;
    return seconds < OTLP_LONGEST_WAIT_MS / MILLISECONDS_PER_SECOND
               ? (int)seconds * MILLISECONDS_PER_SECOND
               : OTLP_LONGEST_WAIT_MS;
}

static OtlpVerdict verdict_of_failure(int status)
{
    switch (status) {
    case 400: /* the Collector's answer to a body past its limit, in 0.165 */
    case 413:
        return OTLP_TRY_FEWER;
    case 429:
    case 502:
    case 503:
    case 504:
        return OTLP_TRY_AGAIN;
    default:
        return OTLP_REFUSED;
    }
}

OtlpReply otlp_reply_read(Arena *arena, const FetchResult *result, int64_t now)
{
    if (result->failure.length)
        return (OtlpReply){OTLP_TRY_AGAIN, result->failure};
    int status = result->head.status;
    if (status / 100 != 2)
        return (OtlpReply){verdict_of_failure(status), str_format(arena, "it answered %d", status),
                           read_complaint(arena, result),
                           .wait_ms = read_wait_ms(arena, &result->head, now)};
    OtlpReply reply = {OTLP_ACCEPTED};
    return read_success(arena, result, &reply)
               ? reply
               : (OtlpReply){OTLP_REFUSED,
                             str_format(arena, "it answered %d, but not as a collector", status)};
}
