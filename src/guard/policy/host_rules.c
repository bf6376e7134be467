#include "guard/policy/host_rules.h"

#include "base/ascii.h"
#include "formats/address.h"
#include "formats/url.h"
#include "guard/policy/kernel.h"

#define KNOWN                                                                                    \
    "action_type action_name tool_name access source is_tool_call in_tool program dest_command " \
    "dest_args dest_path dest_scheme dest_ip dest_port"
#define NAMED " dest_domain dest_url arguments tool_args"

enum { WORD_LIMIT = 1024 };

typedef enum Truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

/* As in kernel.c, a plain result holds for every value of what is not known. */
static Truth test(Arena *scratch, const Rule *rule, const Action *action, const char *known)
{
    Facts facts = {&(RunContext){.history = {scratch}}, action, action->path, .only_known = known};
    CelRun run = variables_bind(scratch, &facts);
    CelValue result = rule_test(rule, &run, action->request->name);
    if (result.kind != CEL_BOOL)
        return TRUTH_UNKNOWN;
    return result.boolean ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth test_as(Arena *scratch, const Rule *rule, ActionRequest request, Str web_scheme)
{
    Action action = {&request, STR(ACTION_NETWORK_CONNECT), .scheme = request.scheme,
                     .port = request.port, .ip = request.ip};
    if (web_scheme.length) {
        request.name = STR("CONNECT");
        action.type = STR(ACTION_HTTP_REQUEST);
        action.scheme = web_scheme;
        action.path = STR("/");
    }
    return test(scratch, rule, &action, KNOWN);
}

static bool set_applies(Arena *scratch, const RuleSet *set, const ActionRequest *connection)
{
    bool may_be_web = str_is(connection->scheme, "tcp");
    FOR_EACH (const Rule, rule, set->rules) {
        if (rule->clues.count && !(rule->exact_kinds & KIND_CONNECTION))
            continue; /* one of perhaps a thousand paths */
        Truth truth = test_as(scratch, rule, *connection, STR_EMPTY);
        if (truth == TRUTH_UNKNOWN && variables_find_used(rule->program, VARIABLE_HOST))
            return true;
        if (may_be_web && (truth != test_as(scratch, rule, *connection, STR("https")) ||
                           truth != test_as(scratch, rule, *connection, STR("http"))))
            return true;
        if (truth == TRUTH_TRUE)
            break;
    }
    return false;
}

bool host_rules_apply(Arena *scratch, RuleSetList sets, const ActionRequest *connection)
{
    FOR_EACH (const RuleSet, set, sets) {
        if (set_applies(scratch, set, connection))
            return true;
    }
    return false;
}

bool host_rules_single_out(Arena *scratch, RuleSetList sets, const Action *denied,
                           const Action *allowed)
{
    FOR_EACH (const RuleSet, set, sets) {
        FOR_EACH (const Rule, rule, set->rules) {
            Truth truth = test(scratch, rule, denied, KNOWN NAMED);
            if (truth != TRUTH_FALSE && rule->ruling != RULING_ALLOW &&
                truth != test(scratch, rule, allowed, KNOWN NAMED))
                return true;
            if (truth == TRUTH_TRUE)
                break;
        }
    }
    return false;
}

static bool is_of_host(char byte)
{
    return ascii_is_name(byte) || (unsigned char)byte > '\x7f';
}

void host_words_add(Arena *arena, Str text, size_t limit, StrList *names)
{
    for (Str word; names->count < limit && str_next_run(&text, is_of_host, &word);) {
        Address address;
        Str name;
        str_take_prefix(&word, ".");
        if (url_normalize_host(arena, word, &name, NULL) && !address_parse(name, &address))
            str_list_add_once(arena, names, name);
    }
}

StrList host_rules_words(Arena *arena, RuleSetList sets)
{
    StrList names = {0};
    FOR_EACH (const RuleSet, set, sets) {
        FOR_EACH (const Rule, rule, set->rules) {
            /* A regular expression escapes the dots. */
            if (variables_find_used(rule->program, VARIABLE_HOST))
                host_words_add(arena, str_replace(arena, rule->condition, "\\", STR_EMPTY),
                               WORD_LIMIT, &names);
        }
    }
    return names;
}
