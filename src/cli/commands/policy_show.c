#include "base/utf8.h"
#include "cli/commands/policy_option.h"
#include "cli/output.h"
#include "formats/json_writer.h"
#include "formats/yaml_writer.h"
#include "guard/policy/file/approved.h"

static const Option options[] = {
    POLICY_OPTION,
    AGENT_OPTION,
    {"format", .choices = "text json", .help = "How to print the rules"},
    {0},
};

static const struct {
    const char *name;
    const char *heading;
} roles[] = {
    [ROLE_USER] = {"user", "Yours"},
    [ROLE_PROJECT] = {"project", "The project's, which is judged separately"},
    [ROLE_FLOOR] = {"floor", "The floor, which is judged separately"},
};

static void add_field(Buffer *out, const char *key, Str text)
{
    if (text.length)
        buffer_format(out, "        %s: %s\n", key, yaml_quote(out->arena, text).data);
}

static void add_rule(Buffer *out, const Host *host, const Rule *rule)
{
    Arena *arena = out->arena;
    buffer_format(out, "      # %s, line %d\n      - name: %s\n",
                  utf8_printable(arena, rules_describe_briefly(arena, host, rule->file)).data,
                  rule->line, yaml_quote(arena, rule->name).data);
    add_field(out, "description", rule->description);
    if (rule->priority)
        buffer_format(out, "        priority: %lld\n", (long long)rule->priority);
    add_field(out, "tool_match", rule->tool_match);
    Str lines = rule->condition;
    bool is_block = str_contains(lines, "\n");
    if (is_block)
        buffer_add_c(out, "        condition: |2-\n");
    else
        add_field(out, "condition", lines);
    for (Str line; is_block && str_next_line(&lines, &line);)
        buffer_format(out, "          %s\n",
                      utf8_printable(arena, str_replace(arena, line, "\t", STR(" "))).data);
    add_field(out, "action", ruling_name(rule->ruling));
}

static void add_text(Buffer *out, const Host *host, const RuleSet *set)
{
    Arena *arena = out->arena;
    buffer_format(out, "%s# %s: %s\ndefault: %s\nconfine: %s\n", out->length ? "---\n" : "",
                  roles[set->role].heading,
                  utf8_printable(arena, rules_describe_briefly(arena, host, set->file)).data,
                  set->denies_by_default ? "deny" : "allow",
                  str_to_c(arena, confinement_setting(set->confinement)));
    if (set->hidden_variables.count)
        buffer_format(out, "variables:\n  hide: %s\n",
                      yaml_flow_list(arena, set->hidden_variables).data);
    FOR_EACH (const SecretEntry, secret, set->secrets)
        buffer_format(out, "%s  %s: %s\n", secret == set->secrets.items ? "secrets:\n" : "",
                      yaml_quote(arena, secret->name).data,
                      yaml_flow_list(arena, secret_places_text(arena, secret)).data);
    FOR_EACH (const RuleQuestion, question, set->approved)
        buffer_format(out, "%s  - %s\n", question == set->approved.items ? "approved:\n" : "",
                      approved_entry(arena, question).data);
    if (set->rules.count)
        buffer_add_c(out, "policies:\n  - name: in-order\n    rules:\n");
    FOR_EACH (const Rule, rule, set->rules)
        add_rule(out, host, rule);
}

static void add_rule_json(JsonWriter *json, const Rule *rule)
{
    json_begin_object(json, NULL);
    rule_add_json_members(json, rule);
    json_string(json, "description", rule->description);
    json_integer(json, "priority", rule->priority);
    json_string(json, "tool_match", rule->tool_match);
    json_string(json, "condition", rule->condition);
    json_end_object(json);
}

static void add_json(Buffer *out, const RuleSet *set)
{
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    json_string(&json, "policy", set->file);
    json_string(&json, "role", str_from(roles[set->role].name));
    json_strings(&json, "extends", set->bases);
    json_string(&json, "default", ruling_name(set->denies_by_default ? RULING_DENY : RULING_ALLOW));
    json_string(&json, "confine", confinement_setting(set->confinement));
    json_strings(&json, "hidden_variables", set->hidden_variables);
    json_begin_object(&json, "secrets");
    FOR_EACH (const SecretEntry, secret, set->secrets) {
        json_key(&json, secret->name);
        json_strings(&json, NULL, secret_places_text(out->arena, secret));
    }
    json_end_object(&json);
    json_begin_array(&json, "approved");
    FOR_EACH (const RuleQuestion, question, set->approved) {
        json_begin_object(&json, NULL);
        json_string(&json, "rule", question->rule);
        json_string(&json, str_to_c(out->arena, question->kind), question->subject);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_array(&json, "rules");
    FOR_EACH (const Rule, rule, set->rules)
        add_rule_json(&json, rule);
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(out, '\n');
}

static int execute(const Invocation *invocation)
{
    Error error;
    Policy *policy = policy_load_chosen(invocation, &error);
    if (!policy)
        return print_error(invocation, &error);
    policy_print_warnings(invocation, policy);
    Buffer out = {.arena = invocation->arena};
    RuleSetList sets = policy_rule_sets(policy);
    FOR_EACH (const RuleSet, set, sets) {
        if (str_is(option_value(invocation, "format"), "json"))
            add_json(&out, set);
        else
            add_text(&out, invocation->host, set);
    }
    policy_free(policy);
    return print_result(invocation, buffer_text(&out), EXIT_OK);
}

const Command policy_show_command = {
    .name = "show",
    .summary = "Print the rules in order, and where each came from",
    .details =
        "It shows what a run in this folder would use: your policy, the project's and the floor.",
    .example = "sentinel-env policy show\n"
               "sentinel-env policy show --policy workspace --format json",
    .options = options,
    .run = execute,
};
