/* What a project's CI, Dockerfile, dev container and README use. None of it binds. */
#pragma once

#include "check/project/part.h"

/* After every manifest has been read. Declares a preference for each runtime whose version the
 * project leaves open. Where the project compiles, fills in its `system_packages`, and declares the
 * libraries among them that it seems unable to do without. Otherwise nothing is read. */
void hints_read(const ProjectPart *root);
