#include "platform/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

int descriptors_headroom(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur > INT_MAX)
        return INT_MAX;
    int lowest = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (lowest < 0)
        return errno == EMFILE || errno == ENFILE ? 0 : INT_MAX;
    close(lowest);
    return (int)limit.rlim_cur - lowest;
}

static int descriptor_of(const uv_tcp_t *socket)
{
    int descriptor = -1;
    uv_fileno((const uv_handle_t *)socket, &descriptor);
    return descriptor;
}

static int read_option(const uv_tcp_t *socket, int option)
{
    int value = 0;
    socklen_t size = sizeof(value);
    return getsockopt(descriptor_of(socket), SOL_SOCKET, option, &value, &size) == 0 ? value : 0;
}

int descriptor_take_error(const uv_tcp_t *socket)
{
    return uv_translate_sys_error(read_option(socket, SO_ERROR));
}

bool descriptor_has_unsent(const uv_tcp_t *socket)
{
#ifdef __APPLE__
    return read_option(socket, SO_NWRITE) > 0;
#else
    int count = 0;
    return ioctl(descriptor_of(socket), TIOCOUTQ, &count) == 0 && count > 0;
#endif
}
