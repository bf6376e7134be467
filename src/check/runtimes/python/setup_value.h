/* What an expression in a setup.py comes to in a plain `pip install .` on one machine. */
#pragma once

#include "base/map.h"
#include "check/runtimes/python/marker.h"

/* False, None and 0 are the empty text, and a list is its items with a space after each. */
typedef struct SetupValue {
    bool is_known;
    Str text;
} SetupValue;

typedef struct SetupScope {
    Arena *arena;
    const Host *host;
    Map variables; /* of SetupValue */
} SetupScope;

/* Unknown for anything but literals, variables, logic, and questions about the system, the
 * arguments and the environment; also past MARKER_DEPTH_LIMIT brackets. */
SetupValue setup_value(const SetupScope *scope, Str expression);

Certainty setup_truth(const SetupScope *scope, Str expression);
