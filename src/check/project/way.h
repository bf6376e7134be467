/* Whether a project is meant to run on this machine itself or in containers. */
#pragma once

#include "check/project/project.h"

typedef struct Reader Reader;

/* Once all needs are known: decides the way, and sets aside the needs of the other. A way that was
 * asked for is taken if the project has it, so compare afterwards. */
void way_apply(const Reader *reader);

/* Adds a program that the project's code runs or its documentation asks for, to the needs or to
 * those set aside. For use after way_apply. */
void way_add_wrapped(Arena *arena, Project *project, Need need, bool is_from_documentation);

/* "native" or "docker". */
const char *way_name(Way way);

/* WAY_UNDECIDED for any other text. */
Way way_named(Str name);
