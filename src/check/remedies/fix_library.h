/* Commands that get the user a system library. */
#pragma once

#include "check/machine/library_search.h"
#include "check/remedies/install.h"

/* The quoted names by which this system installs what `need` asks for, from the catalog. */
StrList fix_library_packages(const CheckContext *check, const Installers *installers,
                             const Need *need);

/* The apt package among the project's `system_packages` that supplies it, or the empty string. */
Str fix_library_evidence(const CheckContext *check, const Need *need);

/* Where the catalog has none. A name that follows from the project's own words, such as the package
 * that its CI installs, is left for a person to judge. */
void fix_library_by_hand(const CheckContext *check, const Installers *installers, const Need *need,
                         Finding *finding);

/* Points the build at a copy that is installed aside. */
void fix_library_aside(const CheckContext *check, const Need *need, const LibraryCopy *copy,
                       Finding *finding);
