#include "guard/review/json.h"

#include "base/calendar.h"
#include "formats/json_writer.h"
#include "guard/review/files.h"
#include "guard/secrets/telltales.h"

enum { SCHEMA = 1, MILLISECOND_DIGITS = 3 };

static void add_path(JsonWriter *json, const char *key, Str path)
{
    json_string_or_null(json, key, telltales_redact_path(json->out->arena, path));
}

static void add_number_if(JsonWriter *json, const char *key, bool is_known, int64_t number)
{
    if (is_known)
        json_integer(json, key, number);
    else
        json_null(json, key);
}

static void add_time(JsonWriter *json, const char *key, int64_t time_us)
{
    json_string_or_null(json, key,
                        time_us > 0
                            ? calendar_format_us(json->out->arena, time_us, MILLISECOND_DIGITS)
                            : STR_EMPTY);
}

static void add_run(JsonWriter *json, const char *key, const PastRun *past)
{
    const AuditRun *run = &past->run;
    Str lack = past_run_lack(json->out->arena, past);
    json_begin_object(json, key);
    json_string(json, "agent_id", run->agent_id);
    json_string(json, "command", run->command);
    json_string(json, "folder", run->folder);
    add_time(json, "started", run->started_us);
    add_time(json, "ended", run->ended_us);
    add_number_if(json, "exit_status", run->ended_us, run->exit_status);
    add_number_if(json, "changed_files", run->ended_us && !lack.length, run->changed_files);
    json_boolean(json, "live", past->is_live);
    json_string_or_null(json, "confinement", run->confinement);
    json_string_or_null(json, "user", run->user);
    json_string_or_null(json, "host", run->host);
    json_string_or_null(json, "undo_of", past->undone_id);
    json_end_object(json);
}

static void add_entry(JsonWriter *json, const char *key, bool is_known, Entry entry)
{
    static const char *const types[] = {
        [FILE_UNREACHABLE] = "unknown", [FILE_REGULAR] = "file",    [FILE_FOLDER] = "folder",
        [FILE_LINK] = "link",           [FILE_SPECIAL] = "special",
    };
    if (!is_known || entry.kind == FILE_MISSING) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_string(json, "type", str_from(types[entry.kind]));
    json_string(json, "mode", str_format(json->out->arena, "%o", entry.mode & ENTRY_PERMISSIONS));
    add_number_if(json, "size", entry.kind == FILE_REGULAR, (int64_t)entry.size);
    add_path(json, "target", entry.target);
    json_end_object(json);
}

static void add_change(JsonWriter *json, const Review *review, const Change *change)
{
    json_begin_object(json, NULL);
    json_string(json, "change", str_from(change_kind_name(change->kind)));
    add_path(json, "path", change->path);
    add_path(json, "old_path", change->kind == CHANGE_MOVED ? change->old_path : STR_EMPTY);
    add_entry(json, "before", !review->lack.length, change->before);
    add_entry(json, "after", !review->lack.length, change->after);
    json_boolean(json, "edited", change->is_edited);
    json_boolean(json, "in_project", bearings_in_project(review->bearings, change->path));
    json_boolean(json, "routine", bearings_routine_place(review->bearings, change).length);
    json_boolean(json, "changed_since", change->has_changed_since);
    json_string_or_null(json, "cannot_undo", review->lack.length ? review->lack : change->loss);
    json_end_object(json);
}

static void add_commands(JsonWriter *json, const RunCommands *commands)
{
    json_begin_array(json, "commands");
    FOR_EACH (RunCommand *const, command, commands->all) {
        json_begin_object(json, NULL);
        json_string(json, "line", (*command)->line);
        json_integer(json, "count", (int64_t)command_times(*command));
        json_boolean(json, "main", command_is_main(commands, *command));
        json_boolean(json, "denied", !(*command)->has_run);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_tally(JsonWriter *json, const char *key, const Tally *tally)
{
    json_begin_array(json, key);
    FOR_EACH (Tallied *const, entry, tally->entries) {
        json_begin_object(json, NULL);
        json_string(json, "name", (*entry)->text);
        json_integer(json, "count", (int64_t)(*entry)->count);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_rules(JsonWriter *json, const Activity *activity)
{
    json_begin_array(json, "rules");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        FOR_EACH (const Objection, objection, activity->objections[verdict]) {
            json_begin_object(json, NULL);
            json_string(json, "rule", objection->rule);
            json_string(json, "result", str_from(verdict_name(verdict)));
            json_integer(json, "count", (int64_t)objection->count);
            add_tally(json, "targets", &objection->targets);
            add_tally(json, "answers", &objection->answers);
            json_end_object(json);
        }
    }
    json_end_array(json);
}

static JsonWriter begin_document(Buffer *out)
{
    JsonWriter json = {.out = out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", SCHEMA);
    return json;
}

static Str end_document(JsonWriter *json)
{
    json_end_object(json);
    buffer_add_char(json->out, '\n');
    return buffer_text(json->out);
}

Str json_of_review(Arena *arena, const Review *review, const Str *diff)
{
    Buffer out = {.arena = arena};
    JsonWriter json = begin_document(&out);
    add_run(&json, "run", &review->past);
    json_string_or_null(&json, "undone_by", review->undo_id);
    json_strings(&json, "caveats", review->caveats);
    json_string(&json, "files_from", review->lack.length ? STR("log") : STR("store"));
    json_begin_array(&json, "changes");
    FOR_EACH (const Change, change, review->changes)
        add_change(&json, review, change);
    json_end_array(&json);
    add_commands(&json, &review->activity.commands);
    add_tally(&json, "tools", &review->activity.tools);
    add_tally(&json, "hosts", &review->activity.hosts);
    add_rules(&json, &review->activity);
    if (diff)
        json_string(&json, "diff", *diff);
    return end_document(&json);
}

Str json_of_runs(Arena *arena, PastRunList runs)
{
    Buffer out = {.arena = arena};
    JsonWriter json = begin_document(&out);
    json_begin_array(&json, "runs");
    FOR_EACH (const PastRun, past, runs)
        add_run(&json, NULL, past);
    json_end_array(&json);
    return end_document(&json);
}
