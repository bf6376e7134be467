#include "check/topics/variables.h"

#include "check/project/settings.h"
#include "check/remedies/env_fixes.h"
#include "check/topics/env_exposure.h"
#include "check/topics/placeholder.h"

/* Keeps a fix that names their lines short enough to read. */
enum { MOST_VARIABLES_IN_ONE_FIX = 64, MOST_BLANKS_NAMED = 8 };

struct VariableFacts {
    ExposureFacts *exposure;
};

/* The judging of one folder's variables. */
typedef struct Judge {
    const CheckContext *check;
    Arena *arena;
    EnvScope scope;
    FindingList *findings;
    Map *reported; /* members of a workspace share the root's files and the environment */
    Map needs_by_name;
} Judge;

VariableFacts *variables_gather(const CheckContext *check)
{
    VariableFacts *facts = ARENA_NEW(check->arena, VariableFacts);
    facts->exposure = env_exposure_gather(check);
    return facts;
}

static bool is_first_report(const Judge *judge, Str file, Str name)
{
    Str key = str_format(judge->arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(file));
    void **slot = map_slot(judge->arena, judge->reported, key);
    bool is_first = !*slot;
    *slot = judge->reported;
    return is_first;
}

static bool may_be_unset(const Judge *judge, Str name)
{
    const Need *need = map_get(&judge->needs_by_name, name);
    return (need && need->variable.may_be_unset) ||
           settings_make_optional(judge->check->project, name);
}

static const EnvFile *find_unread_file(const EnvFolder *folder)
{
    for (; folder; folder = folder->outer)
        FOR_EACH (const EnvFile, file, folder->files)
            if (!file->is_read)
                return file;
    return NULL;
}

/* Reports a variable that is set, but not to anything usable. */
static void report_value(const Judge *judge, FindingKind kind, const char *complaint, Str name,
                         EnvValue value)
{
    Arena *arena = judge->arena;
    if (!is_first_report(judge, value.file ? value.file->path : STR_EMPTY, name))
        return;
    Finding finding = {.kind = kind, .status = STATUS_WARN, .subject = name};
    finding.message = str_format(arena, "Env var %.*s %s", STR_ARG(name), complaint);
    if (value.file) {
        finding.source = (Source){value.file->path, value.entry->line};
        LIST_PUSH(arena, &finding.fix,
                  check_edit(judge->check, STAGE_PERSON, value.file->path, value.entry->line));
        finding.alternative = STR("and enter the real value");
    } else {
        Shell shell = host_shell(judge->check->host);
        finding.note = STR("set in your environment");
        LIST_PUSH(arena, &finding.fix,
                  remedy_run(STAGE_PERSON,
                             shell == SHELL_POSIX
                                 ? str_concat(arena, STR("unset "), quote_word(arena, shell, name))
                                 : str_concat(arena, STR("Remove-Item "),
                                              quote_word(arena, shell,
                                                         str_concat(arena, STR("Env:"), name)))));
        finding.alternative = STR("so that a file can set it, or export the real value");
    }
    LIST_PUSH(arena, judge->findings, finding);
}

static bool report_placeholder(const Judge *judge, Str name, EnvValue value)
{
    if (may_be_unset(judge, name) || !is_placeholder(judge->arena, name, value.text))
        return false;
    report_value(judge, FINDING_ENV_PLACEHOLDER, "still holds a placeholder", name, value);
    return true;
}

static void report_missing(const Judge *judge, NeedSelection missing)
{
    Arena *arena = judge->arena;
    const EnvFile *example = missing.items[0]->variable.example;
    Str destination = env_fix_destination(arena, judge->scope.folder, example);
    Str copy = env_fix_copy(judge->check, judge->scope.folder, missing);
    Finding finding = {.kind = FINDING_ENV_MISSING, .status = STATUS_WARN};
    LIST_PUSH(arena, &finding.fix,
              copy.length ? remedy_run(STAGE_VARIABLES, copy)
                          : check_edit(judge->check, STAGE_PERSON, destination, 0));
    LIST_PUSH(arena, &finding.hints,
              copy.length
                  ? str_format(arena, "Then enter your own values in %.*s.", STR_ARG(destination))
                  : STR("Add a NAME=value line for each missing variable."));
    if (example && example->is_variant && judge->scope.folder->examples.count > 1)
        LIST_PUSH(arena, &finding.hints,
                  STR("The project has several examples: start from the one that suits you."));

    for (size_t index = 0; index < missing.count; index++) {
        const Need *need = missing.items[index];
        finding.subject = need->subject;
        finding.source = need->source;
        finding.message = str_concat(arena, STR("Missing env var: "), need->subject);
        finding.note = str_concat(arena, STR("required by "), need->source.file);
        LIST_PUSH(arena, judge->findings, finding);
    }
}

/* One that cannot be read at all is already a finding about the project's files. */
static void report_unknown(const Judge *judge, const EnvFile *file, size_t count)
{
    Arena *arena = judge->arena;
    if (!file->is_special || !is_first_report(judge, file->path, STR_EMPTY))
        return;
    Finding finding = {.kind = FINDING_ENV_UNKNOWN, .status = STATUS_WARN, .subject = file->path};
    finding.message =
        str_format(arena, "%.*s is a pipe or device and was not read, so %zu env var%s not checked",
                   STR_ARG(file->path), count, count == 1 ? " was" : "s were");
    LIST_PUSH(arena, &finding.fix,
              remedy_run(STAGE_ADVICE, str_concat(arena, STR("ls -lL "),
                                                  check_quote_file(judge->check, file->path))));
    LIST_PUSH(arena, &finding.hints,
              STR("If a password manager provides it, all is well. To check its variables, run "
                  "sentinel-env with them exported."));
    LIST_PUSH(arena, judge->findings, finding);
}

static void report_all_set(const Judge *judge, Str file, size_t count, size_t blank_count)
{
    Arena *arena = judge->arena;
    Finding finding = {.kind = FINDING_ENV_COMPLETE, .subject = file, .source = {file}};
    finding.message = count == 1 ? STR("The 1 required env var is set")
                                 : str_format(arena, "All %zu required env vars are set", count);
    if (blank_count)
        finding.message = str_format(arena, "%.*s, %zu to nothing as in the example",
                                     STR_ARG(finding.message), blank_count);
    LIST_PUSH(arena, judge->findings, finding);
}

/* A secret or an address that a file still has as the example left it, for the user to fill in. */
static bool is_left_blank(const Judge *judge, const Need *need, EnvValue value)
{
    bool is_blank = value.text.length ? is_starred_out(value.text) : need->variable.may_be_empty;
    return is_blank && value.file && need->variable.example &&
           (is_name_of_secret(judge->arena, need->subject) ||
            is_name_of_address(judge->arena, need->subject));
}

static void report_blank(const Judge *judge, StrList names, EnvValue first)
{
    Arena *arena = judge->arena;
    size_t count = names.count;
    names.count = count < MOST_BLANKS_NAMED ? count : MOST_BLANKS_NAMED;
    Str list = str_join(arena, names, ", ");
    if (count > names.count)
        list = str_format(arena, "%s and %zu more", list.data, count - names.count);
    Finding finding = {.kind = FINDING_ENV_BLANK,
                       .status = STATUS_WARN,
                       .subject = first.file->path,
                       .source = {first.file->path, first.entry->line}};
    finding.message = str_concat(arena, STR("Still blank, as in the example: "), list);
    LIST_PUSH(arena, &finding.fix,
              check_edit(judge->check, STAGE_PERSON, first.file->path, first.entry->line));
    finding.alternative = STR("and fill in those that you use");
    LIST_PUSH(arena, judge->findings, finding);
}

/* Judges the needs that one file lists. */
static void judge_listed(const Judge *judge, NeedSelection needs)
{
    NeedSelection missing = {0};
    StrList blank = {0};
    EnvValue first_blank = {0};
    size_t set_count = 0, blank_count = 0, required_count = 0;
    for (size_t index = 0; index < needs.count; index++) {
        const Need *need = needs.items[index];
        if (need->variable.may_be_unset || may_be_unset(judge, need->subject))
            continue;
        required_count++;
        EnvValue value;
        if (!env_scope_find(&judge->scope, need->subject, &value)) {
            LIST_PUSH(judge->arena, &missing, need);
        } else if (is_left_blank(judge, need, value)) {
            first_blank = blank.count ? first_blank : value;
            if (is_first_report(judge, value.file->path, need->subject))
                LIST_PUSH(judge->arena, &blank, need->subject);
        } else if (!value.text.length && !need->variable.may_be_empty) {
            report_value(judge, FINDING_ENV_EMPTY, "is empty", need->subject, value);
        } else if (!report_placeholder(judge, need->subject, value)) {
            set_count++;
            blank_count += !value.text.length;
        }
    }

    if (blank.count)
        report_blank(judge, blank, first_blank);
    const EnvFile *unread = find_unread_file(judge->scope.folder);
    if (missing.count && unread)
        report_unknown(judge, unread, missing.count);
    for (size_t start = 0; start < missing.count && !unread; start += MOST_VARIABLES_IN_ONE_FIX) {
        size_t left = missing.count - start;
        report_missing(judge,
                       (NeedSelection){missing.items + start, left < MOST_VARIABLES_IN_ONE_FIX
                                                                  ? left
                                                                  : MOST_VARIABLES_IN_ONE_FIX});
    }
    if (set_count && set_count == required_count)
        report_all_set(judge, needs.items[0]->source.file, set_count, blank_count);
}

static void report_encoding(const Judge *judge, const EnvFile *file)
{
    Finding finding = {.kind = FINDING_ENV_ENCODING, .status = STATUS_WARN, .subject = file->path};
    finding.message = str_format(
        judge->arena, "%.*s %s", STR_ARG(file->path),
        file->encoding == ENCODING_UTF16
            ? "is saved as UTF-16, which dotenv loaders cannot read"
            : "starts with a byte order mark, which some loaders take for part of the first name");
    LIST_PUSH(judge->arena, &finding.fix, env_fix_encoding(judge->check, file));
    finding.alternative = STR("to save it as plain UTF-8");
    LIST_PUSH(judge->arena, judge->findings, finding);
}

static void judge_file(const Judge *judge, const EnvFile *file)
{
    if (file->encoding != ENCODING_UTF8)
        report_encoding(judge, file);
    FOR_EACH (const DotenvEntry, entry, file->dotenv.entries) {
        EnvValue value;
        if (!entry->is_doubtful && env_scope_find(&judge->scope, entry->key, &value) &&
            value.entry == entry)
            report_placeholder(judge, entry->key, value);
    }
}

static void judge_folder(Judge *judge)
{
    const EnvFolder *folder = judge->scope.folder;
    LIST(NeedSelection) by_file = {0};
    FOR_EACH (Need, need, judge->check->project->needs) {
        if (need->kind != NEED_ENV || !str_equal(need->folder, folder->path))
            continue;
        void **slot = map_slot(judge->arena, &judge->needs_by_name, need->subject);
        const Need *earlier = *slot;
        if (earlier && !earlier->variable.may_be_unset)
            continue;
        *slot = need;
        if (!by_file.count ||
            !str_equal(by_file.items[by_file.count - 1].items[0]->source.file, need->source.file))
            LIST_PUSH(judge->arena, &by_file, (NeedSelection){0});
        LIST_PUSH(judge->arena, &by_file.items[by_file.count - 1], need);
    }
    FOR_EACH (const NeedSelection, needs, by_file)
        judge_listed(judge, *needs);
    FOR_EACH (const EnvFile, file, folder->files)
        judge_file(judge, file);
}

void variables_judge(const CheckContext *check, const VariableFacts *facts, FindingList *findings)
{
    Map reported = {0};
    FOR_EACH (const EnvFolder, folder, check->project->env_files->folders) {
        Judge judge = {
            check, check->arena, {&check->host->environment, folder}, findings, &reported};
        judge_folder(&judge);
    }
    env_exposure_judge(check, facts->exposure, findings);
}
