/* The policies that come with the program. "default" is also the built-in one. */
#pragma once

#include "base/str.h"

#define PRESET_NAMES "default read-only workspace audit-only"
#define PRESETS_BY_STRICTNESS "audit-only default workspace read-only"

/* A preset's YAML, or the empty string when there is none of that name. It is put together from
 * policies/, with the files and folders of catalog/agents.c where those have {{...}}. */
Str preset_text(Arena *arena, Str name);

/* A policy that extends the preset, with the rest of the short form in comments. */
Str preset_short_form(Arena *arena, Str name);
