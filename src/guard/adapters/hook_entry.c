#include "guard/adapters/hook_entry.h"

#include "guard/adapters/hook.h"
#include "platform/path.h"

bool hook_check_system(const AgentRun *run, const char *subject, Error *error)
{
    /* The hook's line is for sh; another shell would fail on it, and the call would go ahead. */
    if (host_shell(run->host) != SHELL_POSIX)
        return fail(run->arena, error, "%s cannot be guarded on this system", subject);
    return run->hook_program.length ||
           fail(run->arena, error, "cannot find this program's own path, which the hook needs");
}

/* Status 2 with a message is the one failure that stops the call in every agent. When the
 * status is our own, so is the message. */
Str hook_line(Arena *arena, const Agent *agent, Str program, Str options)
{
    return str_format(arena, "%.*s hook %s%s%.*s || { [ $? = 2 ] || " HOOK_FAILURE "; exit 2; }",
                      STR_ARG(program), agent->name, options.length ? " " : "", STR_ARG(options));
}

EventHook hook_for_run(const AgentRun *run)
{
    Arena *arena = run->arena;
    Str options = str_format(arena, "--gate %.*s --fail-mode %s", STR_ARG(run->address),
                             fail_mode_name(run->fail_mode).data);
    Str program = quote_word(arena, SHELL_POSIX, run->hook_program);
    if (run->wait_seconds)
        options = str_format(arena, "%s --wait %d", options.data, run->wait_seconds);
    const Agent *agent = run->command.agent;
    return (EventHook){str_from(agent->hook_event), hook_line(arena, agent, program, options),
                       run->wait_seconds};
}

Str hook_report_line(Arena *arena, const Agent *agent, Str program, Str options, Str event)
{
    return str_format(arena, "%.*s hook %s --after %.*s%s%.*s 2>/dev/null || :", STR_ARG(program),
                      agent->name, STR_ARG(event), options.length ? " " : "", STR_ARG(options));
}

EventHookList hook_reports_for_run(const AgentRun *run)
{
    Arena *arena = run->arena;
    const Agent *agent = run->command.agent;
    Str program = quote_word(arena, SHELL_POSIX, run->hook_program);
    Str options = str_concat(arena, STR("--gate "), run->address);
    EventHookList hooks = {0};
    Str events = run->is_confined ? str_from(adapter_for(agent)->after_events) : STR_EMPTY;
    for (Str event; str_next_word(&events, &event);)
        LIST_PUSH(arena, &hooks,
                  (EventHook){event, hook_report_line(arena, agent, program, options, event)});
    return hooks;
}

static void set_for_hook(RunPlan *plan, const Agent *agent, const char *name, Str value)
{
    plan_set_variable(plan, hook_variable(plan->arena, agent, name), value);
}

void hook_set_variables(const AgentRun *run, const Agent *agent, RunPlan *plan)
{
    set_for_hook(plan, agent, VARIABLE_HOOK_SCOPE,
                 run->uses_user_hooks ? STR(SCOPE_USER) : STR(SCOPE_RUN));
    set_for_hook(plan, agent, VARIABLE_PROGRAM, run->hook_program);
    set_for_hook(plan, agent, VARIABLE_ADDRESS, run->address);
    set_for_hook(plan, agent, VARIABLE_KEY, run->key);
    plan_set_variable(plan, VARIABLE_SPARE_KEY, run->key);
    set_for_hook(plan, agent, VARIABLE_FAIL_MODE, fail_mode_name(run->fail_mode));
}

static void write_entry(JsonWriter *json, const Agent *agent, EventHook hook, bool may_block)
{
    json_begin_object(json, NULL);
    json_string(json, "matcher", STR("*"));
    json_begin_array(json, "hooks");
    json_begin_object(json, NULL);
    json_string(json, "type", STR("command"));
    json_string(json, "command", hook.line);
    adapter_for(agent)->write_hook_options(json, HOOK_TIMEOUT_SECONDS + hook.wait_seconds,
                                           may_block);
    json_end_object(json);
    json_end_array(json);
    json_end_object(json);
}

Str hook_entry_shared(Arena *arena, const Agent *agent, Str executable)
{
    Buffer out = {.arena = arena};
    Str line = adapter_for(agent)->shared_line(arena, agent, executable);
    write_entry(&(JsonWriter){.out = &out}, agent, (EventHook){.line = line}, true);
    return buffer_text(&out);
}

void hook_entry_write_event(JsonWriter *json, const Agent *agent, EventHook hook,
                            const Value *earlier)
{
    json_key(json, hook.event);
    json_begin_array(json, NULL);
    MemberList entries = value_members(earlier);
    FOR_EACH (const Member, entry, entries)
        json_value(json, NULL, entry->value);
    write_entry(json, agent, hook, !str_is_one_of(hook.event, adapter_for(agent)->after_events));
    json_end_array(json);
}

void hook_entry_add_bundle(Arena *arena, const HookBundle *bundle, PlannedFileList *files)
{
    Buffer hooks = {.arena = arena};
    JsonWriter json = {.out = &hooks, .indent = 2};
    json_begin_object(&json, NULL);
    json_begin_object(&json, "hooks");
    FOR_EACH (const EventHook, hook, bundle->hooks)
        hook_entry_write_event(&json, bundle->agent, *hook, NULL);
    json_end_object(&json);
    if (bundle->module) {
        json_begin_array(&json, "modules");
        json_string(&json, NULL, str_from(bundle->module));
        json_end_array(&json);
    }
    json_end_object(&json);
    Str list = path_join(arena, bundle->folder, STR("hooks/hooks.json"));
    Str manifest = path_join(arena, bundle->folder, str_from(bundle->manifest));
    LIST_PUSH(arena, files, (PlannedFile){list, buffer_text(&hooks)});
    LIST_PUSH(
        arena, files,
        (PlannedFile){manifest, STR("{\"name\": \"" HOOK_NAME "\", \"version\": \"1.0.0\"}\n")});
}
