/* The threads that answer a run's stopped calls. */
#pragma once

#include "platform/confine.h"

typedef struct Supervisor Supervisor;

/* Gets ready in the background. */
Supervisor *supervisor_start(Arena *arena, Supervision supervision, Error *error);

/* Calls `start` on a thread whose children, and all of theirs, are confined. The first `exec` is
 * not judged. Call it at most once. */
bool supervisor_launch(Supervisor *supervisor, Overseer overseer, void (*start)(void *context),
                       void *context, Error *error);

/* The overseer is not called after this, and any call that is still made fails. */
void supervisor_stop(Supervisor *supervisor);

/* own_locks.c. Call it before the log is opened, which this process may then do only once at a
 * time. */
void own_locks_tie_to_descriptors(void);
