#include "base/calendar.h"
#include "cli/output.h"
#include "guard/audit/export/export.h"
#include "guard/audit/listing.h"
#include "platform/clock.h"

enum { FOLLOW_INTERVAL_MS = 100 };

static bool parse_since(const Invocation *invocation, int64_t *since_us, Error *error)
{
    Arena *arena = invocation->arena;
    Str text = option_value(invocation, "since");
    int64_t age = 0;
    Instant instant;
    if (duration_parse(text, &age))
        *since_us = clock_wall_us() - age;
    else if (calendar_parse(text, &instant) ||
             calendar_parse(str_concat(arena, text, STR("T00:00:00Z")), &instant))
        *since_us = instant_to_us(instant);
    else
        return fail(arena, error,
                    "--since takes an age (90m, 2d), a date (2026-03-08) or a time"
                    " (2026-03-08T14:30:00Z), not '%.*s'",
                    STR_ARG(text));
    return true;
}

static bool check_options(const Invocation *invocation, Error *error)
{
    static const char *const conflicts[][2] = {
        {"run", "all"}, {"otlp", "format"}, {"otlp", "verbose"}};
    for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
        if (option_given(invocation, conflicts[i][0]) && option_given(invocation, conflicts[i][1]))
            return fail(invocation->arena, error, "--%s and --%s cannot be used together",
                        conflicts[i][0], conflicts[i][1]);
    }
    if (option_given(invocation, "skip") && !option_given(invocation, "otlp"))
        return fail(invocation->arena, error, "--skip needs --otlp");
    return !option_given(invocation, "run") || option_value(invocation, "run").length ||
           fail(invocation->arena, error, "--run needs the start of a run's id");
}

static int list_entries(const Invocation *invocation, AuditReader *reader, AuditListing *listing)
{
    Arena page = {0};
    int status = EXIT_OK;
    for (bool was_idle = false; status == EXIT_OK; arena_reset(&page)) {
        AuditEntryList entries = audit_reader_next(&page, reader);
        Buffer out = {.arena = &page};
        FOR_EACH (const AuditEntry, entry, entries)
            audit_listing_add(listing, &out, entry);
        if (!entries.count && was_idle)
            audit_listing_flush(listing, &out);
        was_idle = !entries.count;
        status = print_result(invocation, buffer_text(&out), EXIT_OK);
        if (entries.count)
            continue;
        if (!option_given(invocation, "follow") || reader->failures.count)
            break;
        if (!option_given(invocation, "run"))
            reader->query.agent_id = STR_EMPTY; /* from here on, of whichever run writes */
        clock_sleep_ms(FOLLOW_INTERVAL_MS);
        audit_reader_refresh(&page, reader);
    }
    arena_free(&page);
    FOR_EACH (const Error, failure, reader->failures)
        status = print_error(invocation, failure);
    return status;
}

static AuditFormat format_named(Str name)
{
    if (str_is(name, "jsonl"))
        return AUDIT_JSONL;
    return str_is(name, "csv") ? AUDIT_CSV : AUDIT_TEXT;
}

static AuditListing listing_for(const Invocation *invocation)
{
    return (AuditListing){
        .arena = invocation->arena,
        .host = invocation->host,
        .format = format_named(option_value(invocation, "format")),
        .uses_colour = wants_colour(invocation),
        .suggestions = {invocation->arena, invocation->host},
    };
}

/* `run` is the one that was named, if any. */
static int show(const Invocation *invocation, AuditReader *reader, AuditRun run)
{
    Arena *arena = invocation->arena;
    if (!run.agent_id.length && !option_given(invocation, "all") &&
        !option_given(invocation, "since"))
        run = audit_reader_last_run(reader, STR_EMPTY);

    AuditListing listing = listing_for(invocation);
    if (listing.format == AUDIT_TEXT && !option_given(invocation, "verbose"))
        audit_listing_fold(&listing, run.agent_id.length ? (AuditRunList){&run, 1}
                                                         : audit_reader_runs(reader));
    Buffer head = {.arena = arena};
    audit_listing_begin(&listing, &head, run.agent_id.length ? &run : NULL);
    int status = print_result(invocation, buffer_text(&head), EXIT_OK);
    if (status == EXIT_OK)
        status = list_entries(invocation, reader, &listing);
    if (status != EXIT_OK)
        return status;

    Buffer tail = {.arena = arena};
    audit_listing_end(&listing, &tail);
    return print_result(invocation, buffer_text(&tail), EXIT_OK);
}

static void notify(Str message, const void *invocation)
{
    print_notice(invocation, "%.*s", STR_ARG(message));
}

/* A log that cannot be read does not hold up the others. */
static int send_entries(const Invocation *invocation, AuditReader *reader, Export *export)
{
    Arena page = {0};
    Error error = {0};
    int status = EXIT_OK;
    for (size_t told = 0;; arena_reset(&page)) {
        AuditEntryList entries = audit_reader_next(&page, reader);
        while (told < reader->failures.count)
            status = print_error(invocation, &reader->failures.items[told++]);
        if (!export_send(export, entries, &error)) {
            status = print_error(invocation, &error);
            break;
        }
        if (entries.count)
            continue;
        if (!option_given(invocation, "follow"))
            break;
        clock_sleep_ms(export->sender.settings.interval_ms);
        audit_reader_refresh(&page, reader);
    }
    arena_free(&page);
    if (status == EXIT_OK && export->rejected)
        status = EXIT_NEGATIVE;
    unsigned long long accepted = export->sent - export->rejected;
    Str summary = str_format(invocation->arena, "Sent %llu record%s to %s\n", accepted,
                             accepted == 1 ? "" : "s", export->sender.settings.shown_url.data);
    return print_result(invocation, summary, status);
}

/* An age stays as typed, so that the same command finds the same cursor. */
static Str describe_filter(const Invocation *invocation, const AuditQuery *query)
{
    Buffer out = {.arena = invocation->arena};
    if (query->denied_only)
        buffer_add_c(&out, " --denied");
    if (query->agent_id.length)
        buffer_format(&out, " --run %.*s", STR_ARG(query->agent_id));
    if (option_given(invocation, "since"))
        buffer_format(&out, " --since %.*s", STR_ARG(option_value(invocation, "since")));
    return str_trim(buffer_text(&out));
}

static int export_log(const Invocation *invocation, AuditQuery query)
{
    Arena *arena = invocation->arena;
    const Host *host = invocation->host;
    Error error = {0};
    OtlpSettings settings;
    if (!otlp_settings_read(arena, &host->environment, option_value(invocation, "otlp"), &settings,
                            &error))
        return print_error(invocation, &error);
    FOR_EACH (const Str, warning, settings.warnings)
        notify(*warning, invocation);

    AuditReader reader = {arena, host, query};
    OtlpSender sender = {host, settings, option_given(invocation, "follow"), notify, invocation};
    Export export = {arena, sender, describe_filter(invocation, &query),
                     option_value(invocation, "skip")};
    int status = export_open(&export, &reader, &error) ? send_entries(invocation, &reader, &export)
                                                       : print_error(invocation, &error);
    export_close(&export);
    audit_reader_close(&reader);
    return status;
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error error = {0};
    AuditQuery query = {.denied_only = option_given(invocation, "denied")};
    if (!check_options(invocation, &error) ||
        (option_given(invocation, "since") && !parse_since(invocation, &query.since_us, &error)))
        return print_error(invocation, &error);

    AuditReader reader = {arena, invocation->host, query};
    audit_reader_refresh(arena, &reader);
    Str id_start = option_value(invocation, "run");
    bool exports = option_given(invocation, "otlp");
    AuditRun run = {0};
    int status = EXIT_OK;
    if (id_start.length && !audit_reader_only_run(&reader, id_start, &run, &error))
        status = print_error(invocation, &error);
    else if (!exports)
        status = show(invocation, &reader, run);
    audit_reader_close(&reader);
    return exports && status == EXIT_OK ? export_log(invocation, reader.query) : status;
}

static const Option options[] = {
    {"all", .help = "Show every run, not just the last"},
    {"run", "ID", .help = "Show the one run whose id starts so"},
    {"denied", .help = "Show only what was not allowed"},
    {"since", "WHEN", .help = "Show every run's actions since an age (90m, 2d), date or time"},
    {"follow", .help = "Keep showing new actions, of any run, until interrupted"},
    {"format", .choices = "text jsonl csv", .help = "Default: text"},
    {"verbose", .help = "List imports and uses of caches, which the text only counts"},
    {"otlp", "URL", .help = "Send what is new in the log to an OpenTelemetry collector"},
    {"skip", "UID", .help = "With --otlp, go past this one record if it is refused again"},
    {0},
};

const Command audit_command = {
    .name = "audit",
    .summary = "Show what guarded programs did and what was denied",
    .details =
        "For each denial it suggests what to add to the policy. Times are in UTC.\n"
        "\n"
        "--otlp sends every run's records over HTTP, and goes on where it last ended. It honours the\n"
        "OTEL_EXPORTER_OTLP_* variables; '--otlp " OTLP_FROM_ENVIRONMENT
        "' takes the URL from them too.",
    .example = "sentinel-env audit\n"
               "sentinel-env audit --denied --since 2d --format csv > denied.csv\n"
               "sentinel-env audit --otlp http://localhost:4318 --follow",
    .options = options,
    .run = execute,
};
