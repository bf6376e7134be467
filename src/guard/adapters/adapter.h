/* The coding agents that are guarded through a hook of their own. Each has a row in
 * catalog/agents.c and a folder here of the same name, which defines `const Adapter NAME_adapter`:
 * how its tool calls are read, how it is answered and how the hook is installed for one run. The
 * build finds the folders, so there is no list of them to edit. */
#pragma once

#include "formats/json_writer.h"
#include "guard/adapters/plan.h"
#include "guard/adapters/tool_call.h"

/* Whether the agent can put a hook's question to its user. */
typedef enum Approval {
    APPROVAL_NEVER,
    APPROVAL_WHEN_INTERACTIVE,
    APPROVAL_OR_DENIAL, /* it denies by itself when nobody is there */
} Approval;

typedef struct Adapter {
    /* Answering a call. */

    const char *variable_prefix; /* that gets our variables through to the hook; may be NULL */
    Approval approval;
    const AgentTool *tools; /* ends with a zeroed row */
    /* Gives an MCP tool the name "mcp__SERVER__TOOL". NULL where it has that already. */
    Str (*tool_name)(Arena *arena, const Value *payload);
    /* Reads a payload that has a `prompt` in place of a tool: adds an action for each file that the
     * agent has put into that. NULL where the hook is sent none. */
    bool (*read_prompt)(ToolCall *call, const Host *host, const Value *payload, Error *error);
    /* Adds the members that deny a call, or put it to the user. */
    void (*write_ruling)(JsonWriter *json, Ruling ruling, Str reason);
    /* Whether the shell that started the hook may have printed something from a start-up file. The
     * agent would then fail to parse a ruling, and go ahead. NULL where that cannot happen. */
    bool (*shell_may_print)(const Environment *environment);
    /* What it calls the moments after a tool has run, separated by spaces. In a confined run, the
     * hook then tells the model of the kernel's denials. */
    const char *after_events;
    /* What the tool of such a payload said as it failed, where the agent would then drop what the
     * hook adds. The denials follow that in a ruling instead. May be NULL. */
    Str (*failure_of)(const Value *payload);

    /* A variable that it gives its commands, and does not have itself. */
    const char *command_mark;

    /* Its settings. Lists are separated by spaces, and may be NULL. */

    const char *hook_variables;  /* that can switch its hook off */
    const char *proxy_variables; /* of its own, that name a proxy */
    /* Adds what a hook in its settings has besides the command. NULL where they are not JSON. */
    void (*write_hook_options)(JsonWriter *json, int timeout_seconds, bool may_block);
    /* The hook's line for a file that other sessions read too, where it must do nothing. The agent
     * runs a line once however many files have it. Needed where its row `shares_settings`. */
    Str (*shared_line)(Arena *arena, const Agent *agent, Str executable);

    /* A run, whose `command.agent` is this one. Both add to a plan from plan_begin. */

    /* Refuses what would switch the hook off, or neutralises it. Writes nothing. */
    bool (*plan)(const AgentRun *run, RunPlan *plan, Error *error);
    /* Adds the hook, once the gate has started. It writes only what other runs share. */
    bool (*prepare)(const AgentRun *run, RunPlan *plan, Error *error);
    bool prepares_wrappers; /* `--hooks user` needs that too, as its settings may not be enough */

    /* Both NULL unless `prepare` writes outside the run's folders. */

    /* Undoes whatever that run noted. Called for every run, ended or killed. */
    bool (*undo)(Arena *arena, const Agent *agent, Str run_id, Str notes_folder, Error *error);
    /* Removes it unless a living run uses it, for when the dead have left no note. */
    bool (*remove_abandoned)(Arena *arena, const Host *host, const Agent *agent, Error *error);
} Adapter;

/* NULL for an agent that is not guarded. */
const Adapter *adapter_for(const Agent *agent);

/* The adapter's `plan`, after what every agent needs. */
bool adapter_plan(const AgentRun *run, RunPlan *plan, Error *error);

/* Keeps the Node hook out of the agent itself and what starts it, but not out of its commands. With
 * NULL, that is any guarded agent. */
void adapter_plan_runtime_hooks(const Agent *agent, RunPlan *plan);

/* Gives each adapter's `undo` its turn, even after one has failed. */
bool adapters_undo(Arena *arena, Str run_id, Str notes_folder, Error *error);
