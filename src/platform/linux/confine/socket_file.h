/* Making the file of a Unix socket. */
#pragma once

#include "platform/linux/confine/place.h"

/* Binds the socket at `place`, which is where `path` leads for the caller. The lock on names must
 * be held for moving. */
long socket_file_bind(Call *call, int socket, Str path, const Place *place);
