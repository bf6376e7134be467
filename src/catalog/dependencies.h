/* What well-known packages need of a machine, beyond what their own manifests say. Each
 * language's rows are in dependencies/. */
#pragma once

#include "base/map.h"

/* Lists are separated by spaces, and any may be NULL. In the first four, `a|b` means either. */
typedef struct KnownDependency {
    const char *names;     /* as its language normalises them */
    const char *libraries; /* of libraries.h, to build against */
    const char *tools;     /* to build with: "cc pkg-config" */
    const char *loads;     /* libraries that it loads when it runs */
    const char *programs;  /* that it starts when it runs */
    const char *systems;   /* where the row holds, of "linux macos windows"; NULL for all */
    const char *versions;  /* for which it holds, in the language's dialect; NULL for all */
    const char *with;      /* features, extras or other packages, one of which it takes to hold */
    const char *unless;    /* likewise, of which any one makes it void */
    bool asks_config;      /* its build finds a library only through pg_config or its like */
    bool is_doubtful;      /* so that it warns at most */
} KnownDependency;

typedef LIST(const KnownDependency *) KnownDependencyList;

/* From each name in `table`, which ends with a zeroed row, to its KnownDependencyList. */
Map dependencies_index(Arena *arena, const KnownDependency *table);
