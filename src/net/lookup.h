/* Finding a host's addresses without blocking the loop, and remembering them briefly.
 *
 * `localhost` names are loopback and `invalid` names fail without asking anyone (RFC 6761).
 * 0.0.0.0 and :: are given as the loopback addresses that dialling them would reach.
 */
#pragma once

#include "base/error.h"
#include "formats/address.h"
#include "net/waker.h"

#include <uv.h>

enum { RESOLVER_SLOTS = 64 };

typedef LIST(Address) AddressList;

typedef struct ResolverSlot {
    Arena arena;
    Str host;
    AddressList addresses; /* none after a failure */
    uint64_t expiry_ms;
} ResolverSlot;

/* Zeroed but for the loop, it is ready for use. */
typedef struct Resolver {
    uv_loop_t *loop;
    ResolverSlot slots[RESOLVER_SLOTS];
} Resolver;

typedef struct HostLookup {
    /* The caller sets these. */
    Resolver *resolver;
    Arena *arena;
    Waker waker;
    Str host;
    bool is_optional; /* wait only briefly, and do not retry a recent failure */
    bool skips_cache;
    int timeout_ms; /* 0 for the usual */

    Progress progress;
    AddressList addresses;
    const char *failure;
    ErrorCode failure_code;
    struct LookupJob *job;
} HostLookup;

/* May finish at once. The lookup must not move while it is pending. */
void lookup_start(HostLookup *lookup);

/* Harmless when it is not pending. */
void lookup_cancel(HostLookup *lookup);

/* Whether the host is this machine's loopback on the face of it. */
bool lookup_is_loopback(Str host);

void resolver_free(Resolver *resolver);
