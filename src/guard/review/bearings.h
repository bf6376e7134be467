/* Where a path lies, as seen from a run's project. */
#pragma once

#include "guard/undo/changes.h"
#include "platform/host.h"

/* Both are real paths, as a Change's are. Either may be empty. */
typedef struct Bearings {
    Str project;
    Str home;
} Bearings;

/* For a run that started in `folder`. */
Bearings bearings_of(Arena *arena, const Host *host, Str folder);

bool bearings_in_project(Bearings bearings, Str path);

/* "src/main.c", "~/notes.txt" or "/etc/hosts", without any token that is part of it. */
Str bearings_show(Arena *arena, Bearings bearings, Str path);

/* For a change that is a tool's routine, the place that stands for all such: a node_modules, a .git
 * or an agent's own folder. Empty for any other, which git's hooks and settings are. */
Str bearings_routine_place(Bearings bearings, const Change *change);
