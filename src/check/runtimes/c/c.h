/* C and C++. A build file is no manifest, since a project of any language may carry one, so the
 * root is asked apart. */
#pragma once

#include "check/project/part.h"

/* The build file most likely meant, where the root is a C or C++ project; otherwise empty. */
Str c_build_file(const Reader *reader);

/* Declares what the build that starts at that file needs. */
void c_read_project(const ProjectPart *root, Str file);

/* The same for a CMakeLists.txt or meson.build that another language's installer runs: compilers,
 * libraries and programs, but not CMake, Meson or Ninja. `file` is relative to the root, and
 * `brought` names the packages that the installer brings for the build. */
void c_read_build(const ProjectPart *part, Str file, Str brought);

/* Doubtful needs for the libraries whose headers the C and Cython sources in `folders` include. */
void c_read_includes(const ProjectPart *part, StrList folders);
