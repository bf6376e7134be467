#include "guard/policy/lint.h"

#include "base/ascii.h"
#include "base/map.h"
#include "cel/lexer.h"
#include "formats/address.h"
#include "formats/glob.h"
#include "formats/idna.h"
#include "formats/url.h"
#include "platform/file.h"
#include "platform/path.h"

typedef struct Linter {
    Arena *arena;
    const RuleSet *set;
    RunContext run_context;
    const Rule *rule;
    WarningList warnings;
    Arena scratch;      /* for one rule */
    PathIndex *by_path; /* the rules so far */
    Map by_requirement; /* a RuleGroup of them; each is under one thing that it requires */
} Linter;

static void warn(Linter *linter, Str cause)
{
    const Rule *rule = linter->rule;
    LIST_PUSH(linter->arena, &linter->warnings,
              (Error){rule->file, rule->line, rule->column,
                      str_format(linter->arena, "rule '%.*s' %.*s", STR_ARG(rule->name),
                                 STR_ARG(cause))});
}

/* Its name, and where it stands. */
static Str mention(Linter *linter, const Rule *other)
{
    Arena *arena = linter->arena;
    Str file = str_equal(other->file, linter->rule->file)
                   ? STR_EMPTY
                   : str_concat(arena, STR(" of "), rules_describe(arena, other->file));
    return str_format(arena, "'%.*s' (line %d%.*s)", STR_ARG(other->name), other->line,
                      STR_ARG(file));
}

static bool is_action_type(Arena *arena, Str value)
{
    (void)arena;
    return str_is_one_of(value, "file_access command_exec http_request network_connect tool_call "
                                "websocket_message sampling elicitation protocol");
}

static bool is_access(Arena *arena, Str value)
{
    (void)arena;
    return access_from_name(value) != ACCESS_NONE;
}

static bool is_host(Arena *arena, Str value)
{
    Str host;
    return url_normalize_host(arena, value, &host, NULL) && str_equal(host, value);
}

static bool is_path(Arena *arena, Str value)
{
    (void)arena;
    return (value.data[0] == '/' || str_at(value, 1) == ':') && !str_contains(value, "*");
}

/* Some applications have a space in their name, but those start with a capital. */
static bool is_program(Arena *arena, Str value)
{
    (void)arena;
    return !str_contains(value, "/") &&
           !str_contains(value, ascii_is_lower(value.data[0]) ? " " : " -");
}

static bool is_real_path(Arena *arena, Str value)
{
    Str real = file_real_path(arena, value);
    return path_is_absolute(value) && (!real.length || str_equal(real, value));
}

static bool is_scheme(Arena *arena, Str value)
{
    return str_equal(str_lower(arena, value), value) && !str_contains(value, ":");
}

static const struct Domain {
    const char *variable;
    bool (*is_possible)(Arena *arena, Str value);
    const char *values;
} domains[] = {
    {"action_type", is_action_type,
     "file_access, command_exec, http_request, network_connect or tool_call"},
    {"access", is_access, "read, write or delete"},
    {"dest_domain", is_host, "a lower-case host name alone; for patterns use dest_domain_matches"},
    {"dest_ip", is_host, "one address in its usual spelling; for networks use dest_ip_in_cidr"},
    {"dest_path", is_path, "an absolute path; use home, project_dir or glob"},
    {"dest_command", is_program, "a program's base name; its arguments are in dest_args"},
    {"program", is_real_path, "an absolute path without links, as `realpath` prints it"},
    {"dest_scheme", is_scheme, "lower case and without a colon"},
};

/* Whether the tokens from here on are the space-separated `shape`, in which "S" is any string. */
static bool has_shape(const CelToken *token, const char *shape)
{
    Str rest = str_from(shape);
    for (Str expected; str_next_word(&rest, &expected); token++) {
        bool is_string = token->kind == TOKEN_LITERAL && token->value.kind == CEL_STRING;
        if (token->kind == TOKEN_END ||
            (str_is(expected, "S") ? !is_string : !str_equal(token->text, expected)))
            return false;
    }
    return true;
}

static bool ends_operand(const CelToken *token)
{
    return token->kind == TOKEN_END || str_is_one_of(token->text, "&& || ) ] , ? :");
}

static void check_value(Linter *linter, const struct Domain *domain, const CelToken *literal)
{
    Str value = literal->value.text;
    if (value.length && !domain->is_possible(linter->arena, value))
        warn(linter, str_format(linter->arena, "compares %s with '%.*s', but it is %s",
                                domain->variable, STR_ARG(value), domain->values));
}

static void check_comparison(Linter *linter, const struct Domain *domain, const CelToken *token,
                             bool starts_operand)
{
    if (starts_operand && (has_shape(token, "S ==") || has_shape(token, "S !=")) &&
        str_is(token[2].text, domain->variable) && ends_operand(token + 3))
        check_value(linter, domain, token);
    if (!starts_operand || !str_is(token->text, domain->variable))
        return;
    if ((has_shape(token + 1, "== S") || has_shape(token + 1, "!= S")) && ends_operand(token + 3))
        check_value(linter, domain, token + 2);
    if (!has_shape(token + 1, "in ["))
        return;
    for (const CelToken *item = token + 3; has_shape(item, "S ,") || has_shape(item, "S ]");
         item += 2)
        check_value(linter, domain, item);
}

static void check_call(Linter *linter, const CelToken *token)
{
    Network network;
    if (has_shape(token, "glob ( S ,") && !glob_is_valid(token[2].value.text))
        warn(linter, STR("gives glob a malformed pattern, which matches nothing"));
    if (has_shape(token, "glob ( dest_path , S") || has_shape(token, "glob ( dest_domain , S") ||
        has_shape(token, "dest_domain_matches ( S , dest_domain") ||
        has_shape(token, "path_within ( S , dest_path"))
        warn(linter, STR("has the arguments of a function the wrong way round"));
    if (has_shape(token, "dest_ip_in_cidr ( dest_ip , S )") &&
        !network_parse(token[4].value.text, &network))
        warn(linter, STR("gives dest_ip_in_cidr something other than a network like 10.0.0.0/8"));
    Str ascii;
    Error error;
    if (has_shape(token, "dest_domain_matches ( dest_domain , S )") &&
        !idna_to_ascii(linter->arena, token[4].value.text, &ascii, &error))
        warn(linter, str_concat(linter->arena, STR("fails for every host: "), error.cause));

    Str start = STR_EMPTY;
    if (has_shape(token, "glob ( S , dest_path )"))
        start = token[2].value.text;
    if (has_shape(token, "dest_path . startsWith ( S") ||
        has_shape(token, "path_within ( dest_path , S"))
        start = token[4].value.text;
    if (start.length && start.data[0] != '/' && str_at(start, 1) != ':' &&
        !str_starts_with(start, "**"))
        warn(linter, str_format(linter->arena,
                                "expects dest_path to start like '%.*s', but it is absolute; use "
                                "home, project_dir or a leading **/",
                                STR_ARG(start)));
}

static void check_tokens(Linter *linter, const CelToken *tokens)
{
    for (const CelToken *token = tokens; token->kind != TOKEN_END; token++) {
        bool starts_operand = token == tokens || str_is_one_of(token[-1].text, "&& || ( [ , ? :");
        for (size_t i = 0; i < COUNT_OF(domains); i++)
            check_comparison(linter, &domains[i], token, starts_operand);
        check_call(linter, token);
    }
}

/* What a condition requires, one text for each operand of its outermost "&&". */
static StrList requirements(Arena *arena, const CelToken *tokens)
{
    StrList all = {0};
    StrList parts = {0};
    StrList words = {0};
    bool is_conjunction = true;
    int depth = 0;
    for (const CelToken *token = tokens; token->kind != TOKEN_END; token++) {
        depth += str_is_one_of(token->text, "( [ {") - str_is_one_of(token->text, ") ] }");
        is_conjunction &= depth || !str_is_one_of(token->text, "|| ?");
        Str word = has_shape(token, "S") ? str_format(arena, "'%.*s'", STR_ARG(token->value.text))
                                         : token->text;
        LIST_PUSH(arena, &all, word);
        if (depth || !str_is(token->text, "&&")) {
            LIST_PUSH(arena, &words, word);
        } else {
            LIST_PUSH(arena, &parts, str_join(arena, words, " "));
            words.count = 0;
        }
    }
    parts.count = is_conjunction ? parts.count : 0;
    LIST_PUSH(arena, &parts, str_join(arena, is_conjunction ? words : all, " "));
    return parts;
}

static bool includes_all(StrList larger, StrList smaller)
{
    FOR_EACH (const Str, text, smaller) {
        if (!str_list_contains(larger, *text))
            return false;
    }
    return true;
}

/* A hook judges a request before its host is looked up, and the connection without the request. */
static void check_address_with_request(Linter *linter, StrList required)
{
    bool needs_address = false;
    bool needs_request = false;
    FOR_EACH (const Str, text, required) {
        bool names_address = false;
        bool names_request = str_is(*text, "action_type == 'http_request'");
        if (str_is(*text, "dest_scheme != 'unix'"))
            continue;
        for (Str rest = *text, word; str_next_word(&rest, &word);) {
            names_address |= str_is(word, "dest_ip");
            names_request |= str_is_one_of(word, "dest_url dest_scheme dest_path");
        }
        needs_address |= names_address && !names_request;
        needs_request |= names_request && !names_address;
    }
    if (needs_address && needs_request)
        warn(linter, STR("joins dest_ip with parts of a request, so for a named host it only "
                         "applies in the proxy; use dest_domain, or dest_ip and dest_port alone"));
}

static bool is_constantly_true(Arena *arena, const Rule *rule)
{
    Facts facts = {&(RunContext){0}};
    CelRun run = variables_bind(arena, &facts);
    CelValue result = cel_evaluate(rule->program, &run);
    return result.kind == CEL_BOOL && result.boolean;
}

static RuleGroup *group_requiring(Linter *linter, Str text)
{
    void **slot = map_slot(linter->arena, &linter->by_requirement, text);
    if (!*slot)
        *slot = ARENA_NEW(linter->arena, RuleGroup);
    return *slot;
}

/* The first rule that requires nothing more than this one does, which may be this one. */
static const Rule *find_covering(Linter *linter, const StrList *required)
{
    const Rule *rules = linter->set->rules.items;
    const Rule *first = linter->rule;
    StrList own = required[first - rules];
    RuleGroup *smallest = NULL;
    for (size_t i = 0; i <= own.count; i++) {
        RuleGroup *group = group_requiring(linter, i < own.count ? own.items[i] : STR_EMPTY);
        for (size_t at = 0; at < group->count && group->items[at] < first; at++) {
            if (includes_all(own, required[group->items[at] - rules]))
                first = group->items[at];
        }
        if (!smallest || (i < own.count && group->count < smallest->count))
            smallest = group;
    }
    if (first == linter->rule)
        LIST_PUSH(linter->arena, smallest, first);
    return first;
}

/* Returns whether it warned. */
static bool check_preempted(Linter *linter, const CelToken *tokens)
{
    Arena *arena = &linter->scratch;
    StrList strings = {0};
    for (const CelToken *token = tokens; token->kind != TOKEN_END; token++) {
        if (has_shape(token, "S"))
            LIST_PUSH(arena, &strings, token->value.text);
    }
    Preemption found =
        preemption_find(arena, &linter->run_context, linter->by_path, linter->rule, strings);
    if (!found.earlier)
        return false;
    warn(linter, str_format(arena, "comes too late: %s %s %.*s first; %s",
                            mention(linter, found.earlier).data,
                            found.earlier->ruling == RULING_ALLOW ? "allows" : "denies",
                            STR_ARG(found.path),
                            found.earlier->written ? "move it up" : "give it a priority"));
    return true;
}

static void check_order(Linter *linter, const CelToken *tokens, StrList *required)
{
    Arena *arena = linter->arena;
    const Rule *rule = linter->rule;
    /* No token is "=", so this is like no part of a condition. */
    if (rule->tool_match.length)
        LIST_PUSH(arena, &required[rule - linter->set->rules.items],
                  str_concat(arena, STR("= "), rule->tool_match));
    const Rule *covering = find_covering(linter, required);
    /* To overrule a part of what it extends is a policy's purpose, and presets share rules. */
    bool is_own = rule->written && str_equal(rule->file, linter->set->file);
    bool is_covered =
        covering != rule && rule->written &&
        (is_own || (rule->ruling != RULING_ALLOW && covering->ruling == RULING_ALLOW));
    if (!(is_own && check_preempted(linter, tokens)) && is_covered)
        warn(linter, str_format(arena, "is never reached: %s decides all its cases first",
                                mention(linter, covering).data));
    if (!rule->tool_match.length && covering == rule)
        path_index_add(linter->by_path, rule);
    arena_reset(&linter->scratch);
}

LintResult policy_lint(Arena *arena, const Host *host, const RuleSet *set)
{
    Linter linter = {arena, set, run_context_detect(arena, host, host->working_directory)};
    linter.by_path = path_index_create(arena, &linter.run_context);
    if (rules_are_idle(set))
        LIST_PUSH(arena, &linter.warnings,
                  (Error){set->file, .cause = STR("there are no rules, so everything is allowed")});
    FOR_EACH (const Error, warning, set->warnings)
        LIST_PUSH(arena, &linter.warnings, *warning);
    EnforcementList enforcement = enforcement_of_rules(arena, &linter.run_context, set);
    CelEnvironment environment = variables_environment(arena, false);
    StrList *required = ARENA_ARRAY(arena, StrList, set->rules.count);
    for (size_t i = 0; i < set->rules.count; i++) {
        const Rule *rule = linter.rule = &set->rules.items[i];
        const CelToken *tokens =
            cel_tokenize(&(CelCompiler){arena, &environment, rule->condition}, arena);
        check_tokens(&linter, tokens);
        bool is_constant = !variables_find_used(rule->program, VARIABLE_ANY);
        if (!is_constant || !is_constantly_true(arena, rule))
            required[i] = requirements(arena, tokens);
        if (is_constant && required[i].count)
            warn(&linter, STR("has a condition that is never true"));
        check_address_with_request(&linter, required[i]);
        check_order(&linter, tokens, required);

        const char *placeholder = variables_find_used(rule->program, VARIABLE_PLACEHOLDER);
        if (placeholder)
            warn(&linter,
                 str_format(arena, "reads %s, which is always zero or empty", placeholder));
        if (value_get(rule->written, "approval_timeout") ||
            value_get(rule->written, "timeout_action"))
            warn(&linter, STR("sets approval_timeout or timeout_action, which have no effect"));
        if (set->confinement != CONFINEMENT_OFF && enforcement.items[i].failure.length)
            warn(&linter, str_concat(arena, STR("denies every program's reads, by an error: "),
                                     enforcement.items[i].failure));
    }
    arena_free(&linter.scratch);
    return (LintResult){linter.warnings, enforcement};
}
