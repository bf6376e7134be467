/* Whether what is in node_modules suits this machine and the lockfile. Each of these fills in its
 * part of an Installation whose folder exists. `packages` is from node_modules_list. */
#pragma once

#include "check/topics/installation.h"

/* Packages for another system, and addons for another system or another Node.js. */
void node_find_misfit(const CheckContext *check, StrList packages, Installation *installation);

/* Versions that the lockfile does not name. Indirect packages are only read when it has changed
 * since the last install. */
void node_find_stale(const CheckContext *check, StrList packages, Installation *installation);
