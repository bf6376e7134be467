/* The one path that every action takes: the local policy, the advisor, a person, observe mode, the
 * log. */
#pragma once

#include "guard/gate/denials.h"
#include "guard/gate/desk.h"
#include "guard/gate/naming.h"
#include "guard/gate/prompts.h"

typedef struct Judge {
    const GateConfig *config;
    Mailbox *mailbox;
    Dialer *dialer;
    Recorder recorder;
    Names names;
    Denials denials;
    Passes passes;
    Prompts prompts;
    Desk desk;
    Str identity_name;
    StrList identity_roles;
    bool is_policy_cacheable; /* its rulings depend on neither time nor history */
    bool enforces_nothing;    /* the run only observes, */
    bool enforces_only_floor; /* or it does, but no flag waives the floor */

    uv_mutex_t mutex; /* guards the policy and the rest */
    bool is_policy_prepared;
    uint64_t decided_count;
} Judge;

typedef LIST(ActionRequest) ActionRequestList;

/* One question to the gate, about one or more actions. */
typedef struct GateQuery {
    /* The caller sets these and zeroes the rest. */
    Arena *arena;
    ActionRequestList requests; /* at least one */
    bool can_ask;               /* it has a prompt of its own for a question */
    bool is_alone; /* the loop serves no one else, so a wait for the disk would stall no stream */
    Str refusal;   /* why it is denied unjudged; the requests then say what little is known */
    Str refusal_rule;     /* when it is not for being invalid */
    int64_t time_left_ms; /* of a decision that began elsewhere; 0 for one that begins here */
    int64_t silence_ms;   /* how long the caller waits for a word; 0 for no interim answers */
    Waker send_interim;   /* needed with `silence_ms`; woken on the caller's thread */
    PromptReport report;  /* what the person said in that prompt */

    bool can_wait;               /* for a person to answer `sentinel-env approve`, */
    int64_t patience_ms;         /* at most this long, unless it is 0, */
    const atomic_bool *has_left; /* or until this is set; may be NULL */
    const Connection *client;    /* of the proxy, by which its program is found; may be NULL */
    /* An allow is not logged, and only leaves a pass for the same action to be judged again. */
    bool only_asks;
    /* Finishing stops short of a question, with `is_deferred`. A second time, it `only_asks`. */
    bool defers_question;

    bool is_deferred;
    atomic_bool has_asked; /* so the caller must not fail open if the gate is lost */
    bool is_answered;
    Decision answer; /* the strictest, and what the caller must do whatever the mode */
    bool is_cacheable;
    uint64_t number; /* counts up through the run */
    int64_t started_us;

    Judge *judge;
    int64_t started_ms; /* monotonic, as is the next */
    int64_t deadline_ms;
    uv_timer_t *interim_timer;
    struct QueryPart *parts; /* one for each request */
    size_t open_advisor_calls;
    Petition petition;
    bool is_withdrawn;
    RecorderEntry entry;
    MailboxItem item;
    Waker waker;
} GateQuery;

/* In order of strictness. */
typedef enum Precheck {
    PRECHECK_CLEAR,
    PRECHECK_ASKS,
    PRECHECK_DENIED,
    PRECHECK_FORBIDDEN
} Precheck;

/* `arena` must outlive the judge. */
void judge_init(Judge *judge, Arena *arena, const GateConfig *config, Mailbox *mailbox,
                Dialer *dialer);
GateCounts judge_close(Judge *judge);

/* On the loop. Wakes the caller once `is_answered`; until then the query and its arena must be
 * left alone. */
void judge_decide(Judge *judge, GateQuery *query, Waker waker);

/* On any other thread. */
void judge_decide_and_wait(Judge *judge, GateQuery *query);

/* The same in two halves, for a caller that may not need the second. */
typedef enum LocalRuling {
    LOCALLY_ALLOWED,
    LOCALLY_OBSERVED,
    LOCALLY_ASKED,
    LOCALLY_DENIED
} LocalRuling;
LocalRuling judge_decide_locally(Judge *judge, GateQuery *query);
void judge_finish_and_wait(GateQuery *query);

/* Between the halves. */
LocalRuling judge_local_ruling(const GateQuery *query);
const Decision *judge_decision(const GateQuery *query, size_t index);

/* What the local policy would say, or the floor where only that is enforced. It leaves no trace. */
Decision judge_preview(Judge *judge, Arena *arena, ActionRequest *request);
Precheck judge_precheck(Judge *judge, Arena *arena, ActionRequest request);
