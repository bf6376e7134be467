#include "base/calendar.h"
#include "cli/output.h"
#include "guard/audit/listing.h"
#include "guard/audit/reader.h"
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
        *since_us = instant.seconds * MICROSECONDS_PER_SECOND +
                    instant.nanoseconds / NANOSECONDS_PER_MICROSECOND;
    else
        return fail(arena, error,
                    "--since takes an age (90m, 2d), a date (2026-03-08) or a time"
                    " (2026-03-08T14:30:00Z), not '%.*s'",
                    STR_ARG(text));
    return true;
}

static int list_entries(const Invocation *invocation, AuditReader *reader, AuditListing *listing)
{
    Arena page = {0};
    int status = EXIT_OK;
    for (; status == EXIT_OK; arena_reset(&page)) {
        AuditEntryList entries = audit_reader_next(&page, reader);
        if (entries.count) {
            Buffer out = {.arena = &page};
            FOR_EACH (const AuditEntry, entry, entries) {
                if (entry->gap)
                    audit_listing_add_gap(listing, &out, entry->gap);
                else
                    audit_listing_add(listing, &out, entry->record);
            }
            status = print_result(invocation, buffer_text(&out), EXIT_OK);
        } else if (option_given(invocation, "follow") && !reader->failures.count) {
            reader->query.agent_id = STR_EMPTY; /* from here on, of whichever run writes */
            clock_sleep_ms(FOLLOW_INTERVAL_MS);
            audit_reader_refresh(&page, reader);
        } else {
            break;
        }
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
        .format = format_named(option_value(invocation, "format")),
        .uses_colour = wants_colour(invocation),
        .suggestions = {invocation->arena, invocation->host},
    };
}

static int show(const Invocation *invocation, AuditReader *reader)
{
    Arena *arena = invocation->arena;
    bool spans_runs = option_given(invocation, "all") || option_given(invocation, "since");
    AuditRun run = spans_runs ? (AuditRun){0} : audit_reader_last_run(reader, STR_EMPTY);

    AuditListing listing = listing_for(invocation);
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

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error error = {0};
    AuditQuery query = {.denied_only = option_given(invocation, "denied")};
    if (option_given(invocation, "since") && !parse_since(invocation, &query.since_us, &error))
        return print_error(invocation, &error);

    AuditReader reader = {arena, invocation->host, query};
    audit_reader_refresh(arena, &reader);
    int status = show(invocation, &reader);
    audit_reader_close(&reader);
    return status;
}

static const Option options[] = {
    {"all", .help = "Show every run, not just the last"},
    {"denied", .help = "Show only what was not allowed"},
    {"since", "WHEN", .help = "Show every run's actions since an age (90m, 2d), date or time"},
    {"follow", .help = "Keep showing new actions, of any run, until interrupted"},
    {"format", .choices = "text jsonl csv", .help = "Default: text"},
    {0},
};

const Command audit_command = {
    .name = "audit",
    .summary = "Show what guarded programs did and what was denied",
    .details = "For each denial it suggests what to add to the policy. Times are in UTC.",
    .example = "sentinel-env audit\n"
               "sentinel-env audit --denied --since 2d --format csv > denied.csv",
    .options = options,
    .run = execute,
};
