/* Environment markers (PEP 508): `sys_platform == "win32" and python_version < "3.11"`. */
#pragma once

#include "check/project/certainty.h"
#include "platform/host.h"

enum { MARKER_DEPTH_LIMIT = 32 };

/* For CPython of version `python`, which may be empty, with no extra asked for. An empty marker
 * holds. One that is malformed or nested too deeply is unknown. */
Certainty marker_holds(Arena *arena, Str marker, const Host *host, Str python);
