/* The version that a fix should get. */
#pragma once

#include "check/topics/toolchain/facts.h"

typedef struct Target {
    ConstraintList constraints; /* as many of the subject's as can be met together */
    Str version;                /* a release line where its newest will do, else exact */
    Str exact;                  /* for managers that take no line */
} Target;

/* `unmet`, which may be NULL, is the demand that must be met whatever else gives way. The versions
 * are empty when nothing constrains them and no line of the tool is known. */
Target target_for(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet);

bool target_accepts(Arena *arena, const Subject *subject, const Target *target, Str version);

/* The newest working candidate that the target accepts, preferring one from the manager in charge.
 * With `must_be_used`, only those that something picks by itself count;
 * otherwise only stable releases do, unless the project asks for another. NULL when there is none.
 */
const Candidate *target_candidate(Arena *arena, const Subject *subject, const Target *target,
                                  bool must_be_used);

/* Whether the system's own package of the subject is known to be acceptable. */
bool target_accepts_system_package(const ToolchainFacts *facts, const Subject *subject,
                                   const Target *target);
