/* Telling the user how to install a tool. Package names come from the catalog, never a guess.
 *
 * The system's package comes first, then Homebrew's, npm's, pipx's, Cargo's or Go's. */
#pragma once

#include "check/context.h"
#include "check/machine/installers.h"

/* Adds this system's install command to the finding's fix, and the other ways to its hints. Does
 * no I/O: `installers` is from installers_find, called while gathering. */
void install_advise(const CheckContext *check, const Installers *installers, Str name,
                    Finding *finding);

/* Only the fix. False, with nothing added, when no installer here is known to have the tool. */
bool install_add_commands(const CheckContext *check, const Installers *installers, Str name,
                          StrList *fix);

/* Adds the command by which this system's own package manager installs its entry of `packages`,
 * which may be several words. False, with nothing added, where it has none. */
bool install_add_system_package(const CheckContext *check, const Installers *installers,
                                const char *const packages[INSTALLER_COUNT], StrList *fix);

/* Installs the tool again. False, with nothing added, unless a package put `file` there. */
bool install_add_repair(const CheckContext *check, const Installers *installers, Str name, Str file,
                        StrList *fix);

/* Only the hints, less that of `unsuitable`, which may be INSTALLER_COUNT. */
void install_add_hints(const CheckContext *check, Str name, Installer unsuitable, Finding *finding);

/* Adds the command by which `installer` installs `package`, a quoted word. Where that is npm or
 * pipx and it is missing too, its own installation comes first. */
void install_add_package(const CheckContext *check, const Installers *installers,
                         Installer installer, Str package, StrList *fix);
