/* What the index offers of a package: by the lockfile where that lists files, and otherwise by the
 * catalog. */
#pragma once

#include "check/runtimes/python/selection.h"

typedef struct Offer {
    Str floor; /* ranges of Python outside which it cannot be installed; may be empty */
    Str ceiling;
    bool is_known;     /* that it has wheels; the rest counts only then */
    PythonLines lines; /* that have one on this system */
    bool has_source;
    bool is_older_than_known; /* so that `lines` may claim too much */
    bool does_without_compiler;
} Offer;

Offer python_offer(Arena *arena, const Host *host, const Selected *package);

/* The one version that a requirement allows, without a local part; otherwise the empty string. */
Str python_pinned_version(Constraint versions);
