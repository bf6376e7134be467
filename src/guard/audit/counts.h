/* How decisions are counted, for `run`, `audit` and the library alike. */
#pragma once

#include "base/str.h"

typedef struct AuditCounts {
    uint64_t allowed;
    uint64_t denied;
    uint64_t asked;    /* left to the caller's own question, whose answer is a record of its own */
    uint64_t observed; /* of `allowed`, those that the policy would have denied */
    uint64_t unlogged; /* of all, those that the log does not have */
} AuditCounts;

/* One decision, as a record states it. */
AuditCounts audit_counts_of(Str decision, bool is_observed);

AuditCounts audit_counts_plus(AuditCounts left, AuditCounts right);

/* No count goes below zero. */
AuditCounts audit_counts_minus(AuditCounts left, AuditCounts right);

uint64_t audit_counts_total(AuditCounts counts);

/* "3 allowed, 1 denied", and then the others that are not zero. */
Str audit_counts_describe(Arena *arena, AuditCounts counts);
