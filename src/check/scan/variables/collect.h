/* Collecting the reads of variables over a whole scan. A zeroed VariableScan is ready to start. */
#pragma once

#include "check/project/project.h"
#include "check/scan/walk.h"

typedef struct VariableScan {
    Map listed;
    struct {
        Arena arena;
        VariableReadList reads;
    } threads[WALK_THREAD_LIMIT];
} VariableScan;

void variable_scan_start(Arena *arena, const Project *project, VariableScan *scan);

/* For a file that the project ships. */
void variable_scan_file(VariableScan *scan, const WalkedFile *file, const SourceText *source);

/* Brings what was found, and what the settings files say, into the project's needs. */
void variable_scan_finish(Arena *arena, Project *project, VariableScan *scan);
