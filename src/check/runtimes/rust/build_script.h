/* What a package's build.rs asks of the machine, read from its text by following `main`. */
#pragma once

#include "check/project/certainty.h"
#include "check/runtimes/rust/packages.h"

typedef struct BuildScript BuildScript;

/* Declares the libraries that it probes for or links. NULL for a package that has none. */
BuildScript *build_script_read(const CargoWorkspace *workspace, const CargoPackage *package);

/* Whether it calls into the dependency that has this key. `script` may be NULL. */
Certainty build_script_uses(const BuildScript *script, Str key);
