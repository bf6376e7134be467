/* The versions of Node.js that a project's dependencies run on, and how much `engines` binds. */
#pragma once

#include "check/runtimes/node/node_set.h"
#include "check/topics/toolchain/facts.h"

/* Adds the few ranges that matter for the Node.js that was found, and for one that a fix would
 * install, and records the set's outlook. One blocks where the manager enforces it, or where the
 * tool that builds or runs the project will not start. */
void node_engines_imply(ToolchainFacts *facts, const PackageSet *set, NodeUseList uses,
                        NeedList *needs);

/* A Quirks.judge_demand: being newer than all of the project's own range only warns, unless the
 * manager enforces it. */
Status node_engines_judge(Arena *arena, const Subject *subject, const Demand *demand, Str version,
                          Status usual);
