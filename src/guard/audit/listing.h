/* Audit records in each output format. What an agent wrote stays inert in all of them. */
#pragma once

#include "base/buffer.h"
#include "guard/audit/reader.h"
#include "guard/audit/routine.h"
#include "guard/audit/suggestions.h"

typedef enum AuditFormat { AUDIT_TEXT, AUDIT_JSONL, AUDIT_CSV } AuditFormat;

typedef struct AuditListing {
    Arena *arena; /* lasts as long as the listing */
    const Host *host;
    AuditFormat format;
    bool uses_colour;
    Str agent_id; /* of the run whose records are being listed */
    AuditCounts counts;
    bool folds;
    Map folders;                  /* of the runs, by id */
    Map scopes;                   /* by folder */
    size_t folded[ROUTINE_COUNT]; /* and not yet told of */
    Buffer last_line;
    Suggestions suggestions;
} AuditListing;

/* Has the text only count what is routine. A run that is not among these is taken to have started
 * in the current folder. */
void audit_listing_fold(AuditListing *listing, AuditRunList runs);

/* `run` is NULL when the listing is not of one run. */
void audit_listing_begin(AuditListing *listing, Buffer *out, const AuditRun *run);
void audit_listing_add(AuditListing *listing, Buffer *out, const AuditEntry *entry);

/* Tells what has been counted, as it does anyway before the next run and at the end. */
void audit_listing_flush(AuditListing *listing, Buffer *out);

/* As text: the counts, and what would allow what was denied. */
void audit_listing_end(AuditListing *listing, Buffer *out);

/* "deny read /etc/shadow", unescaped. */
Str audit_listing_headline(Arena *arena, const AuditRecord *record);
