/* System libraries. */
#pragma once

#include "check/topics/toolchain.h"

typedef struct LibraryFacts LibraryFacts;

LibraryFacts *libraries_gather(const CheckContext *check, ToolchainFacts *toolchain);
void libraries_judge(const CheckContext *check, const LibraryFacts *facts, FindingList *findings);
