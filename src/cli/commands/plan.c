#include "check/plan/plan.h"
#include "cli/command.h"
#include "cli/commands/way_option.h"
#include "cli/output.h"
#include "cli/status_line.h"
#include "platform/path.h"
#include "programs/places.h"

enum { PROGRESS_DELAY_MS = 500 };

/* Its bare name where that starts this very program. */
static Str own_name(Arena *arena, const Host *host)
{
    Str own = host_executable(arena);
    Str name = str_from(root_command.name);
    const Copy *on_path = locate(locator_create(arena, host, NULL, STR_EMPTY), name)->on_path;
    if (!own.length || (on_path && str_equal(on_path->real_path, file_real_path(arena, own))))
        return name;
    return path_to_native(arena, own);
}

static Str check_command_line(const Invocation *invocation, const CheckOptions *options)
{
    Arena *arena = invocation->arena;
    StrList words = {0};
    LIST_PUSH(arena, &words, own_name(arena, invocation->host));
    LIST_PUSH(arena, &words, STR("check"));
    LIST_PUSH(arena, &words, path_to_native(arena, options->folder));
    if (options->way != WAY_UNDECIDED)
        LIST_PUSH(arena, &words, str_format(arena, "--way=%s", way_name(options->way)));
    FOR_EACH (const Str, flag, options->tool_flags.entries) {
        Str tool;
        Str path;
        str_cut(*flag, "=", &tool, &path);
        LIST_PUSH(arena, &words,
                  str_format(arena, "--%.*s-bin=%.*s", STR_ARG(tool), STR_ARG(path)));
    }
    Shell shell = host_shell(invocation->host);
    Str line = quote_command(arena, shell, words);
    return shell == SHELL_POWERSHELL ? str_concat(arena, STR("& "), line) : line;
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    StatusLine progress = status_line_begin(invocation, PROGRESS_DELAY_MS);
    CheckOptions options = {
        .folder = resolve_typed_path(invocation, operand(invocation, 0)),
        .tool_flags = tool_flags(invocation),
        .way = way_option(invocation),
        .is_for_script = true,
        .progress = status_line_show,
        .progress_context = &progress,
    };
    CheckResult result;
    Error error = {0};
    bool has_run = check_run(arena, invocation->host, &options, &result, &error);
    status_line_end(&progress);
    if (!has_run)
        return print_error(invocation, &error);
    if (!way_option_is_met(invocation, &result.project))
        return EXIT_TROUBLE;

    Plan plan = plan_make(arena, &result, option_given(invocation, "with-optional"),
                          check_command_line(invocation, &options));
    bool wants_json = str_is(option_value(invocation, "format"), "json");
    return print_result(invocation,
                        wants_json ? plan_json(arena, &plan) : plan_script(arena, &plan), EXIT_OK);
}

static const Option options[] = {
    {"format", .choices = "script json", .help = "Default: script"},
    WAY_OPTION,
    {"with-optional", .help = "Also install the tools that the project can do without"},
    TRACE_OPTION,
    TOOL_FLAG_OPTION,
    {0},
};

const Command plan_command = {
    .name = "plan",
    .operands = "[DIR]",
    .summary = "Print one script that sets this machine up for a project",
    .details =
        "It only prints: POSIX sh, or PowerShell on Windows. Read the script, then source it.\n"
        "What only a person can do is listed at its end, as comments.\n"
        "Exits 0 when it printed a plan, even an empty one, and 2 when it could not check.",
    .example = "sentinel-env plan > setup.sh && . ./setup.sh\n"
               "sentinel-env plan ~/src/shop --format json",
    .options = options,
    .most_operands = 1,
    .run = execute,
};
