/* System libraries: are they where the build will look, and of the right version? */
#pragma once

#include "check/topics/toolchain.h"

typedef struct LibraryFacts LibraryFacts;

/* Adds the need for pkg-config where a library is looked for with it, and gathers that. */
void libraries_imply(const CheckContext *check, ToolchainFacts *toolchain, Project *project);

LibraryFacts *libraries_gather(const CheckContext *check, ToolchainFacts *toolchain);
void libraries_judge(const CheckContext *check, const LibraryFacts *facts, FindingList *findings);
