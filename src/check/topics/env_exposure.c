#include "check/topics/env_exposure.h"

#include "check/machine/git_tracking.h"
#include "check/project/services/env_files.h"
#include "check/topics/placeholder.h"
#include "formats/gitignore.h"
#include "platform/path.h"
#include "platform/repository.h"

/* A submodule has an index of its own, so each work tree is asked separately. */
typedef struct WorkTree {
    Str root;
    StrList paths;
    const Process *git;
} WorkTree;

typedef struct PrivateFile {
    const EnvFile *file;
    const WorkTree *tree; /* NULL outside any */
    Str path_in_tree;
    const UpstreamCopy *upstream;  /* asked for only when it is tracked and holds no secret */
    bool is_left_out_of_gitignore; /* outside a work tree */
} PrivateFile;

struct ExposureFacts {
    const CheckContext *check;
    LIST(PrivateFile) files;
    LIST(WorkTree *) trees;
};

static Str work_tree_root(const CheckContext *check, Str folder)
{
    const Project *project = check->project;
    Str top = repository_top(check->arena, path_absolute(check->arena, project->root, folder));
    return top.length > project->root.length ? top : project->git_root;
}

static WorkTree *work_tree_at(Arena *arena, ExposureFacts *facts, Str root)
{
    for (size_t index = 0; index < facts->trees.count; index++)
        if (str_equal(facts->trees.items[index]->root, root))
            return facts->trees.items[index];
    WorkTree *tree = ARENA_NEW(arena, WorkTree);
    tree->root = root;
    LIST_PUSH(arena, &facts->trees, tree);
    return tree;
}

/* The rules of the .gitignore files from the project's root down to `folder`. */
static const Gitignore *read_gitignores(const CheckContext *check, Str folder, bool *has_any)
{
    Arena *arena = check->arena;
    const Gitignore *outer =
        folder.length ? read_gitignores(check, path_parent(folder), has_any) : NULL;
    Str path = path_join(arena, check->project->root, path_join(arena, folder, STR(".gitignore")));
    Str text;
    if (!file_read(arena, path, READER_FILE_LIMIT, &text, NULL))
        return outer;
    *has_any = true;
    return gitignore_parse(arena, outer, folder, text);
}

static void add_file(const CheckContext *check, ExposureFacts *facts, const EnvFile *file)
{
    Arena *arena = check->arena;
    PrivateFile entry = {file};
    Str root = work_tree_root(check, path_parent(file->path));
    if (root.length) {
        WorkTree *tree = work_tree_at(arena, facts, root);
        entry.tree = tree;
        entry.path_in_tree = path_below(root, path_join(arena, check->project->root, file->path));
        LIST_PUSH(arena, &tree->paths, entry.path_in_tree);
    } else {
        /* A .gitignore shows that the folder is meant to become a repository. */
        bool has_gitignore = false;
        const Gitignore *rules = read_gitignores(check, path_parent(file->path), &has_gitignore);
        entry.is_left_out_of_gitignore =
            has_gitignore && !gitignore_ignores(rules, file->path, false);
    }
    LIST_PUSH(arena, &facts->files, entry);
}

static Tracking tracking_of(const PrivateFile *entry)
{
    return entry->tree ? git_tracking_of(entry->tree->git, entry->path_in_tree)
                       : TRACKING_UNTRACKED;
}

bool env_exposure_may_be_tracked(const ExposureFacts *facts, Str path)
{
    FOR_EACH (const PrivateFile, entry, facts->files)
        if (str_equal(entry->file->path, path))
            return tracking_of(entry) == TRACKING_TRACKED || tracking_of(entry) == TRACKING_UNKNOWN;
    return false;
}

static void ask_upstream(const Process *git, void *context)
{
    const ExposureFacts *facts = context;
    const CheckContext *check = facts->check;
    FOR_EACH (PrivateFile, entry, facts->files)
        if (entry->tree && entry->tree->git == git && tracking_of(entry) == TRACKING_TRACKED &&
            !entry->file->shared_reason && holds_only_defaults(check->arena, entry->file))
            entry->upstream = git_upstream_start(check->arena, check->probes, git,
                                                 entry->tree->root, entry->path_in_tree);
}

ExposureFacts *env_exposure_gather(const CheckContext *check)
{
    Arena *arena = check->arena;
    ExposureFacts *facts = ARENA_NEW(arena, ExposureFacts);
    facts->check = check;
    FOR_EACH (const EnvFolder, folder, check->project->env_files->folders)
        FOR_EACH (const EnvFile, file, folder->files)
            if (file->is_private && !file->is_special)
                add_file(check, facts, file);
    for (size_t index = 0; index < facts->trees.count; index++) {
        WorkTree *tree = facts->trees.items[index];
        tree->git = git_tracking_start(arena, check->host, check->locator, check->probes,
                                       tree->root, tree->paths, ask_upstream, facts);
    }
    return facts;
}

/* The nearest .gitignore has the last word, and its last line may lack a line break. */
static Str ignore_command(const CheckContext *check, const EnvFile *file)
{
    Arena *arena = check->arena;
    Str name = path_name(file->path);
    Str rules =
        check_quote_file(check, path_join(arena, path_parent(file->path), STR(".gitignore")));
    if (host_shell(check->host) == SHELL_POWERSHELL)
        return str_format(arena, "Add-Content -LiteralPath %.*s -Value '', '%.*s'", STR_ARG(rules),
                          STR_ARG(name));
    return str_format(arena, "printf '\\n%.*s\\n' >> %.*s", STR_ARG(name), STR_ARG(rules));
}

static void describe_tracked(const CheckContext *check, const PrivateFile *entry, Finding *finding)
{
    Arena *arena = check->arena;
    const EnvFile *file = entry->file;
    finding->kind = FINDING_ENV_TRACKED;
    if (file->shared_reason || file->is_link) {
        finding->status = STATUS_WARN;
        finding->message = str_format(arena, "%.*s is tracked by git, %s", STR_ARG(file->path),
                                      file->is_link ? "as a link" : file->shared_reason);
        LIST_PUSH(arena, &finding->fix, check_edit(check, STAGE_ADVICE, file->path, 0));
        finding->alternative = STR("and move any secret in plain text to an ignored file");
        return;
    }
    if (git_upstream_has(arena, entry->upstream, file->text)) {
        finding->status = STATUS_WARN;
        finding->message =
            str_concat(arena, file->path,
                       STR(" is tracked by git, as upstream commits it, with only defaults"));
        LIST_PUSH(arena, &finding->fix, check_edit(check, STAGE_ADVICE, file->path, 0));
        finding->alternative = STR("to see them, but keep your own secrets out of it");
        return;
    }
    finding->status = STATUS_BLOCK;
    finding->message =
        str_format(arena, "%.*s is tracked by git, so its secrets go wherever the repository does",
                   STR_ARG(file->path));
    Str untrack = str_concat(arena, STR("git rm --cached --force --quiet "), path_name(file->path));
    LIST_PUSH(arena, &finding->fix, remedy_run_in(STAGE_PERSON, path_parent(file->path), untrack));
    LIST_PUSH(arena, &finding->fix, remedy_run(STAGE_PERSON, ignore_command(check, file)));
    LIST_PUSH(arena, &finding->hints,
              STR("Your copy stays. So do earlier commits: replace every secret that was pushed."));
}

static void describe_unknown(const CheckContext *check, const PrivateFile *entry, Finding *finding)
{
    Arena *arena = check->arena;
    const Process *git = entry->tree->git;
    bool is_distrusted = git_tracking_distrusts_owner(git);
    finding->kind = FINDING_ENV_UNKNOWN;
    finding->status = STATUS_WARN;
    finding->message = str_format(arena, "Could not determine whether git tracks %.*s: %s",
                                  STR_ARG(entry->file->path),
                                  !git            ? "git was not found"
                                  : is_distrusted ? "the repository belongs to another user"
                                  : git->outcome == PROCESS_TIMED_OUT ? "git did not answer in time"
                                                                      : "git failed");
    Str root = quote_word(arena, host_shell(check->host), entry->tree->root);
    if (is_distrusted) {
        LIST_PUSH(
            arena, &finding->fix,
            remedy_run(STAGE_ADVICE,
                       str_concat(arena, STR("git config --global --add safe.directory "), root)));
        finding->alternative = STR("if you trust that user");
        return;
    }
    LIST_PUSH(arena, &finding->fix,
              remedy_tell(STAGE_ADVICE, STR("Check again once git works in this folder")));
}

void env_exposure_judge(const CheckContext *check, const ExposureFacts *facts,
                        FindingList *findings)
{
    Arena *arena = check->arena;
    FOR_EACH (const PrivateFile, entry, facts->files) {
        const EnvFile *file = entry->file;
        Tracking tracking = tracking_of(entry);
        if ((!entry->tree && !entry->is_left_out_of_gitignore) ||
            (file->shared_reason && tracking != TRACKING_TRACKED))
            continue;

        Finding finding = {.kind = FINDING_ENV_IGNORED, .subject = file->path};
        if (tracking == TRACKING_TRACKED) {
            describe_tracked(check, entry, &finding);
        } else if (tracking == TRACKING_UNKNOWN) {
            describe_unknown(check, entry, &finding);
        } else if (tracking == TRACKING_UNTRACKED) {
            finding.status = STATUS_WARN;
            finding.message = str_format(
                arena, "%.*s is not ignored by git, so it could be committed by accident",
                STR_ARG(file->path));
            LIST_PUSH(arena, &finding.fix, remedy_run(STAGE_ADVICE, ignore_command(check, file)));
        } else {
            finding.message = str_format(arena, "%.*s is ignored by git", STR_ARG(file->path));
        }
        LIST_PUSH(arena, findings, finding);
    }
}
