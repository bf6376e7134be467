/* What a project's CI, Dockerfile, dev container and README use. None of it binds. */
#pragma once

#include "check/project/part.h"

/* After every manifest has been read. */
void hints_read(const ProjectPart *root);
