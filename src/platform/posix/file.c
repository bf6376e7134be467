#include "platform/file.h"

#include "base/buffer.h"
#include "platform/path.h"
#include "platform/posix/posix.h"
#include "platform/trace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <uv.h>

FileKind posix_kind_of(mode_t mode)
{
    if (S_ISREG(mode))
        return FILE_REGULAR;
    if (S_ISDIR(mode))
        return FILE_FOLDER;
    return S_ISLNK(mode) ? FILE_LINK : FILE_SPECIAL;
}

static FileStatus describe(int result, const struct stat *status)
{
    if (result != 0)
        return (FileStatus){.kind = posix_is_missing(errno) ? FILE_MISSING : FILE_UNREACHABLE};
    return (FileStatus){
        .kind = posix_kind_of(status->st_mode),
        .permissions = status->st_mode & 07777,
        .size = (uint64_t)status->st_size,
        .modified = status->st_mtime,
        .device = (uint64_t)status->st_dev,
        .inode = status->st_ino,
    };
}

FileStatus file_status(Arena *arena, Str path)
{
    struct stat status;
    return describe(stat(system_path(arena, path), &status), &status);
}

FileStatus file_link_status(Arena *arena, Str path)
{
    struct stat status;
    return describe(lstat(system_path(arena, path), &status), &status);
}

bool file_is_executable(Arena *arena, Str path)
{
    return access(system_path(arena, path), X_OK) == 0 && file_is_regular(arena, path);
}

bool file_denies_writing(Arena *arena, Str path)
{
    return access(system_path(arena, path), W_OK) != 0 && errno == EACCES;
}

/* The size is only a hint: files under /proc claim to be empty. */
static bool read_up_to(int descriptor, size_t size_hint, size_t limit, Buffer *contents)
{
    size_t step = size_hint ? size_hint + 1 : 4096;
    while (contents->length < limit) {
        size_t room = contents->capacity > contents->length + 1
                          ? contents->capacity - contents->length - 1
                          : step + contents->length;
        if (room > limit - contents->length)
            room = limit - contents->length;
        ssize_t count = read(descriptor, buffer_reserve(contents, room), room);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        contents->length += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool file_read_start(Arena *arena, Str path, size_t limit, Str *contents, Error *error)
{
    /* Look first: merely opening a pipe makes a password manager behind it ask to unlock. */
    FileStatus status = file_status(arena, path);
    if (status.kind == FILE_FOLDER || status.kind == FILE_SPECIAL)
        return file_fail_not_regular(arena, path, status.kind, error);

    int descriptor = open(system_path(arena, path), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return posix_fail(arena, error, "read", path);
    trace_read(path);
    Buffer bytes = {.arena = arena};
    bool complete = read_up_to(descriptor, (size_t)status.size, limit, &bytes) ||
                    posix_fail(arena, error, "read", path);
    close(descriptor);
    if (complete)
        *contents = buffer_text(&bytes);
    return complete;
}

Str file_link_target(Arena *arena, Str path)
{
    for (size_t size = 256;; size *= 4) {
        char *target = ARENA_ARRAY(arena, char, size);
        ssize_t length = readlink(system_path(arena, path), target, size);
        if (length < 0)
            return STR_EMPTY;
        if ((size_t)length < size)
            return (Str){target, (size_t)length};
    }
}

Str file_real_path(Arena *arena, Str path)
{
    char *resolved = realpath(system_path(arena, path), NULL);
    Str copy = str_copy(arena, str_from(resolved));
    free(resolved);
    return copy;
}

static FileKind entry_kind(Arena *arena, Str folder, const struct dirent *entry)
{
    switch (entry->d_type) {
    case DT_REG:
        return FILE_REGULAR;
    case DT_DIR:
        return FILE_FOLDER;
    case DT_LNK:
        return FILE_LINK;
    case DT_UNKNOWN:
        return file_link_status(arena, path_join(arena, folder, str_from(entry->d_name))).kind;
    default:
        return FILE_SPECIAL;
    }
}

bool folder_list(Arena *arena, Str path, FolderEntryList *entries, Error *error)
{
    *entries = (FolderEntryList){0};
    DIR *folder = opendir(system_path(arena, path));
    if (!folder)
        return posix_fail(arena, error, "read", path);
    trace_list(path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        Str name = str_from(entry->d_name);
        if (!str_is(name, ".") && !str_is(name, ".."))
            LIST_PUSH(arena, entries,
                      (FolderEntry){str_copy(arena, name), entry_kind(arena, path, entry)});
    }
    closedir(folder);
    folder_entries_sort(entries);
    return true;
}

Str bulk_read(const char *path, char *buffer, size_t capacity)
{
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return STR_EMPTY;
    trace_read(str_from(path));
    /* A regular file gives all it has in one read. */
    ssize_t count = 0;
    do
        count = read(descriptor, buffer, capacity);
    while (count < 0 && errno == EINTR);
    close(descriptor);
    return count > 0 ? (Str){buffer, (size_t)count} : STR_EMPTY;
}

/* Blocks are counted in f_frsize. libuv gives only f_bsize, which virtiofs sets 256 times higher.
 */
bool disk_free_space(Arena *arena, Str path, uint64_t *bytes, Error *error)
{
    struct statvfs status;
    if (statvfs(system_path(arena, path), &status) != 0)
        return fail(arena, error, "%s", uv_strerror(uv_translate_sys_error(errno)));
    if (!status.f_blocks)
        return fail(arena, error, "the file system does not tell its size");
    *bytes = (uint64_t)status.f_bavail * status.f_frsize;
    return true;
}
