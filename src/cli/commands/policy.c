#include "cli/command.h"

extern const Command policy_init_command;
extern const Command policy_learn_command;
extern const Command policy_show_command;
extern const Command policy_lint_command;
extern const Command policy_test_command;
extern const Command policy_eval_command;

static const Command *const subcommands[] = {
    &policy_init_command,
    &policy_learn_command,
    &policy_show_command,
    &policy_lint_command,
    &policy_test_command,
    &policy_eval_command,
    NULL,
};

const Command policy_command = {
    .name = "policy",
    .operands = "COMMAND",
    .summary = "Write and try the rules that 'run' applies",
    .example = "sentinel-env policy init workspace\n"
               "sentinel-env policy test --exec 'cat ~/.ssh/id_ed25519'",
    .subcommands = subcommands,
};
