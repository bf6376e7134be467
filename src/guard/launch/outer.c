#include "guard/launch/outer.h"

#include "catalog/deadline.h"
#include "formats/json_writer.h"
#include "guard/gate/client.h"
#include "guard/gate/evaluate.h"
#include "guard/gate/inner_records.h"
#include "guard/launch/variables.h"
#include "net/head.h"
#include "net/parent.h"
#include "platform/clock.h"
#include "platform/mark.h"

#include <limits.h>

#define RULE_NAME "outer-run"

static const char *const proxy_variables[] = {"http_proxy", "https_proxy", "HTTP_PROXY",
                                              "HTTPS_PROXY"};

struct Outer {
    Str address;
    Str key;
    Str working_directory;
    bool fails_closed;
    bool is_confined;
    ParentProxies parents;
    GateConfig inner; /* as it was before we attached */
    bool has_warned;
};

typedef struct Question {
    Outer *outer;
    AdvisorCall *advisor_call;
} Question;

Outer *outer_detect(Arena *arena, const Host *host)
{
    const Environment *environment = &host->environment;
    Str address = environment_get(environment, VARIABLE_ADDRESS);
    Str key = environment_get(environment, VARIABLE_KEY);
    if (!key.length)
        key = environment_get(environment, VARIABLE_SPARE_KEY);
    Url url;
    if (!str_starts_with(key, GATE_KEY_PREFIX) || !http_is_target(key) ||
        !str_starts_with(address, "http://127.0.0.1:") || !url_parse(arena, address, &url, NULL))
        return NULL;

    Outer *outer = ARENA_NEW(arena, Outer);
    *outer = (Outer){address, key, host->working_directory};
    outer->fails_closed = str_is(environment_get(environment, VARIABLE_FAIL_MODE), "closed");
    outer->parents = parents_read(arena, environment);
    return outer;
}

static uint64_t number_at(const Value *object, const char *key)
{
    uint64_t number = 0;
    str_to_number(value_text(value_get(object, key)), &number);
    return number;
}

OuterSupervisor outer_find_supervisor(Arena *arena, Outer *outer)
{
    if (!outer || !mark_ceiling())
        return (OuterSupervisor){CONFINE_NONE};
    const Value *answer = gate_post(arena, (GateRequest){outer->address, outer->key, STR("{}")},
                                    STR(GATE_INNER_RUNS_PATH), NULL);
    outer->is_confined = value_get(answer, "ceiling") != NULL;
    if (!outer->is_confined)
        return (OuterSupervisor){CONFINE_NONE};
    return (OuterSupervisor){
        value_is_true(value_get(answer, "performs_connections")) ? CONFINE_FULL : CONFINE_FILES,
        value_is_true(value_get(answer, "supervises_reads")),
        mark_ceiling() < number_at(answer, "ceiling"),
    };
}

bool outer_join(Arena *arena, const GateConfig *config, int port, uint64_t *mark, Error *error)
{
    const Confiner *confiner = &config->confiner;
    Str body =
        str_format(arena, "{\"port\":%d,\"key\":\"%.*s\"}", port, STR_ARG(confiner->own_key));
    Error failure = {.cause = STR("it has no mark left to give")};
    *mark = number_at(gate_post(arena, (GateRequest){confiner->address, confiner->key, body},
                                STR(GATE_INNER_RUNS_PATH), &failure),
                      "mark");
    return *mark || fail(arena, error, "the confined run around this one does not admit it: %.*s",
                         STR_ARG(failure.cause));
}

const Host *outer_forget_proxy(Arena *arena, const Outer *outer, const Host *host)
{
    Host *copy = ARENA_NEW(arena, Host);
    *copy = *host;
    copy->environment = environment_copy(arena, &host->environment);
    for (size_t i = 0; i < COUNT_OF(proxy_variables); i++) {
        if (str_find(environment_get(&host->environment, proxy_variables[i]), outer->key) !=
            STR_NOT_FOUND)
            environment_unset(&copy->environment, proxy_variables[i]);
    }
    return copy;
}

static void add_destination(JsonWriter *json, const ActionRequest *request)
{
    json_begin_object(json, "destination");
    json_string_if_any(json, "path", request->path);
    json_string_if_any(json, "url", request->url);
    json_string_if_any(json, "scheme", request->scheme);
    json_string_if_any(json, "domain", request->host);
    json_string_if_any(json, "ip", request->ip);
    if (request->port)
        json_integer(json, "port", request->port);
    json_end_object(json);
}

static void add_kernel_fields(JsonWriter *json, const ActionRequest *request)
{
    json_begin_object(json, EVALUATE_KERNEL);
    json_string_if_any(json, "program", request->actor);
    json_boolean(json, "is_exact", request->is_exact);
    json_string_if_any(json, "real_path", request->resolved_path);
    json_string_if_any(json, "real_new_path", request->resolved_new_path);
    json_boolean(json, "is_folder", request->is_folder);
    json_boolean(json, "is_hard_link", request->keeps_path);
    json_end_object(json);
}

/* The body of an evaluate call. The outer run started in another folder, perhaps. */
static Str encode(Arena *arena, const Outer *outer, const ActionRequest *request,
                  const AdvisorCall *asking)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_string_if_any(&json, "source", request->source);
    json_string_if_any(&json, "action_type", request->type);
    json_string_if_any(&json, "action_name", request->name);
    json_string_if_any(&json, "framework", request->framework);
    json_string_if_any(&json, "protocol", request->protocol);
    json_string_if_any(&json, "gateway", request->gateway);
    json_string_if_any(&json, "cwd",
                       request->working_directory.length ? request->working_directory
                                                         : outer->working_directory);
    json_string_if_any(&json, "access",
                       request->also_reads ? STR("readwrite") : access_name(request->access));
    json_string_if_any(&json, "new_path", request->new_path);
    json_string_if_any(&json, "program", request->program);
    json_string_if_any(&json, "command_line", request->command_line);
    json_strings(&json, "argv", request->argv);
    json_boolean(&json, "follow_last_link", !request->keeps_last_link);
    json_boolean(&json, "is_tool_call", request->is_tool_call);
    json_boolean(&json, "is_framework_call", request->is_framework_call);
    json_string_if_any(&json, "in_tool", request->in_tool);
    json_boolean(&json, "can_ask", asking->can_ask);
    json_integer(&json, EVALUATE_PATIENCE, asking->patience_ms);
    if (request->arguments)
        json_value(&json, "arguments", request->arguments);
    add_destination(&json, request);
    if (str_is(request->source, SOURCE_KERNEL))
        add_kernel_fields(&json, request);
    json_end_object(&json);
    return buffer_text(&out);
}

bool outer_admit(Arena *arena, const Outer *outer, StrList command, bool *is_alive, Error *error)
{
    ActionRequest request = {.type = STR(ACTION_COMMAND_EXEC), .name = STR("run"), .argv = command};
    Str body = encode(arena, outer, &request, &(AdvisorCall){0});
    GateReply reply =
        gate_ask(arena, (GateRequest){outer->address, outer->key, body, GATE_SILENCE_MS}, INT_MAX);
    *is_alive = reply.is_answered;
    if (reply.is_answered ? reply.ruling == RULING_ALLOW : !outer->fails_closed)
        return true;
    return fail(arena, error, "the run around this one %s: %.*s",
                reply.is_answered ? "refuses the command" : "fails closed", STR_ARG(reply.reason));
}

static void overrule(AdvisorCall *advisor_call, Ruling ruling, Str rule_name, Str reason)
{
    Decision *decision = advisor_call->decision;
    /* Final, because no rule or mode of ours could allow it. */
    *decision = (Decision){
        .ruling = ruling,
        .rule_name = rule_name.length ? rule_name : STR(RULE_NAME),
        .reason = str_concat(advisor_call->arena, STR(FROM_OUTER_RUN), reason),
        .is_final = true,
        .action = decision->action,
    };
}

static void take_outage(Outer *outer, AdvisorCall *advisor_call)
{
    if (outer->fails_closed) {
        overrule(advisor_call, RULING_DENY, STR("fail-closed"), STR("the gate does not answer"));
    } else if (!outer->has_warned && outer->inner.on_notice) {
        outer->has_warned = true;
        outer->inner.on_notice(STR("the run around this one has ended, and its policy with it"),
                               outer->inner.notice_context);
    }
}

static void pass_on(const Outer *outer, AdvisorCall *advisor_call)
{
    const Advisor *next = &outer->inner.advisor;
    if (next->consult && advisor_call->decision->ruling != RULING_DENY)
        next->consult(advisor_call, next->context);
    else
        advisor_call->finish(advisor_call);
}

static void on_reply(const GateReply *reply, void *context)
{
    Question *question = context;
    if (!reply->is_answered)
        take_outage(question->outer, question->advisor_call);
    else if (reply->ruling != RULING_ALLOW)
        overrule(question->advisor_call, reply->ruling, reply->rule_name, reply->reason);
    pass_on(question->outer, question->advisor_call);
}

/* What the outer gate may use of the decision's time. Our own team server is asked after it. */
static int time_for_outer(const Outer *outer, const AdvisorCall *advisor_call)
{
    int64_t left_ms = advisor_call->deadline_ms - clock_monotonic_ms();
    if (outer->inner.advisor.consult)
        left_ms -= SERVER_SILENCE_MS;
    return left_ms > LEAST_WAIT_MS ? (int)left_ms : LEAST_WAIT_MS;
}

/* Whether our proxy will hand the request to the outer one, which then judges it by itself. */
static bool is_relayed(Arena *arena, const Outer *outer, const ActionRequest *request)
{
    Url url;
    if (!str_is(request->source, "proxy") || !url_parse(arena, request->url, &url, NULL))
        return false;
    const ParentProxy *parent = parents_choose(arena, &outer->parents, &url);
    return parent && str_equal(parent->password, outer->key);
}

static void consult(AdvisorCall *advisor_call, void *context)
{
    Outer *outer = context;
    Arena *arena = advisor_call->arena;
    const ActionRequest *action = advisor_call->decision->action.request;
    if (is_relayed(arena, outer, action) ||
        (outer->is_confined && str_is(action->source, SOURCE_KERNEL))) {
        pass_on(outer, advisor_call);
        return;
    }
    Question *question = ARENA_NEW(arena, Question);
    *question = (Question){outer, advisor_call};
    /* The wait ends by silence and not by the deadline: giving up on an outer gate may fail open.
     */
    GateRequest request = {outer->address, outer->key, encode(arena, outer, action, advisor_call),
                           GATE_SILENCE_MS, time_for_outer(outer, advisor_call)};
    gate_ask_start(advisor_call->dialer, arena, request, on_reply, question);
}

static void close_next(void *context)
{
    const Advisor *next = &((const Outer *)context)->inner.advisor;
    if (next->close)
        next->close(next->context);
}

void outer_attach(Outer *outer, GateConfig *config)
{
    outer->inner = *config;
    config->advisor =
        (Advisor){consult, outer, close_next,
                  .ignores_kernel = outer->is_confined && !outer->inner.advisor.consult};
    if (outer->is_confined) {
        config->confiner.address = outer->address;
        config->confiner.key = outer->key;
        config->log_path = STR_EMPTY;
    }
    if (outer->fails_closed)
        config->fail_mode = FAIL_CLOSED;
}
