/* What is particular to Poetry, as its releases 1.3 and 2.2 behave. */
#pragma once

#include "check/runtimes/python/python.h"
#include "check/runtimes/python/virtualenv.h"

/* Declares the oldest Poetry that can read the project's files. */
void poetry_read_floor(const ProjectPart *part, const PythonLock *lock);

/* The one that `poetry env info -p` names; nothing in it is read. `active` is
 * the shell's environment, or empty. */
Virtualenv poetry_environment(const CheckContext *check, const PackageSet *set, Str active);
