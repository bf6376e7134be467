/* The program that a run starts: where it is, what will interpret it, and what it uses. */
#pragma once

#include "platform/child_command.h"

typedef enum HookRuntime { RUNTIME_OTHER, RUNTIME_PYTHON, RUNTIME_NODE, RUNTIME_BUN } HookRuntime;

typedef struct Program {
    Str path;      /* absolute, with links kept */
    StrList words; /* what it is started with, its own name first */
    HookRuntime runtime;
    Str interpreter;   /* the runtime's name or path, through a "#!" line or `env` */
    Str hook_obstacle; /* what keeps the runtime's hook from loading: "python -I", "env -i" */
    /* For each runtime, its hook's variable if the command line replaces or unsets that. */
    const char *lost_variables[RUNTIME_BUN + 1];
} Program;

/* A word with a folder in it is a path. Any other is looked for on PATH as a shell would, and then
 * in the other tiers. Returns the empty string when there is no such file; what is returned may
 * not be executable. */
Str program_find(Arena *arena, const Host *host, Str word);

/* Finds the first of `words` and looks at it. False when there is no such file, and
 * `*program` is then what the words alone say. */
bool program_identify(Arena *arena, const Host *host, StrList words, Program *program,
                      Error *error);

/* More thorough than `runtime`, which looks only at a file's two ends: this may read all of it. */
bool program_is_bun(Arena *arena, const Program *program);

/* The word, also within a shell line, that would run the rest as another user; or nothing. */
Str program_user_switcher(Arena *arena, const Program *program);

/* "Python", "Node" or "Bun"; the empty string for any other. */
const char *runtime_name(HookRuntime runtime);

/* A first guess at the agent framework, which the hooks refine from what is really imported:
 * "langchain", "crewai", "autogen", "openai-agents-sdk" or the empty string. It goes by the words
 * of the command, or failing that by the environment. The result is a literal. */
const char *framework_detect(Arena *arena, StrList words, const Environment *environment);

/* Asks a Python interpreter, by name or path, for its global and user site-packages folders that
 * exist. There are none when it fails or takes too long. */
StrList site_packages_find(Arena *arena, const Host *host, Str interpreter);
