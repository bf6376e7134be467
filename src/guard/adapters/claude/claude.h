/* What the files of Claude Code's adapter share. */
#pragma once

#include "guard/adapters/hook_entry.h"

/* tools.c */

extern const AgentTool claude_tools[];

/* plugin.c */

#define CLAUDE_UNJUDGED "the shell lines of skills and the files named with @ go unjudged"

/* Adds the plugin, whose hooks run the line of `hook`, and in a confined run report too. */
void claude_plugin_add(const AgentRun *run, RunPlan *plan, EventHook hook);

/* settings.c: finding what in the settings would defeat the hook, and writing our own */

/* Each switches every hook off. */
#define CLAUDE_HOOK_SWITCHES "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE"

/* A variable that our settings set to the agent id, which shows that Claude accepted them. */
#define CLAUDE_SETTINGS_MARK "SENTINELGATE_SETTINGS"

/* Checks what the user gave to `--settings`; `settings` may be NULL. */
bool claude_settings_check_given(const AgentRun *run, Str source, const Value *settings,
                                 Error *error);

/* Checks the administrator's, the user's and the project's files, and protects them. */
bool claude_settings_check_files(const AgentRun *run, RunPlan *plan, Error *error);

/* Whether an administrator has forbidden `--plugin-dir`, with which Claude would not start. */
bool claude_settings_forbid_plugin(const AgentRun *run);

/* The text of the user's `--settings` with our hooks added. */
Str claude_settings_merge(const AgentRun *run, EventHookList hooks);
