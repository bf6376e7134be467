/* The threads that answer a run's stopped calls. */
#pragma once

#include "platform/confine.h"

typedef struct Supervisor Supervisor;

/* Calls `start` on a thread whose children, and all of theirs, are confined. The first `exec` is
 * not judged. */
Supervisor *supervisor_launch(Arena *arena, Overseer overseer, ConfineLevel level,
                              void (*start)(void *context), void *context, Error *error);

/* The overseer is not called after this, and any call that is still made fails. */
void supervisor_stop(Supervisor *supervisor);

/* own_locks.c. Call it before the log is opened, which this process may then do only once at a
 * time. */
void own_locks_tie_to_descriptors(void);
