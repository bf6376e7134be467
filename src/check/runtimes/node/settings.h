/* The settings of npm, pnpm and Yarn that change what an install needs. */
#pragma once

#include "check/project/certainty.h"
#include "check/topics/toolchain/facts.h"

typedef struct NodeSettings {
    const Value *npmrc;
    const Value *pnpm_workspace;
    Str yarnrc;
    bool is_yarn_1;
    const Value *user_npmrc; /* read when it is first asked */
    Map answers;             /* by name, since each package asks again */
} NodeSettings;

NodeSettings node_settings_read(const ProjectPart *part, Str manager);

/* A setting by its name in .npmrc: from the variables, else the project's files, else the user's
 * .npmrc. Empty when it is not set. */
Str node_setting(const CheckContext *check, const PackageSet *set, const char *name);

/* Whether the install stops at a package whose `engines` are not met. */
bool node_enforces_engines(const CheckContext *check, const PackageSet *set);

bool node_omits_development(const CheckContext *check, const PackageSet *set);

/* Whether pnpm downloads a Node.js of the project's choosing, and runs everything with that. */
bool node_is_supplied(const CheckContext *check, const PackageSet *set);

/* Whether the install runs the scripts of a dependency. */
Certainty node_runs_scripts(const ToolchainFacts *facts, const PackageSet *set, Str package);
