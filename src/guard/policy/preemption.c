/* Finding a rule about files that an earlier, broader rule overrules.
 *
 * Whether one condition covers another cannot be told in general, so this makes up files from the
 * strings in the rule's own condition and sees who decides them.
 */
#include "guard/policy/lint.h"

#include "platform/path.h"

typedef struct RuleTest {
    Arena *arena;
    const RunContext *run_context;
    const PathIndex *earlier;
    const Rule *rule;
    bool has_matched;
    bool has_prevailed;
    Preemption first;
} RuleTest;

static bool matches(const Rule *rule, CelRun *run)
{
    CelValue result = cel_evaluate(rule->program, run);
    return !rule->tool_match.length && result.kind == CEL_BOOL && result.boolean;
}

static void try_access(RuleTest *test, Str path, Access access)
{
    CelRun run = path_index_bind(test->arena, test->run_context, path, access);
    if (!matches(test->rule, &run))
        return;
    const Rule *deciding = test->rule;
    RuleGroupList groups = path_index_find(test->arena, test->earlier, path);
    FOR_EACH (const RuleGroup *const, group, groups) {
        for (size_t i = 0; i < (*group)->count && (*group)->items[i] < deciding; i++) {
            if (matches((*group)->items[i], &run))
                deciding = (*group)->items[i];
        }
    }
    test->has_matched = true;
    test->has_prevailed |=
        (deciding->ruling == RULING_ALLOW) == (test->rule->ruling == RULING_ALLOW);
    if (!test->first.earlier)
        test->first = (Preemption){deciding, path};
}

static void try_file(RuleTest *test, Str path)
{
    if (test->has_prevailed)
        return;
    try_access(test, path, ACCESS_READ);
    try_access(test, path, ACCESS_WRITE);
    try_access(test, path, ACCESS_DELETE);
}

/* A name that a pattern or a piece of a path would match. */
static Str without_wildcards(Arena *arena, Str text)
{
    return str_replace(arena, str_replace(arena, text, "**/", STR_EMPTY), "*", STR_EMPTY);
}

Preemption preemption_find(Arena *arena, const RunContext *run_context, const PathIndex *earlier,
                           const Rule *rule, StrList strings)
{
    if (!variables_find_used(rule->program, VARIABLE_PATH))
        return (Preemption){0};
    RuleTest test = {arena, run_context, earlier, rule};

    /* A denial that could cover files in the project is presumably meant to. */
    FOR_EACH (const Str, text, rule->ruling == RULING_ALLOW ? (StrList){0} : strings) {
        Str name = without_wildcards(arena, *text);
        str_take_prefix(&name, "/");
        try_file(&test, path_join(arena, run_context->project.written, name));
    }
    FOR_EACH (const Str, text, test.has_matched ? (StrList){0} : strings) {
        if (path_is_absolute(*text))
            try_file(&test, without_wildcards(arena, *text));
    }
    return test.has_prevailed ? (Preemption){0} : test.first;
}
