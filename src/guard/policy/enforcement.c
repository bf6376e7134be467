#include "guard/policy/enforcement.h"

#include "platform/confine.h"

#define KNOWN_OF_CONNECTION                                                                      \
    "action_type action_name tool_name access source is_tool_call in_tool dest_url dest_scheme " \
    "dest_command dest_args "

/* The kernel sees a path or a peer, never both, so a rule about a URL's parts holds for neither. */
static const struct {
    const char *scheme;
    const char *known;
} peers[] = {
    {"tcp", KNOWN_OF_CONNECTION "dest_path"},
    {"udp", KNOWN_OF_CONNECTION "dest_path"},
    {"unix", KNOWN_OF_CONNECTION "dest_domain dest_ip dest_port"},
};

static bool could_decide_connection(Arena *scratch, const RunContext *run_context, const Rule *rule,
                                    Str call)
{
    ActionRequest request = {.source = STR(SOURCE_KERNEL), .name = call};
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        Action action = {&request, STR(ACTION_NETWORK_CONNECT), .scheme = str_from(peers[i].scheme),
                         .domain = STR("localhost")};
        Facts facts = {run_context, &action, .only_known = peers[i].known};
        CelRun run = variables_bind(scratch, &facts);
        CelValue result = rule_test(rule, &run, call);
        if (result.kind != CEL_BOOL || result.boolean)
            return true;
    }
    return false;
}

static unsigned kinds_decided(Arena *scratch, const RunContext *run_context, const Rule *rule)
{
    Str source = STR(SOURCE_KERNEL);
    unsigned possible = rule_possible_kinds(scratch, run_context, rule, source, STR_EMPTY);
    unsigned kinds = possible & ~KIND_CONNECTION;
    if (rule->tool_match.length || variables_find_used(rule->program, VARIABLE_NAME)) {
        kinds = KIND_COMMAND & rule_possible_kinds(scratch, run_context, rule, source, STR("exec"));
        for (Str rest = STR(CONFINE_FILE_CALLS), call; str_next_word(&rest, &call);)
            kinds |= KIND_FILES & rule_possible_kinds(scratch, run_context, rule, source, call);
    }
    if ((possible & KIND_CONNECTION) &&
        (could_decide_connection(scratch, run_context, rule, STR("connect")) ||
         could_decide_connection(scratch, run_context, rule, STR("send"))))
        kinds |= KIND_CONNECTION;
    return kinds;
}

static Str failure_at_a_read(Arena *scratch, const RunContext *run_context, const Rule *rule)
{
    ActionRequest request = {
        .source = STR(SOURCE_KERNEL), .name = STR("open"), .actor = STR("/usr/bin/ls")};
    Action action = {&request, STR(ACTION_FILE_ACCESS), .access = ACCESS_READ};
    Facts facts = {run_context, &action, STR("/etc/ld.so.cache")};
    CelRun run = variables_bind(scratch, &facts);
    CelValue result = rule_test(rule, &run, request.name);
    return result.kind == CEL_ERROR && rule->ruling != RULING_ALLOW ? result.text : STR_EMPTY;
}

EnforcementList enforcement_of_rules(Arena *arena, const RunContext *run_context,
                                     const RuleSet *set)
{
    EnforcementList list = {0};
    Arena scratch = {0};
    FOR_EACH (const Rule, rule, set->rules) {
        Enforcement found = {rule, kinds_decided(&scratch, run_context, rule)};
        if (found.kinds) {
            found.cannot_ask = rule->ruling == RULING_APPROVAL_REQUIRED;
            found.reads_history = variables_find_used(rule->program, VARIABLE_HISTORY);
            found.failure = str_copy(arena, failure_at_a_read(&scratch, run_context, rule));
        }
        LIST_PUSH(arena, &list, found);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return list;
}
