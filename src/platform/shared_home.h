/* Telling hosts apart where they share a file system.
 *
 * Such a file system may not carry a folder's lock to another host, and never carries the shared
 * memory of SQLite's journal (https://sqlite.org/wal.html). So there each host has a state folder
 * of its own, and a folder that stands for a live run says whose it is.
 */
#pragma once

#include "platform/host.h"

/* Whether other hosts may be using the file system that holds `path`, or would once it is made. */
bool path_may_be_shared(Arena *arena, Str path);

/* The state folder, or where that may be shared, this host's folder within it. */
Str shared_home_own_state(Arena *arena, const Host *host);

/* That one first, then the state folder itself if it differs, then those of other hosts. */
StrList shared_home_all_states(Arena *arena, const Host *host);

/* For the name of a folder in `parent` that a run keeps locked while it lives. It ends in "@". */
Str shared_home_mark(Arena *arena, Str parent);

/* Whether that run may be alive: the folder is locked, or its lock could not be seen from here. */
bool shared_home_is_held(Arena *arena, Str folder);

/* For each system's side. `path` exists. */
bool file_system_is_shared(Arena *arena, Str path);
