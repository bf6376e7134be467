#include "platform/entry.h"

#include "platform/path.h"
#include "platform/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { NANOSECONDS = 1000 * 1000 * 1000, PIECE = 64 * 1024, BLOCK = 512 };

/* A descriptor, or a negated errno. */
static int open_exactly(Arena *arena, Str path, int flags)
{
    struct open_how how = {flags | O_NOFOLLOW | O_CLOEXEC, flags & O_CREAT ? S_IRUSR | S_IWUSR : 0,
                           RESOLVE_NO_SYMLINKS};
    long file = syscall(SYS_openat2, AT_FDCWD, str_to_c(arena, path), &how, sizeof how);
    return file < 0 ? -errno : (int)file;
}

/* Passes on the errno of a call that gave `result`. */
static int close_after(long result, int file)
{
    int number = result < 0 ? errno : 0;
    close(file);
    return number;
}

static int64_t nanoseconds(struct statx_timestamp time)
{
    const int64_t farthest = INT64_MAX / NANOSECONDS - 1;
    if (time.tv_sec > farthest || time.tv_sec < -farthest)
        return 0;
    return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static Entry describe(Arena *arena, int file)
{
    struct statx status;
    if (statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &status) != 0)
        return (Entry){FILE_UNREACHABLE};
    Entry entry = {
        .kind = posix_kind_of(status.stx_mode),
        .mode = status.stx_mode,
        .user = status.stx_uid,
        .group = status.stx_gid,
        .link_count = status.stx_nlink,
        .size = status.stx_size,
        .modified_ns = nanoseconds(status.stx_mtime),
        .touched_ns = nanoseconds(status.stx_ctime),
        .born_ns = status.stx_mask & STATX_BTIME ? nanoseconds(status.stx_btime) : 0,
        .device = makedev(status.stx_dev_major, status.stx_dev_minor),
        .inode = status.stx_ino,
    };
    if (entry.kind == FILE_SPECIAL)
        entry.size = makedev(status.stx_rdev_major, status.stx_rdev_minor);
    if (entry.kind != FILE_LINK)
        return entry;
    char target[PATH_MAX];
    ssize_t length = readlinkat(file, "", target, sizeof target);
    if (length < 0)
        return (Entry){FILE_UNREACHABLE};
    entry.target = str_copy(arena, (Str){target, (size_t)length});
    return entry;
}

Entry entry_look(Arena *arena, Str path)
{
    int file = open_exactly(arena, path, O_PATH);
    if (file == -ENOENT || file == -ENOTDIR || file == -ELOOP)
        return (Entry){FILE_MISSING};
    if (file < 0)
        return (Entry){FILE_UNREACHABLE};
    Entry entry = describe(arena, file);
    close(file);
    return entry;
}

static bool read_alike(int left, int right)
{
    char pieces[2][PIECE];
    for (;;) {
        ssize_t count = read(left, pieces[0], PIECE);
        if (count < 0 || read(right, pieces[1], (size_t)count) != count ||
            memcmp(pieces[0], pieces[1], (size_t)count) != 0)
            return false;
        if (count == 0)
            return true;
    }
}

/* Two entries, each as a descriptor of itself or of its folder. */
typedef struct Pair {
    int from;
    int to;
} Pair;

static int open_pair(Arena *arena, Str from, int from_flags, Str to, int to_flags, Pair *pair)
{
    pair->from = open_exactly(arena, from, from_flags);
    if (pair->from < 0)
        return -pair->from;
    pair->to = open_exactly(arena, to, to_flags);
    if (pair->to < 0)
        close(pair->from);
    return pair->to < 0 ? -pair->to : 0;
}

static int close_pair_after(long result, Pair pair)
{
    int number = close_after(result, pair.from);
    int late = close(pair.to) == 0 ? 0 : errno; /* NFS tells of a full disk only now */
    return number ? number : late;
}

bool entry_is_start_of(Arena *arena, Str part, Str whole)
{
    Pair files;
    if (open_pair(arena, part, O_RDONLY | O_NONBLOCK, whole, O_RDONLY | O_NONBLOCK, &files))
        return false;
    bool is_same = read_alike(files.from, files.to);
    close_pair_after(0, files);
    return is_same;
}

static int open_folders(Arena *arena, Str from, Str to, Pair *folders)
{
    enum { FLAGS = O_PATH | O_DIRECTORY };
    return open_pair(arena, path_parent(from), FLAGS, path_parent(to), FLAGS, folders);
}

static const char *name_of(Arena *arena, Str path)
{
    return str_to_c(arena, path_name(path));
}

int entry_link(Arena *arena, Str from, Str to)
{
    Pair folders;
    int number = open_folders(arena, from, to, &folders);
    if (number)
        return number;
    return close_pair_after(
        linkat(folders.from, name_of(arena, from), folders.to, name_of(arena, to), 0), folders);
}

/* NFS does not know RENAME_NOREPLACE. */
int entry_move(Arena *arena, Str from, Str to)
{
    Pair folders;
    if (entry_look(arena, to).kind != FILE_MISSING)
        return EEXIST;
    int number = open_folders(arena, from, to, &folders);
    if (number)
        return number;
    return close_pair_after(
        renameat(folders.from, name_of(arena, from), folders.to, name_of(arena, to)), folders);
}

int entry_make(Arena *arena, Str path, const Entry *like)
{
    int folder = open_exactly(arena, path_parent(path), O_PATH | O_DIRECTORY);
    if (folder < 0)
        return -folder;
    const char *name = name_of(arena, path);
    if (like->kind == FILE_FOLDER)
        return close_after(mkdirat(folder, name, S_IRWXU), folder);
    if (like->kind == FILE_LINK)
        return close_after(symlinkat(str_to_c(arena, like->target), folder, name), folder);
    return close_after(mknodat(folder, name, like->mode & S_IFMT, like->size), folder);
}

/* Into an empty file. Holes stay holes. */
static long pour(Pair files)
{
    if (ioctl(files.to, FICLONE, files.from) == 0)
        return 0;
    for (off_t at = 0; (at = lseek(files.from, at, SEEK_DATA)) >= 0;) {
        off_t end = lseek(files.from, at, SEEK_HOLE);
        if (end < 0 || lseek(files.to, at, SEEK_SET) < 0)
            return -1;
        for (ssize_t count = 1; at < end && count;) {
            count = sendfile(files.to, files.from, &at, (size_t)(end - at));
            if (count < 0 && errno != EINTR)
                return -1;
        }
    }
    return errno == ENXIO ? ftruncate(files.to, lseek(files.from, 0, SEEK_END)) : -1;
}

/* As far as the other file system takes them. */
static void copy_extended_attributes(Arena *arena, Pair files)
{
    ssize_t length = flistxattr(files.from, NULL, 0);
    if (length <= 0)
        return;
    char *names = ARENA_ARRAY(arena, char, (size_t)length + 1);
    char *value = ARENA_ARRAY(arena, char, XATTR_SIZE_MAX);
    length = flistxattr(files.from, names, (size_t)length);
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        ssize_t size = fgetxattr(files.from, name, value, XATTR_SIZE_MAX);
        if (size >= 0)
            fsetxattr(files.to, name, value, (size_t)size, 0);
    }
}

int entry_copy(Arena *arena, Str from, Str to)
{
    Pair files;
    int number =
        open_pair(arena, from, O_RDONLY | O_NONBLOCK, to, O_WRONLY | O_CREAT | O_EXCL, &files);
    if (number)
        return number;
    copy_extended_attributes(arena, files);
    number = close_pair_after(pour(files), files);
    if (number)
        entry_remove(arena, to, false);
    return number;
}

static bool has_room(Pair files)
{
    struct stat from;
    struct stat to;
    struct statvfs disk;
    /* A file system that has no size says 0. */
    return fstat(files.from, &from) != 0 || fstat(files.to, &to) != 0 ||
           fstatvfs(files.to, &disk) != 0 || !disk.f_blocks || from.st_blocks <= to.st_blocks ||
           (uint64_t)(from.st_blocks - to.st_blocks) * BLOCK <=
               (uint64_t)disk.f_bavail * disk.f_frsize;
}

int entry_refill(Arena *arena, Str from, Str to)
{
    Pair files;
    int number = open_pair(arena, from, O_RDONLY | O_NONBLOCK, to, O_WRONLY | O_NONBLOCK, &files);
    if (number)
        return number;
    if (has_room(files))
        return close_pair_after(ftruncate(files.to, 0) == 0 ? pour(files) : -1, files);
    close_pair_after(0, files);
    return ENOSPC;
}

int entry_remove(Arena *arena, Str path, bool is_folder)
{
    int folder = open_exactly(arena, path_parent(path), O_PATH | O_DIRECTORY);
    if (folder < 0)
        return -folder;
    return close_after(unlinkat(folder, name_of(arena, path), is_folder ? AT_REMOVEDIR : 0),
                       folder);
}

/* The calls that take a descriptor refuse one that is only for its path. */
static const char *path_of(Arena *arena, int file)
{
    return str_format(arena, "/proc/self/fd/%d", file).data;
}

static int change_mode(Arena *arena, int file, uint32_t mode)
{
    Entry entry = describe(arena, file);
    if (entry.kind == FILE_LINK || !((entry.mode ^ mode) & ENTRY_PERMISSIONS))
        return 0;
    return chmod(path_of(arena, file), mode & ENTRY_PERMISSIONS);
}

int entry_set_mode(Arena *arena, Str path, uint32_t mode)
{
    int file = open_exactly(arena, path, O_PATH);
    return file < 0 ? -file : close_after(change_mode(arena, file, mode), file);
}

int entry_set_attributes(Arena *arena, Str path, const Entry *like)
{
    int file = open_exactly(arena, path, O_PATH);
    if (file < 0)
        return -file;
    Entry entry = describe(arena, file);
    uint32_t mode = like->mode;
    if ((entry.user != like->user || entry.group != like->group) &&
        fchownat(file, "", like->user, like->group, AT_EMPTY_PATH) != 0 &&
        entry.kind == FILE_REGULAR)
        mode &= ~(uint32_t)(S_ISUID | S_ISGID); /* they would lend our rights, not its owner's */
    int64_t fraction = (like->modified_ns % NANOSECONDS + NANOSECONDS) % NANOSECONDS;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               {(like->modified_ns - fraction) / NANOSECONDS, fraction}};
    utimensat(AT_FDCWD, path_of(arena, file), times, 0);
    return close_after(change_mode(arena, file, mode), file);
}

void entry_reserve(int descriptor, uint64_t offset, uint64_t length)
{
    fallocate(descriptor, FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)length);
}
