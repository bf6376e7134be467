/* Fixes that get another Python. It serves a project through its virtualenvs, so they make those
 * too. Most of these are hooks of Quirks. */
#pragma once

#include "check/runtimes/python/destination.h"
#include "check/runtimes/quirks.h"

bool python_supply(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                   Finding *finding);
bool python_use_install(const ManagerFix *fix, const Install *install, bool can_select);
void python_after_install(const ManagerFix *fix);

/* Leaves out of a plan the emptying of a virtualenv for a version that is only preferred. */
void python_spare_virtualenv(const ToolchainFacts *facts, const Subject *subject,
                             FindingList *findings);

/* The Python that makes the subject's virtualenvs where no fix brings another. */
BasePython python_usual(const ToolchainFacts *facts, const Subject *subject, BasePython on_path);
