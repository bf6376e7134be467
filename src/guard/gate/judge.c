#include "guard/gate/judge.h"

#include "catalog/deadline.h"
#include "guard/gate/asking.h"
#include "guard/gate/question_text.h"
#include "guard/gate/waiter.h"
#include "net/dialer.h"
#include "platform/clock.h"

enum {
    INTERIMS_PER_SILENCE = 4,
    ASKING_INTERIM_MS = 1000, /* a channel shows that its client has left only when written to */
};

void judge_init(Judge *judge, Arena *arena, const GateConfig *config, Mailbox *mailbox,
                Dialer *dialer)
{
    *judge = (Judge){config, mailbox, dialer};
    judge->identity_name = str_concat(arena, STR("runtime-"), config->agent_id);
    LIST_PUSH(arena, &judge->identity_roles, STR("agent"));
    judge->is_policy_cacheable = policy_is_cacheable(config->policy);
    judge->enforces_only_floor = config->observes && policy_has_floor(config->policy);
    judge->enforces_nothing = config->observes && !judge->enforces_only_floor;
    uv_mutex_init(&judge->mutex);
    names_init(&judge->names, judge);
    recorder_init(&judge->recorder, config, mailbox);
    denials_init(&judge->denials);
    passes_init(&judge->passes);
    prompts_init(&judge->prompts, config, &judge->passes);
    judge->desk = (Desk){config, &judge->passes, &judge->recorder};
    desk_init(&judge->desk, dialer->connections.loop);
}

GateCounts judge_close(Judge *judge)
{
    uv_mutex_destroy(&judge->mutex);
    names_close(&judge->names);
    denials_free(&judge->denials);
    prompts_free(&judge->prompts);
    passes_free(&judge->passes);
    return recorder_close(&judge->recorder);
}

static void overrule(Decision *decision, Str rule_name, Str reason)
{
    *decision = (Decision){RULING_DENY, rule_name, .reason = reason, .is_final = true,
                           .action = decision->action};
}

static bool is_same_host(Str host, Str other)
{
    return str_equal(host, other) || (lookup_is_loopback(host) && lookup_is_loopback(other));
}

static bool is_forbidden(const GateConfig *config, const Action *action)
{
    FOR_EACH (const GateEndpoint, endpoint, config->forbidden) {
        if (endpoint->port == action->port && (is_same_host(endpoint->host, action->domain) ||
                                               is_same_host(endpoint->host, action->ip)))
            return true;
    }
    return str_is(action->type, ACTION_FILE_ACCESS) &&
           str_list_contains(config->hidden_files, action->resolved_path);
}

typedef Decision PolicyCall(Policy *policy, Arena *arena, const ActionRequest *request,
                            int64_t now_us);

static Decision ask_policy(Judge *judge, PolicyCall *call, Arena *arena, ActionRequest *request,
                           int64_t now_us)
{
    const GateConfig *config = judge->config;
    request->identity_name = judge->identity_name;
    request->identity_roles = judge->identity_roles;
    request->session_id = config->agent_id;
    if (request->framework.length == 0)
        request->framework = config->framework;

    uv_mutex_lock(&judge->mutex);
    /* Without a supervisor, an exact request comes from a confined run inside this one. */
    if (request->is_exact && !config->has_supervisor && !judge->is_policy_prepared) {
        policy_prepare_for_kernel(config->policy);
        judge->is_policy_prepared = true;
    }
    Decision decision = call(config->policy, arena, request, now_us);
    uv_mutex_unlock(&judge->mutex);
    FOR_EACH (const Action, action, decision.actions) {
        if (!is_forbidden(config, action))
            continue;
        decision.action = *action;
        overrule(&decision, STR("forbidden-endpoint"),
                 STR("rule forbidden-endpoint keeps the team's server out of the agent's reach"));
        break;
    }
    return decision;
}

Decision judge_preview(Judge *judge, Arena *arena, ActionRequest *request)
{
    return ask_policy(judge, judge->enforces_only_floor ? policy_preview_floor : policy_preview,
                      arena, request, clock_wall_us());
}

Precheck judge_precheck(Judge *judge, Arena *arena, ActionRequest request)
{
    Decision decision = judge_preview(judge, arena, &request);
    if (decision.ruling == RULING_ALLOW)
        return PRECHECK_CLEAR;
    if (decision.ruling == RULING_APPROVAL_REQUIRED)
        return PRECHECK_ASKS;
    return decision.is_final ? PRECHECK_FORBIDDEN : PRECHECK_DENIED;
}

static Decision decide_request(Judge *judge, Arena *arena, ActionRequest *request, int64_t now_us)
{
    Decision decision = ask_policy(judge, policy_decide, arena, request, now_us);
    if (!judge->enforces_only_floor || decision.ruling == RULING_ALLOW || decision.is_final)
        return decision;
    Decision floor = ask_policy(judge, policy_preview_floor, arena, request, now_us);
    floor.is_final = true;
    return floor.ruling == RULING_ALLOW ? decision : floor;
}

static void decide_locally(Judge *judge, GateQuery *query)
{
    query->judge = judge;
    query->started_us = clock_wall_us();
    bool is_handed_down = query->time_left_ms > 0 && query->time_left_ms < DECISION_MS;
    query->started_ms = clock_monotonic_ms();
    query->deadline_ms = query->started_ms + (is_handed_down ? query->time_left_ms : DECISION_MS);
    query->parts = ARENA_ARRAY(query->arena, QueryPart, query->requests.count);
    for (size_t index = 0; index < query->requests.count; index++) {
        ActionRequest *request = &query->requests.items[index];
        QueryPart *part = &query->parts[index];
        part->query = query;
        if (query->refusal.length > 0) {
            part->decision.action =
                (Action){request, request->type, request->path, request->access};
            overrule(&part->decision,
                     query->refusal_rule.length ? query->refusal_rule : STR("invalid-request"),
                     query->refusal);
        } else {
            part->decision = decide_request(judge, query->arena, request, query->started_us);
        }
        part->local = part->decision;
        part->is_remembered = part->decision.ruling == RULING_ALLOW;
    }
    asking_begin(query);
}

static void apply_modes(GateQuery *query, QueryPart *part)
{
    Decision *decision = &part->decision;
    if (decision->ruling == RULING_APPROVAL_REQUIRED && (part->answer || !query->can_ask))
        decision_take_answer(query->arena, decision, part->answer);
    part->is_observed = is_only_observed(query, decision);
}

static bool is_tool_call(const ActionRequest *request)
{
    return request->is_tool_call ||
           (request->type.length && !str_is_one_of(request->type, AUDIT_PLAIN_TYPES));
}

static bool is_left_out(const QueryPart *part, const ActionRequest *request)
{
    const GateQuery *query = part->query;
    bool is_read = request->is_exact && request->access == ACCESS_READ && !part->answer;
    bool is_repeated = query->report.event.length && !part->answer;
    return query->is_withdrawn ||
           (part->decision.ruling == RULING_ALLOW && (is_read || is_repeated || query->only_asks));
}

/* Says whether there is anything to write. */
static bool prepare_records(GateQuery *query)
{
    const GateConfig *config = query->judge->config;
    AuditRecord *records = ARENA_ARRAY(query->arena, AuditRecord, query->requests.count);
    query->entry = (RecorderEntry){records, .deadline_ms = query->deadline_ms};
    for (size_t index = 0; index < query->requests.count; index++) {
        const ActionRequest *request = &query->requests.items[index];
        QueryPart *part = &query->parts[index];
        apply_modes(query, part);
        if (is_left_out(part, request))
            continue;
        AuditRecord *record = &records[query->entry.count++];
        *record = audit_record_from(query->arena, config->secrets, &part->decision);
        record->time_us = query->started_us;
        record->agent_id = config->agent_id;
        record->is_tool_call = is_tool_call(request);
        record->is_observed = part->is_observed;
        record->answer = user_answer_name(part->answer);
        bool was_told_little = request->is_exact || request->actor.length ||
                               (config->has_supervisor && str_is(request->source, "proxy"));
        if (part->decision.ruling == RULING_DENY && was_told_little)
            denials_add(&query->judge->denials, query->arena, record, request->actor);
        query->entry.is_denial |= part->decision.ruling == RULING_DENY && !part->is_observed;
    }
    return query->entry.count > 0;
}

/* What the caller is told about one action, now that the log has had its say. */
static Decision settle(const GateQuery *query, const QueryPart *part)
{
    Decision decision = part->decision;
    if (part->is_observed) {
        decision.ruling = RULING_ALLOW;
        decision.reason = str_concat(query->arena, STR("only observing: "), decision.reason);
    }
    if (query->entry.is_refused && decision.ruling != RULING_DENY)
        overrule(&decision, STR("fail-closed"),
                 STR("the audit log cannot be written, and the fail mode is closed"));
    return decision;
}

static void conclude(GateQuery *query)
{
    Judge *judge = query->judge;
    query->is_cacheable = judge->is_policy_cacheable && query->entry.state == ENTRY_COMMITTED;
    uv_mutex_lock(&judge->mutex);
    for (size_t index = 0; index < query->requests.count; index++) {
        const QueryPart *part = &query->parts[index];
        Decision decision = settle(query, part);
        if (index == 0 || decision.ruling > query->answer.ruling)
            query->answer = decision;
        query->is_cacheable &= part->decision.ruling == RULING_ALLOW && !part->answer &&
                               !part->advisor_call.is_uncacheable;

        if (decision.ruling == RULING_ALLOW)
            names_report(&judge->names, decision.action.domain);
        if (decision.ruling == RULING_ALLOW && !part->is_remembered && !query->only_asks)
            policy_remember(judge->config->policy, &part->decision, query->started_us);
    }
    judge->decided_count += query->requests.count;
    query->number = judge->decided_count;
    uv_mutex_unlock(&judge->mutex);
    if (query->answer.ruling == RULING_APPROVAL_REQUIRED)
        asking_leave_to_caller(query);
    query->is_answered = true;
}

static void on_interim_due(uv_timer_t *timer)
{
    GateQuery *query = timer->data;
    /* Otherwise the disk is hanging, and the client is right to take the gate for stuck. */
    if (query->open_advisor_calls > 0 || query->has_asked ||
        clock_monotonic_ms() < query->deadline_ms)
        query->send_interim.wake(query->send_interim.owner);
}

static void send_interims(GateQuery *query, int64_t interval_ms)
{
    if (query->silence_ms <= 0)
        return;
    if (interval_ms > query->silence_ms / INTERIMS_PER_SILENCE)
        interval_ms = query->silence_ms / INTERIMS_PER_SILENCE;
    if (interval_ms < LEAST_WAIT_MS)
        interval_ms = LEAST_WAIT_MS;
    if (!query->interim_timer) {
        query->interim_timer = ARENA_NEW(query->arena, uv_timer_t);
        query->interim_timer->data = query;
        uv_timer_init(query->judge->dialer->connections.loop, query->interim_timer);
    }
    uv_timer_start(query->interim_timer, on_interim_due,
                   query->has_asked ? 0 : (uint64_t)interval_ms, (uint64_t)interval_ms);
}

static void on_interim_timer_closed(uv_handle_t *timer)
{
    GateQuery *query = timer->data;
    query->waker.wake(query->waker.owner);
}

static void on_recorded(void *owner)
{
    GateQuery *query = owner;
    if (!query->is_deferred)
        conclude(query);
    if (query->interim_timer)
        uv_close((uv_handle_t *)query->interim_timer, on_interim_timer_closed);
    else
        query->waker.wake(query->waker.owner);
}

static void record(GateQuery *query)
{
    bool has_records = !query->is_deferred && prepare_records(query);
    query->item.waker = (Waker){on_recorded, query};
    Judge *judge = query->judge;
    /* A lone client would spend longer on the trip to the writer's thread than on the commit. */
    if (!has_records || (query->is_alone && recorder_try_write(&judge->recorder, &query->entry)))
        mailbox_post(judge->mailbox, &query->item);
    else
        recorder_submit(&judge->recorder, &query->entry, &query->item);
}

static void on_answer(void *owner)
{
    asking_take_answer(owner);
    record(owner);
}

static void ask_and_record(void *owner)
{
    GateQuery *query = owner;
    query->is_alone = false; /* for all that is known by the time of the answer */
    query->has_asked = asking_put(query, (Waker){on_answer, query});
    if (query->has_asked)
        send_interims(query, ASKING_INTERIM_MS);
    else
        record(query);
}

static bool must_ask_now(GateQuery *query)
{
    if (query->is_deferred) {
        query->is_deferred = false;
        query->only_asks = true;
        return asking_is_possible(query);
    }
    if (!asking_is_needed(query))
        return false;
    query->is_deferred = query->defers_question;
    return !query->is_deferred && asking_is_possible(query);
}

static void end_advisor_call(GateQuery *query)
{
    if (--query->open_advisor_calls > 0)
        return;
    if (must_ask_now(query))
        ask_and_record(query);
    else
        record(query);
}

static void on_advice(AdvisorCall *advisor_call)
{
    QueryPart *part = (QueryPart *)advisor_call;
    if (is_only_observed(part->query, &part->local) && !part->decision.is_final)
        part->decision = part->local;
    end_advisor_call(part->query);
}

static void consult_and_record(void *owner)
{
    GateQuery *query = owner;
    const Advisor *advisor = &query->judge->config->advisor;
    send_interims(query, query->silence_ms);
    query->open_advisor_calls = 1; /* ours, so that a prompt advisor cannot end it early */
    for (size_t index = 0; advisor->consult && !query->only_asks && index < query->requests.count;
         index++) {
        QueryPart *part = &query->parts[index];
        /* The action is going to happen, so the advisor must hear of it like any other. */
        if (is_only_observed(query, &part->local))
            part->decision.ruling = RULING_ALLOW;
        if (part->decision.ruling == RULING_DENY)
            continue;
        part->advisor_call = (AdvisorCall){
            .arena = query->arena,
            .dialer = query->judge->dialer,
            .decision = &part->decision,
            .finish = on_advice,
            .actions = part->decision.actions,
            .deadline_ms = query->deadline_ms,
            .can_ask = query->can_ask,
            .patience_ms = query->can_wait && !query->defers_question ? query->patience_ms : -1,
        };
        query->open_advisor_calls++;
        advisor->consult(&part->advisor_call, advisor->context);
    }
    end_advisor_call(query);
}

void judge_decide(Judge *judge, GateQuery *query, Waker waker)
{
    query->waker = waker;
    decide_locally(judge, query);
    consult_and_record(query);
}

static void wait_for_loop(GateQuery *query, void (*errand)(void *query))
{
    Waker send_interim = query->send_interim;
    Waiter *waiter = waiter_create(query->arena, &query->send_interim, &query->waker);
    query->item.waker = (Waker){errand, query};
    mailbox_post(query->judge->mailbox, &query->item);
    waiter_wait(waiter, send_interim);
}

static void on_log_delay(void *owner)
{
    GateQuery *query = owner;
    if (query->silence_ms > 0)
        query->send_interim.wake(query->send_interim.owner);
}

LocalRuling judge_local_ruling(const GateQuery *query)
{
    LocalRuling ruling = LOCALLY_ALLOWED;
    for (size_t index = 0; index < query->requests.count; index++) {
        const Decision *decision = &query->parts[index].decision;
        LocalRuling own = LOCALLY_ALLOWED;
        if (is_only_observed(query, decision))
            own = LOCALLY_OBSERVED;
        else if (decision->ruling != RULING_ALLOW)
            own = decision->ruling == RULING_DENY ? LOCALLY_DENIED : LOCALLY_ASKED;
        ruling = own > ruling ? own : ruling;
    }
    return ruling;
}

const Decision *judge_decision(const GateQuery *query, size_t index)
{
    return &query->parts[index].decision;
}

LocalRuling judge_decide_locally(Judge *judge, GateQuery *query)
{
    decide_locally(judge, query);
    return judge_local_ruling(query);
}

void judge_decide_and_wait(Judge *judge, GateQuery *query)
{
    decide_locally(judge, query);
    judge_finish_and_wait(query);
}

void judge_finish_and_wait(GateQuery *query)
{
    Judge *judge = query->judge;
    if (judge->config->advisor.consult && !query->is_deferred) {
        wait_for_loop(query, consult_and_record);
        return;
    }
    if (must_ask_now(query)) {
        wait_for_loop(query, ask_and_record);
        return;
    }
    if (query->is_deferred)
        return;
    /* Staying on this thread saves four context switches. */
    if (prepare_records(query))
        recorder_write(&judge->recorder, &query->entry, (Waker){on_log_delay, query});
    conclude(query);
}
