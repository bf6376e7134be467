/* What the files of Gemini CLI's adapter share. */
#pragma once

#include "guard/adapters/hook_entry.h"

#define GEMINI_EXTENSIONS "extensions" /* in its settings folder */
#define GEMINI_PROMPT_EVENT "BeforeAgent"
/* Tells the hook of gemini_added_folders, one a line. */
#define GEMINI_FOLDERS_VARIABLE "GEMINI_CLI_SENTINELGATE_FOLDERS"

/* tools.c */

extern const AgentTool gemini_tools[];
Str gemini_tool_name(Arena *arena, const Value *payload);

/* urls.c */

/* Each different http or https URL, without the punctuation of the sentence round it. */
StrList gemini_prompt_urls(Arena *arena, Str text);

/* inclusions.c */

/* The adapter's `read_prompt`. */
bool gemini_read_prompt(ToolCall *call, const Host *host, const Value *payload, Error *error);

/* What each "@{...}" in a custom command's prompt names. The results point into the text. */
StrList gemini_included_paths(Arena *arena, Str prompt);

/* The paths in the headings that Gemini puts over a file which it adds to a prompt. */
StrList gemini_headed_paths(Arena *arena, Str prompt);

/* In a prompt to which Gemini has added files, what follows each "@" up to the next or the line's
 * end. The results point into the text. */
StrList gemini_mentions(Arena *arena, Str prompt);

/* settings.c: finding what would keep our extension's hook from running */

/* What the command line and the environment have settled. */
typedef struct GeminiChoices {
    Str home;              /* the folder that holds .gemini */
    Str sandbox;           /* the option's value; empty when it is not given */
    bool lists_extensions; /* which overrules those enabled and disabled for good */
} GeminiChoices;

/* Checks the system's, the user's and the project's files, whether it is trusted or not, and
 * protects them and the extension. */
bool gemini_settings_check(const AgentRun *run, RunPlan *plan, const GeminiChoices *choices,
                           Error *error);

/* Whether it keeps some variables from its commands, or as on GitHub nearly all. */
bool gemini_hides_variables(const AgentRun *run);

/* Whether one of the space-separated names is in the environment, or anywhere in a .env. */
bool gemini_may_have_variable(const AgentRun *run, const char *names);

/* Those that options and settings add to its workspace, where it also looks for a relative path. */
StrList gemini_added_folders(const AgentRun *run);

/* inline_shell.c */

/* Has the lines that Gemini runs without a tool call put to the hook, which `line` starts. */
bool gemini_inline_shell_add(const AgentRun *run, RunPlan *plan, Str line, Error *error);

/* Whether BASH_ENV names a file that may print something. */
bool gemini_start_up_may_print(const Environment *environment);

/* extension.c */

/* Installs or mends the extension, with these hooks, and adds its lock to the plan. */
bool gemini_extension_join(const AgentRun *run, RunPlan *plan, EventHookList hooks, Error *error);

/* The adapter's `undo` and `remove_abandoned`. */
bool gemini_extension_leave(Arena *arena, const Agent *agent, Str run_id, Str notes_folder,
                            Error *error);
bool gemini_extension_remove_abandoned(Arena *arena, const Host *host, const Agent *agent,
                                       Error *error);
