/* Getting npm, pnpm, Yarn or Bun, in a release that runs on the Node.js that the fixes leave.
 *
 * npm installs them all. Corepack is left to those who have enabled it: it takes only exact
 * versions, writes into package.json, and refuses a mirror that passes on no signatures. */
#pragma once

#include "check/runtimes/quirks.h"

bool node_is_run_by_corepack(const Subject *manager);

/* The release of Yarn that the project carries, which any Yarn hands over to; or the empty string.
 */
Str node_yarn_script(const ToolchainFacts *facts, const Subject *yarn);

/* A Quirks.fix_version. */
bool node_manager_fix(const ToolchainFacts *facts, const Subject *manager, const Target *target,
                      Finding *finding);

/* A Quirks.judge_more: gets the manager again where a change of Node.js would take it away. */
void node_manager_follow(const ToolchainFacts *facts, const Subject *manager,
                         FindingList *findings);

/* The finding whose fix brings another Node.js for the folder, or NULL. */
Finding *node_replacement(const ToolchainFacts *facts, Str folder, FindingList findings);
