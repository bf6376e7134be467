/* Connections that a confined program makes by itself, without the proxy. */
#pragma once

#include "guard/policy/action.h"

typedef struct DirectConnection {
    /* An exact network_connect over TCP or UDP, with the address as its host. Planning may put a
     * name there. */
    ActionRequest request;
    bool can_detour;

    /* Set by planning. The connection is to be made to the gate's port instead, with this as its
     * first bytes. The gate then judges and logs it. */
    Str preamble;
} DirectConnection;

typedef struct Peers Peers;

/* On any thread but the gate's loop. It may wait some seconds for names to be looked up. */
void direct_plan(Peers *peers, Arena *arena, DirectConnection *connection);
