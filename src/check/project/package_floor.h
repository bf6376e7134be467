/* Reading a row of catalog/dependencies/floors.h. */
#pragma once

#include "base/str.h"
#include "catalog/dependencies/floors.h"

/* The oldest runtime that `version` of a row's package installs on; empty where that is not known.
 */
Str package_floor(const PackageFloor *row, Str version);
