/* What compiling the project's own extension modules asks of a machine. */
#pragma once

#include "check/project/part.h"
#include "check/runtimes/python/marker.h"

/* Something that compiles, and the grounds for what it needs. */
typedef struct ModuleBuild {
    const ProjectPart *part;
    Source source;
    bool is_doubtful;
} ModuleBuild;

Need module_needs_tool(const ModuleBuild *build, const char *name);

/* And Python's headers. */
void module_needs_compiler(const ModuleBuild *build, bool is_cxx);

/* One outside the catalog may be Windows' own, or built by the project, and is left out. */
void module_needs_library(const ModuleBuild *build, Str name, LibrarySpelling spelling);

/* `manifest` is relative to the part. One beside pyproject.toml is read as any other is. */
void module_needs_rust(const ModuleBuild *build, Str manifest);

/* Reads a setup.py, and gives whether it compiles C. `entries` names the functions that the
 * backend calls. */
Certainty setup_build_read(const ProjectPart *part, Str file, Str entries);

/* Likewise for one of `cffi_modules`: "path/build.py:ffi". */
bool setup_build_read_cffi(ModuleBuild build, Str builder);

/* Whether its manifest says so. Other projects are spared the reading of their modules. */
bool python_is_binding(const ProjectPart *part);

/* Declares what the modules in `folders` load. */
void python_binding_read(const ProjectPart *part, StrList folders);
