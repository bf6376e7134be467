#include "guard/review/undo_report.h"

#include "base/calendar.h"
#include "base/utf8.h"
#include "formats/json_writer.h"
#include "guard/review/files.h"
#include "guard/secrets/telltales.h"
#include "guard/undo/differences.h"

static size_t count_agents_own(const UndoPlan *plan)
{
    size_t count = 0;
    FOR_EACH (const Step, step, plan->steps)
        count += step->name->is_agents_own && !step->is_chosen &&
                 difference_at(step->name) == DIFFERENCE_REAL;
    return count;
}

Str undo_report_plan(const UndoPlan *plan, const Host *host, const PastRun *past, size_t most_lines)
{
    Arena *arena = plan->arena;
    const AuditRun *run = &past->run;
    Buffer out = {.arena = arena};
    buffer_format(&out, "Run %.*s at %s in %s: %s\n", UNDO_SHORT_ID,
                  utf8_printable(arena, run->agent_id).data,
                  calendar_format_us(arena, run->started_us, 0).data,
                  utf8_printable(arena, run->folder).data,
                  utf8_printable(arena, str_slice(run->command, 0, ROW_WIDTH)).data);
    ChangeList changes = undo_plan_changes(plan);
    if (changes.count)
        buffer_add_c(&out, "\nUndoing it covers files only, not pushes or database servers.\n");
    sections_write_text(&out, files_sections(arena, changes, bearings_of(arena, host, run->folder),
                                             most_lines, TENSE_TO_UNDO));
    if (!plan->request.paths.count && count_agents_own(plan))
        buffer_add_c(&out,
                     "The agent's own history and login stay, unless you name their folder.\n");
    return buffer_text(&out);
}

static bool is_told(const Step *step)
{
    return step->obstacle.length && difference_at(step->name) == DIFFERENCE_REAL;
}

Str undo_report_obstacles(const UndoPlan *plan, const Host *host, size_t most_lines)
{
    Arena *arena = plan->arena;
    Bearings bearings = bearings_of(arena, host, plan->store->label.folder);
    Section section = {STR("Left alone")};
    size_t count = 0;
    Map told = {0};
    /* The causes first, and then what hangs on them. */
    for (int is_consequence = 0; is_consequence <= 1; is_consequence++) {
        FOR_EACH (const Step, step, plan->steps) {
            Str path = step->group.length ? step->group : step->name->path;
            if (is_told(step) && step->is_held_back == is_consequence &&
                map_add(arena, &told, path) && count++ < most_lines)
                LIST_PUSH(arena, &section.rows,
                          (Row){NULL, bearings_show(arena, bearings, path), step->obstacle});
        }
    }
    if (count > most_lines)
        LIST_PUSH(arena, &section.rows,
                  (Row){NULL, str_format(arena, "and %zu more: add --all", count - most_lines)});
    Buffer out = {.arena = arena};
    sections_write_text(&out, (SectionList){&section, count > 0});
    return buffer_text(&out);
}

Str undo_report_json(const UndoPlan *plan, bool is_carried_out, Str undo_id)
{
    Buffer out = {.arena = plan->arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_string(&json, "run", plan->store->label.id);
    json_boolean(&json, "carried_out", is_carried_out);
    json_string(&json, "undo_id", undo_id);
    json_boolean(&json, "incomplete", plan->store->pulse.is_incomplete);
    json_begin_array(&json, "changes");
    ChangeList changes = undo_plan_changes(plan);
    FOR_EACH (const Change, change, changes) {
        json_begin_object(&json, NULL);
        json_string(&json, "change", str_from(change_kind_name(change->kind)));
        json_string(&json, "path", telltales_redact_path(plan->arena, change->path));
        if (change->kind == CHANGE_MOVED)
            json_string(&json, "old_path", telltales_redact_path(plan->arena, change->old_path));
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_array(&json, "left_alone");
    FOR_EACH (const Step, step, plan->steps) {
        if (!is_told(step))
            continue;
        json_begin_object(&json, NULL);
        json_string(&json, "path", telltales_redact_path(plan->arena, step->name->path));
        json_string(&json, "reason", step->obstacle);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}
