/* Running one program in our place: it has our terminal, streams and signal settings, and whoever
 * started us can treat us as if we were it. Call these from the main thread. */
#pragma once

#include "base/error.h"
#include "platform/child_command.h"

/* The exit statuses that shells use. */
enum { STATUS_CANNOT_EXECUTE = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128 };

typedef struct Foreground Foreground;

/* From now until the process ends, a signal that would end it waits for foreground_run instead, so
 * that whatever is set up after this call can also be undone. Call it before opening any file. */
Foreground *foreground_reserve(Arena *arena);

/* Runs the child, and passes signals on until it ends.
 * `*status` is always set: the program's own, STATUS_SIGNAL_BASE plus a signal that ended it or
 * came before it could start, or, with false, why it cannot start. Our standard input and output
 * are given up to the program, and it does not survive our being killed.
 * Our own limit on open files is raised for good, so start any other program before this one. */
bool foreground_run(Foreground *foreground, const ChildCommand *child, int *status, Error *error);
