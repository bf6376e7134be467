/* Commands that repair .env files. None of them shows a value or replaces one. */
#pragma once

#include "check/context.h"
#include "check/project/services/env_files.h"

typedef LIST(const Need *) NeedSelection;

/* The file in which a missing variable should be set. It may not exist yet. */
Str env_fix_destination(Arena *arena, const EnvFolder *folder, const EnvFile *example);

/* Copies a whole example, unless the destination exists by then. */
Remedy env_fix_copy(const CheckContext *check, Str example, Str destination, Stage stage);

/* Brings those of the `missing` variables that are still missing by then over from the example
 * that lists them all. False when only an editor can do that safely. */
bool env_fix_append(const CheckContext *check, const EnvFolder *folder, NeedSelection missing,
                    Str destination, Remedy *remedy);

/* Saves the file again as UTF-8 without a byte order mark. */
Remedy env_fix_encoding(const CheckContext *check, const EnvFile *file);
