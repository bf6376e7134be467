#include "base/utf8.h"
#include "cli/commands/policy_option.h"
#include "cli/output.h"
#include "formats/json.h"
#include "formats/json_writer.h"
#include "formats/url.h"
#include "guard/launch/program.h"
#include "guard/policy/policy.h"
#include "guard/policy/rules.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "shell/syntax.h"

static const Option options[] = {
    {"read", "PATH", .help = "Reading a file"},
    {"write", "PATH", .help = "Writing a file"},
    {"delete", "PATH", .help = "Deleting a file or folder"},
    {"exec", "LINE", .help = "Running a shell line"},
    {"url", "URL", .help = "An HTTP request"},
    {"connect", "HOST:PORT", .help = "A connection; /PATH or @NAME is a Unix socket"},
    {"tool", "NAME", .help = "A call of any other tool"},
    {"request", "JSON", .help = "The body of a SentinelGate evaluate call"},
    {"arguments", "JSON", .help = "The arguments of the actions"},
    {"ip", "ADDRESS", .help = "What the host resolves to"},
    {"source", "NAME", .help = "kernel, python, node, proxy, sdk or an agent (the default)"},
    {"program", "PATH", .help = "The executable that acts; implies --source kernel"},
    {"in-tool", "NAME", .help = "The agent framework's tool in which the actions happen"},
    POLICY_OPTION,
    AGENT_OPTION,
    {"format", .choices = "text json", .help = "How to print the decisions"},
    {0},
};

/* The options that describe an action, with the name that its sender would give it. */
static const struct ActionOption {
    const char *option;
    const char *type;
    const char *tool_name;
    const char *program_name;
} action_options[] = {
    {"read", ACTION_FILE_ACCESS, "Read", "open"},
    {"write", ACTION_FILE_ACCESS, "Write", "open"},
    {"delete", ACTION_FILE_ACCESS, "Delete", "unlink"},
    {"exec", ACTION_COMMAND_EXEC, "Bash", "exec"},
    {"url", ACTION_HTTP_REQUEST, "WebFetch", "GET"},
    {"connect", ACTION_NETWORK_CONNECT, "connect", "connect"},
    {"tool", ACTION_TOOL_CALL},
    {"request"},
};

typedef LIST(ActionRequest) RequestList;

static bool describe_connection(Arena *arena, Str place, ActionRequest *request, Error *error)
{
    if (place.data[0] == '@' || place.data[0] == '/') {
        request->scheme = STR("unix");
        request->host = STR("localhost");
        request->path = place;
        return true;
    }
    Url url = {0};
    if (!url_parse_authority(arena, place, 0, &url, error))
        return false;
    request->host = url.host;
    request->port = url.port;
    return true;
}

static bool describe_action(Arena *arena, const struct ActionOption *kind, const GivenOption *given,
                            ActionRequest *request, Error *error)
{
    Str value = given->value;
    if (!value.length)
        return fail(arena, error, "the value is empty");
    if (!kind->type) {
        const Value *body = json_parse(arena, value, JSON_STRICT, error);
        return body && action_request_read(arena, body, request, error);
    }
    request->type = str_from(kind->type);
    request->name = !kind->tool_name
                        ? value
                        : str_from(request->is_tool_call ? kind->tool_name : kind->program_name);
    request->is_framework_call = !kind->tool_name && source_is_hook(request->source);
    request->is_tool_call |= request->is_framework_call;
    request->access = access_from_name(given->name);
    if (request->access != ACCESS_NONE)
        request->path = path_from_native(arena, value);
    if (str_is(given->name, "exec"))
        request->command_line = value;
    if (str_is(given->name, "url"))
        request->url = value;
    return !str_is(given->name, "connect") || describe_connection(arena, value, request, error);
}

/* The kernel sees no shell line, but each program that the shell starts. */
static bool make_command_exact(Arena *arena, const Host *host, ActionRequest *request, Error *error)
{
    Str line = request->command_line;
    ShellScript script = {0};
    EffectList effects = {0};
    if (!shell_parse(arena, line, 0, &script, error) ||
        !shell_line_effects(arena, host, host->working_directory, line, &effects, error))
        return false;
    const ShellNode *node = script.count == 1 ? script.items[0] : NULL;
    bool is_plain =
        node && node->kind == NODE_COMMAND && !node->redirects.count && !node->substitutions.count;
    FOR_EACH (const Effect, effect, effects) {
        if (is_plain && effect->kind == EFFECT_COMMAND && !request->argv.count)
            request->argv = effect->words;
    }
    if (!request->argv.count)
        return fail(arena, error,
                    "the kernel sees no shell line, only one command with its arguments");
    request->command_line = STR_EMPTY;
    Str real = file_real_path(arena, program_find(arena, host, request->argv.items[0]));
    request->resolved_path = real.length ? real : request->argv.items[0];
    return true;
}

/* Turns a request into the one that the supervisor would make. */
static bool make_exact(Arena *arena, const Host *host, ActionRequest *request, Error *error)
{
    request->is_exact = true;
    if (request->command_line.length)
        return make_command_exact(arena, host, request, error);
    bool is_connection = str_is(request->type, ACTION_NETWORK_CONNECT);
    if (!is_connection && request->access == ACCESS_NONE)
        return fail(arena, error, "the kernel sees only files, commands and connections");
    if (is_connection && !request->scheme.length)
        request->scheme = STR("tcp");
    Str written = request->resolved_path = request->path;
    if (written.length && !(is_connection && written.data[0] == '@')) {
        /* A shell leaves the tilde of --read=~/a alone. */
        Str folder = str_take_prefix(&written, "~/") ? host->home : host->working_directory;
        request->path = path_absolute(arena, folder, written);
        request->resolved_path =
            file_name_resolve(arena, folder, written, request->access == ACCESS_DELETE);
    }
    return true;
}

static bool read_program(const Invocation *invocation, ActionRequest *request, Error *error)
{
    Arena *arena = invocation->arena;
    if (!option_given(invocation, "program"))
        return true;
    if (!str_is(request->source, SOURCE_KERNEL))
        return fail(arena, error, "only the kernel knows the program; leave out --source");
    Str typed = path_from_native(arena, option_value(invocation, "program"));
    Str found = str_contains(typed, "/") ? typed : program_find(arena, invocation->host, typed);
    if (!found.length)
        return fail(arena, error, "--program: '%.*s' is not on PATH", STR_ARG(typed));
    request->actor = file_name_resolve(arena, invocation->host->working_directory, found, false);
    return true;
}

static bool read_requests(const Invocation *invocation, RequestList *requests, Error *error)
{
    Arena *arena = invocation->arena;
    Str source = option_value(invocation, "source");
    if (!source.length)
        source = option_given(invocation, "program") ? STR(SOURCE_KERNEL) : STR("agent");
    ActionRequest common = {.source = source,
                            .in_tool = option_value(invocation, "in-tool"),
                            .protocol = STR("runtime"),
                            .identity_name = STR("runtime-test"),
                            .ip = option_value(invocation, "ip")};
    common.is_tool_call = source_is_agent(common.source);
    LIST_PUSH(arena, &common.identity_roles, STR("agent"));
    if (!read_program(invocation, &common, error))
        return false;
    if (option_given(invocation, "arguments")) {
        common.arguments =
            json_parse(arena, option_value(invocation, "arguments"), JSON_STRICT, error);
        if (!common.arguments)
            return fail_in_file(error, STR("--arguments"));
        if (common.arguments->type != VALUE_OBJECT)
            return fail(arena, error, "--arguments must be a JSON object");
    }
    FOR_EACH (const GivenOption, given, invocation->options) {
        for (size_t i = 0; i < COUNT_OF(action_options); i++) {
            if (!str_is(given->name, action_options[i].option))
                continue;
            ActionRequest request = common;
            if (!describe_action(arena, &action_options[i], given, &request, error) ||
                (str_is(source, SOURCE_KERNEL) &&
                 !make_exact(arena, invocation->host, &request, error)))
                return fail_in_file(error, str_concat(arena, STR("--"), given->name));
            LIST_PUSH(arena, requests, request);
        }
    }
    return requests->count ||
           fail(arena, error, "name an action: --read, --write, --exec, --url...");
}

static Str suggestion(Arena *arena, const Decision *decision)
{
    const Action *action = &decision->action;
    if (decision->ruling == RULING_ALLOW || !decision->rule_line)
        return STR_EMPTY;
    return allowing_rule(arena,
                         &(Denial){action->type, action->request->name, access_name(action->access),
                                   action->target, decision->outranking_priority});
}

static void add_json(Buffer *out, const Decision *decision)
{
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    json_string(&json, "decision", ruling_name(decision->ruling));
    json_string(&json, "rule", decision->rule_name);
    json_string(&json, "rule_id", decision->rule_id);
    json_string(&json, "policy", decision->rule_file);
    json_integer(&json, "line", decision->rule_line);
    json_string(&json, "reason", decision->reason);
    json_string(&json, "action_type", decision->action.type);
    json_string(&json, "access", access_name(decision->action.access));
    json_string(&json, "target", decision->action.target);
    json_string(&json, "allowing_rule", suggestion(out->arena, decision));
    json_end_object(&json);
    buffer_add_char(out, '\n');
}

static void add_text(Buffer *out, const Decision *decision)
{
    Arena *arena = out->arena;
    const Action *action = &decision->action;
    Str kind = action->access == ACCESS_NONE ? action->type : access_name(action->access);
    Str target = action->target.length ? action->target : action->request->name;
    Str subject =
        utf8_printable(arena, str_format(arena, "%.*s %.*s", STR_ARG(kind), STR_ARG(target)));
    Str reason = utf8_printable(arena, decision->reason);
    buffer_format(out, "%s: %.*s\n  %.*s\n", decision->ruling == RULING_ALLOW ? "allow" : "deny",
                  STR_ARG(subject), STR_ARG(reason));
    Str file = utf8_printable(arena, decision->rule_file);
    if (file.length)
        buffer_format(out, "  %.*s:%d\n", STR_ARG(file), decision->rule_line);
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    RequestList requests = {0};
    Error error;
    Policy *policy = read_requests(invocation, &requests, &error)
                         ? policy_load_chosen(invocation, &error)
                         : NULL;
    if (!policy)
        return print_error(invocation, &error);
    policy_print_warnings(invocation, policy);

    Buffer out = {.arena = arena};
    bool is_json = str_is(option_value(invocation, "format"), "json");
    int status = EXIT_OK;
    FOR_EACH (const ActionRequest, request, requests) {
        Decision decision = policy_decide(policy, arena, request, clock_wall_us());
        (is_json ? add_json : add_text)(&out, &decision);
        if (decision.ruling != RULING_ALLOW)
            status = EXIT_NEGATIVE;
    }
    policy_free(policy);
    if (!is_json && source_is_agent(requests.items[0].source))
        print_notice(invocation, "judging an agent's tool calls; for what a program does by "
                                 "itself, give --source kernel, python or node");
    return print_result(invocation, buffer_text(&out), status);
}

const Command policy_test_command = {
    .name = "test",
    .summary = "Show what the policy would decide, without doing anything",
    .details = "No file is opened, no command started and no connection made. Several actions are\n"
               "judged in order, as in one run. It exits 0 when all are allowed, and 1 otherwise.",
    .example = "sentinel-env policy test --read ~/.ssh/id_ed25519\n"
               "sentinel-env policy test --program ssh --read ~/.ssh/id_ed25519\n"
               "sentinel-env policy test --source python --exec 'cd src && rm -rf ../build'",
    .options = options,
    .run = execute,
};
