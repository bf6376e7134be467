/* Whether a supervisor could work here. We do to a sample process what we will have to do to
 * callers, and where nothing is known to stand between a parent and its child, we are the sample.
 */
#include "platform/linux/confine/caller.h"

#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

static const char *explain_listener(long result)
{
    switch (-result) {
    case EBUSY:
        return "another program already supervises this one through seccomp, as a confined run "
               "and WSL's mirrored networking do";
    case EINVAL:
    case ENOSYS:
        return "it needs Linux 5.19 or newer, with seccomp";
    case EPROTO:
        return "it needs a 64-bit x86 or Arm processor";
    default:
        return "this system does not let a program install a seccomp filter";
    }
}

/* `listener` is the outcome of installing one. */
static ConfineSupport examine(pid_t sample, long listener)
{
    if (listener < 0)
        return (ConfineSupport){CONFINE_NONE, str_from(explain_listener(listener))};
    if (syscall(SYS_openat2, AT_FDCWD, "", NULL, 0) < 0 && errno != EINVAL)
        return (ConfineSupport){CONFINE_NONE, STR("a sandbox around this run forbids openat2")};
    static char byte;
    struct iovec piece = {&byte, sizeof byte};
    if (process_vm_readv(sample, &piece, 1, &piece, 1, 0) < 0)
        return (ConfineSupport){
            CONFINE_NONE,
            STR("a program may not read its child's memory here; see kernel.yama.ptrace_scope")};

    int handle = (int)syscall(SYS_pidfd_open, sample, 0);
    long copy = outcome_of(syscall(SYS_pidfd_getfd, handle, STDERR_FILENO, 0));
    close(handle);
    close((int)copy);
    if (handle < 0 || (copy < 0 && copy != -EBADF))
        return (ConfineSupport){CONFINE_FILES, STR("pidfd_getfd is forbidden here, as in Docker")};
    return (ConfineSupport){CONFINE_FULL};
}

static ConfineSupport examine_child(Arena *arena)
{
    int line[2];
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) == 0 ? fork() : -1;
    if (child < 0)
        return (ConfineSupport){
            CONFINE_NONE, str_format(arena, "no process can be started: %s", strerror(errno))};
    close(line[child > 0]);
    long listener = -EPERM;
    if (child == 0) {
        listener = filter_install(NULL, 0, 0);
        _exit(write(line[1], &listener, sizeof listener) < 0 || read(line[1], &listener, 1) < 0);
    }
    if (read(line[0], &listener, sizeof listener) != sizeof listener)
        listener = -EPERM;
    ConfineSupport support = examine(child, listener);
    close(line[0]);
    waitpid(child, NULL, 0);
    return support;
}

ConfineSupport confine_probe(Arena *arena)
{
    Str status = proc_read(arena, AT_FDCWD, "/proc/self/status");
    Str self = proc_field(status, "NSpid:");
    Str shown = proc_field(status, "Pid:");
    if (proc_next_number(&shown, 10) != (uint64_t)getpid() || str_contains(self, "\t"))
        return (ConfineSupport){CONFINE_NONE, STR("/proc is missing, or another PID namespace's")};
    Str yama = proc_read(arena, AT_FDCWD, "/proc/sys/kernel/yama/ptrace_scope");
    if (str_is(proc_field(status, "Seccomp:"), "0") && proc_next_number(&yama, 10) <= 1)
        return examine(getpid(), filter_check_kernel());
    return examine_child(arena);
}
