/* Calls that reach into another process, or change how the caller sees the machine. */
#include "platform/linux/confine/caller.h"

#define OUTSIDER_REASON "it is a process outside the run"

enum { LONGEST_TYPE = 256 };

long handle_new_identity(Call *call)
{
    atomic_fetch_add(&call->jail->generation, 1);
    return call_continue(call);
}

long handle_new_view(Call *call)
{
    atomic_store(&call->jail->has_mounts, true);
    return handle_new_identity(call);
}

/* An overlay's files are refused as they are opened too, should a race get one past this. */
long handle_mount(Call *call)
{
    Str type = STR_EMPTY;
    if (call->paths[0] && caller_read_text(call, call->paths[0], LONGEST_TYPE, &type) == 0 &&
        str_is(type, "overlay"))
        return call_refuse(call, type,
                           "an overlay would show files under names that no rule knows");
    if (!caller_shares_namespace(call, "mnt"))
        return handle_new_view(call);
    if (call->jail->own.capabilities)
        call_refuse(call, STR("the mounts outside the run"),
                    "they decide what a rule's path means");
    return -EPERM;
}

static long check_target(Call *call, pid_t target)
{
    if (target <= 0 || target == call->caller->process || proc_is_confined(call->arena, target))
        return 0;
    Str name = str_format(call->arena, "/proc/%d", target);
    if (access(name.data, F_OK) != 0)
        return -ESRCH;
    call_refuse(call, name, OUTSIDER_REASON);
    return -EPERM;
}

/* In a PID namespace of its own, the caller can name no outsider. */
long handle_trace(Call *call)
{
    long result = call->caller->has_own_pids ? 0 : check_target(call, (pid_t)call->values[0]);
    return result < 0 ? result : call_continue(call);
}

/* Lowering our own limits would keep the log from being written. */
long handle_prlimit(Call *call)
{
    return call->values[2] ? handle_trace(call) : call_continue(call);
}

long handle_getfd(Call *call)
{
    int handle = caller_descriptor(call, call->folders[0]);
    if (handle < 0)
        return handle;
    const char *name = str_format(call->arena, "/proc/self/fdinfo/%d", handle).data;
    Str target = proc_field(proc_read(call->arena, AT_FDCWD, name), "Pid:");
    long result = check_target(call, (pid_t)proc_next_number(&target, 10));
    if (result < 0)
        return result;
    call->flags = O_CLOEXEC;
    return call_hand_over(call,
                          PERFORM(call, SYS_pidfd_getfd, handle, call->values[0], call->values[1]));
}
