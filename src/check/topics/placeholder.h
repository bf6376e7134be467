/* Telling what a variable is for, and whether it holds a real value, by its name and text alone. */
#pragma once

#include "check/project/services/env_files.h"

/* Values that were written to be replaced: "changeme", "your-api-key-here", "<token>". */
bool is_placeholder(Arena *arena, Str name, Str value);

/* "****" */
bool is_starred_out(Str value);

bool is_name_of_secret(Arena *arena, Str name);
bool is_name_of_address(Arena *arena, Str name);

/* Whether all that could be a secret in a file, comments included, is a placeholder or a default
 * that anybody would guess. */
bool holds_only_defaults(Arena *arena, const EnvFile *file);
