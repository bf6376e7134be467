#include "base/calendar.h"
#include "catalog/agents.h"
#include "catalog/deadline.h"
#include "check/check.h"
#include "check/report/report.h"
#include "cli/commands/policy_option.h"
#include "cli/output.h"
#include "cli/run_report.h"
#include "platform/console.h"

/* The gate's threads call this too, so it cannot use the command's arena. */
static void show_notice(Str message, void *context)
{
    (void)context;
    Arena arena = {0};
    print_notice(&(Invocation){.arena = &arena}, "%.*s", STR_ARG(message));
    arena_free(&arena);
}

static bool read_cache_seconds(const Invocation *invocation, int64_t *seconds, Error *error)
{
    Str typed = option_value(invocation, "cache-ttl");
    int64_t microseconds = 0;
    if (!duration_parse(typed, &microseconds))
        return fail(invocation->arena, error,
                    "--cache-ttl takes a length of time such as 5s, 2m or 0, not '%.*s'",
                    STR_ARG(typed));
    *seconds = microseconds / MICROSECONDS_PER_SECOND;
    return true;
}

static bool read_approval_wait(const Invocation *invocation, int64_t *wait_ms, Error *error)
{
    Str typed = option_value(invocation, "wait-for-approval");
    int64_t microseconds = 0;
    if (!duration_parse(typed, &microseconds) ||
        microseconds > (int64_t)LONGEST_APPROVAL_SECONDS * MICROSECONDS_PER_SECOND)
        return fail(invocation->arena, error,
                    "--wait-for-approval takes a length of time up to a day, such as 30s or 5m, "
                    "not '%.*s'",
                    STR_ARG(typed));
    *wait_ms = microseconds / MICROSECONDS_PER_MILLISECOND;
    return true;
}

static bool read_options(const Invocation *invocation, RunOptions *options, Error *error)
{
    *options = (RunOptions){
        .command = invocation->operands,
        .agent = option_value(invocation, "agent"),
        .cache_seconds = DEFAULT_CACHE_SECONDS,
        .observes = option_given(invocation, "observe"),
        .requires_confinement = option_given(invocation, "confine"),
        .declines_confinement = option_given(invocation, "no-confine"),
        .declines_undo = option_given(invocation, "no-undo"),
        .adds_site_packages = option_given(invocation, "python-site-packages"),
        .inspects_tls = option_given(invocation, "inspect-tls"),
        .uninspected_hosts = option_values(invocation, "no-inspect"),
        .ca_files = option_values(invocation, "ca-cert"),
        .server_address = option_value(invocation, "server-addr"),
        .uses_user_hooks = str_is(option_value(invocation, "hooks"), "user"),
        .relays_mcp = option_given(invocation, "gemini-mcp"),
        .on_notice = show_notice,
    };
    if (str_is(option_value(invocation, "fail-mode"), "closed"))
        options->fail_mode = FAIL_CLOSED;
    if (!policy_option(invocation, &options->policy_file, error))
        return false;
    FOR_EACH (Str, file, options->ca_files)
        *file = resolve_typed_path(invocation, *file);
    if (option_given(invocation, "server-addr") && !options->server_address.length)
        return fail(invocation->arena, error, "--server-addr needs a URL");
    if (options->requires_confinement && options->declines_confinement)
        return fail(invocation->arena, error, "give --confine or --no-confine, not both");
    if (options->relays_mcp && !options->server_address.length)
        return fail(invocation->arena, error, "--gemini-mcp needs --server-addr");
    if (options->uninspected_hosts.count && !options->inspects_tls)
        return fail(invocation->arena, error, "--no-inspect needs --inspect-tls");
    if (option_given(invocation, "wait-for-approval") &&
        !read_approval_wait(invocation, &options->approval_wait_ms, error))
        return false;
    return !option_given(invocation, "cache-ttl") ||
           read_cache_seconds(invocation, &options->cache_seconds, error);
}

/* Standard output is the program's, so problems go to standard error. */
static int check_environment(const Invocation *invocation)
{
    CheckOptions options = {.folder = invocation->host->working_directory};
    CheckResult result;
    Error error = {0};
    if (!check_run(invocation->arena, invocation->host, &options, &result, &error))
        return print_error(invocation, &error);
    Report report = {.result = &result, .is_quiet = true};
    console_write(STREAM_ERROR, report_text(invocation->arena, &report));
    if (result.verdict != STATUS_BLOCK)
        return EXIT_OK;
    print_notice(invocation, "not started: the environment check is BLOCKED");
    return EXIT_NEGATIVE;
}

static void tell(const Invocation *invocation, Str line)
{
    if (!option_given(invocation, "quiet"))
        print_notice(invocation, "%.*s", STR_ARG(line));
}

static bool launch(const Invocation *invocation, Session *session, Error *error)
{
    Str start_line = run_report_start(session); /* the policy is the gate's alone after this */
    if (!session_prepare(session, error))
        return false;
    if (session->is_front)
        return true;
    tell(invocation, start_line);
    return session_start(session, error);
}

static void tell_end(const Invocation *invocation, const RunEnd *end)
{
    FOR_EACH (const Str, line, end->oversight.denials)
        tell(invocation, *line);
    tell(invocation, run_report_end(invocation->arena, end));
}

static void finish(const Invocation *invocation, Session *session, bool has_run)
{
    RunEnd end = {.has_survivors = has_run && session_has_survivors(session)};
    if (session->oversight)
        end.oversight = oversight_report(invocation->arena, session->oversight);
    if (end.has_survivors) {
        end.counts = gate_counts(session->gate);
        if (session->keeping)
            end.tally = keeping_settle(session->keeping);
        tell_end(invocation, &end);
        session_outlast(session);
    }
    end.counts = session_finish(session);
    end.tally = session->tally;
    if (has_run && !end.has_survivors)
        tell_end(invocation, &end);
}

static int execute(const Invocation *invocation)
{
    RunOptions options;
    Error error = {0};
    if (!read_options(invocation, &options, &error))
        return print_error(invocation, &error);
    int verdict = option_given(invocation, "check") ? check_environment(invocation) : EXIT_OK;
    if (verdict != EXIT_OK)
        return verdict;

    Session session;
    bool is_dry = option_given(invocation, "dry-run");
    bool is_done = session_plan(&session, invocation->arena, invocation->host, &options, &error) &&
                   (is_dry || launch(invocation, &session, &error));
    if (!is_done)
        print_error(invocation, &error);
    else if (is_dry)
        session.status = print_result(invocation, run_report_plan(&session), EXIT_OK);
    finish(invocation, &session, is_done && !is_dry && !session.is_front);
    return session.status;
}

static Str agent_choices(Arena *arena)
{
    return str_concat(arena, agent_guarded_names(arena), STR(" none"));
}

static const Option options[] = {
    POLICY_OPTION,
    {"confine", .help = "Have the kernel hold every program to the policy, or refuse to run"},
    {"no-confine", .help = "Do without that, though your own policy asks for it"},
    {"no-undo", .help = "Keep nothing of what a confined run changes"},
    {"server-addr", "URL", .help = "Have your team's SentinelGate server judge each action too"},
    {"agent", .list_choices = agent_choices, .help = "The agent that the command starts"},
    {"gemini-mcp", .help = "Give Gemini the server's MCP tools in place of its own"},
    {"hooks", .choices = "run user", .help = "user: put the hook in your settings, for wrappers"},
    {"observe", .help = "Log what the policy would deny, and allow it"},
    {"wait-for-approval", "TIME", .help = "Pause what a rule asks about, for 'approve' to answer"},
    {"fail-mode", .choices = "open closed",
     .help = "Allow (default) or deny when the gate, log or server fails"},
    {"cache-ttl", "TIME", .help = "How long a hook reuses an allow (default 5s; 0 is off)"},
    {"check", .help = "Check the environment first, and stop if it is blocked"},
    {"dry-run", .help = "Show the plan and start nothing"},
    {"quiet", .help = "Leave out the lines at the start and the end"},
    {"python-site-packages", .help = "Add the interpreter's site-packages to PYTHONPATH"},
    {"inspect-tls", .help = "Let rules see the method and path of HTTPS requests"},
    {"no-inspect", "GLOB", .help = "Tunnel these hosts uninspected; may be repeated"},
    {"ca-cert", "FILE", .help = "Trust this certificate authority too; may be repeated"},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "[--] COMMAND [ARGUMENT...]",
    .summary = "Start an agent under your policy, and record what it does",
    .details =
        "Confined, on Linux, the rules hold for every program. Otherwise they hold for agents'\n"
        "tool calls, Python, Node.js and proxied HTTP, and other programs get past them.\n"
        "Exits with the command's status, 128+N after signal N, 126 or 127 when it cannot\n"
        "start, 1 when --check is blocked, and 2 when the run is refused.",
    .example = "sentinel-env run --policy workspace -- claude\n"
               "sentinel-env run --policy strict.yaml --fail-mode closed -- node agent.js",
    .options = options,
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .first_operand_ends_options = true,
    .run = execute,
};
