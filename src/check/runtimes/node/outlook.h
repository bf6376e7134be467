/* The Node.js and the package manager that the fixes will leave, taken as known beforehand. */
#pragma once

#include "check/remedies/target.h"

typedef struct NodeOutlook {
    Str version;      /* "22.999.0" for the newest of a line; empty where nothing tells */
    bool is_new;      /* it is not the one in use now */
    bool is_packaged; /* it is yet to come from the system's package manager */
} NodeOutlook;

/* The subject for Node.js that serves a folder of the project, or NULL. */
Subject *node_subject(const ToolchainFacts *facts, Str folder);

/* `node` may be NULL. */
NodeOutlook node_outlook(const ToolchainFacts *facts, const Subject *node);

/* A release line as its newest release; a full version as it is. */
Str node_newest_of(Arena *arena, Str version);

/* The Node.js that a release or line of a package manager needs, where `node` is not that;
 * otherwise the empty string. */
Str node_wanted_by(Arena *arena, Str manager, Str version, Str node);

/* The release or line of a package manager to install: one that the target accepts and, if there is
 * such a one, that runs on `node`. */
Str node_manager_choice(Arena *arena, const Subject *manager, const Target *target, Str node);

/* The version of a package manager that the project will be installed with. */
Str node_manager_outlook(const ToolchainFacts *facts, const Subject *manager, Str node);
