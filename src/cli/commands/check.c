#include "check/check.h"
#include "check/context.h"
#include "check/report/report.h"
#include "cli/command.h"
#include "cli/commands/way_option.h"
#include "cli/output.h"
#include "cli/status_line.h"
#include "platform/clock.h"
#include "platform/console.h"

enum {
    PROGRESS_DELAY_MS = 500,
    /* The bridge gets what is left of the ten seconds that a check may take. */
    BRIDGE_DEADLINE_MS = 9500,
    BRIDGE_LEAST_MS = 1000,
};

static Str render(const Invocation *invocation, const Report *report)
{
    Str format = option_value(invocation, "format");
    if (str_is(format, "json"))
        return report_json(invocation->arena, report);
    if (str_is(format, "github"))
        return report_github(invocation->arena, report);
    if (format.length ? str_is(format, "text")
                      : console_is_terminal(invocation->host, STREAM_OUTPUT))
        return report_text(invocation->arena, report);
    return report_markdown(invocation->arena, report);
}

static Str marker(const Invocation *invocation)
{
    if (option_given(invocation, "marker"))
        return option_value(invocation, "marker");
    return local_date(invocation->arena, invocation->host->now);
}

static const Council *scan_council(const Invocation *invocation, const Project *project,
                                   int64_t started_ms)
{
    Arena *arena = invocation->arena;
    Environment flags = tool_flags(invocation);
    int64_t left_ms = started_ms + BRIDGE_DEADLINE_MS - clock_monotonic_ms();
    CouncilOptions options = {
        .locator = checkout_locator(arena, invocation->host, &flags, project),
        .project = project->root,
        .marker = marker(invocation),
        .timeout_ms = left_ms > BRIDGE_LEAST_MS ? (int)left_ms : BRIDGE_LEAST_MS,
    };
    Council *council = ARENA_NEW(arena, Council);
    *council = council_scan(arena, invocation->host, &options);
    if (council->write_failure.cause.length)
        print_notice(invocation, "%s",
                     str_to_c(arena, error_describe(arena, &council->write_failure)));
    return council;
}

static StrList plan_arguments(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    StrList words = {0};
    Str folder = operand(invocation, 0);
    if (folder.length)
        LIST_PUSH(arena, &words,
                  str_starts_with(folder, "-") ? str_concat(arena, STR("./"), folder) : folder);
    FOR_EACH (const GivenOption, given, invocation->options) {
        if (!str_is(given->name, "way") && !str_ends_with(given->name, "-bin"))
            continue;
        LIST_PUSH(arena, &words, str_concat(arena, STR("--"), given->name));
        LIST_PUSH(arena, &words, given->value);
    }
    return words;
}

static int execute(const Invocation *invocation)
{
    bool wants_agents = option_given(invocation, "agents");
    if (option_given(invocation, "marker") && !wants_agents) {
        print_notice(invocation, "--marker needs --agents");
        return EXIT_TROUBLE;
    }

    int64_t started_ms = clock_monotonic_ms();
    StatusLine progress = status_line_begin(invocation, PROGRESS_DELAY_MS);
    CheckOptions options = {
        .folder = resolve_typed_path(invocation, operand(invocation, 0)),
        .tool_flags = tool_flags(invocation),
        .is_thorough = option_given(invocation, "thorough"),
        .way = way_option(invocation),
        .progress = status_line_show,
        .progress_context = &progress,
    };
    CheckResult result;
    Error error = {0};
    bool has_run = check_run(invocation->arena, invocation->host, &options, &result, &error);
    status_line_end(&progress);
    if (!has_run)
        return print_error(invocation, &error);
    if (!way_option_is_met(invocation, &result.project))
        return EXIT_TROUBLE;

    Report report = {
        .result = &result,
        .council = wants_agents ? scan_council(invocation, &result.project, started_ms) : NULL,
        .is_quiet = option_given(invocation, "quiet"),
        .is_verbose = option_given(invocation, "verbose"),
        .uses_colour = wants_colour(invocation),
        .plan_arguments = plan_arguments(invocation),
    };
    Status failing = option_given(invocation, "strict") ? STATUS_WARN : STATUS_BLOCK;
    return print_result(invocation, render(invocation, &report),
                        result.verdict >= failing ? EXIT_NEGATIVE : EXIT_OK);
}

static const Option options[] = {
    {"format", .choices = "text markdown json github",
     .help = "Default: text on a terminal, otherwise markdown"},
    WAY_OPTION,
    {"strict", .help = "Exit 1 on warnings too"},
    {"quiet", .help = "Print problems only"},
    {"verbose", .help = "Show each finding, every hint and where each tool was found"},
    {"thorough", .help = "Run every tool rather than reading its metadata"},
    {"agents", .help = "Also list the AI agents council can call; writes " COUNCIL_FILE},
    {"marker", "TEXT", .help = "With --agents: what to record as checked_at (default: today)"},
    TRACE_OPTION,
    TOOL_FLAG_OPTION,
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "[DIR]",
    .summary = "Say whether this machine can run a project, with a fix for each problem",
    .details = "It installs nothing, uses no network and runs no code from the project.\n"
               "Exits 0 when ready (warnings or not), 1 when blocked, 2 when it could not check.",
    .example = "sentinel-env check\n"
               "sentinel-env check ~/src/shop --format json --strict",
    .options = options,
    .most_operands = 1,
    .run = execute,
};
