/* Commands that get the user a suitable version, with the managers that this machine has.
 *
 * For a runtime, the first of these that applies: select an installed version; install one with the
 * manager in charge, or another that is here; take the system's package, if the runtime is missing
 * and the package is known to suit; install a version manager, and then the runtime. */
#pragma once

#include "check/remedies/target.h"

/* Selects an installed version if one will do, and otherwise installs one. */
void fix_runtime(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                 Finding *finding);

/* Whether fix_runtime would turn to the system's package manager. */
bool fix_takes_system_package(const ToolchainFacts *facts, const Subject *subject,
                              const Target *target);

/* Installs all that .tool-versions or mise.toml lists. */
void fix_pinned_tools(const ToolchainFacts *facts, const Subject *subject, Finding *finding);

/* Installs what a shim was asked for and does not have. */
void fix_selection(const ToolchainFacts *facts, const Subject *subject, Finding *finding);

/* Installs a package manager or other tool that is missing, broken or of the wrong version. */
void fix_tool(const ToolchainFacts *facts, const Subject *subject, const Target *target,
              Finding *finding);

/* Hints at the packages of a missing program, but never at one that is known not to suit. */
void fix_add_package_hints(const ToolchainFacts *facts, const Subject *subject,
                           const Target *target, Finding *finding);

/* Declares the installed version of a runtime that the project leaves open. */
void fix_declaration(const ToolchainFacts *facts, const Subject *subject, Str version,
                     Finding *finding);

/* Makes a copy that is off PATH the one that the shell runs. */
void fix_path(const ToolchainFacts *facts, const Copy *copy, Finding *finding);

/* The command that adds `line` to a pin file in the subject's folder. */
Str fix_pin_command(const ToolchainFacts *facts, const Subject *subject, const char *file,
                    Str line);

/* A pin file is obeyed by the manager in charge, so it must name what that has selected: "system"
 * where its shim passes on to another copy, and otherwise `version`. */
Str fix_selected_name(const Subject *subject, Str version);
