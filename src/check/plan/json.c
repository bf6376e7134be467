/* The plan for programs. */
#include "check/plan/plan.h"
#include "check/report/report.h"

enum { SCHEMA = 1 };

static void add_step(JsonWriter *json, const CheckResult *result, const Step *step)
{
    Arena *arena = json->out->arena;
    StrList packages = {0};
    bool needs_administrator = false;
    FOR_EACH (const Remedy, remedy, step->remedies) {
        needs_administrator |= remedy->needs_administrator;
        if (remedy_is_system_package(remedy))
            for (Str rest = remedy->text, package; str_next_word(&rest, &package);)
                str_list_add_once(arena, &packages, package);
    }
    json_begin_object(json, NULL);
    json_string(json, "kind", str_from(stage_name(step->stage)));
    json_string(json, "purpose",
                str_join(arena, step_purposes(arena, &result->project, step), "; "));
    json_strings(json, "commands", writer_commands(&result->writer, step->remedies));
    if (packages.count) {
        json_begin_array(json, "packages");
        FOR_EACH (const Str, package, packages)
            if (!package_gives_way(*package, packages))
                json_string(json, NULL, *package);
        json_end_array(json);
    }
    json_boolean(json, "needs_administrator", needs_administrator);
    json_boolean(json, "runs_installer", step_runs_download(step));
    json_begin_array(json, "findings");
    FOR_EACH (const Finding *const, finding, step->reasons) {
        json_begin_object(json, NULL);
        report_json_identity(json, result, *finding);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_steps(JsonWriter *json, const char *key, const CheckResult *result, StepList steps)
{
    json_begin_array(json, key);
    FOR_EACH (Step *const, step, steps)
        add_step(json, result, *step);
    json_end_array(json);
}

Str plan_json(Arena *arena, const Plan *plan)
{
    const CheckResult *result = plan->result;
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", SCHEMA);
    report_json_project(&json, &result->project);
    json_string(&json, "shell",
                host_shell(result->writer.host) == SHELL_POSIX ? STR("sh") : STR("powershell"));
    add_steps(&json, "steps", result, plan->steps);
    json_string(&json, "check", plan->last_check);
    add_steps(&json, "manual", result, plan->manual);
    json_strings(&json, "optional", plan->left_out);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}
