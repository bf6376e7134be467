/* What a collector's answer means: https://opentelemetry.io/docs/specs/otlp/#otlphttp-response */
#pragma once

#include "net/fetch.h"

#define OTLP_PROTOBUF_TYPE "application/x-protobuf"
#define OTLP_JSON_TYPE "application/json"

enum { OTLP_LONGEST_WAIT_MS = 3600 * 1000 };

typedef enum OtlpVerdict {
    OTLP_ACCEPTED, /* never to be sent again, even if some records were rejected */
    OTLP_TRY_AGAIN,
    OTLP_TRY_FEWER, /* never this request again, but it may have been too large */
    OTLP_REFUSED,
} OtlpVerdict;

typedef struct OtlpReply {
    OtlpVerdict verdict;
    Str problem;       /* unless it was accepted */
    Str message;       /* the collector's own words, which may quote the request; may be empty */
    uint64_t rejected; /* records of an accepted request */
    int wait_ms;       /* the least that it asked for before the next try */
} OtlpReply;

/* `now` is in seconds since 1970. */
OtlpReply otlp_reply_read(Arena *arena, const FetchResult *result, int64_t now);
