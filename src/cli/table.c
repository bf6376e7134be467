/* The command table. Each command is described in its own file under commands/. */
#include "cli/command.h"
#include "cli/output.h"

extern const Command check_command;
extern const Command plan_command;
extern const Command agents_command;
extern const Command needs_command;
extern const Command which_command;
extern const Command satisfies_command;
extern const Command policy_command;
extern const Command run_command;
extern const Command review_command;
extern const Command undo_command;
extern const Command approve_command;
extern const Command audit_command;
extern const Command ps_command;
extern const Command cleanup_command;
extern const Command hook_command;
extern const Command completions_command;
extern const Command manual_command;

static const Command *const commands[] = {
    &check_command,     &plan_command,    &agents_command,
    &run_command,       &review_command,  &undo_command,
    &approve_command,   &needs_command,   &which_command,
    &satisfies_command, &policy_command,  &audit_command,
    &ps_command,        &cleanup_command, &completions_command,
    &manual_command,    &hook_command,    NULL,
};

static const Option options[] = {
    {"version", .help = "Show the version"},
    {0},
};

static int show_version(const Invocation *invocation)
{
    return print_result(invocation, STR("sentinel-env " SENTINEL_ENV_VERSION "\n"), EXIT_OK);
}

const Command root_command = {
    .name = "sentinel-env",
    .operands = "[COMMAND] [OPTIONS]",
    .summary = "Check that this machine can run a project, and run AI agents under a policy",
    .details = "Without a command, it runs 'check'.",
    .example = "sentinel-env\n"
               "sentinel-env run -- python agent.py\n"
               "sentinel-env check --help",
    .options = options,
    .subcommands = commands,
    .run = show_version,
};
