/* What libuv does not tell about this process's descriptors and sockets. */
#pragma once

#include <stdbool.h>
#include <uv.h>

/* How far the lowest free descriptor is from the limit; INT_MAX where there is none. Work that is
 * taken on only while this exceeds N never gets one of the last N. */
int descriptors_headroom(void);

/* The failure that no call on the socket has reported yet, as libuv's code, or 0. No later call
 * will report it. */
int descriptor_take_error(const uv_tcp_t *socket);

/* Whether the system holds bytes that the peer has not acknowledged. False if it does not say. */
bool descriptor_has_unsent(const uv_tcp_t *socket);
