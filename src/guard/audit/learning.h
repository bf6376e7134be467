/* The smallest short policy that would allow a recorded run. Each action is put to the preset that
 * it is to extend, and what that denies becomes an entry. Every host does. */
#pragma once

#include "guard/audit/proposal.h"

#define LEARNING_PRESET "workspace"

typedef struct Learning {
    AuditRun run;
    Policy *preset;
    Proposal proposal;
    StrList open_hosts; /* that need no listing */

    bool was_confined;
    bool has_gap;
    bool has_bare_address;
    StrList unliftable; /* the rules of denials that no entry can lift */

    /* The last connection that a hook named, of which the kernel may then see only the address. */
    int named_port;
    int64_t named_us;
    Map named_addresses;
} Learning;

bool learning_begin(Learning *learning, Arena *arena, const Host *host, AuditRun run, Error *error);
void learning_add(Learning *learning, Arena *scratch, const AuditRecord *record);

/* The policy's text. This ends the learning. */
Str learning_finish(Learning *learning);
