#include "base/utf8.h"
#include "cli/commands/policy_option.h"
#include "cli/output.h"
#include "guard/policy/lint.h"

static const Option options[] = {
    POLICY_OPTION,
    {"strict", .help = "Exit 1 when there are warnings"},
    {0},
};

static int report(const Invocation *invocation, RuleSetList sets)
{
    Arena *arena = invocation->arena;
    Buffer out = {.arena = arena};
    size_t total = 0;
    FOR_EACH (const RuleSet, set, sets) {
        WarningList warnings = policy_lint(arena, invocation->host, set);
        FOR_EACH (Error, warning, warnings) {
            warning->cause = str_concat(arena, STR("warning: "), warning->cause);
            buffer_add(&out, utf8_printable(arena, error_describe(arena, warning)));
            buffer_add_char(&out, '\n');
        }
        Str name = utf8_printable(arena, rules_describe(arena, set->file));
        buffer_format(&out, "%.*s: %zu rule%s, %zu warning%s\n", STR_ARG(name), set->rules.count,
                      set->rules.count == 1 ? "" : "s", warnings.count,
                      warnings.count == 1 ? "" : "s");
        total += warnings.count;
    }
    return print_result(invocation, buffer_text(&out),
                        total && option_given(invocation, "strict") ? EXIT_NEGATIVE : EXIT_OK);
}

static int lint_files(const Invocation *invocation)
{
    RuleSetList sets = {0};
    FOR_EACH (const Str, typed, invocation->operands) {
        RuleSet set;
        Error error;
        Str file;
        if (!policy_find_typed(invocation, *typed, &file, &error) ||
            !rules_read(invocation->arena, file, &set, &error))
            return print_error(invocation, &error);
        LIST_PUSH(invocation->arena, &sets, set);
    }
    return report(invocation, sets);
}

static int execute(const Invocation *invocation)
{
    if (invocation->operands.count)
        return lint_files(invocation);
    PolicyOptions wanted = {0};
    Error error;
    Policy *policy = policy_option(invocation, &wanted.file, &error)
                         ? policy_load(invocation->arena, invocation->host, &wanted, &error)
                         : NULL;
    if (!policy)
        return print_error(invocation, &error);
    int status = report(invocation, policy_rule_sets(policy));
    policy_free(policy);
    return status;
}

const Command policy_lint_command = {
    .name = "lint",
    .operands = "[FILE...]",
    .summary = "Check that policies load, and warn of rules that can never apply",
    .details = "Without a file, it checks the policies that a run in this folder would use.\n"
               "It exits 2 when one does not load.",
    .example = "sentinel-env policy lint\n"
               "sentinel-env policy lint --strict sentinel-gate.yaml",
    .options = options,
    .most_operands = ANY_NUMBER,
    .run = execute,
};
