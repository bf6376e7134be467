/* What `sentinel-env hook AGENT` does: one tool call in, the agent's kind of answer out. */
#pragma once

#include "catalog/deadline.h"
#include "guard/adapters/adapter.h"
#include "integrations/settings/entries.h"

/* The run's own copy of this program. */
#define VARIABLE_PROGRAM "SENTINELGATE_PROGRAM"
/* 1 when the agent can ask a person. */
#define VARIABLE_INTERACTIVE "SENTINELGATE_INTERACTIVE"
/* Set in a confined run, for a hook in a file that other runs share. */
#define VARIABLE_REPORTS "SENTINELGATE_REPORTS"

/* The values of VARIABLE_HOOK_SCOPE. */
#define SCOPE_RUN "run"
#define SCOPE_USER "user"

enum { HOOK_INPUT_LIMIT = 8 * 1024 * 1024 };

/* How the hook reaches its run. */
typedef struct HookLink {
    const Host *host;
    bool is_in_run;
    Str address;
    Str key;
    Str fail_mode;    /* "open" or "closed" */
    int wait_seconds; /* as in its EventHook */
    bool is_interactive;
    bool is_noisy; /* the shell may have printed before us */
} HookLink;

/* As the run's variables give it. */
HookLink hook_link(Arena *arena, const Agent *agent, const Host *host);

/* The name under which one of our variables reaches the agent's hook. */
const char *hook_variable(Arena *arena, const Agent *agent, const char *name);

typedef struct HookAnswer {
    Str output;  /* for the agent; empty when the call may go on to the agent's own checks */
    Str warning; /* for standard error */
    bool fails;  /* with status 2, which stops the call even if `output` cannot be parsed */
} HookAnswer;

HookAnswer hook_decide(Arena *arena, const Agent *agent, const HookLink *link, Str text);

/* Denies and logs a call that could not be read. */
HookAnswer hook_refuse(Arena *arena, const Agent *agent, const HookLink *link, const Error *error);

/* After a tool has run: output that tells the model what the kernel has denied since the last one.
 * Empty when that is nothing, or the gate does not say. `event` is one of `after_events`, and
 * `text` its payload, which may be empty. */
Str hook_report(Arena *arena, const Agent *agent, const HookLink *link, Str event, Str text);

/* A `write_ruling` in Claude Code's form, which other agents have taken up. Its "allow" would skip
 * the user's own prompts, so an allowed call gets no ruling at all. */
void hook_write_permission_decision(JsonWriter *json, Ruling ruling, Str reason);
