/* Where a caller's path leads, as a descriptor, and what that place is called outside. */
#pragma once

#include "platform/linux/confine/caller.h"

/* A path as the caller gave it. */
typedef struct Path {
    Str text;
    int folder; /* its descriptor, for a relative path */
    bool follows_last;
    uint64_t restrictions; /* openat2's */
} Path;

typedef struct Place {
    int file; /* for its path alone; an error where only its folder is there */
    struct statx status;
    int folder;       /* of a missing file or an entry; otherwise negative */
    const char *name; /* in that folder */

    FileNames names;
    bool is_private;   /* a pipe, or on a sandbox's own tmpfs: no rule is about such things */
    bool is_in_proc;   /* where who opens a file matters */
    int by_descriptor; /* N, if the path ended in /proc/PID/fd/N; otherwise negative */
} Place;

/* From a quick way that does not apply. It is no errno. */
enum { NEEDS_CARE = -5000 };

/* resolve.c. Descriptors are kept by the call. */

/* The first or second path of a call. */
long path_read(Call *call, int which, Path *path);

/* Finds the file. With `may_be_missing`, its folder is enough. */
long place_find(Call *call, const Path *path, bool may_be_missing, Place *place);

/* Finds the folder of an entry that is to be made, moved or removed. `file` is not looked for. */
long place_find_entry(Call *call, const Path *path, Place *place);

/* The file that a call means by a path, a descriptor, or an empty path with AT_EMPTY_PATH. It takes
 * the lock on names as it is told, once the path has been read. */
typedef enum Locking { LOCK_NOTHING, LOCK_TO_CHANGE, LOCK_TO_MOVE } Locking;
long place_find_subject(Call *call, bool follows_last, Locking locking, Place *place);

/* The name of a path that has no "..", should it have no links either, and the descriptor that it
 * starts from. False where names need more care than that. */
bool path_guess_name(Call *call, const Path *path, int *start, Str *name);

long open_restricted(Call *call, int folder, const char *path, uint64_t flags, uint64_t mode,
                     uint64_t restrictions);

/* names.c */

/* Sets the status, both names and the two marks from `place->file`. A file that has no name outside
 * gives PLACE_UNNAMED. */
long place_name(Call *call, Place *place);
enum { PLACE_UNNAMED = -EXDEV };

/* What the kernel calls an open file. */
long descriptor_link(Call *call, int descriptor, Str *link);

/* The same for a folder that paths start from, which is usually the one of the call before. */
long descriptor_folder_name(Call *call, int folder, Str *name);

long descriptor_status(int descriptor, struct statx *status);
bool descriptor_is_in_proc(int descriptor);
bool descriptors_are_same_file(int left, int right);

/* The same file, reached through the same mount. */
bool descriptors_are_same_place(int left, int right);

/* terminal.c */

bool place_is_terminal(const Place *place);
long terminal_open(Call *call, int flags);

/* A descriptor that has that place's path, and leads to a terminal that nobody is at. */
long terminal_open_stand_in(Call *call, const Place *place);

/* proc_access.c: /proc answers whoever asks, and it is we who ask. */

/* What "self" or "thread-self" means to the caller, in the /proc at `folder`. */
long proc_own_link(Call *call, int folder, Str name, Str *target);

/* Fails for a file, or with `is_link` a link, that is ours or an outsider's to keep. */
long proc_check_access(Call *call, const Place *place, bool is_link);
