#include "base/utf8.h"
#include "cli/commands/policy_option.h"
#include "cli/output.h"
#include "formats/json_writer.h"
#include "guard/policy/file/read.h"
#include "guard/policy/lint.h"

enum { LINE_WIDTH = 100 };

static const Option options[] = {
    POLICY_OPTION,
    {"strict", .help = "Exit 1 when there are warnings"},
    {"format", .choices = "text json", .help = "How to print the result"},
    {0},
};

static const char *const headings[] = {
    [CONFINEMENT_OFF] = "does not confine; with 'run --confine'",
    [CONFINEMENT_WANTED] = "confines where the system can",
    [CONFINEMENT_REQUIRED] = "requires confinement",
};

static const struct {
    ActionKind kind;
    const char *name;
} kind_names[] = {
    {KIND_READ, "read"},    {KIND_WRITE, "write"},        {KIND_DELETE, "delete"},
    {KIND_COMMAND, "exec"}, {KIND_CONNECTION, "connect"},
};

static bool is_kernels(const Enforcement *found)
{
    return found->kinds;
}

static bool cannot_ask(const Enforcement *found)
{
    return found->cannot_ask;
}

static bool reads_history(const Enforcement *found)
{
    return found->reads_history;
}

static bool is_hooks_only(const Enforcement *found)
{
    return !found->kinds;
}

static const struct {
    bool (*includes)(const Enforcement *found);
    const char *heading;
} groups[] = {
    {is_kernels, "the kernel enforces"},
    {cannot_ask, "of those, it denies rather than asks for"},
    {reads_history, "of those, it leaves what depends on the history to the hooks in"},
    {is_hooks_only, "only the hooks and the proxy apply"},
};

static void add_group(Buffer *out, const char *heading, StrList names)
{
    size_t line_start = out->length;
    buffer_format(out, "  %s:", heading);
    FOR_EACH (const Str, name, names) {
        buffer_add_c(out, name > names.items ? "," : "");
        if (out->length - line_start + name->length + strlen(" ,") > LINE_WIDTH) {
            line_start = out->length + 1;
            buffer_add_c(out, "\n   ");
        }
        buffer_format(out, " %.*s", STR_ARG(*name));
    }
    buffer_add_char(out, '\n');
}

static void add_text(Buffer *out, const RuleSet *set, const LintResult *result)
{
    Arena *arena = out->arena;
    Str name = utf8_printable(arena, rules_describe(arena, set->file));
    if (set->rules.count)
        buffer_format(out, "%.*s %s:\n", STR_ARG(name), headings[set->confinement]);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        StrList names = {0};
        Map named = {0};
        FOR_EACH (const Enforcement, found, result->enforcement) {
            if (groups[i].includes(found) && map_add(arena, &named, found->rule->name))
                LIST_PUSH(arena, &names, utf8_printable(arena, found->rule->name));
        }
        if (names.count)
            add_group(out, groups[i].heading, names);
    }
    FOR_EACH (const Error, warning, result->warnings) {
        Error shown = *warning;
        shown.cause = str_concat(arena, STR("warning: "), warning->cause);
        buffer_add(out, utf8_printable(arena, error_describe(arena, &shown)));
        buffer_add_char(out, '\n');
    }
    size_t count = result->warnings.count;
    buffer_format(out, "%.*s: %zu rule%s, %zu warning%s\n", STR_ARG(name), set->rules.count,
                  set->rules.count == 1 ? "" : "s", count, count == 1 ? "" : "s");
}

static void add_rule_json(JsonWriter *json, const Enforcement *found)
{
    json_begin_object(json, NULL);
    rule_add_json_members(json, found->rule);
    json_begin_array(json, "kernel");
    for (size_t i = 0; i < COUNT_OF(kind_names); i++) {
        if (found->kinds & kind_names[i].kind)
            json_string(json, NULL, str_from(kind_names[i].name));
    }
    json_end_array(json);
    json_boolean(json, "kernel_cannot_ask", found->cannot_ask);
    json_boolean(json, "kernel_reads_history", found->reads_history);
    json_end_object(json);
}

static void add_json(Buffer *out, const RuleSet *set, const LintResult *result)
{
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    json_string(&json, "policy", set->file);
    json_string(&json, "confine", confinement_setting(set->confinement));
    json_begin_array(&json, "rules");
    FOR_EACH (const Enforcement, found, result->enforcement)
        add_rule_json(&json, found);
    json_end_array(&json);
    json_begin_array(&json, "warnings");
    FOR_EACH (const Error, warning, result->warnings) {
        json_begin_object(&json, NULL);
        json_string(&json, "file", warning->file);
        json_integer(&json, "line", warning->line);
        json_integer(&json, "column", warning->column);
        json_string(&json, "message", warning->cause);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(out, '\n');
}

static int report(const Invocation *invocation, RuleSetList sets)
{
    Buffer out = {.arena = invocation->arena};
    bool is_json = str_is(option_value(invocation, "format"), "json");
    size_t total = 0;
    FOR_EACH (const RuleSet, set, sets) {
        LintResult result = policy_lint(invocation->arena, invocation->host, set);
        (is_json ? add_json : add_text)(&out, set, &result);
        total += result.warnings.count;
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
        if (!policy_find_typed(invocation, *typed, &file, &error))
            return print_error(invocation, &error);
        PolicyUse use = policy_use_of_file(invocation->arena, invocation->host, file);
        if (!rules_read(invocation->arena, &use, file, &set, &error))
            return print_error(invocation, &error);
        LIST_PUSH(invocation->arena, &sets, set);
    }
    return report(invocation, sets);
}

static int execute(const Invocation *invocation)
{
    if (invocation->operands.count)
        return lint_files(invocation);
    Error error;
    Policy *policy = policy_load_chosen(invocation, &error);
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
               "It also says which rules the kernel enforces in a confined run.\n"
               "It exits 2 when one does not load.",
    .example = "sentinel-env policy lint\n"
               "sentinel-env policy lint --strict sentinel-gate.yaml",
    .options = options,
    .most_operands = ANY_NUMBER,
    .run = execute,
};
