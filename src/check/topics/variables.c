#include "check/topics/variables.h"

#include "check/project/settings.h"
#include "check/topics/placeholder.h"
#include "check/topics/variables/judge.h"
#include "formats/abridge.h"

enum { MOST_BLANKS_NAMED = 8 };

struct VariableFacts {
    ExposureFacts *exposure;
};

VariableFacts *variables_gather(const CheckContext *check)
{
    VariableFacts *facts = ARENA_NEW(check->arena, VariableFacts);
    facts->exposure = env_exposure_gather(check);
    return facts;
}

static bool is_first_report(const Judge *judge, Str file, Str name)
{
    Str key = str_format(judge->arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(file));
    return map_add(judge->arena, judge->reported, key);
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

/* One of a choice that has been made, or that is reported as a whole. */
static bool is_left_to_choice(const Judge *judge, Str name, bool is_set)
{
    const Essentials *essentials = &judge->essentials;
    const Choice *choice = essentials_choice_of(essentials, name);
    return choice && !essentials_weigh(essentials, name).reason.length &&
           (essentials_is_chosen(essentials, choice) ||
            (is_set && judge->open_choices[choice - essentials->choices]));
}

/* Reports a variable that is set, but not to anything usable. */
static void report_value(const Judge *judge, FindingKind kind, const char *complaint, Str name,
                         EnvValue value)
{
    Arena *arena = judge->arena;
    if (!is_first_report(judge, value.file ? value.file->path : STR_EMPTY, name))
        return;
    Str reason = essentials_weigh(&judge->essentials, name).reason;
    Finding finding = {
        .kind = kind, .status = STATUS_WARN, .subject = name, .is_essential = reason.length};
    finding.message = str_format(arena, "Env var %.*s %s%s%.*s", STR_ARG(name), complaint,
                                 reason.length ? ", and is essential: " : "", STR_ARG(reason));
    if (value.file) {
        finding.source = (Source){value.file->path, value.entry->line};
        LIST_PUSH(arena, &finding.fix,
                  check_edit(judge->check, STAGE_PERSON, value.file->path, value.entry->line));
        finding.alternative = STR("and enter the real value");
    } else {
        finding.note = STR("set in your environment");
        LIST_PUSH(arena, &finding.fix, remedy_set(STAGE_PERSON, name, STR_EMPTY));
        finding.alternative = STR("so that a file can set it, or export the real value");
    }
    LIST_PUSH(arena, judge->findings, finding);
}

static bool report_placeholder(const Judge *judge, Str name, EnvValue value)
{
    if (may_be_unset(judge, name) || !is_placeholder(judge->arena, name, value.text) ||
        is_left_to_choice(judge, name, true))
        return false;
    report_value(judge, FINDING_ENV_PLACEHOLDER, "still holds a placeholder", name, value);
    return true;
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
              remedy_tell(STAGE_ADVICE, STR("If a password manager provides it, all is well. To "
                                            "check its variables, export them and check again")));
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

/* An essential variable that a file still has as the example left it, for the user to fill in. */
static bool is_left_blank(const Judge *judge, const Need *need, EnvValue value)
{
    if (value.text.length ? !is_starred_out(value.text) : !need->variable.may_be_empty)
        return false;
    Importance importance = essentials_weigh(&judge->essentials, need->subject);
    return importance.reason.length && !importance.takes_blank;
}

static void report_blank(const Judge *judge, StrList names, EnvValue first)
{
    Arena *arena = judge->arena;
    Finding finding = {.kind = FINDING_ENV_BLANK,
                       .status = STATUS_WARN,
                       .subject = first.file->path,
                       .source = {first.file->path, first.entry->line},
                       .is_essential = true};
    finding.message = str_concat(arena, STR("Still blank, as in the example: "),
                                 abridge_count(arena, names, MOST_BLANKS_NAMED));
    LIST_PUSH(arena, &finding.fix, variables_tell(judge, "Fill in", names, first.file->path));
    LIST_PUSH(arena, &finding.hints, variables_explain(judge, names));
    LIST_PUSH(arena, judge->findings, finding);
}

/* What has become of the needs that one file lists. */
typedef struct Tally {
    NeedSelection missing;
    StrList blank;
    EnvValue first_blank;
    size_t set_count;
    size_t empty_count; /* among those that are set */
    bool has_fault;
} Tally;

static void judge_need(const Judge *judge, const Need *need, Tally *tally)
{
    Str name = need->subject;
    EnvValue value;
    bool is_set = env_scope_find(&judge->scope, name, &value);
    if (essentials_is_unfilled(judge->arena, name, value.text) &&
        is_left_to_choice(judge, name, is_set))
        return;
    bool is_blank = is_set && is_left_blank(judge, need, value);
    bool is_in_first_file = !tally->blank.count || value.file == tally->first_blank.file;
    if (!is_set) {
        LIST_PUSH(judge->arena, &tally->missing, need);
    } else if (is_blank && value.file && need->variable.example && is_in_first_file) {
        tally->first_blank = tally->blank.count ? tally->first_blank : value;
        if (is_first_report(judge, value.file->path, name))
            LIST_PUSH(judge->arena, &tally->blank, name);
    } else if (!value.text.length && (is_blank || !need->variable.may_be_empty)) {
        report_value(judge, FINDING_ENV_EMPTY, "is empty", name, value);
    } else if (!report_placeholder(judge, name, value)) {
        tally->set_count++;
        tally->empty_count += !value.text.length;
        return;
    }
    tally->has_fault = true;
}

/* Judges the needs that one file lists. */
static void judge_listed(Judge *judge, NeedSelection needs)
{
    Tally tally = {0};
    for (size_t index = 0; index < needs.count; index++) {
        const Need *need = needs.items[index];
        if (!need->variable.may_be_unset && !may_be_unset(judge, need->subject))
            judge_need(judge, need, &tally);
        for (size_t kind = 0; kind < provider_kind_count; kind++)
            tally.has_fault |= judge->open_choices[kind] == need;
    }

    if (tally.blank.count)
        report_blank(judge, tally.blank, tally.first_blank);
    const EnvFile *unread = find_unread_file(judge->scope.folder);
    if (tally.missing.count && unread)
        report_unknown(judge, unread, tally.missing.count);
    else if (tally.missing.count)
        variables_report_missing(judge, tally.missing);
    if (tally.set_count && !tally.has_fault)
        report_all_set(judge, needs.items[0]->source.file, tally.set_count, tally.empty_count);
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

static void judge_choices(const Judge *judge)
{
    for (size_t kind = 0; kind < provider_kind_count; kind++) {
        const Need *first = judge->open_choices[kind];
        if (!first || find_unread_file(judge->scope.folder))
            continue;
        EnvValue value;
        env_scope_find(&judge->scope, first->subject, &value);
        if (is_first_report(judge, value.file ? value.file->path : first->source.file,
                            str_from(provider_kinds[kind].title)))
            variables_report_choice(judge, &judge->essentials.choices[kind], first);
    }
}

static void weigh_needs(Judge *judge, NeedSelection needs)
{
    judge->essentials = essentials_find(judge->check, &judge->scope, needs, &judge->needs_by_name);
    judge->open_choices = ARENA_ARRAY(judge->arena, const Need *, provider_kind_count);
    for (size_t kind = 0; kind < provider_kind_count; kind++)
        judge->open_choices[kind] =
            essentials_open_choice(&judge->essentials, &judge->essentials.choices[kind]);
}

static void judge_folder(Judge *judge)
{
    const EnvFolder *folder = judge->scope.folder;
    LIST(NeedSelection) by_file = {0};
    NeedSelection all = {0};
    FOR_EACH (Need, need, judge->check->project->needs) {
        if (need->kind != NEED_ENV || !str_equal(need->folder, folder->path))
            continue;
        void **slot = map_slot(judge->arena, &judge->needs_by_name, need->subject);
        const Need *earlier = *slot;
        if (earlier && !earlier->variable.may_be_unset)
            continue;
        *slot = need;
        LIST_PUSH(judge->arena, &all, need);
        if (!by_file.count ||
            !str_equal(by_file.items[by_file.count - 1].items[0]->source.file, need->source.file))
            LIST_PUSH(judge->arena, &by_file, (NeedSelection){0});
        LIST_PUSH(judge->arena, &by_file.items[by_file.count - 1], need);
    }
    if (!all.count && !folder->files.count)
        return;
    weigh_needs(judge, all);
    FOR_EACH (const NeedSelection, needs, by_file)
        judge_listed(judge, *needs);
    judge_choices(judge);
    FOR_EACH (const EnvFile, file, folder->files)
        judge_file(judge, file);
}

static void put_essential_first(Arena *arena, FindingList *findings, size_t start)
{
    FindingList others = {0};
    size_t next = start;
    for (size_t index = start; index < findings->count; index++) {
        if (findings->items[index].is_essential)
            findings->items[next++] = findings->items[index];
        else
            LIST_PUSH(arena, &others, findings->items[index]);
    }
    FOR_EACH (const Finding, finding, others)
        findings->items[next++] = *finding;
}

void variables_judge(const CheckContext *check, const VariableFacts *facts, FindingList *findings)
{
    Map reported = {0};
    size_t start = findings->count;
    FOR_EACH (const EnvFolder, folder, check->project->env_files->folders) {
        EnvScope scope = {&check->host->environment, folder};
        judge_folder(&(Judge){check, check->arena, scope, facts->exposure, findings, &reported});
    }
    put_essential_first(check->arena, findings, start);
    env_exposure_judge(check, facts->exposure, findings);
}
