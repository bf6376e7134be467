/* What a project's settings say of its database. */
#pragma once

#include "check/project/reader.h"

/* Whether the folder's program runs on SQLite or the like until it is told otherwise. */
bool databases_default_to_file(const Reader *reader, Str folder);
