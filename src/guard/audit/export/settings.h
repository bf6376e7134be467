/* Where and how to send the log, by the variables that OpenTelemetry specifies:
 * https://opentelemetry.io/docs/specs/otel/protocol/exporter/ */
#pragma once

#include "formats/url.h"
#include "net/head.h"
#include "platform/environment.h"

/* In place of a URL: the one that the variables name. */
#define OTLP_FROM_ENVIRONMENT "env"

typedef struct OtlpAttribute {
    Str key;
    Str value;
} OtlpAttribute;

typedef LIST(OtlpAttribute) OtlpAttributeList;

typedef struct OtlpSettings {
    Url url;
    Str shown_url;         /* without the query, which may hold a key */
    HttpFieldList headers; /* never to be shown */
    bool is_json;
    bool is_compressed;
    Str authority_file; /* each of the three may be empty; the last two only together */
    Str certificate_file;
    Str key_file;
    OtlpAttributeList resource; /* each key once */

    int timeout_ms;  /* for one request */
    int patience_ms; /* for one batch, with its retries */
    int interval_ms; /* between looks at the log */
    int batch_size;

    StrList warnings; /* of variables that are set and have no effect */
} OtlpSettings;

/* `endpoint` is as the user gave it. No error or warning quotes a header. */
bool otlp_settings_read(Arena *arena, const Environment *environment, Str endpoint,
                        OtlpSettings *settings, Error *error);

/* Adds the attribute, or replaces its value. */
void otlp_attribute_set(Arena *arena, OtlpAttributeList *list, Str key, Str value);
