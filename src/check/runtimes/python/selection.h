/* The packages that a default install would bring to one machine. */
#pragma once

#include "check/runtimes/python/python.h"

typedef struct Selected {
    Str name;
    Constraint versions; /* "==1.2" where it is locked */
    Source source;
    const LockedPackage *locked; /* or NULL */
    bool is_direct;              /* and not only for development */
    bool is_doubtful;            /* under a marker that cannot be evaluated */
} Selected;

typedef LIST(Selected) SelectedList;

/* By the lockfile, or else by the direct requirements alone. `python` may be empty. */
SelectedList python_select(Arena *arena, const Host *host, const PythonSet *set, Str python);
