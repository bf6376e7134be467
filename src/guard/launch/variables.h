/* The variables that put a child under a gate. */
#pragma once

#include "guard/gate/link.h"
#include "guard/launch/hook_files.h"
#include "platform/child_command.h"

enum { DEFAULT_CACHE_SECONDS = 5 };

/* What a child needs to reach its gate. */
typedef struct GateLink {
    Str address; /* of the gate, which is also the proxy */
    Str key;
    Str agent_id;
    int64_t cache_seconds;
    FailMode fail_mode;
    Str framework;
    HookFiles hooks;
    bool is_confined;
    bool leaves_files;    /* the hooks leave plain file actions to the kernel's supervisor */
    bool skips_node_hook; /* for Node and Bun alike */
    bool skips_proxy;     /* for a server that is none */
    const Vault *vault;   /* whose hosts must not skip the proxy; may be NULL */
    bool relies_on_proxy; /* nothing else would lead its requests to the secrets */
    StrList site_packages;
    Str channel_folder; /* may be empty */
    Str ca_bundle;      /* a file; empty leaves the variables that name one alone */
} GateLink;

ChildVariableList variables_for_child(Arena *arena, const GateLink *link);

/* child_environment, less what a run around this one has told its own hooks alone. */
Environment variables_merge(Arena *arena, const Host *host, const Environment *parent,
                            ChildVariableList variables);
