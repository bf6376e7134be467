#include "guard/audit/listing.h"

#include "base/calendar.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "formats/json_writer.h"
#include "guard/audit/row.h"
#include "platform/path.h"

static void add_json_line(Buffer *out, const AuditRecord *record)
{
    Row row = row_of(out->arena, record);
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    for (const Cell *cell = row.cells; cell < row.cells + COUNT_OF(row.cells); cell++) {
        if (cell->kind != CELL_TEXT)
            json_value(&json, cell->name, json_parse(out->arena, cell->text, JSON_STRICT, NULL));
        else
            json_string(&json, cell->name, cell->text);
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
    for (size_t i = 0; i < COUNT_OF(row.cells); i++) {
        buffer_add_c(out, i ? "," : "");
        (row.cells[i].kind == CELL_BOOLEAN ? buffer_add : add_csv_cell)(out, row.cells[i].text);
    }
    buffer_add_c(out, "\r\n");
}

static void add_csv_header(Buffer *out)
{
    Row row = row_of(out->arena, &(AuditRecord){0});
    for (size_t i = 0; i < COUNT_OF(row.cells); i++)
        buffer_format(out, "%s%s", i ? "," : "", row.cells[i].name);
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

Str audit_listing_headline(Arena *arena, const AuditRecord *record)
{
    Str parts[] = {record->decision, verb_of(record), subject_of(arena, record)};
    return str_join(arena, (StrList){parts, COUNT_OF(parts)}, " ");
}

static void add_line_start(const AuditListing *listing, Buffer *out, int64_t time_us,
                           const char *outcome, bool is_alarming)
{
    bool is_red = listing->uses_colour && is_alarming;
    Str clock = str_skip(calendar_format_us(out->arena, time_us, 0), strlen("2006-01-02T"));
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

void audit_listing_flush(AuditListing *listing, Buffer *out)
{
    static const char *const names[ROUTINE_COUNT][2] = {
        [ROUTINE_IMPORT] = {"import", "imports"},
        [ROUTINE_CACHE] = {"use of a cache", "uses of caches"},
    };
    StrList parts = {0};
    for (Routine kind = ROUTINE_NONE + 1; kind < ROUTINE_COUNT; kind++) {
        size_t count = listing->folded[kind];
        if (count)
            LIST_PUSH(out->arena, &parts,
                      str_format(out->arena, "%zu %s", count, names[kind][count > 1]));
        listing->folded[kind] = 0;
    }
    if (parts.count)
        buffer_format(out, "%11sallow  %s (--verbose lists them)\n", "",
                      str_join(out->arena, parts, " and ").data);
}

static void add_run_heading(AuditListing *listing, Buffer *out, Str agent_id, int64_t time_us)
{
    audit_listing_flush(listing, out);
    buffer_format(out, "%sRun %s, %s\n", listing->agent_id.length ? "\n" : "",
                  utf8_printable(out->arena, agent_id).data,
                  calendar_format_us(out->arena, time_us, 0).data);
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
    Str parts[] = {calendar_format_us(scratch, record->time_us, 0),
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

void audit_listing_fold(AuditListing *listing, AuditRunList runs)
{
    listing->folds = true;
    FOR_EACH (AuditRun, run, runs)
        *map_slot(listing->arena, &listing->folders, run->agent_id) = &run->folder;
}

static const Scope *scope_of_run(AuditListing *listing)
{
    const Str *known = map_get(&listing->folders, listing->agent_id);
    Str folder = known ? *known : listing->host->working_directory;
    void **slot = map_slot(listing->arena, &listing->scopes, folder);
    if (!*slot) {
        Scope *scope = *slot = ARENA_NEW(listing->arena, Scope);
        *scope = scope_detect(listing->arena, listing->host, folder);
    }
    return *slot;
}

static void add_record(AuditListing *listing, Buffer *out, const AuditRecord *record)
{
    Routine routine =
        listing->folds ? routine_of(out->arena, scope_of_run(listing), record) : ROUTINE_NONE;
    listing->counts =
        audit_counts_plus(listing->counts, audit_counts_of(record->decision, record->is_observed));
    if (routine != ROUTINE_NONE)
        listing->folded[routine]++;
    else if (!repeats_last_line(listing, out->arena, record))
        add_text_line(listing, out, record);
    if (!str_is(record->decision, "allow"))
        suggestions_add(&listing->suggestions, out->arena, record);
}

static void add_gap(AuditListing *listing, Buffer *out, const AuditGap *gap, Str reason)
{
    listing->counts = audit_counts_plus(listing->counts, gap->counts);
    add_line_start(listing, out, gap->first_us, "GAP", true);
    buffer_format(out, "%s (until %s)\n", reason.data,
                  calendar_format_us(out->arena, gap->last_us, 0).data);
}

void audit_listing_add(AuditListing *listing, Buffer *out, const AuditEntry *entry)
{
    AuditRecord record = row_record(out->arena, entry);
    if (listing->format != AUDIT_TEXT) {
        (listing->format == AUDIT_CSV ? add_csv_line : add_json_line)(out, &record);
        return;
    }
    if (!str_equal(record.agent_id, listing->agent_id))
        add_run_heading(listing, out, record.agent_id, record.time_us);
    if (entry->gap)
        add_gap(listing, out, entry->gap, record.reason);
    else
        add_record(listing, out, &record);
}

void audit_listing_end(AuditListing *listing, Buffer *out)
{
    if (listing->format != AUDIT_TEXT)
        return;
    audit_listing_flush(listing, out);
    if (audit_counts_total(listing->counts) == 0) {
        buffer_add_c(out, "No actions to show.\n");
        return;
    }
    buffer_format(out, "\nShown: %s\n", audit_counts_describe(out->arena, listing->counts).data);
    suggestions_write(&listing->suggestions, out);
}
