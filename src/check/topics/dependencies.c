#include "check/topics/dependencies.h"

#include "check/machine/work_tree.h"
#include "check/remedies/install.h"
#include "check/runtimes/ecosystem.h"
#include "check/topics/installation.h"
#include "platform/path.h"

enum { INDEX_SEARCH_LIMIT = 100 };

struct DependencyFacts {
    LIST(Installation) installations;
    bool has_submodules;
    LIST(Submodule) empty_submodules;
    bool lacks_lfs;
    bool lacks_git;
    Installers installers; /* only where it lacks either */
    Str lfs_pointer;       /* a file whose contents have not been fetched */
};

static void gather_large_files(const CheckContext *check, DependencyFacts *facts)
{
    const Project *project = check->project;
    facts->lacks_lfs = !locate(check->locator, STR("git-lfs"))->first;
    facts->lfs_pointer =
        work_tree_find_pointer(check->arena, project->root, project->large_files.patterns);
}

/* Git makes a folder for each submodule in its index, and ignores any other in .gitmodules. */
static bool is_stale(const CheckContext *check, const Submodule *submodule, size_t *searches)
{
    Arena *arena = check->arena;
    const Project *project = check->project;
    Str folder = path_join(arena, project->root, submodule->folder);
    if (!project->git_root.length || file_status(arena, folder).kind != FILE_MISSING ||
        ++*searches > INDEX_SEARCH_LIMIT)
        return false;
    Str entry = str_copy(arena, path_below(project->git_root, folder));
    entry.length++; /* its NUL */
    return !file_contains(arena, path_join(arena, project->git_root, STR(".git/index")), entry);
}

DependencyFacts *dependencies_gather(const CheckContext *check)
{
    Arena *arena = check->arena;
    const Project *project = check->project;
    DependencyFacts *facts = ARENA_NEW(arena, DependencyFacts);
    FOR_EACH (PackageSet *const, set, project->packages) {
        Installation installation;
        const Ecosystem *ecosystem = (*set)->ecosystem;
        if (ecosystem->gather_installation &&
            ecosystem->gather_installation(check, *set, &installation))
            LIST_PUSH(arena, &facts->installations, installation);
    }
    size_t searches = 0;
    FOR_EACH (const Submodule, submodule, project->submodules) {
        if (is_stale(check, submodule, &searches))
            continue;
        facts->has_submodules = true;
        if (work_tree_is_empty_submodule(arena, path_join(arena, project->root, submodule->folder)))
            LIST_PUSH(arena, &facts->empty_submodules, *submodule);
    }
    if (project->large_files.patterns.length)
        gather_large_files(check, facts);
    if (facts->empty_submodules.count || project->large_files.patterns.length)
        facts->lacks_git = !locate(check->locator, STR("git"))->first;
    if (facts->lacks_lfs || facts->lacks_git)
        facts->installers = installers_find(arena, check->host, check->locator);
    return facts;
}

static void add_git_command(const CheckContext *check, const DependencyFacts *facts,
                            Finding *finding, Str command)
{
    Arena *arena = check->arena;
    if (!check->project->git_root.length) {
        Remedy clone = remedy_tell(
            STAGE_PERSON,
            STR("Clone the repository: this folder is no git checkout, and archives leave these files out"));
        remedies_add(arena, &finding->fix, (RemedyList){&clone, 1});
    } else if (facts->lacks_git) {
        install_add_commands(check, &facts->installers, STR("git"), &finding->fix);
    }
    LIST_PUSH(arena, &finding->fix, remedy_run_in(STAGE_SUBMODULES, STR_EMPTY, command));
}

static Finding judge_submodules(const CheckContext *check, const DependencyFacts *facts)
{
    Finding finding = {.kind = FINDING_DEPS_SUBMODULE,
                       .subject = STR(".gitmodules"),
                       .message = STR("Submodules are initialised")};
    if (!facts->empty_submodules.count)
        return finding;
    const Submodule *first = &facts->empty_submodules.items[0];
    FOR_EACH (const Submodule, submodule, facts->empty_submodules)
        if (submodule->named_by.file.length && !first->named_by.file.length)
            first = submodule;
    size_t others = facts->empty_submodules.count - 1;
    bool is_used = first->named_by.file.length > 0;
    finding.status = is_used ? STATUS_BLOCK : STATUS_WARN;
    finding.source = is_used ? first->named_by : first->source;
    finding.message =
        others
            ? str_format(check->arena, "Submodules %.*s and %zu more are not initialised",
                         STR_ARG(first->folder), others)
            : str_format(check->arena, "Submodule %.*s is not initialised", STR_ARG(first->folder));
    add_git_command(check, facts, &finding, STR("git submodule update --init --recursive"));
    return finding;
}

static Finding judge_large_files(const CheckContext *check, const DependencyFacts *facts)
{
    Finding finding = {.kind = FINDING_DEPS_LFS,
                       .subject = STR("git-lfs"),
                       .message = STR("Git LFS is installed"),
                       .source = check->project->large_files.source};
    if (!facts->lacks_lfs && !facts->lfs_pointer.length)
        return finding;
    finding.status = STATUS_WARN;
    if (facts->lacks_lfs) {
        finding.message = STR("The project keeps files in Git LFS, but git-lfs is not installed");
        install_advise(check, &facts->installers, finding.subject, &finding);
    } else {
        finding.message =
            str_format(check->arena, "Git LFS files are not fetched: %.*s is only a pointer",
                       STR_ARG(facts->lfs_pointer));
    }
    add_git_command(check, facts, &finding, STR("git lfs install --local"));
    add_git_command(check, facts, &finding, STR("git lfs pull"));
    return finding;
}

void dependencies_judge(const CheckContext *check, const DependencyFacts *facts,
                        FindingList *findings)
{
    FOR_EACH (Installation, installation, facts->installations)
        installation_judge(check, installation, findings);
    if (facts->has_submodules)
        LIST_PUSH(check->arena, findings, judge_submodules(check, facts));
    if (check->project->large_files.patterns.length)
        LIST_PUSH(check->arena, findings, judge_large_files(check, facts));
}
