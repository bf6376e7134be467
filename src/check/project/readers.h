/* What project_read reads besides the languages' manifests, pins and settings; one file each. */
#pragma once

#include "check/project/part.h"

/* The tools that build files call for: make, cmake, just, turbo and nx. A tool is required where it
 * is the only way to build, and optional beside a language's own. */
void build_tools_read(const ProjectPart *root, bool has_language);

/* The database client that Prisma, Drizzle, Alembic or Django migrations imply. Adds an optional
 * need, and none for SQLite or where the files do not say which database it is. */
void databases_read(const ProjectPart *part);

/* What a plain `git clone` does not bring: submodules and Git LFS files. Sets the project's
 * `submodules` and `large_files`. */
void repository_read(const ProjectPart *root);

/* Sets `named_by` in each empty submodule whose folder one of the part's manifests or build scripts
 * uses. The readers of C builds do so for themselves. */
void submodule_uses_read(const ProjectPart *part);

/* What a project needs once it runs: variables, ports and the services it connects to. Adds the
 * env, port and service needs of each of the project's folders. */
void project_read_services(Arena *arena, const Host *host, Project *project);
