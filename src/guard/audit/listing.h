/* Audit records in each output format. What an agent wrote stays inert in all of them. */
#pragma once

#include "base/buffer.h"
#include "guard/audit/gap.h"
#include "guard/audit/suggestions.h"

typedef enum AuditFormat { AUDIT_TEXT, AUDIT_JSONL, AUDIT_CSV } AuditFormat;

typedef struct AuditListing {
    Arena *arena; /* lasts as long as the listing */
    AuditFormat format;
    bool uses_colour;
    Str agent_id; /* of the run whose records are being listed */
    AuditCounts counts;
    Buffer last_line;
    Suggestions suggestions;
} AuditListing;

/* `run` is NULL when the listing is not of one run. */
void audit_listing_begin(AuditListing *listing, Buffer *out, const AuditRun *run);
void audit_listing_add(AuditListing *listing, Buffer *out, const AuditRecord *record);
void audit_listing_add_gap(AuditListing *listing, Buffer *out, const AuditGap *gap);

/* As text: the counts, and what would allow what was denied. */
void audit_listing_end(const AuditListing *listing, Buffer *out);
