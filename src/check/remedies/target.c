#include "check/remedies/target.h"

#include "catalog/releases.h"
#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/shortfall.h"

bool target_accepts(Arena *arena, const Subject *subject, const Target *target, Str version)
{
    FOR_EACH (const Constraint, constraint, target->constraints)
        if (!version_meets(arena, subject, *constraint, version))
            return false;
    return true;
}

static void add_if_possible(Arena *arena, Target *target, const Demand *demand)
{
    Constraint constraint = demand_constraint(arena, demand);
    if (!constraint.dialect)
        return;
    FOR_EACH (const Constraint, known, target->constraints)
        if (known->dialect == constraint.dialect && str_equal(known->text, constraint.text))
            return;
    LIST_PUSH(arena, &target->constraints, constraint);
    Str lowest;
    if (constraints_lowest_match(arena, target->constraints, &lowest))
        target->exact = lowest;
    else
        target->constraints.count--;
}

static bool try_line(Arena *arena, const Subject *subject, Target *target, Str line)
{
    bool has_minor = str_contains(line, ".");
    if (!target_accepts(arena, subject, target,
                        str_concat(arena, line, has_minor ? STR(".999") : STR(".999.0"))))
        return false;
    target->version = line;
    Str first = str_concat(arena, line, has_minor ? STR(".0") : STR(".0.0"));
    if (target_accepts(arena, subject, target, first))
        target->exact = first;
    return true;
}

static void choose_version(Arena *arena, const Subject *subject, Target *target)
{
    /* A project that asks for Node.js 18 or later is known to work on 18. */
    const Releases *releases = releases_of(subject->name);
    Str line;
    str_cut(target->exact, ".", &line, NULL);
    if (str_is_one_of(line, releases->kept_lines) && try_line(arena, subject, target, line))
        return;
    for (Str rest = str_from(releases->lines); str_next_word(&rest, &line);)
        if (try_line(arena, subject, target, line))
            return;
    Release lowest;
    target->version = target->exact;
    if (!release_parse(target->exact, &lowest))
        return;
    Str major = str_format(arena, "%llu", (unsigned long long)lowest.parts[0]);
    if (subject_line_length(subject) > 1 || !try_line(arena, subject, target, major))
        try_line(arena, subject, target,
                 str_format(arena, "%s.%llu", major.data, (unsigned long long)lowest.parts[1]));
}

Target target_for(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet)
{
    static const NeedRole by_weight[] = {ROLE_RANGE, ROLE_PIN};
    Arena *arena = facts->check->arena;
    Target target = {0};
    if (unmet && unmet->need->role == ROLE_RANGE)
        add_if_possible(arena, &target, unmet);
    for (size_t i = 0; i < COUNT_OF(by_weight); i++) {
        FOR_EACH (const Demand, demand, subject->demands)
            if (demand->need->role == by_weight[i])
                add_if_possible(arena, &target, demand);
        if (unmet)
            add_if_possible(arena, &target, unmet);
    }
    FOR_EACH (const Demand, demand, subject->demands)
        if (demand->need->origin == ORIGIN_HINT && (unmet || !subject_works(subject)))
            add_if_possible(arena, &target, demand);
    choose_version(arena, subject, &target);
    return target;
}

static bool is_unstable(Str version)
{
    Release release = {0};
    release_parse(version, &release);
    return str_contains_any(version, "nightly alpha beta preview dev rc -ea") ||
           str_starts_with(release.suffix, "a") || str_starts_with(release.suffix, "b");
}

static bool asks_for_unstable(const Subject *subject)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (is_unstable(demand->need->constraint.text))
            return true;
    return false;
}

const Candidate *target_candidate(Arena *arena, const Subject *subject, const Target *target,
                                  bool must_be_used)
{
    const Manager *in_charge = subject->inspection ? subject->inspection->selection.manager : NULL;
    const Candidate *best = NULL;
    Release best_release = {0};
    int best_rank = -1;
    FOR_EACH (const Candidate, candidate, subject->candidates) {
        Release release;
        if ((must_be_used && !candidate->used_by) || candidate->answer->health != HEALTH_WORKING ||
            !release_parse(candidate->answer->version, &release) ||
            !target_accepts(arena, subject, target, candidate->answer->version))
            continue;
        bool is_stable = !is_unstable(candidate->answer->version);
        if (!is_stable && !must_be_used && !asks_for_unstable(subject))
            continue;
        const Manager *manager = candidate->install.manager;
        int rank = (manager && manager == in_charge ? 2 : 0) + is_stable;
        if (rank > best_rank ||
            (rank == best_rank && release_compare(&release, &best_release) > 0)) {
            best = candidate;
            best_release = release;
            best_rank = rank;
        }
    }
    return best;
}

bool target_accepts_system_package(const ToolchainFacts *facts, const Subject *subject,
                                   const Target *target)
{
    Arena *arena = facts->check->arena;
    const Installers *installers = facts->installers;
    if (installers->system != INSTALLER_APT)
        return target_accepts(arena, subject, target, STR("999.0.0"));
    if (subject->quirks->outgrows_apt && subject->quirks->outgrows_apt(facts, subject))
        return false;
    Str version = releases_in_apt(installers->distribution, subject->name);
    return version.length ? target_accepts(arena, subject, target, version)
                          : !target->constraints.count;
}
