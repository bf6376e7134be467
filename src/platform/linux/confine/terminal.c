/* /dev/tty is whichever terminal its opener has, and we have none. */
#include "platform/linux/confine/place.h"

#include <linux/major.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

enum { SESSION_FIELD = 6, TERMINAL_FIELD = 7 };

bool place_is_terminal(const Place *place)
{
    const struct statx *status = &place->status;
    return S_ISCHR(status->stx_mode) && status->stx_rdev_major == TTYAUX_MAJOR &&
           status->stx_rdev_minor == 0;
}

static long open_if_device(Call *call, Str name, dev_t device, int flags)
{
    struct stat status;
    int file = call_keep(call, open(name.data, O_PATH | O_CLOEXEC));
    if (file < 0 || fstat(file, &status) != 0 || !S_ISCHR(status.st_mode) ||
        status.st_rdev != device)
        return -ENXIO;
    return outcome_of(open(descriptor_path(call->arena, file), flags));
}

/* Its number may be another's in a sandbox's own /dev/pts, so the streams are tried first. */
long terminal_open(Call *call, int flags)
{
    Arena *arena = call->arena;
    Str report = caller_report(call, "stat");
    dev_t device = proc_stat_number(report, TERMINAL_FIELD);
    int holders[] = {call->thread, (int)proc_stat_number(report, SESSION_FIELD)};
    StrList names = {0};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
            LIST_PUSH(arena, &names, str_format(arena, "/proc/%d/fd/%d", holders[i], stream));
    }
    LIST_PUSH(arena, &names,
              str_format(arena, "/proc/%d/root/dev/pts/%u", call->thread, minor(device)));
    long file = -ENXIO;
    for (size_t i = 0; device && file == -ENXIO && i < names.count; i++)
        file = open_if_device(call, names.items[i], device, flags);
    /* After `su`, the device is another user's. A copy of the stream will do, but has its flags. */
    int stream =
        file == -EACCES && !(flags & O_NONBLOCK) ? caller_descriptor(call, STDERR_FILENO) : -1;
    return stream >= 0 && isatty(stream) ? outcome_of(fcntl(stream, F_DUPFD_CLOEXEC, 0)) : file;
}

typedef struct StandIn {
    int terminal;
    const char *path;
} StandIn;

static long open_with_terminal(void *context)
{
    const StandIn *stand_in = context;
    if (setsid() < 0 || ioctl(stand_in->terminal, TIOCSCTTY, 0) != 0)
        return -errno;
    return outcome_of(open(stand_in->path, O_RDONLY | O_CLOEXEC));
}

long terminal_open_stand_in(Call *call, const Place *place)
{
    int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    int master = call_keep(call, open("/dev/ptmx", flags));
    if (ioctl(master, TIOCSPTLCK, &(int){0}) != 0)
        return -errno;
    StandIn stand_in = {call_keep(call, ioctl(master, TIOCGPTPEER, flags)),
                        descriptor_path(call->arena, place->file)};
    return call_send_envoy(call, open_with_terminal, &stand_in);
}
