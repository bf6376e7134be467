/* Opening a file for the caller, who gets the descriptor. */
#include "platform/linux/confine/place.h"

#include "platform/path.h"

#include <linux/major.h>
#include <linux/openat2.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

enum { CREATE_ATTEMPTS = 100, LARGEST_HOW = 4096 };

/* glibc leaves this flag out on 64-bit systems, but other C libraries pass it. */
#ifdef __aarch64__
#define KERNEL_LARGE_FILE 0400000
#else
#define KERNEL_LARGE_FILE 0100000
#endif

/* Files of /proc/PID that go by their opener's user namespace. */
#define MAPS "uid_map gid_map projid_map setgroups"

typedef struct Opening {
    Call *call;
    Path path;
    int flags;
    mode_t mode;
    Place place;
} Opening;

static bool is_temporary(int flags)
{
    return (flags & O_TMPFILE) == O_TMPFILE;
}

static bool only_reads(int flags)
{
    return (flags & O_ACCMODE) == O_RDONLY && !(flags & O_TRUNC);
}

/* We lead a session without a terminal, so the first one opened would become ours. */
static int own_flags(int flags)
{
    return flags | O_CLOEXEC | O_NOCTTY;
}

static long reopen(Call *call, int file, int flags)
{
    const char *name = descriptor_path(call->arena, file) + strlen("/proc/self/fd/");
    return PERFORM(call, SYS_openat, call->jail->own_descriptors, (long)name,
                   own_flags(flags & ~(O_NOFOLLOW | O_CREAT)));
}

/* Most opens only read, by a path with no link in it. Such a path is its own real name, so it can
 * be judged first and opened once. */
static long open_plainly(const Opening *opening)
{
    enum { USUAL = O_CLOEXEC | O_NOCTTY | O_NONBLOCK | O_NOFOLLOW | O_NOATIME };
    Call *call = opening->call;
    int start;
    Str name;
    int flags = opening->flags & ~KERNEL_LARGE_FILE;
    if ((flags & ~USUAL) || !path_guess_name(call, &opening->path, &start, &name))
        return NEEDS_CARE;
    Attempt attempt = {ATTEMPT_READ, .file = {name, name}, .is_tentative = true};
    if (!call_permits(call, &attempt))
        return NEEDS_CARE;
    /* A disk's device has a major number, and /proc is another mount. */
    bool is_on_disk = start != AT_FDCWD && call->caller->start.stx_dev_major;
    long file = open_restricted(call, start, opening->path.text.data, own_flags(flags), 0,
                                RESOLVE_NO_SYMLINKS | (is_on_disk ? RESOLVE_NO_XDEV : 0));
    if (file >= 0 && !is_on_disk && descriptor_is_in_proc((int)file)) {
        close((int)file);
        return NEEDS_CARE;
    }
    if (file >= 0)
        call_conclude(call, &attempt);
    return file == -ELOOP || file == -ENXIO || file == -EXDEV ? NEEDS_CARE : file;
}

static long open_in_proc(const Opening *opening)
{
    Call *call = opening->call;
    const Place *place = &opening->place;
    long flags = own_flags(opening->flags & ~(O_NOFOLLOW | O_CREAT));
    if (str_is_one_of(path_name(place->names.real), MAPS))
        return PERFORM_INSIDE(call, "user", SYS_openat, AT_FDCWD,
                              (long)descriptor_path(call->arena, place->file), flags);
    if (!path_is_within(STR("/proc/sys"), place->names.real))
        return reopen(call, place->file, opening->flags);
    /* Which namespace's setting it is was decided as we looked it up. */
    struct statvfs mount;
    if (!only_reads(opening->flags) &&
        (fstatvfs(place->file, &mount) != 0 || (mount.f_flag & ST_RDONLY)))
        return -EROFS;
    bool is_network = path_is_within(STR("/proc/sys/net"), place->names.real);
    long file = PERFORM_INSIDE(call, is_network ? "user net" : "user ipc", SYS_openat, AT_FDCWD,
                               (long)str_to_c(call->arena, place->names.real), flags);
    return file == -EPERM && only_reads(opening->flags) ? reopen(call, place->file, opening->flags)
                                                        : file;
}

static long open_existing(const Opening *opening)
{
    Call *call = opening->call;
    const Place *place = &opening->place;
    const struct statx *status = &place->status;
    if (is_temporary(opening->flags)) {
        long result = caller_lend_umask(call);
        return result < 0 ? result
                          : PERFORM(call, SYS_openat, place->file, (long)".",
                                    own_flags(opening->flags), opening->mode);
    }
    if (!S_ISREG(status->stx_mode))
        call_unlock_names(call);
    if (S_ISFIFO(status->stx_mode) && !(opening->flags & O_NONBLOCK))
        call->hand->before_blocking(call->hand);
    if (place_is_terminal(place))
        return terminal_open(call, own_flags(opening->flags & ~(O_NOFOLLOW | O_CREAT)));
    return place->is_in_proc ? open_in_proc(opening) : reopen(call, place->file, opening->flags);
}

/* As for /dev/stderr: what the caller has open, it may open again in the same way. */
static bool is_already_open(const Opening *opening)
{
    Call *call = opening->call;
    const Place *place = &opening->place;
    if (place->by_descriptor < 0 || call->jail->level != CONFINE_FULL ||
        is_temporary(opening->flags))
        return false;
    int held = caller_descriptor(call, place->by_descriptor);
    int flags = held < 0 ? O_PATH : fcntl(held, F_GETFL);
    int wanted = opening->flags & O_ACCMODE;
    return !(flags & O_PATH) && descriptors_are_same_file(held, place->file) &&
           ((flags & O_ACCMODE) == O_RDWR ||
            ((flags & O_ACCMODE) == wanted && (wanted == O_WRONLY || only_reads(opening->flags))));
}

/* What the kernel would answer before it came to permissions. */
static long check_existing(const Opening *opening)
{
    int flags = opening->flags;
    mode_t mode = opening->place.status.stx_mode;
    if ((flags & O_CREAT) && (flags & O_EXCL))
        return -EEXIST;
    if ((flags & O_DIRECTORY) && !S_ISDIR(mode))
        return -ENOTDIR;
    if (S_ISLNK(mode))
        return -ELOOP;
    if (S_ISDIR(mode) && !is_temporary(flags) && (!only_reads(flags) || (flags & O_CREAT)))
        return -EISDIR;
    return opening->place.is_in_proc ? proc_check_access(opening->call, &opening->place, false) : 0;
}

/* /dev/null and its like, and the caller's own terminal: a rule about writing outside the project
 * does not mean these, and hardly a program works without. */
static bool holds_nothing(const Place *place)
{
    enum { EMPTY_MINORS = 1 << 3 | 1 << 5 | 1 << 7 | 1 << 8 | 1 << 9, NEW_TERMINAL_MINOR = 2 };
    unsigned major_number = place->status.stx_rdev_major;
    unsigned minor_number = place->status.stx_rdev_minor;
    return S_ISCHR(place->status.stx_mode) &&
           ((major_number == MEM_MAJOR && minor_number < 32 &&
             (EMPTY_MINORS >> minor_number & 1)) ||
            (major_number == TTYAUX_MAJOR && minor_number == NEW_TERMINAL_MINOR) ||
            place_is_terminal(place));
}

static Attempt describe(const Opening *opening)
{
    const Place *place = &opening->place;
    int flags = opening->flags;
    Attempt attempt = {ATTEMPT_READ_WRITE, .file = place->names, .is_new = place->file < 0};
    if (place->file < 0 || is_temporary(flags) || (flags & O_ACCMODE) == O_WRONLY)
        attempt.kind = ATTEMPT_WRITE;
    else if (only_reads(flags))
        attempt.kind = ATTEMPT_READ;
    return attempt;
}

static long open_carefully(Opening *opening)
{
    Call *call = opening->call;
    Place *place = &opening->place;
    long result = place_find(call, &opening->path, opening->flags & O_CREAT, place);
    bool exists = result == 0 && place->file >= 0;
    if (exists)
        result = check_existing(opening);
    if (result < 0)
        return result;

    Attempt attempt = describe(opening);
    bool is_listing = exists && attempt.kind == ATTEMPT_READ && S_ISDIR(place->status.stx_mode);
    if (!place->is_private && !is_listing && !holds_nothing(place) && !is_already_open(opening) &&
        !call_permits(call, &attempt))
        return call_deny(call, &attempt);
    if (attempt.stays_empty)
        return exists
                   ? -EACCES
                   : PERFORM(call, SYS_openat, place->folder, (long)place->name,
                             own_flags(O_RDONLY | O_CREAT | O_EXCL), S_IRUSR | S_IRGRP | S_IROTH);
    if (exists) {
        result = open_existing(opening);
        if (result >= 0 && attempt.is_masked)
            result = mask_open(call, call_keep(call, result), attempt.contents);
    } else if ((result = caller_lend_umask(call)) == 0) {
        /* Whatever has appeared there since may be a link, or a file that may not be read. */
        result = PERFORM(call, SYS_openat, place->folder, (long)place->name,
                         own_flags(opening->flags) | O_EXCL, opening->mode);
    }
    if (result >= 0)
        call_conclude(call, &attempt);
    return result;
}

static long open_file(Opening *opening)
{
    Call *call = opening->call;
    int flags = call->flags = opening->flags;
    bool is_exclusive = (flags & O_CREAT) && (flags & O_EXCL);
    opening->path.follows_last = !(flags & O_NOFOLLOW) && !is_exclusive;
    long result = open_plainly(opening);
    if (result != NEEDS_CARE)
        return call_hand_over(call, result);
    if ((flags & O_CREAT) && str_ends_with(opening->path.text, "/"))
        return -EISDIR;
    for (int attempt = 0; attempt < CREATE_ATTEMPTS; attempt++) {
        if (!only_reads(flags) || (flags & O_CREAT))
            call_lock_names(call, false);
        result = open_carefully(opening);
        call_unlock_names(call);
        if (result != -EEXIST || is_exclusive)
            break;
    }
    return call_hand_over(call, result);
}

long handle_open(Call *call)
{
    Opening opening = {call, .flags = call->flags, .mode = (mode_t)call->values[0]};
    long result = path_read(call, 0, &opening.path);
    return result < 0 ? result : open_file(&opening);
}

/* Whether nothing plainly stands ready to change the flags after we have read them. */
static bool is_alone_with(Call *call, uint64_t address)
{
    if (!str_is(proc_field(caller_report(call, "status"), "Threads:"), "1"))
        return false;
    Str maps = caller_report(call, "maps");
    for (Str line; str_next_line(&maps, &line);) {
        Str rest;
        str_cut(line, "-", &line, &rest);
        if (proc_next_number(&line, 16) <= address && address < proc_next_number(&rest, 16))
            return str_ends_with(str_trim(rest), "[stack]");
    }
    return false;
}

/* The kernel hands over no descriptor for a path alone, so one for reading stands in. bubblewrap
 * 0.12 also asks for sockets, and has no other way: there the kernel must be let make
 * the call, with flags that it reads from memory again. Others take ENOSYS and use `openat`. */
static long open_path(Opening *opening)
{
    Call *call = opening->call;
    Place *place = &opening->place;
    opening->path.follows_last = !(opening->flags & O_NOFOLLOW);
    long result = place_find(call, &opening->path, false, place);
    mode_t mode = place->status.stx_mode;
    if (result < 0 || ((opening->flags & O_DIRECTORY) && !S_ISDIR(mode)))
        return result < 0 ? result : -ENOTDIR;

    Attempt reading = {ATTEMPT_READ, .file = place->names, .is_tentative = true};
    bool is_harmless = (S_ISREG(mode) && !place->is_in_proc) ||
                       (S_ISCHR(mode) && place->status.stx_rdev_major == MEM_MAJOR);
    call->flags = opening->flags & O_CLOEXEC;
    if ((S_ISDIR(mode) || (is_harmless && (place->is_private || call_permits(call, &reading)))) &&
        (result = reopen(call, place->file, O_RDONLY)) >= 0)
        return call_hand_over(call, result);
    if (place_is_terminal(place) && (result = terminal_open_stand_in(call, place)) >= 0)
        return call_hand_over(call, result);
    if (caller_shares_namespace(call, "mnt") || !is_alone_with(call, call->values[0]))
        return -ENOSYS;
    Attempt attempt = {ATTEMPT_UNCHECKED, .file = place->names,
                       .reason =
                           STR("a sandbox asked for its path alone, which is taken on trust")};
    if (!call_permits(call, &attempt))
        return call_deny(call, &attempt);
    call_conclude(call, &attempt);
    return call_continue(call);
}

long handle_openat2(Call *call)
{
    uint64_t size = call->values[1];
    if (size < sizeof(struct open_how) || size > LARGEST_HOW)
        return size > LARGEST_HOW ? -E2BIG : -EINVAL;
    struct open_how *how = arena_allocate(call->arena, 1, size);
    Opening opening = {call};
    long result = caller_read(call, call->values[0], how, size);
    if (result == 0)
        result = path_read(call, 0, &opening.path);
    if (result < 0)
        return result;
    /* The kernel checks the flags before it finds that there is no path. */
    result = outcome_of(syscall(SYS_openat2, AT_FDCWD, "", how, size));
    if (result != -ENOENT)
        return result < 0 ? result : -EINVAL;
    enum { KNOWN = RESOLVE_CACHED * 2 - 1 };
    if (how->flags > INT32_MAX || (how->resolve & ~(uint64_t)KNOWN) || size > sizeof *how)
        return -ENOSYS;
    opening.flags = (int)how->flags;
    opening.mode = (mode_t)how->mode;
    opening.path.restrictions = how->resolve & ~(uint64_t)RESOLVE_CACHED;
    return opening.flags & O_PATH ? open_path(&opening) : open_file(&opening);
}
