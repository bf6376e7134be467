/* conda and pixi, whose environments hold Python, compilers and libraries. Beside another way to
 * install the project they are only an alternative, until pixi's environment has been made. */
#pragma once

#include "check/runtimes/quirks.h"

/* Whether one of them is how this part is installed, so that the host's Python is not asked for. */
bool conda_supplies(const ProjectPart *part);

/* The rest is what the files here share. */

/* The `details` of a package set. */
typedef struct CondaSet {
    Str manifest;
    const Value *platforms; /* of a pixi workspace */
} CondaSet;

bool conda_gather_installation(const CheckContext *check, const PackageSet *set,
                               Installation *installation);

extern const Quirks conda_quirks[];

/* Adds a finding where a pixi workspace leaves out this machine. */
void conda_judge(const ToolchainFacts *facts, FindingList *findings);
