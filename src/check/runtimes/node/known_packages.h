/* The needs of the dependencies that catalog/dependencies/npm.h knows, and of node-gyp. */
#pragma once

#include "check/runtimes/node/node_set.h"

void node_known_packages_imply(ToolchainFacts *facts, const PackageSet *set, NodeUseList uses,
                               NeedList *needs);

/* The programs that node-gyp builds with, each as a copy of `model`. On macOS, native_modules.h
 * answers for them all. */
NeedList node_gyp_needs(Arena *arena, Need model);

/* Reports the headers of Node.js that node_known_packages_imply found absent. */
void node_headers_judge(const ToolchainFacts *facts, FindingList *findings);
