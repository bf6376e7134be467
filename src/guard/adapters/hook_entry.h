/* The hook as an agent's settings spell it, and what leads it back to its run. */
#pragma once

#include "guard/adapters/adapter.h"
#include "integrations/settings/entries.h"

/* Fails where the hook cannot be started. `subject` is what the error names. */
bool hook_check_system(const AgentRun *run, const char *subject, Error *error);

/* A line for sh that starts the hook, and turns a crash or a missing program into a denial.
 * `program` and `options` are shell text. */
Str hook_line(Arena *arena, const Agent *agent, Str program, Str options);

/* A line for sh that has the hook report after a tool, at one of the adapter's `after_events`. It
 * always succeeds, since a failure there can take the place of the tool's result. */
Str hook_report_line(Arena *arena, const Agent *agent, Str program, Str options, Str event);

/* A line, and when the agent runs it. */
typedef struct EventHook {
    Str event;
    Str line;
    int wait_seconds; /* that the agent is to give it beyond HOOK_TIMEOUT_SECONDS */
} EventHook;

/* The hook for this run alone. Its line names the gate and the fail mode, so that no variable can
 * redirect it, and one that loses the key gets denials. Once the gate has started. */
EventHook hook_for_run(const AgentRun *run);

typedef LIST(EventHook) EventHookList;

/* A report for each such event of this run alone; none unless it is confined. */
EventHookList hook_reports_for_run(const AgentRun *run);

/* Sets the variables that switch the shared entries on and give the hook its way to the gate, under
 * names that the agent lets through. Once the gate has started. */
void hook_set_variables(const AgentRun *run, const Agent *agent, RunPlan *plan);

/* Writes the member of `hooks` for that event: the items of `earlier`, which may be NULL, and then
 * one that runs the line for every tool. For an agent whose settings are JSON. */
void hook_entry_write_event(JsonWriter *json, const Agent *agent, EventHook hook,
                            const Value *earlier);

/* One item of the list `hooks.<agent->hook_event>` as text, with the adapter's `shared_line`. */
Str hook_entry_shared(Arena *arena, const Agent *agent, Str executable);

/* A plugin or extension that holds nothing but hooks. */
typedef struct HookBundle {
    const Agent *agent;
    Str folder;
    const char *manifest; /* its path in the folder */
    EventHookList hooks;
    const char *module; /* of code, beside the list of hooks; may be NULL */
} HookBundle;

void hook_entry_add_bundle(Arena *arena, const HookBundle *bundle, PlannedFileList *files);
