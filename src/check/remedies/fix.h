/* Commands that get the user a suitable version, with the managers that this machine has.
 *
 * For a runtime, the first of these that applies: select an installed version; install one with the
 * manager in charge, or another that is here; take the system's package, if the runtime is missing
 * and the package is known to suit; install the version manager that the project uses, or the one
 * that serves every runtime, and then the runtime. No fix writes a pin into the project. */
#pragma once

#include "check/remedies/manager_fix.h"
#include "check/remedies/target.h"

/* Selects an installed version if one will do, and otherwise installs one. */
void fix_runtime(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                 Finding *finding);

/* Installs and selects the fix's version with that very manager. */
void fix_with_manager(ManagerFix *fix, const Manager *manager);

/* Whether fix_runtime would turn to the system's package manager. */
bool fix_takes_system_package(const ToolchainFacts *facts, const Subject *subject,
                              const Target *target);

/* Installs the version that .tool-versions or mise.toml lists. */
void fix_pinned_tools(const ToolchainFacts *facts, const Subject *subject, Finding *finding);

/* Installs what a shim was asked for and does not have. */
void fix_selection(const ToolchainFacts *facts, const Subject *subject, Finding *finding);

/* Installs a package manager or other tool that is missing, broken or of the wrong version. */
void fix_tool(const ToolchainFacts *facts, const Subject *subject, const Target *target,
              Finding *finding);

/* Names the packages of a missing program, but never one that is known not to suit. */
void fix_add_guidance(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                      Finding *finding);

/* Makes a copy that is off PATH the one that the shell runs. */
void fix_path(const ToolchainFacts *facts, const Copy *copy, Finding *finding);
