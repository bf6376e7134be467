#include "check/scan/scan.h"

#include "base/map.h"
#include "catalog/tools.h"
#include "check/project/way.h"
#include "check/runtimes/ecosystem.h"
#include "check/scan/evidence.h"
#include "check/scan/provided.h"
#include "check/scan/standing.h"
#include "check/scan/variables/collect.h"
#include "check/scan/walk.h"
#include "platform/file.h"
#include "platform/path.h"

#include <stdlib.h>

enum {
    SCAN_TIME_LIMIT_MS = 4000,
    COUNT_TIME_LIMIT_MS = 20, /* outside a project: this may be a home folder, or `/` */
};

static const char *const reasons[] = {
    [EVIDENCE_LOOK_UP] = "code that looks for it",
    [EVIDENCE_CALL] = "code that runs it",
    [EVIDENCE_PROSE] = "the documented setup",
    [EVIDENCE_MAINTENANCE] = "a maintenance script",
};

/* The best evidence for each program. */
typedef struct EvidenceSet {
    Arena arena;
    Map by_program;
    LIST(Evidence *) entries;
    Extent extent;
} EvidenceSet;

typedef struct Scan {
    Os os;
    Str project_name;
    Str linked_readme; /* the file that the root's README is a link to */
    EvidenceSet evidence_sets[WALK_THREAD_LIMIT];
    VariableScan variables;
} Scan;

/* A total order, so that the result does not depend on which thread saw what first. */
static bool is_better(const Evidence *left, const Evidence *right)
{
    if (left->strength != right->strength)
        return left->strength > right->strength;
    if (left->kind != right->kind)
        return left->kind < right->kind;
    int order = str_compare(left->source.file, right->source.file);
    return order ? order < 0 : left->source.line < right->source.line;
}

static Evidence copy_evidence(Arena *arena, const Evidence *evidence)
{
    Evidence copy = *evidence;
    copy.program = str_copy(arena, evidence->program);
    copy.source.file = str_copy(arena, evidence->source.file);
    copy.alternatives = (StrList){0};
    FOR_EACH (const Str, other, evidence->alternatives)
        LIST_PUSH(arena, &copy.alternatives, str_copy(arena, *other));
    return copy;
}

static void file_evidence(EvidenceSet *evidence_set, const Evidence *evidence)
{
    Evidence *known = map_get(&evidence_set->by_program, evidence->program);
    bool is_central = evidence->is_central || (known && known->is_central);
    if (known && !is_better(evidence, known)) {
        known->is_central = is_central;
        return;
    }
    Evidence copy = copy_evidence(&evidence_set->arena, evidence);
    if (!known) {
        known = ARENA_NEW(&evidence_set->arena, Evidence);
        *map_slot(&evidence_set->arena, &evidence_set->by_program, copy.program) = known;
        LIST_PUSH(&evidence_set->arena, &evidence_set->entries, known);
    }
    *known = copy;
    known->is_central = is_central;
}

static void merge_evidence_set(EvidenceSet *evidence_set, const EvidenceSet *other)
{
    for (size_t i = 0; i < other->entries.count; i++)
        file_evidence(evidence_set, other->entries.items[i]);
    evidence_set->extent.shipped_files += other->extent.shipped_files;
    evidence_set->extent.readme_bytes += other->extent.readme_bytes;
}

static void examine_file(const WalkedFile *file, void *context)
{
    Scan *scan = context;
    SourceText source = {file->text, file->role.language, scan->os, scan->project_name};
    Relevance relevance =
        str_equal(file->path, scan->linked_readme) ? RELEVANCE_SHIPPED : file->role.relevance;
    if (relevance > RELEVANCE_MAINTENANCE && relevance_holds_invoke_tasks(file->path, file->text))
        relevance = RELEVANCE_MAINTENANCE;
    EvidenceSet *evidence_set = &scan->evidence_sets[file->thread];
    if (relevance == RELEVANCE_SHIPPED && source.language == LANGUAGE_PROSE)
        evidence_set->extent.readme_bytes += source.text.length;
    else if (relevance == RELEVANCE_SHIPPED)
        evidence_set->extent.shipped_files++;
    if (relevance == RELEVANCE_SHIPPED)
        variable_scan_file(&scan->variables, file, &source);
    if (!screen_passes(source.language, source.text))
        return;
    EvidenceList found = source.language == LANGUAGE_PROSE ? prose_examine(file->scratch, &source)
                                                           : code_examine(file->scratch, &source);
    FOR_EACH (Evidence, evidence, found) {
        evidence->source.file = file->path;
        if (relevance != RELEVANCE_SHIPPED)
            evidence->strength = STRENGTH_WEAK;
        if (relevance == RELEVANCE_MAINTENANCE)
            evidence->kind = EVIDENCE_MAINTENANCE;
        evidence->is_central =
            evidence->kind == EVIDENCE_PROSE
                ? relevance == RELEVANCE_SHIPPED
                : evidence->strength == STRENGTH_STRONG && standing_is_entry_point(file->path);
        /* Guides speak of much that is no program. */
        if (relevance != RELEVANCE_DOCUMENTATION || catalog_find(evidence->program))
            file_evidence(evidence_set, evidence);
    }
}

/* Whether the manifests already ask for it as a runtime, or as what comes with one. */
static bool is_declared(const Project *project, Str program)
{
    const Tool *tool = catalog_find(program);
    FOR_EACH (const Need, need, project->needs)
        if (tool && tool == catalog_find(need->subject) && !need->is_optional &&
            (need->kind == NEED_RUNTIME || need->origin == ORIGIN_COMPANION))
            return true;
    return false;
}

static bool is_required(Arena *arena, const Project *project, Extent extent,
                        const Evidence *evidence)
{
    if (evidence->strength != STRENGTH_STRONG || evidence->kind == EVIDENCE_PROSE)
        return evidence->strength == STRENGTH_STRONG;
    return !standing_is_aside(arena, project, evidence->source.file) &&
           (evidence->is_central || standing_is_namesake(project->name, evidence->program) ||
            !(standing_has_many_features(extent) || catalog_serves_development(evidence->program)));
}

static int compare_programs(const void *left, const void *right)
{
    return str_compare((*(Evidence *const *)left)->program, (*(Evidence *const *)right)->program);
}

static void add_needs(Arena *arena, Project *project, const EvidenceSet *evidence_set)
{
    if (!evidence_set->entries.count)
        return;
    qsort(evidence_set->entries.items, evidence_set->entries.count, sizeof(Evidence *),
          compare_programs);
    Provided provided = {.arena = arena, .project = project};
    /* There the build files have said what is required, and scripts only help. */
    bool is_c = ecosystem_is_in(&c_ecosystem, project);
    for (size_t i = 0; i < evidence_set->entries.count; i++) {
        Evidence evidence = copy_evidence(arena, evidence_set->entries.items[i]);
        bool is_notable = evidence.strength == STRENGTH_STRONG && catalog_find(evidence.program);
        if ((is_c && !is_notable) || is_declared(project, evidence.program) ||
            provided_includes(&provided, evidence.program, evidence.source.file))
            continue;
        Need need = {.kind = NEED_TOOL,
                     .subject = evidence.program,
                     .source = evidence.source,
                     .reason = str_from(reasons[evidence.kind]),
                     .is_optional =
                         is_c || !is_required(arena, project, evidence_set->extent, &evidence),
                     /* Not where both the README and the shipped code want it. */
                     .is_dispensable = !evidence.is_central || evidence.kind >= EVIDENCE_PROSE,
                     .origin = ORIGIN_WRAPPED,
                     .alternatives = evidence.alternatives};
        way_add_wrapped(arena, project, need, evidence.kind == EVIDENCE_PROSE);
    }
}

static Str find_linked_readme(Arena *arena, Str root)
{
    Str target = file_link_target(arena, path_join(arena, root, STR("README.md")));
    if (!target.length)
        target = file_link_target(arena, path_join(arena, root, STR("readme.md")));
    return path_normalize(arena, target);
}

void project_scan_sources_within(Arena *arena, Os os, int time_limit_ms, Project *project)
{
    Scan scan = {os, project->name, find_linked_readme(arena, project->root)};
    WalkRequest request = {project->root,
                           project->git_root,
                           os,
                           time_limit_ms,
                           project->is_found ? examine_file : NULL,
                           &scan};
    variable_scan_start(arena, project, &scan.variables);
    WalkResult result = walk_sources(&request);
    variable_scan_finish(arena, project, &scan.variables);
    project->folder_count = result.folder_count;
    if (project->is_found && !result.is_complete) {
        Problem problem = {PROBLEM_SKIPPED};
        fail(
            arena, &problem.error,
            "was not all searched: the source scan stopped after %d ms, so programs that the project runs may be "
            "missing from this report; list large generated folders in .gitignore",
            time_limit_ms);
        fail_in_file(&problem.error, STR("."));
        LIST_PUSH(arena, &project->problems, problem);
    }

    for (size_t thread = 1; thread < WALK_THREAD_LIMIT; thread++)
        merge_evidence_set(&scan.evidence_sets[0], &scan.evidence_sets[thread]);
    add_needs(arena, project, &scan.evidence_sets[0]);
    for (size_t thread = 0; thread < WALK_THREAD_LIMIT; thread++)
        arena_free(&scan.evidence_sets[thread].arena);
}

void project_scan_sources(Arena *arena, Os os, Project *project)
{
    int time_limit_ms = project->is_found ? SCAN_TIME_LIMIT_MS : COUNT_TIME_LIMIT_MS;
    project_scan_sources_within(arena, os, time_limit_ms, project);
}
