/* The fields' numbers and names are those of opentelemetry-proto 1.x, logs/v1 and common/v1. */
#include "guard/audit/export/message.h"

#include "base/calendar.h"
#include "base/utf8.h"
#include "formats/json_writer.h"
#include "formats/protobuf.h"
#include "guard/audit/listing.h"
#include "guard/audit/row.h"

#define PRODUCT "sentinel-env"
#define OWN_NAMES "sentinel_env."

enum { SEVERITY_INFO = 9, SEVERITY_WARN = 13, SEVERITY_ERROR = 17 };

/* The cells that the semantic conventions have a name for. One without is told in another way. */
static const char *const conventional_names[][2] = {
    {"time", NULL},
    {"host", NULL},
    {"agent_id", "session.id"},
    {"user", "user.name"},
    {"rule", "security_rule.name"},
};

/* What else a target is called, by the action's type. */
static const char *const target_names[][2] = {
    {ACTION_FILE_ACCESS, "file.path"},
    {ACTION_COMMAND_EXEC, "process.command_line"},
    {ACTION_HTTP_REQUEST, "url.full"},
};

/* Each call gives a field's number for protobuf and its name for JSON, where an item of a list has
 * none. */
typedef struct Writer {
    Buffer *out;
    JsonWriter *json; /* NULL for protobuf */
} Writer;

typedef struct Opened {
    int number;
    size_t start;
} Opened;

static Opened begin(Writer writer, int number, const char *name)
{
    if (writer.json)
        json_begin_object(writer.json, name);
    return (Opened){number, writer.out->length};
}

static void end(Writer writer, Opened message)
{
    if (writer.json)
        json_end_object(writer.json);
    else
        protobuf_wrap(writer.out, message.number, message.start);
}

static void begin_list(Writer writer, const char *name)
{
    if (writer.json)
        json_begin_array(writer.json, name);
}

static void end_list(Writer writer)
{
    if (writer.json)
        json_end_array(writer.json);
}

static void add_text(Writer writer, int number, const char *name, Str text)
{
    if (writer.json) {
        json_string(writer.json, name, text);
        return;
    }
    size_t start = writer.out->length;
    for (size_t bad; (bad = utf8_find_invalid(text)) != STR_NOT_FOUND;
         text = str_skip(text, bad + 1)) {
        buffer_add(writer.out, str_slice(text, 0, bad));
        utf8_encode(writer.out, UTF8_REPLACEMENT);
    }
    buffer_add(writer.out, text);
    protobuf_wrap(writer.out, number, start);
}

/* An enumeration's value or a truth, with its spelling in JSON. */
static void add_constant(Writer writer, int number, const char *name, int value, Str spelling)
{
    if (writer.json)
        json_raw(writer.json, name, spelling);
    else
        protobuf_add_varint(writer.out, number, (uint64_t)value);
}

static void add_time(Writer writer, int number, const char *name, int64_t time_us)
{
    unsigned long long nanoseconds = (uint64_t)time_us * NANOSECONDS_PER_MICROSECOND;
    if (writer.json)
        json_string(writer.json, name, str_format(writer.out->arena, "%llu", nanoseconds));
    else
        protobuf_add_fixed64(writer.out, number, nanoseconds);
}

static void add_value(Writer writer, int number, const char *name, Cell cell)
{
    Opened value = begin(writer, number, name);
    if (cell.kind == CELL_BOOLEAN)
        add_constant(writer, 2, "boolValue", str_is(cell.text, "true"), cell.text);
    else
        add_text(writer, 1, "stringValue", cell.text);
    end(writer, value);
}

static void add_attribute(Writer writer, int number, Str key, Cell cell)
{
    if (!key.length || !cell.text.length)
        return;
    Opened attribute = begin(writer, number, NULL);
    add_text(writer, 1, "key", key);
    add_value(writer, 2, "value", cell);
    end(writer, attribute);
}

static Str name_of_cell(Arena *arena, const Cell *cell)
{
    for (size_t i = 0; i < COUNT_OF(conventional_names); i++) {
        if (str_is(str_from(cell->name), conventional_names[i][0]))
            return str_from(conventional_names[i][1]);
    }
    return str_format(arena, OWN_NAMES "%s", cell->name);
}

static Str name_of_target(const AuditRecord *record)
{
    if (str_is(record->action_type, ACTION_HTTP_REQUEST) && !str_contains(record->target, "://"))
        return STR_EMPTY;
    for (size_t i = 0; i < COUNT_OF(target_names); i++) {
        if (str_is(record->action_type, target_names[i][0]))
            return str_from(target_names[i][1]);
    }
    return STR_EMPTY;
}

Str otlp_entry_uid(Arena *arena, const AuditEntry *entry)
{
    AuditRecord record = row_record(arena, entry);
    Str number = entry->gap ? str_format(arena, "gap-%llu",
                                         (unsigned long long)entry->whole_gap->counts.unlogged)
                            : str_format(arena, "%lld", (long long)record.id);
    return str_format(arena, "%.*s/%lld/%s", STR_ARG(record.agent_id), (long long)record.time_us,
                      number.data);
}

static void add_severity(Writer writer, int number, Str name)
{
    add_constant(writer, 2, "severityNumber", number, str_format(writer.out->arena, "%d", number));
    add_text(writer, 3, "severityText", name);
}

static void add_log_record(Writer writer, const AuditEntry *entry, int64_t now_us)
{
    enum { ATTRIBUTES = 6 };
    Arena *arena = writer.out->arena;
    AuditRecord record = row_record(arena, entry);
    Opened message = begin(writer, 2, NULL);
    add_time(writer, 1, "timeUnixNano", record.time_us);
    add_time(writer, 11, "observedTimeUnixNano", now_us);
    if (entry->gap)
        add_severity(writer, SEVERITY_ERROR, STR("ERROR"));
    else if (str_is(record.decision, "allow"))
        add_severity(writer, SEVERITY_INFO, STR("INFO"));
    else
        add_severity(writer, SEVERITY_WARN, STR("WARN"));
    add_text(writer, 12, "eventName",
             entry->gap ? STR(OWN_NAMES "gap") : STR(OWN_NAMES "decision"));
    add_value(writer, 5, "body",
              (Cell){.text = entry->gap ? record.reason : audit_listing_headline(arena, &record)});

    begin_list(writer, "attributes");
    Row row = row_of(arena, &record);
    for (const Cell *cell = row.cells; cell < row.cells + COUNT_OF(row.cells); cell++)
        add_attribute(writer, ATTRIBUTES, name_of_cell(arena, cell), *cell);
    add_attribute(writer, ATTRIBUTES, name_of_target(&record), (Cell){.text = record.target});
    add_attribute(writer, ATTRIBUTES, STR("log.record.uid"),
                  (Cell){.text = otlp_entry_uid(arena, entry)});
    end_list(writer);
    end(writer, message);
}

static void add_resource(Writer writer, const OtlpSettings *settings, Str host)
{
    Arena *arena = writer.out->arena;
    OtlpAttributeList attributes = {0};
    otlp_attribute_set(arena, &attributes, STR("service.name"), STR(PRODUCT));
    otlp_attribute_set(arena, &attributes, STR("host.name"), host);
    FOR_EACH (const OtlpAttribute, given, settings->resource)
        otlp_attribute_set(arena, &attributes, given->key, given->value);
    Opened resource = begin(writer, 1, "resource");
    begin_list(writer, "attributes");
    FOR_EACH (const OtlpAttribute, attribute, attributes)
        add_attribute(writer, 1, attribute->key, (Cell){.text = attribute->value});
    end_list(writer);
    end(writer, resource);
}

static Str host_of(const AuditEntry *entry)
{
    return entry->record ? entry->record->host : entry->log->host;
}

static void add_logs_of_host(Writer writer, const OtlpSettings *settings, Str host,
                             AuditEntryList entries, int64_t now_us)
{
    Opened resource_logs = begin(writer, 1, NULL);
    add_resource(writer, settings, host);
    begin_list(writer, "scopeLogs");
    Opened scope_logs = begin(writer, 2, NULL);
    Opened scope = begin(writer, 1, "scope");
    add_text(writer, 1, "name", STR(PRODUCT));
    add_text(writer, 2, "version", STR(SENTINEL_ENV_VERSION));
    end(writer, scope);
    begin_list(writer, "logRecords");
    FOR_EACH (const AuditEntry, entry, entries) {
        if (str_equal(host_of(entry), host))
            add_log_record(writer, entry, now_us);
    }
    end_list(writer);
    end(writer, scope_logs);
    end_list(writer);
    end(writer, resource_logs);
}

Str otlp_message(Arena *arena, const OtlpSettings *settings, AuditEntryList entries, int64_t now_us)
{
    StrList hosts = {0};
    FOR_EACH (const AuditEntry, entry, entries)
        str_list_add_once(arena, &hosts, host_of(entry));

    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    Writer writer = {&out, settings->is_json ? &json : NULL};
    if (writer.json)
        json_begin_object(&json, NULL);
    begin_list(writer, "resourceLogs");
    FOR_EACH (const Str, host, hosts)
        add_logs_of_host(writer, settings, *host, entries, now_us);
    end_list(writer);
    if (writer.json)
        json_end_object(&json);
    return buffer_text(&out);
}
