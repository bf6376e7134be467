/* How a project uses a system library. Plain data. */
#pragma once

#include "catalog/libraries.h"

/* A need's `alternatives` are spelled as its subject is, and its constraint is the version. */
typedef struct LibraryUse {
    LibrarySpelling spelling;
    bool is_only_loaded; /* when the project runs, so the shared library will do without headers */
    bool is_exact;       /* the build looks by this name alone, be it in the catalog or not */
    bool asks_config;    /* the build fails unless its config program, if it has one, is on PATH */
} LibraryUse;
