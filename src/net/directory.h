/* Whether a name leads to an address. A name's addresses rotate, and another program may have been
 * given an earlier one, so each counts for some minutes after it was last seen. It belongs to the
 * resolver's loop. */
#pragma once

#include "base/map.h"
#include "net/lookup.h"
#include "net/ring.h"

typedef struct Directory {
    Resolver *resolver;
    Ring waiting; /* its owners are Wakers, which are woken after each answer */

    Arena arena;
    Map listing_by_name;
    LIST(struct Listing *) listings;
    size_t open_lookups;
} Directory;

void directory_init(Directory *directory, Resolver *resolver);
void directory_close(Directory *directory);

/* Done if it does, and failed if it does not. Unless the address is known already, the name is
 * looked up when its last answer is older than `age_ms`. */
Progress directory_check(Directory *directory, Str name, const Address *address, int age_ms);

/* Whether a recent answer says that it does not. Nothing is looked up. */
bool directory_rules_out(Directory *directory, Str name, const Address *address, int age_ms);
