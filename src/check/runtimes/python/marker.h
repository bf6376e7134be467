/* Environment markers (PEP 508): `sys_platform == "win32" and python_version < "3.11"`. */
#pragma once

#include "platform/host.h"

enum { MARKER_DEPTH_LIMIT = 32 };

/* In the order in which `or` takes the greater, and `and` the lesser. */
typedef enum Truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } Truth;

/* For CPython of version `python`, which may be empty, with no extra asked for. An empty marker
 * holds. One that is malformed or nested too deeply is unknown. */
Truth marker_holds(Arena *arena, Str marker, const Host *host, Str python);
