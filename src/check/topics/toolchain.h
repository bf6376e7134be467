/* Runtimes and tools: are they here, do they start, and are they the right version? */
#pragma once

#include "check/context.h"

typedef struct ToolchainFacts ToolchainFacts;

ToolchainFacts *toolchain_gather(const CheckContext *check);

/* Looks up the needs that the project has gained since toolchain_gather. */
void toolchain_gather_more(ToolchainFacts *facts);

void toolchain_judge(const ToolchainFacts *facts, FindingList *findings);

/* Once the probes have ended: adds the needs that follow from their answers, and gathers those. */
void toolchain_imply(ToolchainFacts *facts, Project *project);
