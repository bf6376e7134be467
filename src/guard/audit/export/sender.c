#include "guard/audit/export/sender.h"

#include "base/ascii.h"
#include "base/calendar.h"
#include "formats/base64.h"
#include "formats/deflate.h"
#include "guard/audit/export/message.h"
#include "net/roots.h"
#include "platform/clock.h"
#include "platform/path.h"

#include <uv.h>

enum {
    FIRST_BACKOFF_MS = 500,
    LONGEST_BACKOFF_MS = 30000,
    PEM_SIZE_LIMIT = 1024 * 1024,
    LONGEST_MESSAGE_SHOWN = 300,
    SHORTEST_QUOTE = 4,
};

static bool read_pem(Arena *arena, const Host *host, Str name, Str *text, Error *error)
{
    Str path = path_join(arena, host->working_directory, path_from_native(arena, name));
    return file_read(arena, path, PEM_SIZE_LIMIT, text, error);
}

static bool identify(Arena *arena, const OtlpSender *sender, Error *error)
{
    const OtlpSettings *settings = &sender->settings;
    Str chain;
    Str key;
    Error failure = {0};
    if (!read_pem(arena, sender->host, settings->certificate_file, &chain, error) ||
        !read_pem(arena, sender->host, settings->key_file, &key, error))
        return false;
    return tls_context_identify(arena, sender->tls, chain, key, &failure) ||
           fail(arena, error, "%.*s and %.*s: %.*s", STR_ARG(settings->certificate_file),
                STR_ARG(settings->key_file), STR_ARG(failure.cause));
}

bool otlp_sender_open(Arena *arena, OtlpSender *sender, Error *error)
{
    const Host *host = sender->host;
    Str file = sender->settings.authority_file;
    Str roots;
    if (!str_is(sender->settings.url.scheme, "https"))
        return true;
    if (file.length ? !roots_read(arena, host, file, &roots, error)
                    : !roots_collect(arena, host, (StrList){0}, &roots, error))
        return false;
    Str folder = file.length ? STR_EMPTY : environment_get(&host->environment, "SSL_CERT_DIR");
    sender->tls = tls_client_context(arena, roots, folder, error);
    return sender->tls && (!sender->settings.key_file.length || identify(arena, sender, error));
}

void otlp_sender_close(OtlpSender *sender)
{
    tls_context_free(sender->tls);
}

static FetchRequest request_for(Arena *arena, const OtlpSender *sender, AuditEntryList entries)
{
    const OtlpSettings *settings = &sender->settings;
    FetchRequest request = {STR("POST"), settings->url,
                            .body = otlp_message(arena, settings, entries, clock_wall_us()),
                            settings->timeout_ms, sender->tls};
    HttpFieldList *fields = &request.fields;
    FOR_EACH (const HttpField, header, settings->headers)
        LIST_PUSH(arena, fields, *header);
    if (!http_field(&(HttpHead){.fields = *fields}, "user-agent").length)
        LIST_PUSH(arena, fields,
                  (HttpField){STR("User-Agent"), STR("sentinel-env/" SENTINEL_ENV_VERSION)});
    LIST_PUSH(arena, fields,
              (HttpField){STR("Content-Type"),
                          settings->is_json ? STR(OTLP_JSON_TYPE) : STR(OTLP_PROTOBUF_TYPE)});
    if (settings->is_compressed) {
        LIST_PUSH(arena, fields, (HttpField){STR("Content-Encoding"), STR("gzip")});
        request.body = gzip_compress(arena, request.body);
    }
    return request;
}

static bool is_in_secret(char byte)
{
    return !ascii_is_space(byte) && !strchr("?&=;", byte);
}

/* The query and the headers' values, also as a collector would decode them, in lower case. */
static Str confidential_text(Arena *arena, const OtlpSettings *settings)
{
    Buffer out = {.arena = arena};
    buffer_format(&out, "%.*s ", STR_ARG(settings->url.query));
    buffer_add(&out, url_decode(arena, settings->url.query));
    FOR_EACH (const HttpField, header, settings->headers) {
        Str scheme;
        Str login;
        buffer_format(&out, " %.*s ", STR_ARG(header->value));
        if (str_cut(header->value, " ", &scheme, &login) && str_is_one_of_any_case(scheme, "basic"))
            buffer_add(&out, base64_decode(arena, str_trim(login)));
    }
    return str_lower(arena, buffer_text(&out));
}

static bool quotes_from(Str word, Str confidential)
{
    for (; word.length >= SHORTEST_QUOTE; word = str_skip(word, 1)) {
        if (str_find(confidential, str_slice(word, 0, SHORTEST_QUOTE)) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

/* A collector may quote any part of the key that it turns down. */
static Str conceal(Arena *arena, const OtlpSettings *settings, Str message)
{
    Str confidential = confidential_text(arena, settings);
    Buffer out = {.arena = arena};
    while (message.length && out.length < LONGEST_MESSAGE_SHOWN) {
        Str word = str_take_while(&message, is_in_secret);
        buffer_add(&out, quotes_from(str_lower(arena, word), confidential) ? STR(REDACTED) : word);
        buffer_add(&out, str_take_until(&message, is_in_secret));
    }
    return str_slice(buffer_text(&out), 0, LONGEST_MESSAGE_SHOWN);
}

static OtlpReply try_once(Arena *arena, const OtlpSender *sender, const FetchRequest *request)
{
    FetchResult result = fetch_and_wait(arena, sender->host, STR_EMPTY, request);
    OtlpReply reply = otlp_reply_read(arena, &result, clock_wall_us() / MICROSECONDS_PER_SECOND);
    Str message = conceal(arena, &sender->settings, reply.message);
    reply.problem =
        str_format(arena, "%.*s%s%.*s", STR_ARG(reply.problem),
                   reply.problem.length && message.length ? ": " : "", STR_ARG(message));
    reply.message = STR_EMPTY;
    return reply;
}

/* From half of it to all, so that machines that lost a collector together come back apart. */
static int with_jitter(int duration)
{
    unsigned random = 0;
    uv_random(NULL, NULL, &random, sizeof(random), 0, NULL);
    return duration - (int)(random % (unsigned)(duration / 2));
}

static void announce(Arena *arena, const OtlpSender *sender, const char *news, Str detail)
{
    sender->on_notice(
        str_format(arena, "%s %s%.*s", sender->settings.shown_url.data, news, STR_ARG(detail)),
        sender->notice_context);
}

OtlpReply otlp_send(Arena *arena, const OtlpSender *sender, AuditEntryList entries)
{
    FetchRequest request = request_for(arena, sender, entries);
    int64_t deadline_ms = clock_monotonic_ms() + sender->settings.patience_ms;
    Arena attempt = {0};
    OtlpReply reply;
    bool has_failed = false;
    for (int backoff_ms = FIRST_BACKOFF_MS;; arena_reset(&attempt)) {
        reply = try_once(&attempt, sender, &request);
        int wait_ms = reply.wait_ms + with_jitter(backoff_ms);
        if (reply.verdict != OTLP_TRY_AGAIN ||
            (!sender->never_gives_up && clock_monotonic_ms() + wait_ms > deadline_ms))
            break;
        if (!has_failed)
            announce(&attempt, sender, "will be tried again: ", reply.problem);
        has_failed = true;
        clock_sleep_ms(wait_ms);
        backoff_ms = backoff_ms < LONGEST_BACKOFF_MS / 2 ? 2 * backoff_ms : LONGEST_BACKOFF_MS;
    }
    if (has_failed && reply.verdict == OTLP_ACCEPTED)
        announce(&attempt, sender, "takes records again", STR_EMPTY);
    reply.problem = str_copy(arena, reply.problem);
    arena_free(&attempt);
    return reply;
}
