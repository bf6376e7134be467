/* The rows of the catalog besides the runtimes. */
#pragma once

#include "catalog/tools.h"

#define JVM_NO_PERFORMANCE_FILE "-XX:-UsePerfData" /* a JVM otherwise writes one under /tmp */

/* The package managers and build tools of each language. */
extern const Tool language_tools[];
extern const size_t language_tool_count;

/* Compilers, build systems and code generators. */
extern const Tool build_tools[];
extern const size_t build_tool_count;

/* Everything else: git, Docker, database clients, converters, cloud tools... */
extern const Tool other_tools[];
extern const size_t other_tool_count;
