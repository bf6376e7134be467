/* Telling the user how to install a tool. Package names come from the catalog, never a guess.
 *
 * The system's package comes first, then Homebrew's, npm's, pipx's, Cargo's or Go's. */
#pragma once

#include "check/context.h"
#include "check/machine/installers.h"

/* Adds this system's install command to the finding's fix, and the other ways to its guidance. Does
 * no I/O: `installers` is from installers_find, called while gathering. */
void install_advise(const CheckContext *check, const Installers *installers, Str name,
                    Finding *finding);

/* Only the fix. False, with nothing added, when no installer here is known to have the tool. */
bool install_add_commands(const CheckContext *check, const Installers *installers, Str name,
                          RemedyList *fix);

/* Adds the command by which this system's own package manager installs its entry of `packages`,
 * which may be several words. False, with nothing added, where it has none. */
bool install_add_system_package(const CheckContext *check, const Installers *installers,
                                const char *const packages[INSTALLER_COUNT], RemedyList *fix);

/* Installs the tool again. False, with nothing added, unless a package put `file` there. */
bool install_add_repair(const CheckContext *check, const Installers *installers, Str name, Str file,
                        RemedyList *fix);

/* Only the guidance, less that of `unsuitable`, which may be INSTALLER_COUNT. */
void install_add_guidance(const CheckContext *check, Str name, Installer unsuitable,
                          Finding *finding);

/* Adds the command by which `installer` installs `package`, a quoted word. Where that is npm or
 * pipx and it is missing too, its own installation comes first. */
void install_add_package(const CheckContext *check, const Installers *installers,
                         Installer installer, Str package, RemedyList *fix);

/* Adds what a download with curl needs first. */
void install_add_curl(const CheckContext *check, const Installers *installers, RemedyList *fix);

/* Fetches one program into `file`, and makes it executable. Both are quoted words. */
void install_add_download(const CheckContext *check, const Installers *installers, Str address,
                          Str file, RemedyList *fix);
