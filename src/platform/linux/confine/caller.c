#include "platform/linux/confine/caller.h"

#include "platform/clock.h"
#include "platform/descriptors.h"
#include "platform/linux/confine/place.h"

#include <stdlib.h>
#include <sys/uio.h>

#define PIDFD_OF_THREAD O_EXCL /* Linux 6.9 */

enum { FRESH_US = 20000, SMALLEST_PAGE = 4096, FIRST_PIECE = 256, STATUS_START = 128 };

static void forget(Caller *caller)
{
    int descriptors[] = {caller->folder, caller->handle, caller->status, caller->root};
    for (size_t i = 0; caller->thread && i < COUNT_OF(descriptors); i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    arena_reset(&caller->arena);
    *caller = (Caller){caller->arena};
}

void callers_free(Hand *hand)
{
    for (size_t i = 0; i < CALLER_SLOTS; i++) {
        if (hand->callers[i]) {
            forget(hand->callers[i]);
            arena_free(&hand->callers[i]->arena);
            free(hand->callers[i]);
        }
    }
}

static void find_credentials(Call *call, Str status)
{
    Caller *caller = call->caller;
    caller->credentials = credentials_read(&caller->arena, status);
    if (!caller_shares_namespace(call, "user"))
        caller->credentials.capabilities = 0; /* they are worth nothing out here */
    caller->has_other_credentials = !credentials_equal(&caller->credentials, &call->jail->own);
}

static void find_view(Call *call)
{
    Caller *caller = call->caller;
    caller->is_at_home = true;
    if (!atomic_load(&call->jail->has_mounts))
        return;
    caller->root = (int)outcome_of(openat(caller->folder, "root", O_PATH | O_CLOEXEC));
    caller->is_at_home = descriptors_are_same_place(caller->root, call->jail->root);
}

static long look_up(Call *call, int64_t now_us)
{
    Caller *caller = call->caller;
    const char *folder = str_format(call->arena, "/proc/%d", call->thread).data;
    *caller = (Caller){caller->arena, call->thread, atomic_load(&call->jail->generation),
                       .handle = -1,  .status = -1, .root = -1};
    caller->folder = open(folder, O_PATH | O_CLOEXEC);
    Str status = caller_report(call, "status");
    if (!status.length && descriptors_headroom() == 0)
        return -ENFILE;
    Str ids = proc_field(status, "NStgid:");
    Str process = proc_field(status, "Tgid:");
    caller->process = (pid_t)proc_next_number(&process, 10);
    if (!caller->process)
        return -ESRCH;
    proc_next_number(&ids, 10);
    caller->has_own_pids = ids.length > 0;
    caller->is_alone = str_is(proc_field(status, "Threads:"), "1");
    if (call->jail->own.capabilities)
        find_credentials(call, status);
    find_view(call);

    Place program = {.file = call_keep(call, openat(caller->folder, "exe", O_PATH | O_CLOEXEC))};
    if (program.file >= 0 && place_name(call, &program) == 0)
        caller->program = str_copy(&caller->arena, program.names.real);
    caller->expiry_us = now_us + FRESH_US;
    return 0;
}

long caller_identify(Call *call)
{
    Caller **slot = &call->hand->callers[call->thread % CALLER_SLOTS];
    if (!*slot)
        *slot = calloc(1, sizeof(Caller));
    Caller *caller = call->caller = *slot;
    if (!caller)
        return -ENOMEM;
    int64_t now_us = clock_monotonic_us();
    if (caller->thread == call->thread && now_us < caller->expiry_us &&
        caller->generation == atomic_load(&call->jail->generation))
        return 0;
    forget(caller);
    return look_up(call, now_us);
}

long caller_read(Call *call, uint64_t address, void *copy, size_t size)
{
    credentials_resume(call);
    struct iovec ours = {copy, size};
    struct iovec theirs = {(void *)(uintptr_t)address, size};
    long count = outcome_of(process_vm_readv(call->thread, &ours, 1, &theirs, 1, 0));
    if (count < 0)
        return count;
    return (size_t)count == size ? 0 : -EFAULT;
}

/* No piece crosses into the next page, which need not exist. */
long caller_read_text(Call *call, uint64_t address, size_t limit, Str *text)
{
    char *copy = NULL;
    for (size_t length = 0; length < limit;) {
        size_t size = SMALLEST_PAGE - (address + length) % SMALLEST_PAGE;
        if (!length && size > FIRST_PIECE)
            size = FIRST_PIECE;
        copy = arena_grow(call->arena, copy, length, length + size, 1);
        long result = caller_read(call, address + length, copy + length, size);
        if (result < 0)
            return result;
        const char *end = memchr(copy + length, '\0', size);
        if (end) {
            *text = (Str){copy, (size_t)(end - copy)};
            return text->length < limit ? 0 : -ENAMETOOLONG;
        }
        length += size;
    }
    return -ENAMETOOLONG;
}

int caller_descriptor(Call *call, int number)
{
    Caller *caller = call->caller;
    credentials_resume(call);
    if (caller->handle < 0)
        caller->handle = (int)syscall(SYS_pidfd_open, caller->thread, PIDFD_OF_THREAD);
    if (caller->handle < 0)
        caller->handle = (int)syscall(SYS_pidfd_open, caller->process, 0);
    return call_keep(call, outcome_of(syscall(SYS_pidfd_getfd, caller->handle, number, 0)));
}

int caller_file(Call *call, int number)
{
    bool can_copy = number != AT_FDCWD && call->jail->level == CONFINE_FULL;
    int file = can_copy ? caller_descriptor(call, number) : -EBADF;
    if (file >= 0)
        return file;
    credentials_resume(call);
    const char *name = number == AT_FDCWD ? "cwd" : str_format(call->arena, "fd/%d", number).data;
    file = call_keep(call, outcome_of(openat(call->caller->folder, name, O_PATH | O_CLOEXEC)));
    return file == -ENOENT ? -EBADF : file;
}

/* It is read each time. Stopping `umask` to learn of a change would let a signal fail that call. */
long caller_lend_umask(Call *call)
{
    Caller *caller = call->caller;
    char start[STATUS_START] = {0};
    credentials_resume(call);
    if (caller->status < 0)
        caller->status = openat(caller->folder, "status", O_RDONLY | O_CLOEXEC);
    bool is_read = pread(caller->status, start, sizeof start - 1, 0) > 0;
    Str mask = is_read ? proc_field(str_from(start), "Umask:") : STR_EMPTY;
    if (!mask.length)
        return -ESRCH;
    call->holds_umask = !call->hand->has_own_umask;
    if (call->holds_umask)
        pthread_mutex_lock(&call->jail->umask);
    call->own_umask = umask((mode_t)proc_next_number(&mask, 8));
    return 0;
}

bool caller_shares_namespace(Call *call, const char *kind)
{
    credentials_resume(call);
    Str ours = str_format(call->arena, "/proc/self/ns/%s", kind);
    struct stat own;
    struct stat theirs;
    return stat(ours.data, &own) != 0 || /* the kernel has no such namespaces */
           (fstatat(call->caller->folder, ours.data + strlen("/proc/self/"), &theirs, 0) == 0 &&
            own.st_ino == theirs.st_ino);
}

Str caller_report(Call *call, const char *name)
{
    credentials_resume(call);
    return proc_read(call->arena, call->caller->folder, name);
}
