/* Entries of a policy's short form that would allow what a run did, or tried to. */
#pragma once

#include "base/buffer.h"
#include "guard/audit/places.h"
#include "guard/audit/record.h"
#include "guard/policy/rules.h"

typedef struct ProposedEntry {
    const char *list; /* "files.writable" */
    Str text;
    Str caution; /* why it is sensitive; empty when it is not */
    bool was_denied;
    bool is_gone;
} ProposedEntry;

/* Set the first two, and zero the rest. */
typedef struct Proposal {
    Arena *arena;
    Surroundings surroundings;

    LIST(ProposedEntry) settled;
    StrList places; /* to be merged before they are listed as writable */
    StrList denied_places;
    Map seen;
} Proposal;

/* What a record's target names, with no more of a request than its name. It has no type when that
 * is not a file, command, socket or host, or when a part that matters was left out of the log. */
Action record_example(Arena *arena, const AuditRecord *record);

/* Its path with links resolved, but for one that it made, moved or removed. */
Str example_real_path(Arena *arena, const Action *example);

/* Adds an entry for the example. `rule` denies it, and is NULL for a default or for a host that is
 * only to be listed. What a catch-all denies is widened to its folder, and what any other rule does
 * is sensitive. False when no entry can name it. */
bool proposal_add(Proposal *proposal, Arena *scratch, const Action *example, const Rule *rule,
                  bool was_denied);

/* The sections as YAML, with sensitive entries as comments. A learnt policy has a list of allowed
 * hosts even when it is empty. */
void proposal_write(Buffer *out, const Proposal *proposal, bool is_learnt);
