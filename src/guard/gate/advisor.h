/* Who else is asked about what the local policy allows: a team's server, or an outer run. */
#pragma once

#include "guard/policy/policy.h"

typedef struct Dialer Dialer;
typedef struct AdvisorCall AdvisorCall;

struct AdvisorCall {
    Arena *arena;   /* the advisor's to use until it calls `finish` */
    Dialer *dialer; /* for net/fetch.h */
    /* The local decision and its action. The advisor may make it stricter, and then sets the rule
     * and reason; with `is_final`, its ruling stands in observe mode too. */
    Decision *decision;
    /* To be called exactly once, on the same thread, from `consult` or later. */
    void (*finish)(AdvisorCall *advisor_call);
    ActionList actions;  /* all that the request comes to */
    int64_t deadline_ms; /* the decision's, on the monotonic clock; it may have passed */
    bool can_ask;        /* the caller has a prompt of its own for a question */
    int64_t patience_ms; /* as in a GateQuery, but negative where nobody may be waited for */
    bool is_uncacheable; /* set by the advisor to keep hooks from reusing an allow */
};

typedef struct Advisor {
    /* Runs on the gate's event loop, so it must not block. Many calls may be open at once.
     * It should finish by the deadline. Until it does, clients that asked for interim answers are
     * kept waiting, and so is gate_stop. */
    void (*consult)(AdvisorCall *advisor_call, void *context);
    void *context;
    /* Runs on the loop when the last call is over, to close handles. May be NULL. */
    void (*close)(void *context);
    bool ignores_kernel; /* it speaks for an outer run whose own supervisor saw the action */
} Advisor;

static inline bool advisor_hears_kernel(const Advisor *advisor)
{
    return advisor->consult && !advisor->ignores_kernel;
}
