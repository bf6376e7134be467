/* Which statements of a setup.py, which is never run, a plain `pip install .` would come to. */
#pragma once

#include "check/runtimes/python/marker.h"

/* Blocks and calls nested deeper than this are not followed, nor what lies past that size. */
enum { SETUP_DEPTH_LIMIT = 64, SETUP_SIZE_LIMIT = 256 * 1024 };

typedef struct SetupStatement {
    Str code; /* with its line ends, but without comments and the text of long strings */
    int line;
    size_t indent;
    Certainty reach;
} SetupStatement;

typedef LIST(SetupStatement) SetupFlow;

/* In the order written. `entries` is text whose names are called from outside; it may be empty. */
SetupFlow setup_flow(Arena *arena, const Host *host, Str script, Str entries);

typedef struct SetupPlace {
    int line;
    Certainty reach; /* SURELY_NOT where there is none */
} SetupPlace;

/* The first of the surest places where one of the space-separated names is used: not imported,
 * defined, or set to nothing. */
SetupPlace setup_flow_find(SetupFlow flow, const char *names);

/* Whether the script carries on when compiling fails. */
bool setup_flow_forgives_compiler(SetupFlow flow);
