#include "check/topics/manifests.h"

#include "platform/file.h"
#include "platform/path.h"

typedef struct FaultyFile {
    FileKind kind;
    bool has_utf8_mark;
} FaultyFile;

struct ManifestFacts {
    FaultyFile *files; /* one for each of the project's problems */
};

static const FindingKind FINDING_KINDS[] = {
    [PROBLEM_MALFORMED] = FINDING_PROJECT_MALFORMED,
    [PROBLEM_UNREADABLE] = FINDING_PROJECT_UNREADABLE,
    [PROBLEM_SKIPPED] = FINDING_PROJECT_SKIPPED,
    [PROBLEM_ENCODING] = FINDING_PROJECT_ENCODING,
    [PROBLEM_SETTING] = FINDING_PROJECT_SETTINGS,
};

ManifestFacts *manifests_gather(const CheckContext *check)
{
    Arena *arena = check->arena;
    const Project *project = check->project;
    ManifestFacts *facts = ARENA_NEW(arena, ManifestFacts);
    facts->files = ARENA_ARRAY(arena, FaultyFile, project->problems.count);
    for (size_t index = 0; index < project->problems.count; index++) {
        const Problem *problem = &project->problems.items[index];
        Str path = path_join(arena, project->root, problem->error.file);
        Str start = STR_EMPTY;
        if (problem->kind == PROBLEM_ENCODING)
            file_read_start(arena, path, 3, &start, NULL);
        facts->files[index] =
            (FaultyFile){file_status(arena, path).kind, str_is(start, "\xEF\xBB\xBF")};
    }
    return facts;
}

static Finding judge_no_project(const CheckContext *check)
{
    Arena *arena = check->arena;
    Finding finding = {
        .kind = FINDING_PROJECT_NONE,
        .status = STATUS_WARN,
        .subject = check->project->name,
        .message = str_format(
            arena, "No project found in %.*s or above it, so only this machine was checked",
            STR_ARG(check->project->root)),
    };
    LIST_PUSH(
        arena, &finding.fix,
        remedy_tell(
            STAGE_PERSON,
            STR("Name the folder that holds package.json, pyproject.toml or another manifest: "
                "sentinel-env check DIR")));
    return finding;
}

/* The original is only replaced once all of it has been converted. */
static Str conversion_command(const CheckContext *check, Str file, const char *filter)
{
    Arena *arena = check->arena;
    Str path = check_quote_file(check, file);
    Str copy = check_quote_file(check, str_concat(arena, file, STR(".utf8")));
    return str_format(arena, "%s %.*s > %.*s && mv %.*s %.*s", filter, STR_ARG(path), STR_ARG(copy),
                      STR_ARG(copy), STR_ARG(path));
}

static void advise(const CheckContext *check, const Problem *problem, FaultyFile faulty,
                   Finding *finding)
{
    Str file = problem->error.file;
    bool is_posix = check->host->os != OS_WINDOWS;
    Stage stage = problem->is_fatal ? STAGE_PERSON : STAGE_ADVICE;
    Arena *arena = check->arena;
    if (faulty.kind != FILE_REGULAR) {
        const char *advice =
            faulty.kind == FILE_FOLDER && problem->kind == PROBLEM_SKIPPED
                ? "Check the rest of %s folder by folder: what lies past the limit is not checked"
                : "Replace %s with a regular file, or with a link that leads to one";
        LIST_PUSH(
            arena, &finding->fix,
            remedy_tell(stage, str_format(arena, advice, check_quote_file(check, file).data)));
        return;
    }
    Str command = STR_EMPTY;
    const char *hint = "Correct the file there. Until then, what it declares is not checked.";
    if (faulty.has_utf8_mark) {
        command =
            conversion_command(check, file, "LC_ALL=C sed \"1s/^$(printf '\\357\\273\\277')//\"");
        hint = "Save the file as UTF-8 without a byte order mark.";
    } else if (problem->kind == PROBLEM_ENCODING) {
        command = conversion_command(check, file, "iconv -f UTF-16 -t UTF-8");
        hint = "Package managers cannot read UTF-16: save the file as UTF-8.";
    } else if (problem->kind == PROBLEM_UNREADABLE && is_posix) {
        command = str_concat(arena, STR("chmod u+r "), check_quote_file(check, file));
        hint = "If the file belongs to another user, they must grant the permission.";
    } else if (problem->kind == PROBLEM_SKIPPED) {
        hint = "The file may be valid, but what it declares is not checked.";
    } else if (problem->kind == PROBLEM_SETTING) {
        hint = "This entry is ignored; the rest of the file applies.";
    }
    LIST_PUSH(arena, &finding->fix,
              command.length && is_posix ? remedy_run(stage, command)
                                         : check_edit(check, stage, file, problem->error.line));
    LIST_PUSH(arena, &finding->hints, str_from(hint));
}

static Finding judge_problem(const CheckContext *check, const Problem *problem, FaultyFile faulty)
{
    const Error *error = &problem->error;
    const char *link = problem->kind == PROBLEM_MALFORMED ? " is malformed: "
                       : error->line                      ? ": "
                                                          : " ";
    Finding finding = {
        .kind = FINDING_KINDS[problem->kind],
        .status = problem->is_fatal ? STATUS_BLOCK : STATUS_WARN,
        .subject = error->file,
        .message = str_format(check->arena, "%.*s%s%.*s", STR_ARG(error->file), link,
                              STR_ARG(error->cause)),
        .source = {error->file, error->line},
    };
    advise(check, problem, faulty, &finding);
    return finding;
}

void manifests_judge(const CheckContext *check, const ManifestFacts *facts, FindingList *findings)
{
    const Project *project = check->project;
    if (!project->is_found)
        LIST_PUSH(check->arena, findings, judge_no_project(check));
    for (size_t index = 0; index < project->problems.count; index++)
        LIST_PUSH(check->arena, findings,
                  judge_problem(check, &project->problems.items[index], facts->files[index]));
}
