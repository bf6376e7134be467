#include "check/topics/compose.h"

#include "check/project/compose/compose.h"
#include "check/project/docker.h"
#include "check/remedies/env_fixes.h"
#include "platform/path.h"

/* Of a file's examples: "db.env.example". */
static const char example_endings[] = ".example .sample .template .dist";

typedef struct Absence {
    const ComposeInput *input;
    Status status;
    Str example; /* to copy it from; may be empty */
    Stage copying;
} Absence;

struct ComposeFacts {
    LIST(Absence) absences;
};

static bool is_absent(const CheckContext *check, Str path)
{
    Str place = path_absolute(check->arena, check->project->root, path);
    return file_status(check->arena, place).kind == FILE_MISSING;
}

static Str find_example(const CheckContext *check, Str path)
{
    FOR_EACH (const EnvFolder, folder, check->project->env_files->folders)
        FOR_EACH (const EnvFile, example, folder->examples)
            if (str_equal(example->target, path))
                return example->path;
    for (Str rest = str_from(example_endings), ending; str_next_word(&rest, &ending);) {
        Str example = str_concat(check->arena, path, ending);
        if (!is_absent(check, example))
            return example;
    }
    return STR_EMPTY;
}

/* Whether `path` is in the checkout by no link, and outside git's own folder, where a copied sample
 * would become a hook. */
static bool is_plainly_inside(const CheckContext *check, Str path)
{
    Arena *arena = check->arena;
    Str place = path_absolute(arena, check->project->root, path);
    return path_is_within(check->project->root, place) &&
           str_equal(file_real_path(arena, place), place) &&
           !str_contains(str_lower(arena, str_format(arena, "/%.*s/", STR_ARG(path))), "/.git/");
}

static void gather_absences(const CheckContext *check, const Need *need, Map *seen,
                            ComposeFacts *facts)
{
    FOR_EACH (const ComposeInput, input, docker_compose_of(need)->inputs) {
        bool is_started = check->project->way == WAY_DOCKER || !input->service ||
                          input->service->role == COMPOSE_BACKING;
        if (!is_started || map_get(seen, input->path))
            continue;
        *map_slot(check->arena, seen, input->path) = facts;
        if (!is_absent(check, input->path))
            continue;
        Absence absence = {input,
                           need->is_optional || input->is_optional ? STATUS_WARN : STATUS_BLOCK};
        if (str_equal(input->shown, input->path))
            absence.example = find_example(check, input->path);
        /* An example lies beside the file that it is for. */
        bool is_safe = absence.example.length && is_plainly_inside(check, absence.example);
        absence.copying = is_safe ? STAGE_VARIABLES : STAGE_PERSON;
        LIST_PUSH(check->arena, &facts->absences, absence);
    }
}

ComposeFacts *compose_gather(const CheckContext *check)
{
    ComposeFacts *facts = ARENA_NEW(check->arena, ComposeFacts);
    Map seen = {0};
    FOR_EACH (const Need, need, check->project->needs)
        if (docker_compose_of(need))
            gather_absences(check, need, &seen, facts);
    return facts;
}

static Finding judge_absence(const CheckContext *check, const Absence *absence)
{
    Arena *arena = check->arena;
    const ComposeInput *input = absence->input;
    Finding finding = {.kind = FINDING_COMPOSE_FILE,
                       .status = absence->status,
                       .subject = input->shown,
                       .source = input->source};
    finding.message = str_format(arena, "Compose needs the %s %.*s, which is not there",
                                 input->what, STR_ARG(input->shown));
    if (absence->example.length) {
        LIST_PUSH(arena, &finding.fix,
                  env_fix_copy(check, absence->example, input->path, absence->copying));
        finding.alternative = STR("and enter your own values there");
    } else if (input->is_env_file && str_equal(input->shown, input->path) &&
               !path_is_absolute(input->path) && !str_starts_with(input->path, "..")) {
        LIST_PUSH(arena, &finding.fix, check_edit(check, STAGE_PERSON, input->path, 0));
        finding.alternative = STR("and save it, with a NAME=value line for each setting");
    } else {
        LIST_PUSH(arena, &finding.fix,
                  check_edit(check, STAGE_PERSON, input->source.file, input->source.line));
        finding.alternative = STR("and correct the path, or create what it names");
    }
    return finding;
}

/* The example to start from, where Compose has no file of variables yet. */
static const EnvFile *find_example_with(const ComposeVariable *variable)
{
    const EnvFolder *folder = variable->scope->folder;
    FOR_EACH (const EnvFile, example, folder->examples)
        if (!folder->files.count && dotenv_find(&example->dotenv, variable->name))
            return example;
    return NULL;
}

static Finding judge_unset(const CheckContext *check, const Need *need,
                           const ComposeVariable *variable)
{
    Arena *arena = check->arena;
    EnvValue value;
    bool is_empty = env_scope_find(variable->scope, variable->name, &value);
    Finding finding = {.kind = FINDING_COMPOSE_VARIABLE,
                       .status = need->is_optional ? STATUS_WARN : STATUS_BLOCK,
                       .subject = variable->name,
                       .source = variable->source,
                       .is_essential = true};
    finding.message = str_format(arena, "Compose will not start while %.*s is %s",
                                 STR_ARG(variable->name), is_empty ? "empty" : "unset");

    Str file = value.file ? value.file->path : path_join(arena, need->folder, STR(".env"));
    const EnvFile *example = find_example_with(variable);
    if (example)
        LIST_PUSH(arena, &finding.fix,
                  env_fix_copy(check, example->path, file,
                               example->is_link ? STAGE_PERSON : STAGE_VARIABLES));
    if (example && dotenv_find(&example->dotenv, variable->name)->value.length && !is_empty)
        return finding;
    LIST_PUSH(arena, &finding.fix,
              check_edit(check, STAGE_PERSON, file, value.entry ? value.entry->line : 0));
    finding.alternative = is_empty && !value.file
                              ? STR("and give it a value there; unset it in your environment")
                              : STR("and give it a value there");
    return finding;
}

void compose_judge(const CheckContext *check, const ComposeFacts *facts, FindingList *findings)
{
    FOR_EACH (const Absence, absence, facts->absences)
        LIST_PUSH(check->arena, findings, judge_absence(check, absence));
    Map seen = {0};
    FOR_EACH (const Need, need, check->project->needs) {
        const Compose *compose = docker_compose_of(need);
        for (size_t index = 0; compose && index < compose->unset.count; index++) {
            void **slot = map_slot(check->arena, &seen, compose->unset.items[index].name);
            if (!*slot)
                LIST_PUSH(check->arena, findings,
                          judge_unset(check, need, &compose->unset.items[index]));
            *slot = findings;
        }
    }
}
