/* The questions asked of each subject, one file each. */
#pragma once

#include "check/topics/toolchain/facts.h"

/* Can its ranges and pins be read, and can any version meet them all? */
void judge_declarations(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

/* Do its overrides point at something, and is it clear which copy runs? */
void judge_copies(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

/* Is it there, and does it start? False when it does, and nothing was added. */
bool judge_absence(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

/* Is it the right version, and on PATH? Adds exactly one finding. */
void judge_version(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

/* Will something else supply the version that `finding` complains of? If so, turns the finding
 * into a pass or a warning with its fix, and returns true. `unmet` may be NULL. */
bool judge_supply(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                  Finding *finding);

/* For the above: makes the finding a warning that ends with `prospect`, and adds the remedy. */
void supply_soften(const ToolchainFacts *facts, Finding *finding, const char *prospect,
                   Remedy remedy);
