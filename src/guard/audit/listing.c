#include "guard/audit/listing.h"

#include "base/calendar.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "formats/json_writer.h"
#include "platform/path.h"

enum { MILLISECOND_DIGITS = 3 };

typedef struct Column {
    const char *name;
    Str text;
    enum { COLUMN_TEXT, COLUMN_JSON, COLUMN_BOOLEAN } kind;
} Column;

typedef struct Row {
    Column columns[16];
} Row;

static Str format_time(Arena *arena, int64_t time_us, int fraction_digits)
{
    Instant instant = {time_us / MICROSECONDS_PER_SECOND,
                       (int32_t)(time_us % MICROSECONDS_PER_SECOND) * NANOSECONDS_PER_MICROSECOND};
    return calendar_format(arena, instant, fraction_digits);
}

/* Columns may be added at the end, never renamed or moved. */
static Row row_of(Arena *arena, const AuditRecord *record)
{
    return (Row){{
        {"time", format_time(arena, record->time_us, MILLISECOND_DIGITS)},
        {"agent_id", record->agent_id},
        {"source", record->source},
        {"action_type", record->action_type},
        {"action_name", record->action_name},
        {"access", record->access},
        {"target", record->target},
        {"arguments", record->arguments, COLUMN_JSON},
        {"decision", record->decision},
        {"rule", record->rule},
        {"reason", record->reason},
        {"observed", record->is_observed ? STR("true") : STR("false"), COLUMN_BOOLEAN},
        {"in_tool", record->in_tool},
        {"answer", record->answer},
        {"user", record->user},
        {"host", record->host},
    }};
}

static void add_json_line(Buffer *out, const AuditRecord *record)
{
    Row row = row_of(out->arena, record);
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    for (const Column *column = row.columns; column < row.columns + COUNT_OF(row.columns);
         column++) {
        if (column->kind != COLUMN_TEXT)
            json_value(&json, column->name,
                       json_parse(out->arena, column->text, JSON_STRICT, NULL));
        else
            json_string(&json, column->name, column->text);
    }
    json_end_object(&json);
    buffer_add_char(out, '\n');
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void add_csv_cell(Buffer *out, Str raw)
{
    Str text = utf8_printable(out->arena, raw);
    Str start = str_trim_start(text);
    bool is_formula = start.length && str_find_char(STR("=+-@"), start.data[0]) != STR_NOT_FOUND;
    buffer_format(out, "\"%s%s\"", is_formula ? "'" : "",
                  str_replace(out->arena, text, "\"", STR("\"\"")).data);
}

static void add_csv_line(Buffer *out, const AuditRecord *record)
{
    Row row = row_of(out->arena, record);
    for (size_t i = 0; i < COUNT_OF(row.columns); i++) {
        buffer_add_c(out, i ? "," : "");
        (row.columns[i].kind == COLUMN_BOOLEAN ? buffer_add : add_csv_cell)(out,
                                                                            row.columns[i].text);
    }
    buffer_add_c(out, "\r\n");
}

static void add_csv_header(Buffer *out)
{
    Row row = row_of(out->arena, &(AuditRecord){0});
    for (size_t i = 0; i < COUNT_OF(row.columns); i++)
        buffer_format(out, "%s%s", i ? "," : "", row.columns[i].name);
    buffer_add_c(out, "\r\n");
}

/* What the hooks and the agents call reading a folder's names. */
#define LISTING_NAMES \
    "listdir scandir readdir readdirSync opendir opendirSync LS Glob glob list_directory"

static Str verb_of(const AuditRecord *record)
{
    static const char *const verbs[][2] = {
        {ACTION_COMMAND_EXEC, "exec"},
        {ACTION_HTTP_REQUEST, "request"},
        {ACTION_NETWORK_CONNECT, "connect"},
        {ACTION_TOOL_CALL, "call"},
    };
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (str_is(record->action_type, verbs[i][0]))
            return str_from(verbs[i][1]);
    Str name = record->action_name;
    if (str_is(record->access, "read") && str_is_one_of(name, LISTING_NAMES))
        return STR("list");
    if (str_is(record->access, "delete") && str_is_one_of(name, "rename renameSync"))
        return STR("rename");
    return record->access.length ? record->access : record->action_type;
}

/* The agents' own tools whose names say just what the verb does. */
#define PLAIN_TOOLS \
    "Bash run_shell_command Read read_file Write write_file WebFetch web_fetch " LISTING_NAMES

/* A record of 0.1.0 does not say whether it is of a tool call. */
static bool has_telling_name(const AuditRecord *record)
{
    if (!str_is_one_of(record->action_type, AUDIT_PLAIN_TYPES))
        return true;
    if (source_is_agent(record->source))
        return !str_is_one_of(record->action_name, PLAIN_TOOLS);
    return record->is_tool_call;
}

static Str subject_of(Arena *arena, const AuditRecord *record)
{
    Str name = record->action_name;
    Str subject = record->target.length ? record->target : name;
    if (name.length && !str_equal(subject, name) && has_telling_name(record))
        subject = str_concat(arena, str_concat(arena, name, STR(": ")), subject);
    return subject;
}

static void add_line_start(const AuditListing *listing, Buffer *out, int64_t time_us,
                           const char *outcome, bool is_alarming)
{
    bool is_red = listing->uses_colour && is_alarming;
    Str clock = str_skip(format_time(out->arena, time_us, 0), strlen("2006-01-02T"));
    buffer_format(out, "%.*s  %s%-5s%s  ", STR_ARG(clock), is_red ? "\x1b[1;31m" : "", outcome,
                  is_red ? "\x1b[0m" : "");
}

static const char *outcome_of(AuditCounts decision)
{
    if (decision.observed)
        return "WOULD DENY";
    if (decision.allowed)
        return "allow";
    return decision.denied ? "DENY" : "ASK";
}

static void add_program(Buffer *out, const AuditRecord *record)
{
    const Value *arguments = json_parse(out->arena, record->arguments, JSON_STRICT, NULL);
    Str program = path_name(value_text(value_get(arguments, "program")));
    if (program.length)
        buffer_format(out, "  [by %s]", utf8_printable(out->arena, program).data);
}

static void add_text_line(const AuditListing *listing, Buffer *out, const AuditRecord *record)
{
    Arena *arena = out->arena;
    bool is_allowed = str_is(record->decision, "allow");
    add_line_start(listing, out, record->time_us,
                   outcome_of(audit_counts_of(record->decision, record->is_observed)), !is_allowed);
    buffer_format(out, "%-6s  %-7s  %s", utf8_printable(arena, record->source).data,
                  utf8_printable(arena, verb_of(record)).data,
                  utf8_printable(arena, subject_of(arena, record)).data);
    if (record->in_tool.length)
        buffer_format(out, "  [in %s]", utf8_printable(arena, record->in_tool).data);
    if (str_is(record->source, SOURCE_KERNEL))
        add_program(out, record);
    if (record->answer.length)
        buffer_format(out, "  [answer: %s]", utf8_printable(arena, record->answer).data);
    if (!is_allowed)
        buffer_format(out, "  (%s)", utf8_printable(arena, record->reason).data);
    buffer_add_char(out, '\n');
}

static void add_run_heading(AuditListing *listing, Buffer *out, Str agent_id, int64_t time_us)
{
    buffer_format(out, "%sRun %s, %s\n", listing->agent_id.length ? "\n" : "",
                  utf8_printable(out->arena, agent_id).data,
                  format_time(out->arena, time_us, 0).data);
    listing->agent_id = str_copy(listing->arena, agent_id);
}

void audit_listing_begin(AuditListing *listing, Buffer *out, const AuditRun *run)
{
    if (listing->format == AUDIT_CSV)
        add_csv_header(out);
    if (listing->format != AUDIT_TEXT || !run)
        return;
    add_run_heading(listing, out, run->agent_id, run->started_us);
    if (run->folder.length)
        buffer_format(out, "%s (in %s)\n\n", utf8_printable(out->arena, run->command).data,
                      utf8_printable(out->arena, run->folder).data);
    else
        buffer_add_c(out, "Its command was not logged.\n\n");
}

/* One step of a program is often several like calls: Python opens its script twice. */
static bool repeats_last_line(AuditListing *listing, Arena *scratch, const AuditRecord *record)
{
    Str parts[] = {format_time(scratch, record->time_us, 0),
                   record->agent_id,
                   record->source,
                   record->decision,
                   record->action_name,
                   record->access,
                   record->in_tool,
                   record->answer,
                   record->target};
    Str line = str_join(scratch, (StrList){parts, COUNT_OF(parts)}, "\n");
    Buffer *last = &listing->last_line;
    last->arena = listing->arena;
    bool is_same = str_equal(line, buffer_text(last));
    last->length = 0;
    buffer_add(last, line);
    return is_same && str_is(record->decision, "allow") && str_is(record->access, "read");
}

void audit_listing_add(AuditListing *listing, Buffer *out, const AuditRecord *record)
{
    if (listing->format != AUDIT_TEXT) {
        (listing->format == AUDIT_CSV ? add_csv_line : add_json_line)(out, record);
        return;
    }
    if (!str_equal(record->agent_id, listing->agent_id))
        add_run_heading(listing, out, record->agent_id, record->time_us);
    listing->counts =
        audit_counts_plus(listing->counts, audit_counts_of(record->decision, record->is_observed));
    if (!repeats_last_line(listing, out->arena, record))
        add_text_line(listing, out, record);
    if (!str_is(record->decision, "allow"))
        suggestions_add(&listing->suggestions, out->arena, record);
}

static AuditRecord record_of_gap(Arena *arena, const AuditGap *gap)
{
    AuditCounts counts = gap->counts;
    counts.unlogged = 0;
    Buffer arguments = {.arena = arena};
    JsonWriter json = {.out = &arguments};
    json_begin_object(&json, NULL);
    json_integer(&json, "allowed", (int64_t)counts.allowed);
    json_integer(&json, "denied", (int64_t)counts.denied);
    json_integer(&json, "asked", (int64_t)counts.asked);
    json_integer(&json, "observed", (int64_t)counts.observed);
    json_string(&json, "until", format_time(arena, gap->last_us, MILLISECOND_DIGITS));
    json_end_object(&json);
    return (AuditRecord){
        .time_us = gap->first_us,
        .agent_id = gap->agent_id,
        .action_type = STR("gap"),
        .arguments = buffer_text(&arguments),
        .decision = STR("not_logged"),
        .reason = str_format(arena, "not logged because %s: %s", gap_cause_text(gap->cause),
                             audit_counts_describe(arena, counts).data),
    };
}

void audit_listing_add_gap(AuditListing *listing, Buffer *out, const AuditGap *gap)
{
    AuditRecord record = record_of_gap(out->arena, gap);
    if (listing->format != AUDIT_TEXT) {
        audit_listing_add(listing, out, &record);
        return;
    }
    if (!str_equal(gap->agent_id, listing->agent_id))
        add_run_heading(listing, out, gap->agent_id, gap->first_us);
    listing->counts = audit_counts_plus(listing->counts, gap->counts);
    add_line_start(listing, out, gap->first_us, "GAP", true);
    buffer_format(out, "%s (until %s)\n", record.reason.data,
                  format_time(out->arena, gap->last_us, 0).data);
}

void audit_listing_end(const AuditListing *listing, Buffer *out)
{
    if (listing->format != AUDIT_TEXT)
        return;
    if (audit_counts_total(listing->counts) == 0) {
        buffer_add_c(out, "No actions to show.\n");
        return;
    }
    buffer_format(out, "\nShown: %s\n", audit_counts_describe(out->arena, listing->counts).data);
    suggestions_write(&listing->suggestions, out);
}
