#include "platform/linux/confine/place.h"

#include "platform/path.h"

#include <sys/sysmacros.h>

/* What `ps` and its like read of any process. */
#define PUBLIC_FILES "stat status statm cmdline comm cgroup wchan"

static StrList ids_of(Arena *arena, Str status, const char *label)
{
    return str_words(arena, proc_field(status, label));
}

/* Ids are unique within a namespace, so the innermost of each settles it. */
static bool is_caller(Call *call, int folder, Str id, Str innermost_id)
{
    Arena *arena = call->arena;
    struct stat theirs;
    struct stat own;
    Str status = proc_read(arena, folder, str_concat(arena, id, STR("/status")).data);
    StrList ids = ids_of(arena, status, "NStgid:");
    return ids.count && str_equal(ids.items[ids.count - 1], innermost_id) &&
           fstatat(folder, str_concat(arena, id, STR("/ns/pid")).data, &theirs, 0) == 0 &&
           fstatat(call->caller->folder, "ns/pid", &own, 0) == 0 && theirs.st_ino == own.st_ino;
}

long proc_own_link(Call *call, int folder, Str name, Str *target)
{
    Arena *arena = call->arena;
    const Caller *caller = call->caller;
    bool is_thread = str_is(name, "thread-self");
    if (!caller->has_own_pids) {
        *target = is_thread ? str_format(arena, "%d/task/%d", caller->process, caller->thread)
                            : str_format(arena, "%d", caller->process);
        return 0;
    }
    Str status = caller_report(call, "status");
    StrList processes = ids_of(arena, status, "NStgid:");
    StrList threads = ids_of(arena, status, "NSpid:");
    for (size_t i = 0; i < processes.count && i < threads.count; i++) {
        *target = processes.items[i];
        if (!is_caller(call, folder, *target, processes.items[processes.count - 1]))
            continue;
        if (is_thread)
            *target =
                str_format(arena, "%.*s/task/%.*s", STR_ARG(*target), STR_ARG(threads.items[i]));
        return 0;
    }
    return -ENOENT;
}

/* In a name such as /proc/12/task/13/mem, wherever /proc is. */
static pid_t owner_of(Str name)
{
    Str part;
    uint64_t number = 0;
    Str below = name;
    if (!str_cut(name, "/proc/", NULL, &below))
        below = name;
    while (str_next_field(&below, '/', &part) && !str_to_number(part, &number))
        continue;
    return (pid_t)number;
}

long proc_check_access(Call *call, const Place *place, bool is_link)
{
    const struct statx *status = &place->status;
    Str name = place->names.real;
    pid_t owner = owner_of(name);
    /* A sandbox's own /proc shows only what is in the sandbox. */
    if (!owner || makedev(status->stx_dev_major, status->stx_dev_minor) != call->jail->proc_device)
        return 0;
    Str file = path_name(name);
    bool is_memory = str_is(file, "mem");
    if (owner == call->caller->process || (!is_link && S_ISDIR(status->stx_mode)) ||
        (!is_link && str_is_one_of(file, PUBLIC_FILES) && (call->flags & O_ACCMODE) == O_RDONLY))
        return 0;
    credentials_resume(call);
    if (!proc_is_supervisor(call->arena, owner) &&
        (!(is_link || is_memory || str_is(file, "environ")) ||
         proc_is_confined(call->arena, owner)))
        return 0;
    /* `ps` and `lsof` try the others on every process, and expect to be turned away. */
    return is_memory ? call_refuse(call, name, "it is the memory of a process outside the run")
                     : -EACCES;
}
