/* A policy file: it loads or says where it is wrong, and each entry's rule can be tried. */
#include "fuzz/target.h"

#include "guard/policy/file/read.h"
#include "guard/policy/rule_index.h"

static bool has_rule(RuleGroup rules, const Rule *wanted)
{
    FOR_EACH (const Rule *const, rule, rules) {
        if (*rule == wanted)
            return true;
    }
    return false;
}

/* The index never leaves out a rule that holds. */
static void try_word(Arena *arena, const PolicyUse *use, const RuleSet *set, Str word)
{
    Str path = str_concat(arena, STR("/absent/project/"), word);
    Action action = {&(ActionRequest){STR("agent")}, .access = ACCESS_WRITE, .path = path,
                     .command = word, .domain = word};
    Facts facts = {use->run_context, &action, path};
    CelRun run = variables_bind(arena, &facts);
    RuleGroup offered = rule_index_find(arena, set->index, &action, path);
    FOR_EACH (const Rule, rule, set->rules) {
        CelValue result = rule->clues.count ? rule_test(rule, &run, STR_EMPTY) : cel_bool(false);
        REQUIRE(result.kind != CEL_BOOL || !result.boolean || has_rule(offered, rule));
    }
}

/* As in a normalised host or path. */
static bool is_in_word(char byte)
{
    return (byte >= 'a' && byte <= 'z') || byte == '.' || byte == '/';
}

static void fuzz_one(Arena *arena, Str input)
{
    enum { MOST_WORDS = 20 };
    LinkedFolder home = {STR("/absent"), STR("/absent")};
    LinkedFolder project = {STR("/absent/project"), STR("/absent/project")};
    Host host = {.home = home.written, .working_directory = project.written};
    RunContext context = {.home = home, .start = project, .project = project, .history = {arena}};
    /* A project's policy extends no file of this machine. */
    PolicyUse use = {&host, &context, project,
                     str_contains(input, "extends") ? ROLE_PROJECT : ROLE_USER};
    RuleSet set;
    Error error = {0};
    if (!rules_parse(arena, &use, STR("/absent/project/policy.yaml"), input, &set, &error)) {
        REQUIRE(error.file.length && error.cause.length);
        return;
    }
    Str word;
    for (int count = 0; count < MOST_WORDS && str_next_run(&input, is_in_word, &word); count++)
        try_word(arena, &use, &set, word);
}
