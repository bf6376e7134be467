#include "guard/audit/export/settings.h"

#include <limits.h>

#define LOGS_PATH "/v1/logs"
#define EXPORTER "OTEL_EXPORTER_OTLP_"

/* The specification's defaults. */
enum { TIMEOUT_MS = 10000, PATIENCE_MS = 30000, INTERVAL_MS = 1000, BATCH_SIZE = 512 };

/* These would contradict the request that we make. */
#define RESERVED_HEADERS                                                              \
    "host connection content-length content-type content-encoding transfer-encoding " \
    "accept-encoding expect upgrade"

/* Parts of the names of variables that are meant for traces, metrics or profiles. */
#define OTHER_SIGNALS "TRACE SPAN _BSP_ PROPAGATORS METRIC PROFILES"

typedef struct Reading {
    Arena *arena;
    Environment unread;
    OtlpSettings *settings;
} Reading;

typedef struct Variable {
    const char *name;
    Str value; /* empty when unset */
} Variable;

static Variable take(Reading *reading, const char *name)
{
    Variable variable = {name, str_trim(environment_get(&reading->unread, name))};
    environment_unset(&reading->unread, name);
    return variable;
}

/* The one for logs overrides the one for every signal. */
static Variable take_option(Reading *reading, const char *option)
{
    Variable all = take(reading, str_format(reading->arena, EXPORTER "%s", option).data);
    Variable logs = take(reading, str_format(reading->arena, EXPORTER "LOGS_%s", option).data);
    return logs.value.length ? logs : all;
}

static void ignore(Reading *reading, Variable variable, const char *wanted)
{
    LIST_PUSH(reading->arena, &reading->settings->warnings,
              str_format(reading->arena, "%s is ignored: it must be %s", variable.name, wanted));
}

static int read_number(Reading *reading, Variable variable, uint64_t least, int fallback)
{
    uint64_t number = 0;
    if (str_to_number(variable.value, &number) && number >= least && number <= INT_MAX)
        return (int)number;
    if (variable.value.length)
        ignore(reading, variable, least ? "a whole number above 0" : "a number of milliseconds");
    return fallback;
}

static int read_timeout(Reading *reading, Variable variable, int fallback)
{
    int timeout_ms = read_number(reading, variable, 0, fallback);
    return timeout_ms ? timeout_ms : INT_MAX;
}

/* Whether it says `other` rather than `usual`. */
static bool read_choice(Reading *reading, Variable variable, const char *usual, const char *other)
{
    if (str_is_one_of_any_case(variable.value, other))
        return true;
    if (variable.value.length && !str_is_one_of_any_case(variable.value, usual))
        ignore(reading, variable, str_format(reading->arena, "%s or %s", usual, other).data);
    return false;
}

static bool read_protocol(Reading *reading, Error *error)
{
    Variable protocol = take_option(reading, "PROTOCOL");
    if (str_is_one_of_any_case(protocol.value, "grpc"))
        return fail(reading->arena, error,
                    "%s asks for grpc, and only HTTP is spoken: set " EXPORTER
                    "LOGS_PROTOCOL=http/protobuf and use the collector's HTTP port, usually 4318",
                    protocol.name);
    reading->settings->is_json = read_choice(reading, protocol, "http/protobuf", "http/json");
    return true;
}

static bool read_endpoint(Reading *reading, Str given, Error *error)
{
    Arena *arena = reading->arena;
    Url *url = &reading->settings->url;
    bool is_given = !str_is(given, OTLP_FROM_ENVIRONMENT);
    Variable endpoint = is_given ? (Variable){"--otlp", given} : take_option(reading, "ENDPOINT");
    if (!is_given && !endpoint.value.length)
        return fail(arena, error, "neither %s nor " EXPORTER "LOGS_ENDPOINT is set", endpoint.name);
    if (!url_parse(arena, endpoint.value, url, NULL) || !str_is_one_of(url->scheme, "http https") ||
        !http_is_target(str_concat(arena, url->path, url->query)))
        return fail(arena, error, "%s must be a URL such as http://localhost:4318", endpoint.name);
    if (url->credentials.length)
        return fail(arena, error,
                    "%s must hold no user or password: put an Authorization header in " EXPORTER
                    "HEADERS",
                    endpoint.name);

    bool is_whole = is_given ? str_ends_with(url->path, LOGS_PATH)
                             : str_contains(str_from(endpoint.name), "_LOGS_");
    if (!is_whole) {
        str_take_suffix(&url->path, "/");
        url->path = str_concat(arena, url->path, STR(LOGS_PATH));
    }
    Url shown = *url;
    shown.query = STR_EMPTY;
    reading->settings->shown_url = url_text(arena, &shown);
    return true;
}

/* Of "key=value,key=value", in which any byte may be percent-encoded. The key of an entry that has
 * no "=" is empty. */
static bool next_pair(Arena *arena, Str *rest, Str *key, Str *value)
{
    for (Str entry; str_next_field(rest, ',', &entry);) {
        if (!str_trim(entry).length)
            continue;
        bool is_pair = str_cut(entry, "=", key, value);
        *key = is_pair ? url_decode(arena, str_trim(*key)) : STR_EMPTY;
        *value = is_pair ? url_decode(arena, str_trim(*value)) : STR_EMPTY;
        return true;
    }
    return false;
}

static bool read_headers(Reading *reading, Error *error)
{
    Arena *arena = reading->arena;
    HttpFieldList *headers = &reading->settings->headers;
    Variable variable = take_option(reading, "HEADERS");
    for (HttpField field; next_pair(arena, &variable.value, &field.name, &field.value);) {
        LIST_PUSH(arena, headers, field);
        if (!http_is_field(&field))
            return fail(arena, error,
                        "entry %zu of %s is not NAME=VALUE, or holds a character that HTTP does"
                        " not allow",
                        headers->count, variable.name);
        if (str_is_one_of_any_case(field.name, RESERVED_HEADERS))
            return fail(arena, error, "%s cannot set %.*s", variable.name, STR_ARG(field.name));
    }
    return true;
}

static bool read_tls_files(Reading *reading, Error *error)
{
    OtlpSettings *settings = reading->settings;
    if (!str_is(settings->url.scheme, "https"))
        return true;
    settings->authority_file = take_option(reading, "CERTIFICATE").value;
    settings->certificate_file = take_option(reading, "CLIENT_CERTIFICATE").value;
    settings->key_file = take_option(reading, "CLIENT_KEY").value;
    return !settings->certificate_file.length == !settings->key_file.length ||
           fail(reading->arena, error,
                EXPORTER "CLIENT_CERTIFICATE and " EXPORTER "CLIENT_KEY must be set together");
}

void otlp_attribute_set(Arena *arena, OtlpAttributeList *list, Str key, Str value)
{
    FOR_EACH (OtlpAttribute, attribute, *list) {
        if (str_equal(attribute->key, key)) {
            attribute->value = value;
            return;
        }
    }
    LIST_PUSH(arena, list, (OtlpAttribute){key, value});
}

static void read_resource(Reading *reading)
{
    Arena *arena = reading->arena;
    OtlpAttributeList *resource = &reading->settings->resource;
    Variable attributes = take(reading, "OTEL_RESOURCE_ATTRIBUTES");
    for (Str key, value; next_pair(arena, &attributes.value, &key, &value);) {
        if (!key.length) {
            ignore(reading, attributes, "KEY=VALUE pairs with commas between");
            resource->count = 0;
            break;
        }
        otlp_attribute_set(arena, resource, key, value);
    }
    Str service = take(reading, "OTEL_SERVICE_NAME").value;
    if (service.length)
        otlp_attribute_set(arena, resource, STR("service.name"), service);
}

static void warn_of_unread(Reading *reading)
{
    Arena *arena = reading->arena;
    StrList names = {0};
    FOR_EACH (const Str, entry, reading->unread.entries) {
        Str name;
        Str value;
        if (str_cut(*entry, "=", &name, &value) && value.length && str_starts_with(name, "OTEL_") &&
            !str_contains_any(name, OTHER_SIGNALS))
            LIST_PUSH(arena, &names, name);
    }
    if (names.count)
        LIST_PUSH(
            arena, &reading->settings->warnings,
            str_concat(arena, STR("not used for this export: "), str_join(arena, names, ", ")));
}

bool otlp_settings_read(Arena *arena, const Environment *environment, Str endpoint,
                        OtlpSettings *settings, Error *error)
{
    *settings = (OtlpSettings){0};
    Reading *reading = &(Reading){arena, environment_copy(arena, environment), settings};
    if (!read_protocol(reading, error) || !read_endpoint(reading, endpoint, error) ||
        !read_headers(reading, error) || !read_tls_files(reading, error))
        return false;
    settings->is_compressed =
        read_choice(reading, take_option(reading, "COMPRESSION"), "none", "gzip");
    settings->timeout_ms = read_timeout(reading, take_option(reading, "TIMEOUT"), TIMEOUT_MS);
    settings->patience_ms =
        read_timeout(reading, take(reading, "OTEL_BLRP_EXPORT_TIMEOUT"), PATIENCE_MS);
    settings->interval_ms =
        read_number(reading, take(reading, "OTEL_BLRP_SCHEDULE_DELAY"), 1, INTERVAL_MS);
    settings->batch_size =
        read_number(reading, take(reading, "OTEL_BLRP_MAX_EXPORT_BATCH_SIZE"), 1, BATCH_SIZE);
    read_resource(reading);
    warn_of_unread(reading);
    return true;
}
