#include "guard/gate/inner_records.h"

#include "formats/json.h"
#include "formats/json_writer.h"
#include "guard/gate/client.h"
#include "guard/gate/link.h"
#include "platform/clock.h"

static void write_record(JsonWriter *json, AuditRecord record)
{
    Str *const texts[] = RECORD_TEXT_FIELDS(&record);
    json_begin_object(json, NULL);
    json_begin_array(json, "texts");
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        json_string(json, NULL, *texts[index]);
    json_end_array(json);
    json_boolean(json, "is_tool_call", record.is_tool_call);
    json_boolean(json, "is_final", record.is_final);
    json_boolean(json, "is_observed", record.is_observed);
    json_end_object(json);
}

bool inner_records_send(Arena *arena, const GateConfig *config, RecordBatch records, Error *error)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    size_t count = 0;
    json_begin_array(&json, NULL);
    FOR_EACH (const AuditRecord, record, records) {
        if (str_equal(record->decision, ruling_name(RULING_ALLOW)) ||
            str_starts_with(record->reason, FROM_OUTER_RUN))
            continue;
        write_record(&json, *record);
        count++;
    }
    json_end_array(&json);
    GateRequest request = {config->confiner.address, config->confiner.key, buffer_text(&out)};
    return !count || gate_post(arena, request, STR(GATE_INNER_RECORDS_PATH), error) != NULL;
}

RecordBatch inner_records_read(Arena *arena, const GateConfig *config, const Value *body)
{
    RecordBatch records = {0};
    MemberList items = value_members(body);
    FOR_EACH (const Member, item, items) {
        AuditRecord record = {
            .time_us = clock_wall_us(),
            .is_tool_call = value_is_true(value_get(item->value, "is_tool_call")),
            .is_final = value_is_true(value_get(item->value, "is_final")),
            .is_observed = value_is_true(value_get(item->value, "is_observed")),
        };
        Str *const texts[] = RECORD_TEXT_FIELDS(&record);
        MemberList given = value_members(value_get(item->value, "texts"));
        for (size_t index = 0; index < COUNT_OF(texts) && index < given.count; index++)
            *texts[index] = secrets_replace(arena, config->secrets,
                                            value_text(given.items[index].value), STR(REDACTED));
        if (!value_is(json_parse(arena, record.arguments, JSON_STRICT, NULL), VALUE_OBJECT))
            record.arguments = STR("{}");
        record.agent_id = config->agent_id;
        record.reason = str_concat(arena, STR("in an inner run: "), record.reason);
        if (str_equal(record.decision, ruling_name(RULING_DENY)) ||
            str_equal(record.decision, ruling_name(RULING_APPROVAL_REQUIRED)))
            LIST_PUSH(arena, &records, record);
    }
    return records;
}
