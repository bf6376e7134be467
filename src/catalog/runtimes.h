/* The runtimes of the languages that `check` knows. Their rows are in runtimes.def. */
#pragma once

#include "catalog/tools.h"

/* All but the first two may be left out. Lists are separated by spaces. */
typedef struct Runtime {
    const char *type; /* of the projects that need it: "rust" */
    Tool tool;
    const char *programs;     /* that an installation of it holds besides its own */
    const char *unix_command; /* that starts it outside Windows, if not its name */
    const char *asdf_plugin;  /* where asdf's name for it is not mise's */

    const char *declared_in;  /* where a project says which versions it needs */
    const char *pin_prefixes; /* that may stand before a pinned version, and say nothing */
    const char *old_prefix;   /* that early versions had: Java 8 calls itself 1.8.0 */
    const char *vendor;       /* goes before a version to install, where builds go by vendor */
    const char *newest;       /* what its managers call the newest release, if not "latest" */
    const char *channels;     /* pins that name a kind of build, which its version then shows */

    bool is_interpreter;            /* a script's first line may name it */
    bool is_started_by_scripts;     /* as Maven's shell script starts Java */
    bool has_three_numbers;         /* no release has fewer */
    bool builds_for_other_versions; /* so a pin outside a range is no contradiction */
} Runtime;

enum {
#define RUNTIME(type, ...) RUNTIME_INDEX_##type,
#include "catalog/runtimes.def"
#undef RUNTIME
    RUNTIME_COUNT
};

extern const Runtime runtimes[RUNTIME_COUNT];

/* The runtime with exactly this name, or NULL. */
const Runtime *runtime_named(Str name);

/* The runtime that `name` is, comes with or is a version manager's name for; or NULL. */
const Runtime *runtime_holding(Str name);

/* The name that starts it on Windows, or elsewhere. */
Str runtime_command(const Runtime *runtime, bool is_windows);
