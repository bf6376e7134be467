/* Looking at files without changing them. Nothing here blocks on a pipe or opens a device.
 * A path that holds a NUL names no file. Errors carry the path. */
#pragma once

#include "base/error.h"

typedef enum FileKind {
    FILE_MISSING,
    FILE_UNREACHABLE, /* a link loop, a folder we may not enter... */
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_LINK,    /* only where links are not followed */
    FILE_SPECIAL, /* a pipe, socket or device */
} FileKind;

typedef struct FileStatus {
    FileKind kind;
    unsigned permissions; /* on Windows, never more than the owner's */
    uint64_t size;
    int64_t modified; /* seconds since 1970 */
    uint64_t device;  /* with `inode`, the file's identity */
    uint64_t inode;
} FileStatus;

typedef struct FolderEntry {
    Str name;
    FileKind kind; /* links are not followed */
} FolderEntry;

typedef LIST(FolderEntry) FolderEntryList;

FileStatus file_status(Arena *arena, Str path);
FileStatus file_link_status(Arena *arena, Str path); /* of the last link itself */

bool file_is_regular(Arena *arena, Str path);
bool file_is_folder(Arena *arena, Str path);
bool file_is_executable(Arena *arena, Str path);

/* Whether it is there, and its permissions forbid this user to write to it. Never on Windows. */
bool file_denies_writing(Arena *arena, Str path);

/* Reads a regular file whole; a larger one than `limit` is an error. NUL-terminated. */
bool file_read(Arena *arena, Str path, size_t limit, Str *contents, Error *error);

/* The same for a file that others may remove and create meanwhile. A missing one is no error:
 * `status` says so, and the contents are empty. */
bool file_read_if_present(Arena *arena, Str path, size_t limit, Str *contents, FileStatus *status,
                          Error *error);

/* Reads at most the first `limit` bytes of a regular file. */
bool file_read_start(Arena *arena, Str path, size_t limit, Str *contents, Error *error);

/* What a link says, or the empty string when `path` is no link. */
Str file_link_target(Arena *arena, Str path);

/* Where a chain of links ends, whether or not a file is there; the empty string for a loop. */
Str file_follow_links(Arena *arena, Str path);

/* The absolute path with every link resolved, or the empty string when there is no such file. */
Str file_real_path(Arena *arena, Str path);

/* A folder's entries in byte order, without `.` and `..`. */
bool folder_list(Arena *arena, Str path, FolderEntryList *entries, Error *error);

/* For reading many files, from any thread, with the fewest system calls and no allocation.
 * The start of a file that its folder's listing showed to be regular, at most `capacity` bytes,
 * held in `buffer`. Empty when it cannot be read or has since become a link. */
Str bulk_read(const char *path, char *buffer, size_t capacity);

/* At most the last `limit` bytes of a regular file; empty when it cannot be read. */
Str file_read_end(Arena *arena, Str path, size_t limit);

/* Whether a regular file holds these bytes anywhere; false when it cannot be read. */
bool file_contains(Arena *arena, Str path, Str wanted);

/* A regular file that is read piece by piece. */
typedef struct OpenedFile {
    int descriptor;
    uint64_t offset;
} OpenedFile;

bool file_open_to_read(Arena *arena, Str path, OpenedFile *file);

/* The number of bytes put in `room`: 0 at the end, and on failure. */
size_t file_read_next(OpenedFile *file, char *room, size_t size);
void file_end_reading(OpenedFile *file);

/* The bytes that a user without privileges may still write beside `path`. */
bool disk_free_space(Arena *arena, Str path, uint64_t *bytes, Error *error);

/* For each system's side. */
void folder_entries_sort(FolderEntryList *entries);
bool file_fail_not_regular(Arena *arena, Str path, FileKind kind, Error *error);
