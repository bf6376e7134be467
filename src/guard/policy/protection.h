/* The files that no policy can open to writing: the policies themselves, the log and the hooks. */
#pragma once

#include "guard/policy/action.h"

typedef struct Protection {
    Arena *arena;
    Os os;
    StrList paths;
    /* Links are looked up when something is first written, which keeps starting a run quick. */
    size_t resolved_count;
    StrList spellings;
    /* A file here would take the place of the preset in use. A folder would not. May be empty. */
    Str displacing;
} Protection;

/* A file, or a folder with all it holds. It need not exist. */
void protection_add(Protection *protection, Str path);

/* The protected path that the action would change, remove or put something in the place of; or the
 * empty string. */
Str protection_find(Protection *protection, Arena *scratch, const Action *action);
