#include "guard/audit/export/cursor.h"

#include "formats/json.h"
#include "formats/json_writer.h"
#include "guard/audit/log.h"

enum { CURSOR_SCHEMA = 1 };

static bool reject(Arena *arena, const Value *value, const char *wanted, Error *error)
{
    return fail_at(arena, error, value->line, value->column, "expected %s", wanted);
}

bool cursor_decode(ExportCursor *cursor, Str text, Error *error)
{
    Arena *arena = cursor->arena;
    const Value *root = json_parse(arena, text, JSON_UNIQUE_KEYS, error);
    if (!root)
        return false;
    int64_t schema = value_integer_or(value_get(root, "schema"), 0);
    const Value *logs = value_get(root, "logs");
    const Value *gaps = value_get(root, "gaps");
    const Value *since = value_get(root, "since_us");
    if (schema > CURSOR_SCHEMA)
        return fail(arena, error, "it has format %lld, and this release knows only up to %d",
                    (long long)schema, CURSOR_SCHEMA);
    if (schema < 1 || !value_is(logs, VALUE_OBJECT) || !value_is(gaps, VALUE_ARRAY))
        return reject(arena, root, "schema, logs and gaps", error);
    if (since && !value_is(since, VALUE_INTEGER))
        return reject(arena, since, "a number", error);
    cursor->since_us = value_integer_or(since, 0);
    FOR_EACH (const Member, log, logs->members) {
        const Value *id = value_get(log->value, "record");
        const Value *time = value_get(log->value, "time_us");
        if (!value_is(id, VALUE_INTEGER) || !value_is(time, VALUE_INTEGER))
            return reject(arena, log->value, "the numbers record and time_us", error);
        LIST_PUSH(arena, &cursor->places, (CursorPlace){log->key, {id->integer, time->integer}});
    }
    FOR_EACH (const Member, note, gaps->members) {
        AuditGap gap;
        if (!gap_decode(value_text(note->value), &gap))
            return reject(arena, note->value, "the name of a gap", error);
        LIST_PUSH(arena, &cursor->gaps, gap);
    }
    return true;
}

Str cursor_encode(Arena *arena, const ExportCursor *cursor, Str destination)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", CURSOR_SCHEMA);
    json_string(&json, "destination", destination);
    json_begin_object(&json, "logs");
    FOR_EACH (const CursorPlace, place, cursor->places) {
        json_key(&json, place->log);
        json_begin_object(&json, NULL);
        json_integer(&json, "record", place->mark.id);
        json_integer(&json, "time_us", place->mark.time_us);
        json_end_object(&json);
    }
    json_end_object(&json);
    json_begin_array(&json, "gaps");
    FOR_EACH (const AuditGap, gap, cursor->gaps) {
        if (gap->last_us >= audit_log_cutoff_us())
            json_string(&json, NULL, gap_encode(arena, gap));
    }
    json_end_array(&json);
    json_integer(&json, "since_us", cursor->since_us);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}

void cursor_apply(const ExportCursor *cursor, AuditReader *reader)
{
    reader->query.since_us = cursor->since_us;
    FOR_EACH (const CursorPlace, place, cursor->places)
        audit_reader_skip_records(reader, place->log, place->mark);
    FOR_EACH (const AuditGap, gap, cursor->gaps)
        audit_reader_skip_gap(reader, *gap);
    audit_reader_refresh(reader->arena, reader);
}

static void move_past_gap(ExportCursor *cursor, const AuditGap *gap)
{
    FOR_EACH (AuditGap, known, cursor->gaps) {
        if (known->started_us == gap->started_us && str_equal(known->agent_id, gap->agent_id)) {
            *known = *gap;
            return;
        }
    }
    LIST_PUSH(cursor->arena, &cursor->gaps, *gap);
}

void cursor_move_past(ExportCursor *cursor, const AuditEntry *entry)
{
    if (entry->gap) {
        move_past_gap(cursor, entry->whole_gap);
        return;
    }
    AuditMark mark = {entry->record->id, entry->record->time_us};
    FOR_EACH (CursorPlace, place, cursor->places) {
        if (str_equal(place->log, entry->log->name)) {
            place->mark = mark;
            return;
        }
    }
    LIST_PUSH(cursor->arena, &cursor->places, (CursorPlace){entry->log->name, mark});
}
