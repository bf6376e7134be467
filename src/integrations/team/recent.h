/* The questions that a server has lately answered with an allow. A zeroed Recent is empty. */
#pragma once

#include "base/str.h"

enum { RECENT_SLOTS = 8192, FINGERPRINT_SIZE = 32 };

typedef struct Fingerprint {
    unsigned char bytes[FINGERPRINT_SIZE];
} Fingerprint;

typedef struct Recent {
    struct {
        Fingerprint fingerprint;
        int64_t expiry_ms;
    } slots[RECENT_SLOTS];
} Recent;

/* False when the hash cannot be had. */
bool recent_fingerprint(Str question, Fingerprint *fingerprint);

bool recent_holds(const Recent *recent, const Fingerprint *fingerprint, int64_t now_ms);

/* May push another out. */
void recent_add(Recent *recent, const Fingerprint *fingerprint, int64_t expiry_ms);
