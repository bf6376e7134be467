/* Whether the project itself can be installed, as a package. Many an application has a manifest
 * from which its build backend finds nothing to build, or too much. */
#pragma once

#include "check/project/part.h"

bool python_is_installable(const ProjectPart *part);
