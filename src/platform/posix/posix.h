/* What the POSIX files share. */
#pragma once

#include "base/error.h"
#include "platform/environment.h"
#include "platform/file.h"

#include <errno.h>
#include <spawn.h>

/* "PATH: cannot be VERB: ...", from errno. Returns false. */
bool posix_fail(Arena *arena, Error *error, const char *verb, Str path);

FileKind posix_kind_of(mode_t mode);

static inline bool posix_is_missing(int number)
{
    return number == ENOENT || number == ENOTDIR;
}

/* Starts `program` as the leader of a new session, which the terminal's signals do not reach and
 * which can be ended as a group. No signal is blocked in it. Destroys `actions`.
 * Returns 0, or the errno that kept it from starting. */
int session_spawn(Arena *arena, Str program, StrList words, const Environment *environment,
                  posix_spawn_file_actions_t *actions, pid_t *child);
