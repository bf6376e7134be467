/* How far a version falls short of what is asked of it. */
#pragma once

#include "check/topics/toolchain/facts.h"

typedef struct Shortfall {
    Status status;
    const Demand *demand; /* the worst unmet; NULL when all are met */
} Shortfall;

Shortfall shortfall_of(const ToolchainFacts *facts, const Subject *subject, Str version);

/* The versions that meet the demand exactly. Without a dialect when it has no readable ones. */
Constraint demand_constraint(Arena *arena, const Demand *demand);

/* Those of all its demands that are more than a preference. */
ConstraintList subject_constraints(Arena *arena, const Subject *subject);

/* Whether a version as the program prints it meets the constraint, or cannot be told not to. */
bool version_meets(Arena *arena, const Subject *subject, Constraint constraint, Str version);

/* How many leading numbers make a release line: one for Node.js, two for Python. */
size_t subject_line_length(const Subject *subject);

/* Whether the subject is judged by its environment: one that is active, or that will do. */
bool subject_uses_environment(const ToolchainFacts *facts, const Subject *subject);

/* The version that the project would really get: its environment's, its delegate's or the copy's.
 */
Str subject_version(const ToolchainFacts *facts, const Subject *subject);

/* constraint_match, which falls back on the leading numbers of a version that it cannot read. */
Match match_printed_version(Arena *arena, Constraint constraint, Str version);
