/* Which host a client means, from the first bytes that it sends: the server name of TLS's
 * ClientHello (RFC 6066, 3), or the Host field of an HTTP/1.x request. */
#pragma once

#include "base/str.h"

/* Anything that has named no host within this many bytes names none. */
enum { GREETING_LIMIT = 32 * 1024 };

typedef struct Greeting {
    bool is_incomplete; /* more bytes could change the rest */
    Str scheme;         /* "https" for any TLS, "http", or empty for another protocol */
    Str host;           /* as from url_normalize_host, but never an address; may be empty */
} Greeting;

Greeting greeting_read(Arena *arena, Str input);
