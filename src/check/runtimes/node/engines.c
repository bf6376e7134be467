#include "check/runtimes/node/engines.h"

#include "catalog/releases.h"
#include "check/runtimes/node/npm_rows.h"
#include "check/runtimes/node/scripts.h"
#include "check/topics/toolchain/shortfall.h"

/* How many lines after the one found a range must allow, for ">=LINE" to be true of it. */
enum { LINES_AHEAD = 4 };

/* How often a survey may lead to another Node.js, which is then surveyed in turn. */
enum { ROUND_LIMIT = 3 };

enum { FIRST_RECENT_LINE = 20 };

/* How a range stands with the Node.js that was found. Few ranges serve many packages. */
typedef struct Standing {
    Release floor;
    bool is_unmet;
    bool wants_newer;
    bool is_narrow; /* it leaves out some release of the line found, or of a later one */
} Standing;

typedef struct Claim {
    Need need; /* without a subject where there is none */
    Release floor;
} Claim;

typedef struct Survey {
    const ToolchainFacts *facts;
    const CheckContext *check;
    const PackageSet *set;
    const Subject *node;
    Str version; /* empty where Node.js is absent, and then any range is unmet */
    Release release;
    bool is_enforced;
    Map standings;

    /* Of each sort, the one with the highest floor. */
    Claim blocking;
    Claim warning;
    Claim narrow;
    Claim blocking_clash;
    Claim warning_clash;
} Survey;

/* What a subject's `details` point to once a manager is known to enforce its `engines`. */
static const bool enforced = true;

static bool allows_later(Arena *arena, Constraint range, Str version)
{
    Release release = {0};
    release_parse(version, &release);
    Constraint both[] = {
        range,
        {DIALECT_NPM,
         str_format(arena, ">=%llu.%llu.%llu", (unsigned long long)release.parts[0],
                    (unsigned long long)release.parts[1], (unsigned long long)release.parts[2])}};
    Str lowest;
    return constraints_lowest_match(arena, (ConstraintList){both, 2, 2}, &lowest);
}

Status node_engines_judge(Arena *arena, const Subject *subject, const Demand *demand, Str version,
                          Status usual)
{
    const Need *need = demand->need;
    bool is_only_advice = usual == STATUS_BLOCK && need->origin == ORIGIN_MANIFEST &&
                          need->role == ROLE_RANGE && subject->details != &enforced;
    return is_only_advice && !allows_later(arena, need->constraint, version) ? STATUS_WARN : usual;
}

static const Standing *standing_of(Survey *survey, Str text)
{
    Arena *arena = survey->check->arena;
    void **slot = map_slot(arena, &survey->standings, text);
    if (*slot)
        return *slot;
    Standing *standing = *slot = ARENA_NEW(arena, Standing);
    Constraint range = {DIALECT_NPM, text};
    Str lowest;
    if (!constraint_is_valid(arena, range) ||
        !constraints_lowest_match(arena, (ConstraintList){&range, 1, 1}, &lowest))
        return standing;
    release_parse(lowest, &standing->floor);
    standing->is_unmet =
        !survey->version.length || !version_meets(arena, survey->node, range, survey->version);
    standing->wants_newer = standing->is_unmet && allows_later(arena, range, survey->version);
    for (unsigned ahead = 0; ahead <= LINES_AHEAD && !standing->is_narrow; ahead++) {
        Str first =
            str_format(arena, "%llu.0.0", (unsigned long long)survey->release.parts[0] + ahead);
        standing->is_narrow = constraint_match(arena, range, first) == MATCH_NO;
    }
    return standing;
}

/* "vite 7.1.0", or "vite 7" where the rest is not known. */
static Str describe(Arena *arena, const NodeUse *use)
{
    Str version = use->version;
    if (use->is_guessed)
        str_cut(version, ".999", &version, NULL);
    return str_format(arena, "%.*s %.*s", STR_ARG(use->name), STR_ARG(version));
}

/* Direct dependencies come first, and so win a tie. */
static bool offer(Survey *survey, Claim *best, const NodeUse *use, Str range)
{
    const Release *floor = &standing_of(survey, range)->floor;
    if (best->need.subject.length && release_compare(floor, &best->floor) <= 0)
        return false;
    Need need = need_range(STR("node"), ORIGIN_DEPENDENCY, use->source, DIALECT_NPM, range);
    need.folder = survey->set->folder;
    need.reason = describe(survey->check->arena, use);
    need.is_optional = best != &survey->blocking && best != &survey->blocking_clash;
    *best = (Claim){need, *floor};
    return true;
}

/* The package's row, if it is what builds or runs this project. */
static const NpmBuildTool *as_build_tool(const Survey *survey, const NodeUse *use)
{
    const NpmBuildTool *tool = use->is_direct ? npm_build_tool(use->name) : NULL;
    return tool && node_scripts_depend_on(node_set(survey->set), tool->commands) ? tool : NULL;
}

static bool will_not_start(const Survey *survey, const NodeUse *use, const Standing *standing)
{
    const NpmBuildTool *tool = standing->wants_newer ? as_build_tool(survey, use) : NULL;
    if (!tool || str_is_one_of(survey->set->manager, "bun deno")) /* which may run it itself */
        return false;
    return tool->checks_version || survey->release.parts[0] < standing->floor.parts[0];
}

static void survey_range(Survey *survey, const NodeUse *use, Str range)
{
    const Standing *standing = standing_of(survey, range);
    if (standing->is_unmet && (survey->is_enforced || will_not_start(survey, use, standing)))
        offer(survey, &survey->blocking, use, range);
    else if (standing->wants_newer)
        offer(survey, &survey->warning, use, range);
    else if (!standing->is_unmet && standing->is_narrow)
        offer(survey, &survey->narrow, use, range);
}

static bool is_got_round(const Survey *survey, const NpmEngines *clash)
{
    const CheckContext *check = survey->check;
    return clash->unless &&
           (node_scripts_mention(node_set(survey->set), clash->unless) ||
            str_contains(node_setting(check, survey->set, "node-options"), clash->unless) ||
            str_contains(environment_get(&check->host->environment, "NODE_OPTIONS"),
                         clash->unless));
}

static void survey_clash(Survey *survey, const NodeUse *use, const NpmEngines *clash)
{
    Certainty runs_scripts = node_runs_scripts(survey->facts, survey->set, use->name);
    if (is_got_round(survey, clash) || (clash->fails_to_build && runs_scripts == SURELY_NOT))
        return;
    bool is_certain =
        !clash->is_doubtful &&
        (clash->fails_to_build ? runs_scripts == SURELY : as_build_tool(survey, use) != NULL);
    Claim *best = is_certain ? &survey->blocking_clash : &survey->warning_clash;
    if (offer(survey, best, use, str_from(clash->node)))
        best->need.reason =
            str_format(survey->check->arena, "%s, %s", best->need.reason.data, clash->why);
}

/* Only where no release of it that the project allows will start. Any npm comes with Node.js. */
static void survey_manager(Survey *survey, const Subject *manager)
{
    Arena *arena = survey->check->arena;
    if (!manager || !survey->version.length)
        return;
    Str version = node_manager_outlook(survey->facts, manager, survey->version);
    Str range = node_wanted_by(arena, manager->name, version, survey->version);
    Target target = target_for(survey->facts, manager, NULL);
    if (!range.length || !target.constraints.count ||
        (subject_works(manager) && str_equal(version, subject_version(survey->facts, manager)) &&
         str_equal(survey->version, subject_version(survey->facts, survey->node))))
        return;
    const Need *pin = subject_declared_pin(manager);
    NodeUse use = {manager->name, version,
                   .source = (pin ? pin : subject_main_need(manager))->source};
    offer(survey, &survey->blocking, &use, range);
}

static void survey_uses(Survey *survey, NodeUseList uses, const Subject *manager)
{
    Arena *arena = survey->check->arena;
    Map floors = npm_engines_index(arena, npm_engines);
    Map clashes = npm_engines_index(arena, npm_clashes);
    survey_manager(survey, manager);
    FOR_EACH (const NodeUse, use, uses) {
        const NpmEngines *row =
            use->engines.length ? NULL : npm_engines_find(arena, &floors, use->name, use->version);
        if (row || use->engines.length)
            survey_range(survey, use, row ? str_from(row->node) : use->engines);
        row = npm_engines_find(arena, &clashes, use->name, use->version);
        if (row)
            survey_clash(survey, use, row);
    }
}

/* Adds the claim to `agreed`, unless no version could then meet them all. */
static bool agrees(Arena *arena, ConstraintList *agreed, const Claim *claim)
{
    if (!claim->need.subject.length)
        return false;
    Str lowest;
    LIST_PUSH(arena, agreed, claim->need.constraint);
    bool is_possible = constraints_lowest_match(arena, *agreed, &lowest);
    agreed->count -= !is_possible;
    return is_possible;
}

/* A range that only warns is left out where the project itself says otherwise: its authors work
 * with that version. One that is met is kept where it says more than the project does. */
static void declare(const Survey *survey, NeedList *needs)
{
    Arena *arena = survey->check->arena;
    ConstraintList agreed = subject_constraints(arena, survey->node);
    bool is_pinned = false;
    FOR_EACH (const Demand, demand, survey->node->demands)
        is_pinned |= demand->need->role == ROLE_PIN;
    bool is_open = !is_pinned && !agreed.count;

    const Claim *const certain[] = {&survey->blocking, &survey->blocking_clash};
    for (size_t i = 0; i < COUNT_OF(certain); i++)
        if (certain[i]->need.subject.length &&
            (agrees(arena, &agreed, certain[i]) ||
             !version_meets(arena, survey->node, certain[i]->need.constraint, survey->version)))
            LIST_PUSH(arena, needs, certain[i]->need);
    /* Beside a range, a pin would no longer be all that the project says. */
    if (is_pinned && !survey->blocking.need.subject.length)
        return;
    if (release_compare(&survey->warning.floor, &survey->blocking.floor) > 0 &&
        agrees(arena, &agreed, &survey->warning))
        LIST_PUSH(arena, needs, survey->warning.need);
    if (agrees(arena, &agreed, &survey->narrow) && is_open)
        LIST_PUSH(arena, needs, survey->narrow.need);
    if (agrees(arena, &agreed, &survey->warning_clash))
        LIST_PUSH(arena, needs, survey->warning_clash.need);
}

/* What may want a later Node.js than any file says, or NULL. Tools that no lockfile holds back come
 * in today's releases. Yarn 1 enforces ranges that it does not record, and the few that are known
 * show how recent the rest are. */
static const char *unseen_ranges(const Survey *survey, Source *source)
{
    const NodeSet *node = node_set(survey->set);
    FOR_EACH (const Dependency, dependency, survey->set->dependencies) {
        *source = dependency->source;
        if (!node->has_lockfile && dependency->is_for_development)
            return "tools that no lockfile holds back";
    }
    *source = survey->blocking.need.source;
    return node->settings.is_yarn_1 && survey->blocking.floor.parts[0] >= FIRST_RECENT_LINE &&
                   !subject_need_from(survey->node, ORIGIN_HINT)
               ? "packages whose ranges yarn.lock does not record"
               : NULL;
}

/* A guess is no fault in a Node.js that is here, but a reason not to install an old one. */
static void ask_for_current(const Survey *survey, NeedList *needs)
{
    Arena *arena = survey->check->arena;
    Source source;
    const char *reason = subject_works(survey->node) ? NULL : unseen_ranges(survey, &source);
    if (!reason)
        return;
    Str lines = str_from(releases_of(survey->node->name)->lines);
    Str line;
    str_next_word(&lines, &line);
    Claim claim = {need_range(STR("node"), ORIGIN_IMPLIED, source, DIALECT_NPM,
                              str_concat(arena, STR(">="), line))};
    claim.need.folder = survey->set->folder;
    claim.need.reason = str_from(reason);
    claim.need.is_optional = true;
    ConstraintList agreed = subject_constraints(arena, survey->node);
    if (agrees(arena, &agreed, &claim))
        LIST_PUSH(arena, needs, claim.need);
}

/* The needs from `first` on become the subject's, as they will once they are gathered. */
static void adopt(Arena *arena, Subject *node, NeedList needs, size_t first)
{
    for (size_t i = first; i < needs.count; i++) {
        Need *kept = ARENA_NEW(arena, Need);
        *kept = needs.items[i];
        LIST_PUSH(arena, &node->demands, (Demand){kept});
    }
}

/* Leaves `node` with the demands that were added. */
static void survey_ahead(Survey blank, Subject *node, NodeUseList uses, const Subject *manager,
                         NeedList *needs)
{
    Arena *arena = blank.check->arena;
    Str version = subject_version(blank.facts, node);
    for (int round = 0; round < ROUND_LIMIT; round++) {
        Survey survey = blank;
        survey.version = version;
        release_parse(version, &survey.release);
        size_t first = needs->count;
        survey_uses(&survey, uses, manager);
        declare(&survey, needs);
        adopt(arena, node, *needs, first);
        if (round == 0) {
            first = needs->count;
            ask_for_current(&survey, needs);
            adopt(arena, node, *needs, first);
        }
        version = node_outlook(blank.facts, node).version;
        if (str_equal(version, survey.version))
            break;
    }
}

void node_engines_imply(ToolchainFacts *facts, const PackageSet *set, NodeUseList uses,
                        NeedList *needs)
{
    const CheckContext *check = facts->check;
    const Subject *manager = facts_subject(facts, str_to_c(check->arena, set->manager));
    /* Another manager may stand in for one that is absent, but a plan installs that one. */
    bool is_enforced = node_enforces_engines(check, set) &&
                       (check->writer->is_script || !(manager && manager->fallback.length));
    FOR_EACH (SubjectPointer, item, facts->subjects)
        if (is_enforced && str_is_one_of((*item)->name, "node npm"))
            (*item)->details = &enforced;

    NodeSet *state = node_set(set);
    const Subject *found = node_subject(facts, set->folder);
    if (found && !node_is_supplied(check, set)) {
        Subject node = *found;
        node.demands.capacity = node.demands.count; /* so that it grows in a copy */
        survey_ahead((Survey){facts, check, set, &node, .is_enforced = is_enforced}, &node, uses,
                     manager, needs);
        state->node = node_outlook(facts, &node);
    }
    if (manager)
        state->manager_version = node_manager_outlook(facts, manager, state->node.version);
}
