/* Python requirements (PEP 508): `name[extra] >=1.0, <2 ; python_version < "3.11"`. */
#pragma once

#include "base/str.h"

typedef struct Requirement {
    Str name;
    Str extras;    /* what stands between the brackets */
    Str specifier; /* empty for any version, and for `name @ URL` */
    Str marker;    /* the condition after `;`, not evaluated */
} Requirement;

/* Also takes a line of a requirements file with its comment and options. False for a line that
 * names no package: an option, a path, a bare URL. The parts point into `text`. */
bool requirement_parse(Str text, Requirement *requirement);

/* The spelling under which equal names compare equal (PEP 503): "Foo_Bar" becomes "foo-bar". */
Str requirement_normalize_name(Arena *arena, Str name);
