#include "check/runtimes/node/outlook.h"

#include "catalog/releases.h"
#include "check/remedies/fix.h"
#include "check/runtimes/node/npm_rows.h"
#include "check/topics/toolchain/shortfall.h"

Subject *node_subject(const ToolchainFacts *facts, Str folder)
{
    Subject *node = NULL;
    FOR_EACH (const SubjectPointer, item, facts->subjects)
        if ((*item)->runtime && str_is((*item)->name, "node") &&
            (!node || str_equal((*item)->folder, folder)))
            node = *item;
    return node;
}

Str node_newest_of(Arena *arena, Str version)
{
    Release release;
    if (!release_parse(version, &release) || release.count > 2)
        return version;
    return str_concat(arena, version, release.count == 1 ? STR(".999.0") : STR(".999"));
}

/* Whether the copy in use is left alone. Otherwise `target` is what its fix aims at. */
static bool stays(const ToolchainFacts *facts, const Subject *subject, Target *target)
{
    bool works = subject_works(subject);
    Str version = subject_version(facts, subject);
    const Demand *unmet = works ? shortfall_of(facts, subject, version).demand : NULL;
    *target = target_for(facts, subject, unmet);
    return works && (!unmet || target_accepts(facts->check->arena, subject, target, version));
}

NodeOutlook node_outlook(const ToolchainFacts *facts, const Subject *node)
{
    Arena *arena = facts->check->arena;
    Target target;
    if (!node)
        return (NodeOutlook){0};
    if (stays(facts, node, &target))
        return (NodeOutlook){subject_version(facts, node)};

    NodeOutlook outlook = {node_newest_of(arena, target.version), .is_new = true};
    const Candidate *candidate = target_candidate(arena, node, &target, false);
    if (candidate) {
        outlook.version = candidate->answer->version;
    } else if (!node->inspection && fix_takes_system_package(facts, node, &target)) {
        Str in_apt = releases_in_apt(facts->installers->distribution, node->name);
        outlook.version = in_apt.length ? in_apt : outlook.version;
        outlook.is_packaged = true;
    }
    return outlook;
}

Str node_wanted_by(Arena *arena, Str manager, Str version, Str node)
{
    Map index = npm_engines_index(arena, npm_manager_engines);
    const NpmEngines *row =
        npm_engines_find(arena, &index, manager, node_newest_of(arena, version));
    Constraint range = {DIALECT_NPM, str_from(row ? row->node : NULL)};
    return row && match_printed_version(arena, range, node) == MATCH_NO ? range.text : STR_EMPTY;
}

Str node_manager_choice(Arena *arena, const Subject *manager, const Target *target, Str node)
{
    if (!node_wanted_by(arena, manager->name, target->version, node).length)
        return target->version;
    for (Str rest = str_from(releases_of(manager->name)->lines), line; str_next_word(&rest, &line);)
        if (target_accepts(arena, manager, target, node_newest_of(arena, line)) &&
            !node_wanted_by(arena, manager->name, line, node).length)
            return line;
    return target->version;
}

Str node_manager_outlook(const ToolchainFacts *facts, const Subject *manager, Str node)
{
    Arena *arena = facts->check->arena;
    Target target;
    Str present = subject_version(facts, manager);
    if (stays(facts, manager, &target) &&
        !node_wanted_by(arena, manager->name, present, node).length)
        return present;
    return node_manager_choice(arena, manager, &target, node);
}
