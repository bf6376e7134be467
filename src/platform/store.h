/* Changing files: whole or not at all, and under a lock where others may write too.
 * Errors carry the path. */
#pragma once

#include "base/error.h"

enum {
    PERMISSIONS_PRIVATE = 0600,
    PERMISSIONS_SHARED = 0666, /* less the umask */
};

/* Replaces the file by writing a neighbour, syncing it and renaming it into place. An existing
 * file keeps its permissions; a new one gets `permissions`. A link is followed and stays a link. */
bool file_write_atomically(Arena *arena, Str path, Str contents, unsigned permissions,
                           Error *error);

/* Sets the time of its last change, in seconds since 1970, if it can. */
void file_touch(Arena *arena, Str path, int64_t time);

/* Removes a file or link. One that is not there counts as removed. */
bool file_remove(Arena *arena, Str path, Error *error);

/* Creates a folder and its missing parents, open to whoever may read `permissions` files. */
bool folder_create(Arena *arena, Str path, unsigned permissions, Error *error);

/* Creates a private folder whose path is `prefix` and a random ending. */
bool folder_create_unique(Arena *arena, Str prefix, Str *path, Error *error);

/* Removes a folder if it is empty, and says whether it did. */
bool folder_remove_if_empty(Arena *arena, Str path);

/* Removes an empty folder. One that is not there is no error. */
bool folder_remove(Arena *arena, Str path, Error *error);

/* Removes a folder with all it holds. Links are removed, not followed. */
bool folder_remove_tree(Arena *arena, Str path, Error *error);

typedef struct FolderLock {
    intptr_t handle;
    uint64_t inode; /* of the folder, on a system whose handle does not tell */
} FolderLock;

/* Takes an exclusive lock on an existing folder, waiting up to `timeout_ms` (0 tries once). The
 * lock leaves no file behind, is not inherited, and ends with its process however that dies. */
bool folder_lock(Arena *arena, Str path, int timeout_ms, FolderLock *lock, Error *error);
void folder_unlock(FolderLock *lock);

/* Makes a symbolic link to the absolute `target`. On Windows a link to a folder is a junction,
 * which needs no privilege. */
bool link_create(Arena *arena, Str path, Str target, bool is_folder);
