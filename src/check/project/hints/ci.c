/* GitHub's workflows and composite actions are parsed. Other services' files are only searched for
 * images and commands, since each has a dialect of YAML of its own. */
#include "base/ascii.h"
#include "catalog/runtime_mentions.h"
#include "check/project/hints/evidence.h"
#include "platform/path.h"

#define OTHER_FILES ".gitlab-ci.yml .circleci/config.yml bitbucket-pipelines.yml .woodpecker.yml"

enum { WORKFLOW_LIMIT = 40 };

typedef struct Job {
    Evidence *evidence;
    Str file;
    const Value *workflow;
    const Value *value;
} Job;

static void add_scalars(Arena *arena, const Value *value, MemberList *found)
{
    if (value_text(value).length)
        LIST_PUSH(arena, found, (Member){.line = value->line, .value = (Value *)value});
    MemberList items = limited_members(value);
    FOR_EACH (const Member, item, items)
        if (value_text(item->value).length)
            LIST_PUSH(arena, found, *item);
}

/* The values that `${{ matrix.NAME }}` or `${{ env.NAME }}` takes; otherwise `value` itself. */
static MemberList values_of(const Job *job, const Value *value)
{
    Arena *arena = job->evidence->reader.arena;
    MemberList found = {0};
    Str name = value_text(value);
    bool is_expression = str_take_prefix(&name, "${{") && str_take_suffix(&name, "}}");
    name = str_trim(name);
    if (is_expression && str_take_prefix(&name, "matrix.")) {
        const Value *matrix = value_at(job->value, "strategy.matrix");
        add_scalars(arena, value_get(matrix, str_to_c(arena, name)), &found);
        MemberList extras = limited_members(value_get(matrix, "include"));
        FOR_EACH (const Member, extra, extras)
            add_scalars(arena, value_get(extra->value, str_to_c(arena, name)), &found);
    } else if (is_expression && str_starts_with(name, "env.")) {
        add_scalars(arena, value_at(job->value, str_to_c(arena, name)), &found);
        if (!found.count)
            add_scalars(arena, value_at(job->workflow, str_to_c(arena, name)), &found);
    }
    if (!found.count)
        add_scalars(arena, value, &found);
    return found;
}

/* An input may list several versions, one a line. */
static void add_versions(const Job *job, const Runtime *runtime, const Value *input)
{
    if (!runtime || job->evidence->mentions.count >= LIST_LENGTH_LIMIT)
        return;
    MemberList values = values_of(job, input);
    FOR_EACH (const Member, value, values)
        for (Str rest = value_text(value->value), line; str_next_line(&rest, &line);)
            evidence_add_version(job->evidence, runtime, str_trim(line), false,
                                 source_of(job->file, value->value));
}

/* `python-version` names its runtime in any action, `version` in one such as `setup-zig`. */
static void read_action(const Job *job, const Value *step)
{
    Str action;
    Str revision = STR_EMPTY;
    str_cut(value_text(value_get(step, "uses")), "@", &action, &revision);
    action = path_name(action);
    bool is_setup = str_take_prefix(&action, "setup-");
    const Runtime *own = runtime_mentioned(action);

    size_t known = job->evidence->mentions.count;
    MemberList inputs = limited_members(value_get(step, "with"));
    FOR_EACH (const Member, input, inputs) {
        Str name = input->key;
        if (str_take_suffix(&name, "-version") || str_take_suffix(&name, "_version"))
            add_versions(job, runtime_mentioned(name), input->value);
        else if (str_is_one_of(name, "version sdk toolchain"))
            add_versions(job, own, input->value);
    }
    /* As in dtolnay/rust-toolchain@stable, where the revision is the version. */
    if (!is_setup && known == job->evidence->mentions.count)
        evidence_add_version(job->evidence, own, revision, false, source_of(job->file, step));
}

/* A step that only chooses the system is part of every run on Linux. */
static bool is_conditional(Arena *arena, const Value *step)
{
    Str condition = str_lower(arena, value_text(value_get(step, "if")));
    return condition.length &&
           (str_contains(condition, "&&") ||
            !(str_contains(condition, "linux") || str_contains(condition, "ubuntu")));
}

static void read_job(const Job *job)
{
    Evidence *evidence = job->evidence;
    Arena *arena = evidence->reader.arena;
    const Value *container = value_get(job->value, "container");
    const Value *image =
        value_is(container, VALUE_OBJECT) ? value_get(container, "image") : container;
    evidence_add_image(evidence, value_text(image), source_of(job->file, image));

    Recipe recipe = {.title = "CI"};
    MemberList steps = limited_members(value_get(job->value, "steps"));
    FOR_EACH (const Member, step, steps) {
        read_action(job, step->value);
        const Value *run = value_get(step->value, "run");
        Source source = source_of(job->file, run);
        source.line += str_contains(value_text(run), "\n"); /* a block starts below its sign */
        evidence_add_script(evidence, &recipe, value_text(run), source,
                            is_conditional(arena, step->value));
    }
    LIST_PUSH(arena, &evidence->recipes, recipe);
}

static void read_workflow(Evidence *evidence, Str file)
{
    const Value *workflow = reader_parse(&evidence->reader, file, SYNTAX_YAML);
    MemberList jobs = limited_members(value_get(workflow, "jobs"));
    FOR_EACH (const Member, job, jobs)
        read_job(&(Job){evidence, file, workflow, job->value});
    if (value_get(workflow, "runs"))
        read_job(&(Job){evidence, file, workflow, value_get(workflow, "runs")});
}

static void read_github(Evidence *evidence)
{
    const Reader *reader = &evidence->reader;
    StrList files = {0};
    FolderEntryList workflows = reader_list(reader, STR(".github/workflows"));
    FOR_EACH (const FolderEntry, entry, workflows)
        if (entry->kind == FILE_REGULAR && str_is_one_of(path_extension(entry->name), "yml yaml"))
            LIST_PUSH(reader->arena, &files,
                      path_join(reader->arena, STR(".github/workflows"), entry->name));
    FolderEntryList actions = reader_list(reader, STR(".github/actions"));
    FOR_EACH (const FolderEntry, entry, actions) {
        Str file =
            reader_find(reader, path_join(reader->arena, STR(".github/actions"), entry->name),
                        "action.yml action.yaml");
        if (file.length)
            LIST_PUSH(reader->arena, &files, file);
    }
    for (size_t i = 0; i < files.count && i < WORKFLOW_LIMIT; i++)
        read_workflow(evidence, files.items[i]);
}

static bool is_unquoted(char byte)
{
    return !ascii_is_quote(byte) && !ascii_is_space(byte);
}

static void search_other(Evidence *evidence, Str file)
{
    Str text;
    if (reader_kind(&evidence->reader, file) != FILE_REGULAR ||
        !reader_text(&evidence->reader, file, &text))
        return;
    Recipe recipe = {.title = "CI"};
    evidence_add_script(evidence, &recipe, text, (Source){file, 1}, false);
    LIST_PUSH(evidence->reader.arena, &evidence->recipes, recipe);

    Source source = {file, 1};
    for (Str line; str_next_line(&text, &line); source.line++) {
        line = str_trim(line);
        str_take_prefix(&line, "- ");
        if (!str_take_prefix(&line, "image:"))
            continue;
        line = str_trim(str_replace(evidence->reader.arena, line, "<<", STR("$")));
        str_take_while(&line, ascii_is_quote);
        evidence_add_image(evidence, str_take_while(&line, is_unquoted), source);
    }
}

void evidence_read_ci(Evidence *evidence)
{
    read_github(evidence);
    for (Str rest = STR(OTHER_FILES), file; str_next_word(&rest, &file);)
        search_other(evidence, file);
}
