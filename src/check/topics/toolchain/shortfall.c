#include "check/topics/toolchain/shortfall.h"

#include "check/runtimes/quirks.h"
#include "platform/path.h"

size_t subject_line_length(const Subject *subject)
{
    return subject->tool && subject->tool->has_minor_lines ? 2 : 1;
}

static Str without_old_prefix(const Subject *subject, Str version)
{
    if (subject->runtime && subject->runtime->old_prefix)
        str_take_prefix(&version, subject->runtime->old_prefix);
    return version;
}

Match match_printed_version(Arena *arena, Constraint constraint, Str version)
{
    Match match = constraint_match(arena, constraint, version);
    Release release;
    if (match != MATCH_INVALID_VERSION || !release_parse(version, &release))
        return match;
    /* Programs print what no dialect allows: "3.1.2p20", "21", "8.2.7-1ubuntu2". */
    return constraint_match(
        arena, constraint,
        str_format(arena, "%llu.%llu.%llu", (unsigned long long)release.parts[0],
                   (unsigned long long)release.parts[1], (unsigned long long)release.parts[2]));
}

bool version_meets(Arena *arena, const Subject *subject, Constraint constraint, Str version)
{
    if (subject->quirks->without_build)
        version = subject->quirks->without_build(version);
    Str modern = without_old_prefix(subject, version);
    return match_printed_version(arena, constraint, version) != MATCH_NO ||
           (modern.length != version.length &&
            match_printed_version(arena, constraint, modern) != MATCH_NO);
}

static bool has_own_dialect(const Need *need)
{
    return need->role == ROLE_RANGE || (need->role == ROLE_PREFERENCE && need->constraint.dialect);
}

Constraint demand_constraint(Arena *arena, const Demand *demand)
{
    const Need *need = demand->need;
    Constraint constraint =
        has_own_dialect(need) ? need->constraint : (Constraint){DIALECT_NPM, demand->pin.version};
    return constraint.dialect && constraint.text.length && constraint_is_valid(arena, constraint)
               ? constraint
               : (Constraint){0};
}

ConstraintList subject_constraints(Arena *arena, const Subject *subject)
{
    ConstraintList constraints = {0};
    FOR_EACH (const Demand, demand, subject->demands) {
        Constraint constraint = demand_constraint(arena, demand);
        if (constraint.dialect && demand->need->role != ROLE_PREFERENCE)
            LIST_PUSH(arena, &constraints, constraint);
    }
    return constraints;
}

static bool shares_line(const Subject *subject, const Release *pinned, const Release *found)
{
    size_t length = subject_line_length(subject);
    return release_shares_parts(pinned, found, pinned->count < length ? pinned->count : length);
}

/* Whether the manager in charge took its choice from the need's file. */
static bool is_enforced(const ToolchainFacts *facts, const Subject *subject, const Need *need)
{
    return subject->inspection &&
           str_equal(
               subject->inspection->selection.file,
               path_join(facts->check->arena, facts->check->project->root, need->source.file));
}

/* A pin stands alone unless a range says what works, or another pin asks for what is installed. */
static bool is_only_constraint(Arena *arena, const Subject *subject, const Release *found)
{
    FOR_EACH (const Demand, other, subject->demands) {
        if (other->need->role == ROLE_RANGE && demand_constraint(arena, other).dialect)
            return false;
        if (other->need->role == ROLE_PIN && other->pin.kind == PIN_RELEASE &&
            shares_line(subject, &other->pin.release, found))
            return false;
    }
    return true;
}

static bool is_fallback(const Subject *subject, const Demand *demand, const Release *found)
{
    FOR_EACH (const Pin, pin, demand->fallbacks)
        if (pin->kind == PIN_ANY ||
            (pin->release.count && shares_line(subject, &pin->release, found)))
            return true;
    return false;
}

static Status judge_pinned_release(const ToolchainFacts *facts, const Subject *subject,
                                   const Demand *demand, const Release *found)
{
    const Need *need = demand->need;
    const Release *pinned = &demand->pin.release;
    if (release_shares_parts(pinned, found, pinned->count < 3 ? pinned->count : 3))
        return STATUS_PASS;
    if (!subject->runtime || shares_line(subject, pinned, found) ||
        is_fallback(subject, demand, found) || need->origin == ORIGIN_TOOLCHAIN)
        return STATUS_WARN;
    return is_enforced(facts, subject, need) ||
                   is_only_constraint(facts->check->arena, subject, found)
               ? STATUS_BLOCK
               : STATUS_WARN;
}

static Status judge_demand(const ToolchainFacts *facts, const Subject *subject,
                           const Demand *demand, Str version)
{
    Arena *arena = facts->check->arena;
    const Need *need = demand->need;
    const Pin *pin = &demand->pin;
    if (has_own_dialect(need) || pin->kind == PIN_RANGE) {
        Constraint constraint = demand_constraint(arena, demand);
        if (!constraint.dialect || version_meets(arena, subject, constraint, version))
            return STATUS_PASS;
        return need->role == ROLE_RANGE && need->origin != ORIGIN_LOCKFILE ? STATUS_BLOCK
                                                                           : STATUS_WARN;
    }

    Release found;
    if (!pin->version.length || !release_parse(without_old_prefix(subject, version), &found))
        return STATUS_PASS;
    if (need->role == ROLE_PREFERENCE)
        return !subject->runtime || shares_line(subject, &pin->release, &found) ? STATUS_PASS
                                                                                : STATUS_WARN;
    if (pin->kind == PIN_RELEASE)
        return judge_pinned_release(facts, subject, demand, &found);
    return found.parts[0] == pin->release.parts[0] ? STATUS_PASS : STATUS_WARN;
}

Shortfall shortfall_of(const ToolchainFacts *facts, const Subject *subject, Str version)
{
    Shortfall worst = {STATUS_PASS};
    FOR_EACH (const Demand, demand, subject->demands) {
        Status status = judge_demand(facts, subject, demand, version);
        if (subject->quirks->judge_demand)
            status = subject->quirks->judge_demand(facts->check->arena, subject, demand, version,
                                                   status);
        if (status == STATUS_BLOCK && demand->need->is_optional)
            status = STATUS_WARN;
        if (status > worst.status)
            worst = (Shortfall){status, demand};
    }
    return worst;
}

bool subject_uses_environment(const ToolchainFacts *facts, const Subject *subject)
{
    const ProjectEnvironment *environment = &subject->environment;
    if (!environment->folder.length ||
        (subject->inspection && subject->inspection->copy->tier <= TIER_VARIABLE))
        return false;
    return environment->is_active ||
           shortfall_of(facts, subject, environment->version).status != STATUS_BLOCK;
}

Str subject_version(const ToolchainFacts *facts, const Subject *subject)
{
    if (subject_uses_environment(facts, subject))
        return subject->environment.version;
    if (subject->delegate.name.length)
        return subject->delegate.version;
    return subject->inspection ? subject->inspection->answer->version : STR_EMPTY;
}
