#include "guard/gate/evaluate.h"

#include "formats/json.h"
#include "formats/json_writer.h"
#include "platform/clock.h"

/* Our additions to SentinelGate's body. Null counts as absent. */
static const struct {
    const char *name;
    ValueType type;
} additions[] = {
    {"source", VALUE_STRING},           {"cwd", VALUE_STRING},
    {"is_tool_call", VALUE_BOOLEAN},    {"is_framework_call", VALUE_BOOLEAN},
    {"in_tool", VALUE_STRING},          {"can_ask", VALUE_BOOLEAN},
    {"access", VALUE_STRING},           {"follow_last_link", VALUE_BOOLEAN},
    {"new_path", VALUE_STRING},         {"argv", VALUE_ARRAY},
    {"program", VALUE_STRING},          {"command_line", VALUE_STRING},
    {"actions", VALUE_ARRAY},           {EVALUATE_KERNEL, VALUE_OBJECT},
    {EVALUATE_SILENCE, VALUE_INTEGER},  {EVALUATE_TIME_LEFT, VALUE_INTEGER},
    {EVALUATE_PATIENCE, VALUE_INTEGER}, {EVALUATE_PROMPT, VALUE_OBJECT},
};

static bool check_types(Arena *arena, const Value *body, Error *error)
{
    if (!value_is(body, VALUE_OBJECT))
        return fail(arena, error, "expected an object");
    for (size_t index = 0; index < COUNT_OF(additions); index++) {
        const Value *value = value_get(body, additions[index].name);
        if (value && value->type != VALUE_NULL && value->type != additions[index].type)
            return fail(arena, error, "'%s' must be %s", additions[index].name,
                        value_type_name(additions[index].type));
    }
    return true;
}

static void set_if_given(Str *field, const Value *body, const char *key)
{
    Str text = value_text(value_get(body, key));
    if (text.length > 0)
        *field = text;
}

/* The fields that an item of `actions` inherits. */
static void read_context(const Value *body, ActionRequest *request)
{
    set_if_given(&request->source, body, "source");
    set_if_given(&request->working_directory, body, "cwd");
    set_if_given(&request->in_tool, body, "in_tool");
    set_if_given(&request->framework, body, "framework");
    set_if_given(&request->protocol, body, "protocol");
    set_if_given(&request->gateway, body, "gateway");
    request->is_tool_call |= value_is_true(value_get(body, "is_tool_call"));
}

static bool read_file_fields(Arena *arena, const Value *body, ActionRequest *request, Error *error)
{
    Str access = value_text(value_get(body, "access"));
    if (access.length > 0) {
        request->also_reads = str_is(access, "readwrite");
        request->access = request->also_reads ? ACCESS_WRITE : access_from_name(access);
        if (request->access == ACCESS_NONE)
            return fail(arena, error, "'access' must be read, write, readwrite or delete");
    }
    const Value *follows = value_get(body, "follow_last_link");
    request->keeps_last_link |= value_is(follows, VALUE_BOOLEAN) && !follows->boolean;
    set_if_given(&request->new_path, body, "new_path");
    return true;
}

static bool read_command_fields(Arena *arena, const Value *body, ActionRequest *request,
                                Error *error)
{
    set_if_given(&request->program, body, "program");
    set_if_given(&request->command_line, body, "command_line");
    StrList argv = {0};
    MemberList words = value_members(value_get(body, "argv"));
    FOR_EACH (const Member, word, words) {
        if (!value_is(word->value, VALUE_STRING))
            return fail(arena, error, "'argv' must hold only strings");
        LIST_PUSH(arena, &argv, word->value->text);
    }
    if (argv.count > 0)
        request->argv = argv;
    return true;
}

/* What the supervisor of a run inside this one saw. */
static bool read_kernel_fields(Arena *arena, const Value *body, ActionRequest *request,
                               Error *error)
{
    const Value *kernel = value_get(body, EVALUATE_KERNEL);
    if (!value_is(kernel, VALUE_OBJECT))
        return true;
    request->source = STR(SOURCE_KERNEL);
    request->is_tool_call = request->is_framework_call = false;
    request->protocol = value_text(value_get(body, "protocol"));
    request->actor = value_text(value_get(kernel, "program"));
    request->is_exact = value_is_true(value_get(kernel, "is_exact"));
    request->resolved_path = value_text(value_get(kernel, "real_path"));
    request->resolved_new_path = value_text(value_get(kernel, "real_new_path"));
    request->is_folder = value_is_true(value_get(kernel, "is_folder"));
    request->keeps_path = value_is_true(value_get(kernel, "is_hard_link"));
    bool is_file = str_is(request->type, ACTION_FILE_ACCESS);
    bool is_command = str_is(request->type, ACTION_COMMAND_EXEC);
    return !request->is_exact ||
           ((is_file || is_command || str_is(request->type, ACTION_NETWORK_CONNECT)) &&
            is_file == (request->access != ACCESS_NONE) &&
            is_command == (request->argv.count > 0)) ||
           fail(arena, error, "the kernel reports no such action");
}

static bool read_action(GateQuery *query, const Value *top, const Value *body, Error *error)
{
    Arena *arena = query->arena;
    ActionRequest request = {0};
    if (!check_types(arena, body, error) || !action_request_read(arena, body, &request, error) ||
        !read_file_fields(arena, body, &request, error) ||
        !read_command_fields(arena, body, &request, error))
        return false;
    request.is_framework_call = str_is(request.type, ACTION_TOOL_CALL) &&
                                value_is_true(value_get(body, "is_framework_call"));
    request.source = STR("sdk");
    read_context(top, &request);
    if (body != top)
        read_context(body, &request);
    if (!read_kernel_fields(arena, body, &request, error))
        return false;
    LIST_PUSH(arena, &query->requests, request);
    return true;
}

static bool read_actions(GateQuery *query, const Value *body, Error *error)
{
    const Value *actions = value_get(body, "actions");
    if (!value_is(actions, VALUE_ARRAY))
        return read_action(query, body, body, error);
    Arena *arena = query->arena;
    if (!check_types(arena, body, error))
        return false;
    if (actions->members.count == 0 || actions->members.count > EVALUATE_ACTION_LIMIT)
        return fail(arena, error, "'actions' must hold from 1 to %d actions",
                    EVALUATE_ACTION_LIMIT);
    if (value_get(body, "action_type"))
        return fail(arena, error, "give 'actions' or 'action_type', not both");
    FOR_EACH (const Member, item, actions->members) {
        if (value_get(item->value, "actions"))
            return fail(arena, error, "'actions' cannot be nested");
        if (!read_action(query, body, item->value, error))
            return false;
    }
    return true;
}

GateQuery evaluate_refuse(Arena *arena, Str reason)
{
    GateQuery query = {arena, .refusal = reason};
    LIST_PUSH(arena, &query.requests, (ActionRequest){.source = STR("sdk")});
    return query;
}

GateQuery evaluate_refuse_key(Arena *arena)
{
    return evaluate_refuse(arena, STR("the request does not carry this run's key"));
}

GateQuery evaluate_refuse_size(Arena *arena)
{
    return evaluate_refuse(
        arena, str_format(arena, "the request is larger than %d bytes", EVALUATE_SIZE_LIMIT));
}

GateQuery evaluate_read(Arena *arena, Str body)
{
    if (body.length > EVALUATE_SIZE_LIMIT)
        return evaluate_refuse_size(arena);
    Error error = {0};
    const Value *value = json_parse(arena, body, JSON_UNIQUE_KEYS | JSON_LONE_SURROGATES, &error);
    GateQuery query = {arena, .can_ask = value_is_true(value_get(value, "can_ask"))};
    query.silence_ms = value_integer_or(value_get(value, EVALUATE_SILENCE), 0);
    query.time_left_ms = value_integer_or(value_get(value, EVALUATE_TIME_LEFT), 0);
    query.patience_ms = value_integer_or(value_get(value, EVALUATE_PATIENCE), 0);
    /* A client that takes no interim answers would give up, and perhaps fail open. */
    query.can_wait = query.silence_ms > 0 && query.patience_ms >= 0;
    query.report = prompt_report_read(value_get(value, EVALUATE_PROMPT));
    if (value && read_actions(&query, value, &error))
        return query;
    query = evaluate_refuse(
        arena, str_concat(arena, STR("malformed request: "), error_describe(arena, &error)));
    set_if_given(&query.requests.items->source, value, "source");
    set_if_given(&query.requests.items->type, value, "action_type");
    set_if_given(&query.requests.items->name, value, "action_name");
    return query;
}

void evaluate_write_answer(Buffer *out, const GateQuery *query)
{
    const Decision *answer = &query->answer;
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    json_string(&json, "decision", ruling_name(answer->ruling));
    json_boolean(&json, "cacheable", query->is_cacheable);
    json_string(&json, "reason", answer->reason);
    if (answer->rule_id.length > 0)
        json_string(&json, "rule_id", answer->rule_id);
    if (answer->rule_name.length > 0)
        json_string(&json, "rule_name", answer->rule_name);
    json_string(&json, "request_id",
                str_format(query->arena, "%llu", (unsigned long long)query->number));
    json_integer(&json, "latency_ms", (clock_wall_us() - query->started_us) / 1000);
    json_end_object(&json);
}
