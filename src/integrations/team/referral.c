#include "integrations/team/referral.h"

#include "base/calendar.h"
#include "catalog/deadline.h"
#include "guard/gate/evaluate.h"
#include "integrations/team/budget.h"
#include "integrations/team/recent.h"
#include "net/dialer.h"
#include "platform/clock.h"

enum {
    /* After a timeout, so that a hung server does not cost every action a full wait. */
    SKIP_MS = 5000,
    MOST_CALLS = 16,
};

/* One gate's dealings with the server, which its referrals share. */
typedef struct ServerLink {
    ReferralConfig config;
    Ring queue; /* of referrals with calls to make, which take turns from its end */
    int call_count;
    Budget budget;
    int64_t skipped_until_ms;
    uv_timer_t timer; /* has a loop from the first call on */
    Recent recent;
} ServerLink;

typedef struct Referral Referral;

/* One question: an action, with one spelling of its path. */
typedef struct Call {
    Referral *referral;
    const Action *action;
    Str path;
    const QuestionBasis *basis;
    Fingerprint fingerprint;
    bool is_reusable;
    bool has_failed_once;
    struct Call *next;
} Call;

/* The calls that one AdvisorCall comes to. */
struct Referral {
    ServerLink *server_link;
    AdvisorCall *advisor_call;
    int64_t last_start_ms; /* of a call */
    Call *unsent;          /* it is in the queue exactly while there are any */
    int unsent_count;
    int call_count;
    Ring link;
};

static void serve_queue(ServerLink *server_link);

/* Outcomes */

static void overrule(const Call *call, Ruling ruling, Str rule_name, Str reason)
{
    Decision *decision = call->referral->advisor_call->decision;
    if (ruling > decision->ruling)
        *decision = (Decision){ruling, rule_name, .reason = reason, .is_final = decision->is_final,
                               .action = *call->action};
}

static void deny_unjudged(const Call *call, Str rule_name, Str cause)
{
    Arena *arena = call->referral->advisor_call->arena;
    overrule(call, RULING_DENY, rule_name,
             str_concat(arena, STR("the team server gave no verdict: "), cause));
}

static void apply_fail_mode(const Call *call)
{
    AdvisorCall *advisor_call = call->referral->advisor_call;
    Decision *decision = advisor_call->decision;
    Str rule_name = STR("server-unreachable");
    advisor_call->is_uncacheable = true;
    if (call->referral->server_link->config.fail_mode == FAIL_CLOSED) {
        overrule(call, RULING_DENY, rule_name,
                 STR("the team server cannot be reached, and the fail mode is closed"));
        decision->is_final = true;
    } else if (decision->ruling == RULING_ALLOW) {
        *decision = (Decision){RULING_ALLOW, rule_name, .action = decision->action,
                               .reason = STR("the team server cannot be reached, and the fail "
                                             "mode is open")};
    }
}

static void apply_verdict(const Call *call, const ServerReply *reply)
{
    ServerLink *server_link = call->referral->server_link;
    Arena *arena = call->referral->advisor_call->arena;
    const TeamServer *server = server_link->config.server;
    Str verdict = value_text(value_get(reply->json, "decision"));
    if (reply->status != SERVER_OK) {
        deny_unjudged(call, STR("server-error"), server_complaint(arena, server, reply));
    } else if (!str_is_one_of(verdict, "allow deny approval_required")) {
        deny_unjudged(call, STR("server-error"), STR("its answer holds no decision that we know"));
    } else if (!str_is(verdict, "allow")) {
        /* Its help text and URL are left out: they lead to the admin pages. */
        Str rule = server_conceal(arena, server, value_text(value_get(reply->json, "rule_name")));
        Str reason = server_conceal(arena, server, value_text(value_get(reply->json, "reason")));
        overrule(call, str_is(verdict, "deny") ? RULING_DENY : RULING_APPROVAL_REQUIRED,
                 str_concat(arena, STR("server:"), rule),
                 str_concat(arena, STR("the team server: "), reason));
    } else if (call->is_reusable) {
        recent_add(&server_link->recent, &call->fingerprint,
                   clock_monotonic_ms() +
                       server_link->config.cache_seconds * MILLISECONDS_PER_SECOND);
    }
}

static void announce_change(ServerLink *server_link, Arena *arena, const ServerReply *reply)
{
    ReferralConfig *config = &server_link->config;
    if (config->is_down == server_is_unreachable(reply))
        return;
    config->is_down = !config->is_down;
    Str message = STR("the team server answers again");
    if (config->is_down)
        message =
            str_format(arena, "the team server cannot be reached: %s; %s",
                       str_to_c(arena, server_complaint(arena, config->server, reply)),
                       config->fail_mode == FAIL_CLOSED ? "denying everything until it is back"
                                                        : "going on with the local policy alone");
    config->on_notice(message, config->notice_context);
}

/* The queue */

static void enqueue(Call *call)
{
    Referral *referral = call->referral;
    if (!referral->unsent)
        ring_add(&referral->server_link->queue, &referral->link, referral);
    call->next = referral->unsent;
    referral->unsent = call;
    referral->unsent_count++;
}

static void drop_unsent(Referral *referral)
{
    if (referral->unsent)
        ring_remove(&referral->link);
    referral->unsent = NULL;
    referral->unsent_count = 0;
}

static void finish_if_done(Referral *referral)
{
    if (referral->advisor_call->decision->ruling == RULING_DENY)
        drop_unsent(referral);
    if (!referral->unsent && referral->call_count == 0)
        referral->advisor_call->finish(referral->advisor_call);
}

static void take_reply(Call *call, const ServerReply *reply)
{
    ServerLink *server_link = call->referral->server_link;
    bool is_unreachable = server_is_unreachable(reply);
    /* A kept connection may just have been closed, which says nothing about the server. */
    if (is_unreachable && reply->result.failure_code != ERROR_CODE_TIMED_OUT &&
        !call->has_failed_once) {
        call->has_failed_once = true;
        enqueue(call);
        return;
    }
    announce_change(server_link, call->referral->advisor_call->arena, reply);
    if (is_unreachable) {
        if (reply->result.failure_code == ERROR_CODE_TIMED_OUT)
            server_link->skipped_until_ms = clock_monotonic_ms() + SKIP_MS;
        apply_fail_mode(call);
    } else if (reply->status == SERVER_TOO_MANY_REQUESTS) {
        uint64_t seconds = 0;
        str_to_number(http_field(&reply->result.head, "retry-after"), &seconds);
        budget_block(&server_link->budget, clock_monotonic_ms(), seconds);
        enqueue(call);
    } else {
        apply_verdict(call, reply);
    }
}

static void on_reply(const FetchResult *result, void *context)
{
    Call *call = context;
    Referral *referral = call->referral;
    ServerLink *server_link = referral->server_link;
    server_link->call_count--;
    referral->call_count--;
    ServerReply reply = server_reply_read(referral->advisor_call->arena, result);
    take_reply(call, &reply);
    finish_if_done(referral);
    serve_queue(server_link);
}

static void make_next_call(Referral *referral, int64_t now_ms)
{
    ServerLink *server_link = referral->server_link;
    Arena *arena = referral->advisor_call->arena;
    Call *call = referral->unsent;
    referral->unsent = call->next;
    referral->unsent_count--;
    ring_remove(&referral->link);
    if (referral->unsent)
        ring_add(&server_link->queue, &referral->link, referral);

    Str body = question_write(arena, call->basis, call->action, call->path,
                              clock_wall_us() / MICROSECONDS_PER_SECOND);
    FetchRequest request = server_request(arena, server_link->config.server, "POST",
                                          STR(EVALUATE_PATH), body, SERVER_SILENCE_MS);
    /* Calls to a server that is away count against nothing, and must not use the budget up. */
    if (!server_link->config.is_unlimited && !server_link->config.is_down)
        budget_spend(&server_link->budget, now_ms);
    server_link->call_count++;
    referral->call_count++;
    fetch_start(referral->advisor_call->dialer, arena, &request, on_reply, call);
}

static void on_budget_ready(uv_timer_t *timer)
{
    serve_queue(timer->data);
}

/* Known early, so that a request with too many actions neither waits nor spends in vain. */
static bool is_out_of_time(const Referral *referral, int64_t now_ms)
{
    const ServerLink *server_link = referral->server_link;
    int count = server_link->config.is_unlimited ? 1 : referral->unsent_count;
    return now_ms > referral->last_start_ms ||
           budget_ready_ms(&server_link->budget, count) > referral->last_start_ms;
}

static void serve_queue(ServerLink *server_link)
{
    while (!ring_is_empty(&server_link->queue) && server_link->call_count < MOST_CALLS) {
        Referral *referral = server_link->queue.previous->owner;
        int64_t now_ms = clock_monotonic_ms();
        int64_t ready_ms = budget_ready_ms(&server_link->budget, 1);
        if (now_ms < server_link->skipped_until_ms) {
            apply_fail_mode(referral->unsent);
        } else if (is_out_of_time(referral, now_ms)) {
            deny_unjudged(referral->unsent, STR("server-busy"),
                          STR("it cannot take more requests just now"));
        } else if (ready_ms > now_ms) {
            uv_timer_start(&server_link->timer, on_budget_ready, (uint64_t)(ready_ms - now_ms), 0);
            return;
        } else {
            make_next_call(referral, now_ms);
            continue;
        }
        drop_unsent(referral);
        finish_if_done(referral);
    }
}

/* The advisor */

static void add_call(Referral *referral, const Action *action, Str path, const QuestionBasis *basis)
{
    ServerLink *server_link = referral->server_link;
    Call *call = ARENA_NEW(referral->advisor_call->arena, Call);
    *call = (Call){referral, action, path, basis};
    if (server_link->config.cache_seconds > 0) {
        Arena scratch = {0};
        Str timeless = question_write(&scratch, basis, action, path, 0);
        call->is_reusable = recent_fingerprint(timeless, &call->fingerprint);
        arena_free(&scratch);
    }
    if (call->is_reusable &&
        recent_holds(&server_link->recent, &call->fingerprint, clock_monotonic_ms()))
        referral->advisor_call->is_uncacheable =
            true; /* or a hook would keep it for as long again */
    else
        enqueue(call);
}

static int64_t last_start_ms(const AdvisorCall *advisor_call)
{
    int64_t in_time_ms = advisor_call->deadline_ms - SERVER_SILENCE_MS;
    int64_t soonest_ms = clock_monotonic_ms() + LEAST_WAIT_MS;
    return in_time_ms > soonest_ms ? in_time_ms : soonest_ms;
}

static void consult(AdvisorCall *advisor_call, void *context)
{
    ServerLink *server_link = context;
    if (!server_link->timer.loop) {
        uv_timer_init(advisor_call->dialer->connections.loop, &server_link->timer);
        server_link->timer.data = server_link;
    }
    Referral *referral = ARENA_NEW(advisor_call->arena, Referral);
    *referral = (Referral){server_link, advisor_call, last_start_ms(advisor_call)};
    /* Backwards, because the call that is queued last is made first. */
    ActionList actions = advisor_call->actions;
    const QuestionBasis *basis = NULL;
    for (size_t index = actions.count; index-- > 0;) {
        const Action *action = &actions.items[index];
        basis = question_basis(advisor_call->arena, server_link->config.secrets, action, basis);
        if (!str_equal(action->resolved_path, action->path))
            add_call(referral, action, action->resolved_path, basis);
        add_call(referral, action, action->path, basis);
    }
    finish_if_done(referral);
    serve_queue(server_link);
}

static void close_server_link(void *context)
{
    ServerLink *server_link = context;
    if (server_link->timer.loop)
        uv_close((uv_handle_t *)&server_link->timer, NULL);
}

Advisor referral_advisor(Arena *arena, const ReferralConfig *config)
{
    ServerLink *server_link = ARENA_NEW(arena, ServerLink);
    server_link->config = *config;
    ring_init(&server_link->queue);
    return (Advisor){consult, server_link, close_server_link};
}
