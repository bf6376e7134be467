/* The commands that fill node_modules. None writes a lockfile or package.json, or asks anything. */
#pragma once

#include "check/context.h"

RemedyList node_install_commands(const CheckContext *check, const PackageSet *set);

/* Compiles or downloads the addons again, for the Node.js in use. */
Remedy node_rebuild_command(const PackageSet *set);

/* What comes before the command of an installed package. */
const char *node_package_runner(const PackageSet *set);
