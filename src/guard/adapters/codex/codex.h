/* What the files of Codex's adapter share. */
#pragma once

#include "guard/adapters/hook_entry.h"

enum { CONFIGURATION_SIZE_LIMIT = 16 * 1024 * 1024 };

/* new_folder.c */

/* For a confined Codex with a screen: lets it start in a folder that it has no word on. */
void codex_open_new_folder(const AgentRun *run, RunPlan *plan, Str folder);

/* tools.c */

extern const AgentTool codex_tools[];

/* patch.c */

#define PATCH_BEGIN "*** Begin Patch"

typedef LIST(ToolFile) ToolFileList;

/* Each file that a patch in Codex's format adds, updates, moves or deletes, with its part of the
 * text. The results point into `patch`. */
ToolFileList codex_patched_files(Arena *arena, Str patch);

/* trust.c */

/* Adds the override that trusts these hooks, after those that define them. Fails when Codex says
 * that it will not run the one before a tool, and warns of another. When it cannot be asked, the
 * fail mode decides between a warning and failing. */
bool codex_trust_hooks(const AgentRun *run, RunPlan *plan, EventHookList hooks, Error *error);
