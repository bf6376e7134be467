/* What the supervisor knows of a detoured connection, kept until the gate has accepted it. The
 * connection carries only a random ticket, which is good once: a program that got hold of its own
 * would learn nothing, and could claim nothing else with it. Any thread may call these. */
#pragma once

#include "guard/gate/direct.h"

#include <uv.h>

/* No HTTP request begins with it. */
enum { TICKET_FIRST_BYTE = 0, TICKET_SIZE = 24 };

typedef struct Tickets {
    uv_mutex_t mutex;
    struct Ticket *newest;
} Tickets;

void tickets_init(Tickets *tickets);
void tickets_close(Tickets *tickets);

/* Empty when the system has no random bytes. */
Str tickets_issue(Tickets *tickets, Arena *arena, const DirectConnection *connection);

bool tickets_redeem(Tickets *tickets, Arena *arena, Str text, DirectConnection *connection);
