#include "guard/audit/row.h"

#include "base/calendar.h"
#include "formats/json_writer.h"

enum { MILLISECOND_DIGITS = 3 };

/* Columns may be added at the end, never renamed or moved. */
Row row_of(Arena *arena, const AuditRecord *record)
{
    return (Row){{
        {"time", calendar_format_us(arena, record->time_us, MILLISECOND_DIGITS)},
        {"agent_id", record->agent_id},
        {"source", record->source},
        {"action_type", record->action_type},
        {"action_name", record->action_name},
        {"access", record->access},
        {"target", record->target},
        {"arguments", record->arguments, CELL_JSON},
        {"decision", record->decision},
        {"rule", record->rule},
        {"reason", record->reason},
        {"observed", record->is_observed ? STR("true") : STR("false"), CELL_BOOLEAN},
        {"in_tool", record->in_tool},
        {"answer", record->answer},
        {"user", record->user},
        {"host", record->host},
    }};
}

AuditRecord row_record(Arena *arena, const AuditEntry *entry)
{
    const AuditGap *gap = entry->gap;
    if (!gap)
        return *entry->record;
    AuditCounts counts = gap->counts;
    counts.unlogged = 0;
    Buffer arguments = {.arena = arena};
    JsonWriter json = {.out = &arguments};
    json_begin_object(&json, NULL);
    json_integer(&json, "allowed", (int64_t)counts.allowed);
    json_integer(&json, "denied", (int64_t)counts.denied);
    json_integer(&json, "asked", (int64_t)counts.asked);
    json_integer(&json, "observed", (int64_t)counts.observed);
    json_string(&json, "until", calendar_format_us(arena, gap->last_us, MILLISECOND_DIGITS));
    json_end_object(&json);
    return (AuditRecord){
        .time_us = gap->first_us,
        .agent_id = gap->agent_id,
        .action_type = STR("gap"),
        .arguments = buffer_text(&arguments),
        .decision = STR("not_logged"),
        .reason = str_format(arena, "not logged because %s: %s", gap_cause_text(gap->cause),
                             audit_counts_describe(arena, counts).data),
        .user = entry->log->user,
        .host = entry->log->host,
    };
}
