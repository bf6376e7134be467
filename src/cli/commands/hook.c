#include "guard/adapters/hook.h"

#include "cli/command.h"
#include "cli/output.h"
#include "platform/console.h"

static HookLink link_of(const Invocation *invocation, const Agent *agent)
{
    HookLink link = hook_link(invocation->arena, agent, invocation->host);
    if (option_given(invocation, "gate")) {
        link.is_in_run = true;
        link.address = option_value(invocation, "gate");
    }
    if (option_given(invocation, "fail-mode"))
        link.fail_mode = option_value(invocation, "fail-mode");
    uint64_t seconds = 0;
    if (str_to_number(option_value(invocation, "wait"), &seconds) &&
        seconds <= LONGEST_APPROVAL_SECONDS)
        link.wait_seconds = (int)seconds;
    return link;
}

/* A tool's result may pass the limit, and then counts as empty. It is read all the same, or the
 * agent's write would fail. */
static Str read_to_end(Arena *arena)
{
    Str payload;
    Error error = {0};
    if (console_read(arena, HOOK_INPUT_LIMIT, &payload, &error))
        return payload;
    while (error.code == ERROR_CODE_PAST_LIMIT) {
        Arena scratch = {0};
        error = (Error){0};
        console_read(&scratch, HOOK_INPUT_LIMIT, &payload, &error);
        arena_free(&scratch);
    }
    return STR_EMPTY;
}

static int report(const Invocation *invocation, const Agent *agent, const HookLink *link)
{
    Str event = option_value(invocation, "after");
    const char *events = adapter_for(agent)->after_events;
    if (!str_is_one_of(event, events)) {
        print_notice(invocation, "'%.*s' does not follow a tool in %s; the events are: %s",
                     STR_ARG(event), agent->title, events);
        return EXIT_TROUBLE;
    }
    Arena *arena = invocation->arena;
    Str output = hook_report(arena, agent, link, event, read_to_end(arena));
    return print_result(invocation, output, EXIT_OK);
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str name = operand(invocation, 0);
    const Agent *agent = agent_find_guarded(name);
    if (!agent) {
        print_notice(invocation, "no hook for '%.*s'; the agents are: %s", STR_ARG(name),
                     agent_guarded_names(arena).data);
        return EXIT_TROUBLE;
    }
    HookLink link = link_of(invocation, agent);
    if (!link.is_in_run)
        return EXIT_OK;
    if (option_given(invocation, "after"))
        return report(invocation, agent, &link);

    Str payload;
    Error error = {0};
    HookAnswer answer = console_read(arena, HOOK_INPUT_LIMIT, &payload, &error)
                            ? hook_decide(arena, agent, &link, payload)
                            : hook_refuse(arena, agent, &link, &error);
    if (answer.warning.length)
        print_notice(invocation, "%.*s", STR_ARG(answer.warning));
    return print_result(invocation, answer.output, answer.fails ? EXIT_TROUBLE : EXIT_OK);
}

static const Option options[] = {
    {"gate", "ADDRESS", .help = "The run's gate, in place of SENTINELGATE_SERVER_ADDR"},
    {"fail-mode", .choices = "open closed", .help = "In place of SENTINELGATE_FAIL_MODE"},
    {"wait", "SECONDS", .help = "The agent gives the hook this much longer, for an approval"},
    {"after", "EVENT", .help = "The tool has run: tell the model what the kernel denied"},
    {0},
};

const Command hook_command = {
    .name = "hook",
    .operands = "AGENT",
    .summary = "Judge one tool call of a guarded agent (agents call this)",
    .details = "Reads the agent's description of a tool call from standard input and asks the\n"
               "gate of the run. It prints nothing when the call is allowed, and does nothing\n"
               "outside a run. 'sentinel-env run' installs it.",
    .example = "echo '{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}' |\n"
               "  sentinel-env run -- sentinel-env hook claude",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = execute,
};
