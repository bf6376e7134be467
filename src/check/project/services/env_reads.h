/* Joining what code and settings files do with variables to a project's needs. */
#pragma once

#include "check/project/reader.h"

/* Gives each env need the read of its name that counts, and adds a need for a variable that no
 * example lists, but without which the project fails at its start. */
void env_reads_apply(Arena *arena, Project *project, VariableReadList reads);

/* The variables that a folder's settings files name without a default: Prisma's, Spring's. */
void env_reads_in_settings(const Reader *reader, Str folder, VariableReadList *reads);
