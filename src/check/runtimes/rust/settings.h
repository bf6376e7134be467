/* The project's .cargo/config.toml. */
#pragma once

#include "check/project/part.h"

typedef struct CargoSettings {
    Str triple;             /* that is built for */
    const Value *variables; /* [env]; may be NULL */
    bool heeds_floors;      /* of dependencies, when it picks their versions */
} CargoSettings;

/* Declares the linker, which is `cc` unless the file names another, any wrapper of the compiler,
 * and the standard library of a target other than this machine. */
CargoSettings cargo_settings_read(const ProjectPart *part);
