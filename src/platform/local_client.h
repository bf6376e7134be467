/* Which process is at the other end of a connection over loopback. Only Linux shows that. */
#pragma once

#include "base/str.h"

typedef struct LocalClient {
    int process_id; /* 0 when it is not known */
    Str program;    /* its executable */
} LocalClient;

/* It looks through every process's descriptors, for at most `timeout_ms`. */
LocalClient local_client_find(Arena *arena, int client_port, int timeout_ms);
