#include "platform/descriptors.h"

#include <limits.h>

int descriptors_headroom(void)
{
    return INT_MAX;
}

int descriptor_take_error(const uv_tcp_t *socket)
{
    int code = 0;
    int size = sizeof(code);
    if (getsockopt(socket->socket, SOL_SOCKET, SO_ERROR, (char *)&code, &size) != 0)
        return 0;
    return uv_translate_sys_error(code);
}

bool descriptor_has_unsent(const uv_tcp_t *socket)
{
    (void)socket;
    return false;
}
