#include "guard/policy/hook_view.h"

#include "base/buffer.h"
#include "guard/policy/kernel.h"

/* Variables that a hook fills in its own way. `program` is left out, since a rule that has it is
 * written for the kernel. */
#define CALL_VARIABLES "source action_name tool_name"
#define CONTEXT_VARIABLES "arguments tool_args protocol gateway framework"

/* A source, and a name, that no rule has in mind. */
#define STRANGER "?"

/* What each hook calls the file actions that it can leave. tests/e2e/confine/test_hooks.py holds
 * these against the hooks. */
static const struct {
    const char *source;
    const char *suffix;
    const char *names;
} calls[] = {
    {"python", "",
     "open truncate rename link mkdir symlink remove rmdir chmod chown utime setxattr removexattr "
     "mkfifo mknod bind sqlite3.connect"},
#define NODE_STEMS                                                                                \
    "open readFile writeFile appendFile chmod chown utimes truncate lchmod lchown lutimes "       \
    "fchmod fchown futimes mkdir mkdtemp mkdtempDisposable mkstemp symlink link unlink rm rmdir " \
    "rename copyFile cp openAsBlob"
    {"node", "", NODE_STEMS},
    {"node", "Sync", NODE_STEMS},
    {"node", "",
     "loadEnvFile env-file localstorage-file DatabaseSync backup writeHeapSnapshot fetch listen "
     "bind text json bytes arrayBuffer formData stream slice write writer delete"},
};

typedef struct Inquiry {
    Arena *arena;
    Arena *scratch;
    RunContext run_context;
    CelEnvironment environment;
    const Rule *rule;
} Inquiry;

static bool uses(const Inquiry *inquiry, const char *names)
{
    const CelEnvironment *environment = &inquiry->environment;
    for (size_t slot = 0; slot < environment->variable_count; slot++) {
        if (cel_uses_variable(inquiry->rule->program, slot) &&
            str_is_one_of(str_from(environment->variables[slot].name), names))
            return true;
    }
    return false;
}

static unsigned file_kinds(const Inquiry *inquiry, const char *source, Str name)
{
    arena_reset(inquiry->scratch);
    return KIND_FILES & rule_possible_kinds(inquiry->scratch, &inquiry->run_context, inquiry->rule,
                                            str_from(source), name);
}

/* For which kinds the rule could hold, over all of the hooks' calls. */
typedef struct Reach {
    unsigned for_some;
    unsigned for_each;
} Reach;

/* Whether it treats all names alike but some that it spells out, which are added to `spelt`. Trying
 * every name with the presets' rules would add a millisecond to each start. */
static bool only_compares_names(const Rule *rule, Buffer *spelt)
{
    for (Str rest = rule->condition, names; str_cut(rest, "_name", NULL, &rest);) {
        rest = str_trim(rest);
        if (str_take_prefix(&rest, "== \""))
            str_cut(rest, "\"", &names, NULL);
        else if (str_take_prefix(&rest, "in [\""))
            str_cut(rest, "]", &names, NULL);
        else
            return false;
        buffer_add(spelt, names);
    }
    return !rule->tool_match.length;
}

static void widen(Reach *reach, unsigned kinds)
{
    reach->for_some |= kinds;
    reach->for_each &= kinds;
}

static Reach reach_in_hooks(const Inquiry *inquiry)
{
    Buffer spelt = {.arena = inquiry->arena};
    bool spells_names = only_compares_names(inquiry->rule, &spelt);
    bool reads_source = uses(inquiry, "source");
    Reach reach = {0, KIND_FILES};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (spells_names && (i == 0 || reads_source))
            widen(&reach, file_kinds(inquiry, calls[i].source, STR(STRANGER)));
        for (Str names = str_from(calls[i].names), stem; str_next_word(&names, &stem);) {
            if (spells_names && str_find(buffer_text(&spelt), stem) == STR_NOT_FOUND)
                continue;
            Str name = str_concat(inquiry->arena, stem, str_from(calls[i].suffix));
            if (!spells_names || str_find(buffer_text(&spelt), name) != STR_NOT_FOUND)
                widen(&reach, file_kinds(inquiry, calls[i].source, name));
        }
    }
    return reach;
}

/* An allow may keep a later denial from the kernel's action alone. One that names the kernel or its
 * call, and also a place or a program, is meant to. */
static bool may_spare_only_kernel(const Inquiry *inquiry)
{
    if (uses(inquiry, CONTEXT_VARIABLES))
        return file_kinds(inquiry, SOURCE_KERNEL, STR_EMPTY) != 0;
    unsigned spared = uses(inquiry, "dest_path program")
                          ? file_kinds(inquiry, STRANGER, STR(STRANGER))
                          : file_kinds(inquiry, SOURCE_KERNEL, STR_EMPTY);
    return spared && (spared & ~reach_in_hooks(inquiry).for_each);
}

static bool needs_hook_view(const Inquiry *inquiry)
{
    const Rule *rule = inquiry->rule;
    if (!rule->tool_match.length && !uses(inquiry, CALL_VARIABLES " " CONTEXT_VARIABLES))
        return false;
    return rule->ruling == RULING_ALLOW ? may_spare_only_kernel(inquiry)
                                        : reach_in_hooks(inquiry).for_some != 0;
}

bool policy_needs_hook_view(const Policy *policy, const Host *host)
{
    Arena arena = {0};
    Arena scratch = {0};
    Inquiry inquiry = {&arena, &scratch, {.os = host->os}, variables_environment(&arena, false)};
    bool is_needed = !policy_is_cacheable(policy);
    RuleSetList sets = policy_rule_sets(policy);
    FOR_EACH (const RuleSet, set, sets) {
        is_needed |= set->denies_by_default; /* which spares the kernel's baseline */
        FOR_EACH (const Rule, rule, set->rules) {
            inquiry.rule = rule;
            is_needed = is_needed || needs_hook_view(&inquiry);
        }
    }
    arena_free(&scratch);
    arena_free(&arena);
    return is_needed;
}
