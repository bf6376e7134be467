/* Putting real values into a request, and taking them out of its response. */
#pragma once

#include "guard/secrets/vault.h"
#include "net/head.h"
#include "net/swaps.h"

typedef struct Injection {
    SwapList echoes; /* for the response: each spelling of each value, and its stand-in's */
    bool has_secret; /* the request now does */
} Injection;

/* Changes the header fields and the query, for the secrets that may go to `url`, and asks for an
 * uncompressed answer. The texts that they pointed to stay as they were. */
Injection inject_secrets(const Vault *vault, Arena *arena, HttpHead *head, Url *url);
