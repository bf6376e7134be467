/* Finding the external programs that a project's own code runs. */
#pragma once

#include "check/project/project.h"

/* Adds a tool need for each such program, notes which variables the code cannot do without, and
 * sets `folder_count`. It is apart from project_read so that probes can run meanwhile. `os` decides
 * which tools belong to other systems. */
void project_scan_sources(Arena *arena, Os os, Project *project);

/* The same with a time limit of the caller's. A scan that reaches it keeps what it has found and
 * adds a Problem. */
void project_scan_sources_within(Arena *arena, Os os, int time_limit_ms, Project *project);
