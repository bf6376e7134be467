/* What a source file is sure to include on this system. */
#pragma once

#include "check/runtimes/c/build.h"

typedef struct Include {
    Str header;
    bool is_quoted;
    Source source;
} Include;

typedef LIST(Include) IncludeList;

/* Those near its start that no condition can leave out. Where every branch of a condition includes
 * a header of one library, the first of them stands for all. */
IncludeList source_includes(Build *build, Str file);
