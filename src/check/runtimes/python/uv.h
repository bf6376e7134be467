/* When uv supplies a Python by itself, as its release 0.9 does. */
#pragma once

#include "check/remedies/target.h"

/* Whether it passes over the subject's own copy. It goes by the project's range and pin, and not by
 * what the dependencies need. */
bool uv_looks_for_another(const ToolchainFacts *facts, const Subject *python);

/* Reads the settings that uv_supply goes by, into the subject's `details`. */
void uv_gather(const ToolchainFacts *facts, Subject *python);

/* Whether it might choose another Python than the fix's, unless that is named to it. */
bool uv_must_be_told(const ToolchainFacts *facts, const Subject *python);

/* Adds the fix but for the virtualenvs, and makes the finding a warning where uv needs none. */
void uv_supply(const ToolchainFacts *facts, const Subject *python, const Target *target,
               Finding *finding);
