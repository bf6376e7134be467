/* Finding a version's row in the tables of catalog/dependencies/npm.h. */
#pragma once

#include "catalog/dependencies/npm.h"

/* `index` is from npm_engines_index. NULL where no row fits. */
const NpmEngines *npm_engines_find(Arena *arena, const Map *index, Str name, Str version);

Str npm_answer_for(Arena *arena, const NpmByRange *rows, Str version);
