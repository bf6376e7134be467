/* The hook as an agent's settings spell it, and what leads it back to its run. */
#pragma once

#include "guard/adapters/adapter.h"
#include "integrations/settings/entries.h"

/* Fails where the hook cannot be started. `subject` is what the error names. */
bool hook_check_system(const AgentRun *run, const char *subject, Error *error);

/* A line for sh that starts the hook, and turns a crash or a missing program into a denial.
 * `program` and `options` are shell text. */
Str hook_line(Arena *arena, const Agent *agent, Str program, Str options);

/* The hook's line for this run alone. It names the gate and the fail mode, so that no variable can
 * redirect it, and one that loses the key gets denials. Once the gate has started. */
Str hook_line_for_run(const AgentRun *run);

/* Sets the variables that switch the shared entries on and give the hook its way to the gate, under
 * names that the agent lets through. Once the gate has started. */
void hook_set_variables(const AgentRun *run, const Agent *agent, RunPlan *plan);

/* Writes one item of the list `hooks.<agent->hook_event>`, which runs `command` before every tool.
 * For an agent whose settings are JSON. */
void hook_entry_write(JsonWriter *json, const Agent *agent, Str command);

/* That item as text, with the adapter's `shared_line`. */
Str hook_entry_shared(Arena *arena, const Agent *agent, Str executable);

/* A plugin or extension that holds nothing but hooks. */
typedef struct HookBundle {
    const Agent *agent;
    Str folder;
    const char *manifest;     /* its path in the folder */
    Str tool_line;            /* runs before every tool; may be empty */
    const char *prompt_event; /* what the agent calls the moment before a prompt is sent */
    Str prompt_line;
    const char *module; /* of code, beside the list of hooks; may be NULL */
} HookBundle;

void hook_entry_add_bundle(Arena *arena, const HookBundle *bundle, PlannedFileList *files);
