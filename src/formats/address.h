/* IP addresses, in every spelling that a resolver or browser accepts. Nothing here does I/O. */
#pragma once

#include "base/str.h"

enum { ADDRESS_SIZE_V4 = 4, ADDRESS_SIZE_V6 = 16 };

typedef struct Address {
    size_t size;                    /* ADDRESS_SIZE_V4 or ADDRESS_SIZE_V6 */
    uint8_t bytes[ADDRESS_SIZE_V6]; /* in network order; the unused ones are zero */
} Address;

typedef struct Network {
    Address address;
    unsigned prefix_bits;
} Network;

/* IPv4 may be decimal, octal or hexadecimal, in one to four parts ("2130706433", "0x7f.1").
 * IPv6 may have brackets and a zone, which is dropped. An IPv4-mapped address becomes IPv4. */
bool address_parse(Str text, Address *address);

/* The one canonical spelling: dotted decimal, or RFC 5952 without brackets. */
Str address_text(Arena *arena, const Address *address);

static inline bool address_equal(const Address *one, const Address *other)
{
    return one->size == other->size && memcmp(one->bytes, other->bytes, one->size) == 0;
}

/* Also true of 0.0.0.0 and ::, which reach this machine when dialled. */
bool address_is_loopback(const Address *address);

/* "10.0.0.0/8", "fd00::/8". */
bool network_parse(Str text, Network *network);
bool network_contains(const Network *network, const Address *address);
