/* Whether a project is meant to run on this machine itself or in containers. */
#pragma once

#include "check/project/reader.h"

/* Once all needs are known: decides the way unless it was asked for, and sets aside the needs of
 * the other. */
void way_apply(const Reader *reader);
