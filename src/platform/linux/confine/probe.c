/* Whether a supervisor could work here: a child installs a listener, and we do to it what we will
 * have to do to callers. */
#include "platform/linux/confine/caller.h"

#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

static _Noreturn void serve_as_sample(int line)
{
    long result = filter_install(NULL, 0, true, false);
    char end;
    _exit(write(line, &result, sizeof result) < 0 || read(line, &end, 1) < 0);
}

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

static ConfineSupport examine(Arena *arena, pid_t child, int line)
{
    long result = -EPERM;
    if (read(line, &result, sizeof result) != sizeof result || result < 0)
        return (ConfineSupport){CONFINE_NONE, str_from(explain_listener(result))};
    Str self = proc_field(proc_read(arena, AT_FDCWD, "/proc/self/status"), "Pid:");
    if (proc_next_number(&self, 10) != (uint64_t)getpid())
        return (ConfineSupport){CONFINE_NONE, STR("/proc is missing, or another PID namespace's")};
    if (syscall(SYS_openat2, AT_FDCWD, "", NULL, 0) < 0 && errno != EINVAL)
        return (ConfineSupport){CONFINE_NONE, STR("a sandbox around this run forbids openat2")};
    struct iovec piece = {&result, sizeof result};
    if (process_vm_readv(child, &piece, 1, &piece, 1, 0) < 0)
        return (ConfineSupport){
            CONFINE_NONE,
            STR("a program may not read its child's memory here; see kernel.yama.ptrace_scope")};

    int handle = (int)syscall(SYS_pidfd_open, child, 0);
    long copy = outcome_of(syscall(SYS_pidfd_getfd, handle, STDERR_FILENO, 0));
    close(handle);
    close((int)copy);
    if (handle < 0 || (copy < 0 && copy != -EBADF))
        return (ConfineSupport){CONFINE_FILES, STR("pidfd_getfd is forbidden here, as in Docker")};
    return (ConfineSupport){CONFINE_FULL};
}

ConfineSupport confine_probe(Arena *arena)
{
    int line[2];
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) == 0 ? fork() : -1;
    if (child < 0)
        return (ConfineSupport){
            CONFINE_NONE, str_format(arena, "no process can be started: %s", strerror(errno))};
    close(line[child > 0]);
    if (child == 0)
        serve_as_sample(line[1]);
    ConfineSupport support = examine(arena, child, line[0]);
    close(line[0]);
    waitpid(child, NULL, 0);
    return support;
}
