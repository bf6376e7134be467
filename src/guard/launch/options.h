/* What the user asks of a run. */
#pragma once

#include "guard/gate/gate.h"

typedef struct RunOptions {
    StrList command; /* at least one word */
    Str policy_file; /* as in PolicyOptions */
    Str agent;       /* a guarded agent's name, "none", or empty to go by the command */
    FailMode fail_mode;
    int64_t cache_seconds;
    int64_t approval_wait_ms; /* 0 to deny what needs approval at once */
    bool observes;
    bool requires_confinement;
    bool declines_confinement; /* that the user's own policy asks for */
    bool declines_undo;
    bool adds_site_packages;
    bool inspects_tls;
    StrList uninspected_hosts;
    StrList ca_files;   /* absolute */
    Str server_address; /* of a team's SentinelGate server; may be empty */
    bool uses_user_hooks;
    bool relays_mcp; /* to the agents that take an entry for it; only with a server */

    /* Told of trouble that does not stop the run, from any thread. */
    void (*on_notice)(Str message, void *context);
    void *notice_context;
} RunOptions;
