/* The gate of one run: it decides actions for hooks and SDKs, and is the run's HTTP proxy.
 *
 * It listens on an ephemeral loopback port and on private channels, and works on threads of its
 * own that take no signals. It never prints or exits, and none of its descriptors is inherited.
 * docs/reference/gate-api-and-proxy.md describes what it speaks.
 */
#pragma once

#include "formats/url.h"
#include "guard/audit/counts.h"
#include "guard/audit/secrets.h"
#include "guard/gate/advisor.h"
#include "guard/policy/policy.h"
#include "guard/secrets/masks.h"
#include "net/waker.h"

/* "sg_runtime_" and 32 hexadecimal digits. */
#define GATE_KEY_PREFIX "sg_runtime_"

/* A run's temporary folder is named by this and its id. */
#define BOOTSTRAP_PREFIX "sentinelgate-bootstrap-"

#define GATE_MCP_PATH "/mcp"

/* What happens to an allowed action when the log cannot be written. */
typedef enum FailMode { FAIL_OPEN, FAIL_CLOSED } FailMode;

/* Whose word is taken that a person said Yes in an agent's prompt. */
typedef enum PromptTrust {
    TRUST_ANY_CALLER,
    TRUST_AGENT,  /* in a confined run; see prompts.h */
    TRUST_NOBODY, /* in a confined run that has no agent with a prompt */
} PromptTrust;

typedef struct GateEndpoint {
    Str host; /* as from url_normalize_host; one loopback name or address stands for all of them */
    int port;
} GateEndpoint;

typedef LIST(GateEndpoint) GateEndpointList;

/* A team server's MCP proxy. */
typedef struct McpProxy {
    Url url;
    Str key;
} McpProxy;

/* The confined run around this one, which keeps the log for it. */
typedef struct Confiner {
    Str address;
    Str key;

    /* Rules on what its supervisor asks about this run's programs, on any thread but the loop's.
     * May be NULL. */
    Str (*answer)(void *context, Arena *arena, const Value *question);
    void *context;
    Str own_key; /* for those questions; this run's programs do not have it */
} Confiner;

/* All that it points to must stay unchanged until gate_stop returns. */
typedef struct GateConfig {
    const Host *host; /* its environment names the parent proxy and the trusted roots */
    Policy *policy;   /* the gate's alone while it runs */
    Str key;
    Str agent_id;
    Str framework; /* for requests that name none */
    FailMode fail_mode;
    bool observes; /* record what the policy would deny, and allow it */

    Str questions_folder; /* an existing QUESTIONS_FOLDER; empty to deny rather than wait */
    int64_t approval_wait_ms;
    PromptTrust prompt_trust;

    Str log_path;           /* opened at the first decision, or by gate_open_log */
    Str command;            /* what the log calls this run, already redacted */
    Str confinement;        /* for the log, as in AuditRun */
    Str keeping;            /* likewise */
    Str policy_file;        /* likewise */
    const Secrets *secrets; /* to keep out of the log; may be NULL, and should hold `key` */

    Vault *vault; /* to put into requests; NULL without a policy's `secrets`, as is the next */
    Masks *masks;

    Str channel_folder; /* an existing private folder; empty for no private channels */

    GateEndpointList forbidden; /* denied under every policy, observing or not */
    StrList hidden_files;       /* likewise; real paths */
    StrList plumbing;     /* real folders of ours in which a confined program may do anything */
    StrList own_files;    /* real paths that it may read, or start as a hook, under any policy */
    Str runs_folder;      /* has a folder for each run whose temporary one is not to be touched */
    StrList mount_points; /* real paths at which it may make and remove what is empty */
    Advisor advisor;      /* zeroed for none */

    bool has_supervisor; /* so it admits runs inside it, and tells them the next two */
    bool supervises_reads;
    bool performs_connections;
    Confiner confiner; /* zeroed for none */

    bool relays_mcp; /* serve GATE_MCP_PATH, for those who have `key`, by passing it to `mcp` */
    McpProxy mcp;

    bool inspects_tls;
    StrList uninspected_hosts; /* globs */
    StrList ca_files;          /* PEM files of further authorities to trust */

    /* Told of each question, and once of each kind of trouble, such as a log that cannot be
     * written. Called from gate_start or on the gate's threads, one call at a time. May be NULL. */
    void (*on_notice)(Str message, void *context);
    void *notice_context;

    Waker each_second; /* called on the gate's thread; may be zeroed */
} GateConfig;

typedef AuditCounts GateCounts;

typedef struct Gate Gate;

/* A new random key. Fails only when the system has no random bytes to give. */
bool gate_generate_key(Arena *arena, Str *key, Error *error);

/* The gate answers as soon as this returns. `arena` holds the error and nothing else. */
Gate *gate_start(Arena *arena, const GateConfig *config, Error *error);

/* Opens the log in the background, so that the first decision need not and the run is entered in
 * the log even if it decides nothing. Call it at most once. */
void gate_open_log(Gate *gate);

/* "http://127.0.0.1:PORT", for SENTINELGATE_SERVER_ADDR. */
Str gate_address(Arena *arena, const Gate *gate);

int gate_port(const Gate *gate);

/* For the kernel's supervisor, which asks from threads of its own. */
struct Judge *gate_judge(Gate *gate);
struct Peers *gate_peers(Gate *gate);

/* The counts so far. */
GateCounts gate_counts(Gate *gate);

/* Whether any TLS is inspected, if only a secret's host's. */
bool gate_has_authority(const GateConfig *config);

/* The certificates that the child should trust, in PEM: the roots it had, `ca_files`, and the
 * run's own authority. roots_add_variables names it to a child. Empty without that authority or
 * `ca_files`. Lasts until gate_stop. */
Str gate_trust_bundle(const Gate *gate);

/* Finishes the decisions under way, drops every connection, closes the log and frees the gate. */
GateCounts gate_stop(Gate *gate);
