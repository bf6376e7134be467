/* Changing a file's length, mode, owner, times or extended attributes. Each is a write. */
#include "platform/linux/confine/place.h"

#include "base/calendar.h"

#include <linux/fs.h>
#include <linux/limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <utime.h>

typedef struct Change {
    Attempt attempt;
    Place place;
    long path; /* leads to the very file, even one that is itself a link */
} Change;

static long begin_change(Call *call, Change *change)
{
    Place *place = &change->place;
    if (call->flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH))
        return -EINVAL;
    long result =
        place_find_subject(call, !(call->flags & AT_SYMLINK_NOFOLLOW), LOCK_TO_CHANGE, place);
    if (result < 0)
        return result;
    /* Only at this level is ours a copy of the caller's, with its flags. */
    if (call->is_by_descriptor && call->jail->level == CONFINE_FULL &&
        (fcntl(place->file, F_GETFL) & O_PATH))
        return -EBADF;
    change->path = (long)descriptor_path(call->arena, place->file);
    change->attempt = (Attempt){ATTEMPT_WRITE, .file = place->names};
    if (place->is_private || call_permits(call, &change->attempt))
        return 0;
    return call_deny(call, &change->attempt);
}

/* The kernel would go by our limit, not the caller's. */
static long check_growth(Call *call, int file, off_t length)
{
    struct rlimit limit;
    struct stat status;
    credentials_resume(call);
    if (prlimit(call->thread, RLIMIT_FSIZE, NULL, &limit) != 0 || fstat(file, &status) != 0 ||
        !S_ISREG(status.st_mode) || length <= status.st_size || (rlim_t)length <= limit.rlim_cur)
        return 0;
    syscall(SYS_tgkill, call->caller->process, call->thread, SIGXFSZ);
    return -EFBIG;
}

long handle_truncate(Call *call)
{
    Change change;
    long result = begin_change(call, &change);
    if (result == 0)
        result = check_growth(call, change.place.file, (off_t)call->values[0]);
    if (result < 0)
        return result;
    return call_finish(call, &change.attempt,
                       PERFORM(call, SYS_truncate, change.path, call->values[0]));
}

long handle_chmod(Call *call)
{
    Change change;
    long result = begin_change(call, &change);
    if (result < 0 || S_ISLNK(change.place.status.stx_mode))
        return result < 0 ? result : -EOPNOTSUPP;
    return call_finish(call, &change.attempt,
                       PERFORM(call, SYS_fchmodat, AT_FDCWD, change.path, call->values[0]));
}

/* The ids are those of the caller's user namespace. */
long handle_chown(Call *call)
{
    Change change;
    long result = begin_change(call, &change);
    if (result < 0)
        return result;
    return call_finish(call, &change.attempt,
                       PERFORM_INSIDE(call, "user", SYS_fchownat, change.place.file, (long)"",
                                      call->values[0], call->values[1], AT_EMPTY_PATH));
}

/* Without times, both become the present. */
static long set_times(Call *call, const struct timespec times[2])
{
    Change change;
    call->is_by_descriptor = !call->paths[0] && call->folders[0] != AT_FDCWD;
    long result = begin_change(call, &change);
    if (result < 0)
        return result;
    long given = call->values[0] ? (long)times : 0;
    return call_finish(call, &change.attempt,
                       PERFORM(call, SYS_utimensat, AT_FDCWD, change.path, given, 0));
}

static long read_times(Call *call, void *times, size_t size)
{
    return call->values[0] ? caller_read(call, call->values[0], times, size) : 0;
}

long handle_utimensat(Call *call)
{
    struct timespec times[2];
    long result = read_times(call, times, sizeof times);
    return result < 0 ? result : set_times(call, times);
}

long handle_utimes(Call *call)
{
    struct timeval given[2] = {0};
    struct timespec times[2];
    long result = read_times(call, given, sizeof given);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (given[i].tv_usec < 0 || given[i].tv_usec >= MICROSECONDS_PER_SECOND)
            return -EINVAL;
        times[i] =
            (struct timespec){given[i].tv_sec, given[i].tv_usec * NANOSECONDS_PER_MICROSECOND};
    }
    return result < 0 ? result : set_times(call, times);
}

long handle_utime(Call *call)
{
    struct utimbuf given = {0};
    long result = read_times(call, &given, sizeof given);
    return result < 0 ? result
                      : set_times(call, (struct timespec[]){{given.actime}, {given.modtime}});
}

static long read_attribute_name(Call *call, Str *name)
{
    long result = caller_read_text(call, call->values[0], XATTR_NAME_MAX + 1, name);
    return result == -ENAMETOOLONG ? -ERANGE : result;
}

long handle_setxattr(Call *call)
{
    uint64_t size = call->values[2];
    if (size > XATTR_SIZE_MAX)
        return -E2BIG;
    Change change;
    Str name;
    char *value = ARENA_ARRAY(call->arena, char, size + 1);
    long result = read_attribute_name(call, &name);
    if (result == 0)
        result = caller_read(call, call->values[1], value, size);
    if (result == 0)
        result = begin_change(call, &change);
    if (result < 0)
        return result;
    return call_finish(call, &change.attempt,
                       PERFORM(call, SYS_setxattr, change.path, (long)name.data, (long)value, size,
                               call->values[3]));
}

long handle_removexattr(Call *call)
{
    Change change;
    Str name;
    long result = read_attribute_name(call, &name);
    if (result == 0)
        result = begin_change(call, &change);
    if (result < 0)
        return result;
    return call_finish(call, &change.attempt,
                       PERFORM(call, SYS_removexattr, change.path, (long)name.data));
}

/* As `chattr` does. Without a copy of the open file, it fails as a bad descriptor. */
long handle_set_flags(Call *call)
{
    Change change;
    struct fsxattr given = {0};
    uint32_t request = (uint32_t)call->values[0];
    long result = caller_read(call, call->values[1], &given,
                              request == FS_IOC_SETFLAGS ? sizeof(int) : sizeof given);
    if (result == 0)
        result = begin_change(call, &change);
    if (result < 0)
        return result;
    return call_finish(call, &change.attempt,
                       PERFORM(call, SYS_ioctl, change.place.file, request, (long)&given));
}
