/* The optional .sentinel-env.toml. It is lists of names and numbers, and can run nothing. */
#pragma once

#include "check/project/reader.h"

#define SETTINGS_FILE ".sentinel-env.toml"

/* Reads the file and adds its tools and libraries. A mistake becomes a Problem, and the rest still
 * counts. */
void settings_read(const Reader *reader);

/* Once the other sources have been read: adds its ports and variables, unless they are known
 * already, and marks the needs that it calls optional. */
void settings_apply(const Reader *reader);

/* Whether the project's settings ask not to hear about this rule or subject. */
bool settings_silence(const Project *project, Str rule, Str subject);

/* Whether they mark the subject as optional, so that it warns at most. */
bool settings_make_optional(const Project *project, Str subject);
