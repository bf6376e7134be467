/* What to say and do about a port that is taken, or a service that is not there. */
#pragma once

#include "check/context.h"
#include "check/machine/containers.h"
#include "check/machine/installed_server.h"
#include "platform/socket_table.h"

/* Who holds a port. */
typedef struct Holder {
    const Listener *listener;
    Container container; /* without a name unless Docker said so */
} Holder;

/* `process "node" (PID 12345)`, `container "db"`... */
Str port_describe_holder(Arena *arena, const Holder *holder);

/* Adds the fix for a port that `need` binds. It ends the holder only if that is a plain process of
 * this user's or a container; otherwise it moves the project to `free_port`. */
void port_advise_conflict(const CheckContext *check, const Need *need, const Holder *holder,
                          uint16_t free_port, Finding *finding);

/* The ways to start a service. */
typedef struct ServiceOffer {
    InstalledServer server;
    const Need *published; /* the compose port that would provide it, or NULL */
    const char *compose;   /* the words that start Compose */
    bool has_docker;       /* here, or once the plan has installed it */
    bool awaits_person;    /* Compose lacks a file or a value that no step supplies */
} ServiceOffer;

/* Adds the fix for a service that nothing provides. */
void port_advise_service(const CheckContext *check, const Need *need, const ServiceOffer *offer,
                         Finding *finding);
