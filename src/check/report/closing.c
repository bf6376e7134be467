#include "check/report/closing.h"

#include "catalog/unread_kinds.h"
#include "check/plan/plan.h"
#include "check/project/way.h"
#include "check/report/wording.h"
#include "formats/abridge.h"

enum { LIST_WIDTH = 50, MOST_REASONS = 3 };

/* By the family of a rule. A topic that the project gives no occasion for has no finding. */
static const struct {
    const char *family;
    const char *name;
} topics[] = {
    {"runtime.", "runtimes"},    {"tool.", "tools"},
    {"library.", "libraries"},   {"installer.", "installer settings"},
    {"compose.", "Compose"},     {"deps.", "dependencies"},
    {"port.", "ports"},          {"env.", "env vars"},
    {"system.", "this machine"},
};

/* Needs that were left unchecked for the same reason. */
typedef struct Omission {
    Str reason;
    StrList names;
    Map named;
} Omission;

static bool is_checked(const Project *project, Str type)
{
    if (way_named(type) == WAY_DOCKER) {
        FOR_EACH (const Need, need, project->needs)
            if (str_equal(need->subject, type))
                return true;
        return false;
    }
    FOR_EACH (const UnreadPart, part, project->unread)
        if (str_is(type, part->kind->type))
            return false;
    return project->way != WAY_DOCKER;
}

static bool has_finding(const CheckResult *result, const char *family)
{
    FOR_EACH (const Finding, finding, result->findings)
        if (str_starts_with(finding_rule(finding), family))
            return true;
    return false;
}

Str closing_checked(Arena *arena, const CheckResult *result)
{
    StrList types = {0};
    FOR_EACH (const Str, type, result->project.types)
        if (is_checked(&result->project, *type))
            LIST_PUSH(arena, &types, wording_type(arena, *type));
    StrList names = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (has_finding(result, topics[i].family))
            LIST_PUSH(arena, &names, str_from(topics[i].name));
    Str list = names.count ? str_join(arena, names, ", ") : STR("the project's files");
    if (!types.count)
        return list;
    return str_format(arena, "%s (%s)", str_join(arena, types, ", ").data, list.data);
}

static void add_omission(Arena *arena, const Report *report, const Omission *omission,
                         StrList *parts)
{
    if (!omission->names.count)
        return;
    Str names = report->is_verbose ? str_join(arena, omission->names, ", ")
                                   : abridge_list(arena, omission->names, 1, LIST_WIDTH);
    LIST_PUSH(arena, parts,
              str_format(arena, "%.*s (%.*s)", STR_ARG(names), STR_ARG(omission->reason)));
}

static void omit(Arena *arena, Omission *omission, Str name)
{
    if (map_add(arena, &omission->named, name))
        LIST_PUSH(arena, &omission->names, name);
}

/* A runtime may be checked though one of its declarations is not, so that one is spelt out. */
static Str need_name(Arena *arena, const Need *need)
{
    if (need_kinds[need->kind].has_port)
        return str_concat(arena, STR("port "), need->subject);
    if (!need->constraint.text.length)
        return need->subject;
    return str_format(arena, "%.*s %.*s", STR_ARG(need->subject), STR_ARG(need->constraint.text));
}

static void add_unchecked_needs(Arena *arena, const Report *report, StrList *parts)
{
    LIST(Omission *) omissions = {0};
    Omission others = {STR("see sentinel-env needs")};
    Map by_reason = {0};
    FOR_EACH (const Need, need, report->result->project.unchecked) {
        void **slot = map_slot(arena, &by_reason, need->reason);
        if (!*slot && (report->is_verbose || omissions.count < MOST_REASONS)) {
            Omission *omission = ARENA_NEW(arena, Omission);
            omission->reason = need->reason;
            LIST_PUSH(arena, &omissions, omission);
            *slot = omission;
        }
        omit(arena, *slot ? *slot : &others, need_name(arena, need));
    }
    FOR_EACH (Omission *const, omission, omissions)
        add_omission(arena, report, *omission, parts);
    add_omission(arena, report, &others, parts);
}

StrList closing_unchecked(Arena *arena, const Report *report)
{
    const Project *project = &report->result->project;
    Omission kinds = {STR("recognised, but not read")};
    FOR_EACH (const UnreadPart, part, project->unread)
        omit(arena, &kinds, str_from(part->kind->title));
    Omission files = {STR("not read in full")};
    FOR_EACH (const Problem, problem, project->problems)
        if (problem->kind != PROBLEM_ENCODING && problem->kind != PROBLEM_SETTING)
            omit(arena, &files, problem->error.file.length ? problem->error.file : project->name);

    StrList parts = {0};
    add_omission(arena, report, &kinds, &parts);
    add_omission(arena, report, &files, &parts);
    add_unchecked_needs(arena, report, &parts);
    return parts;
}

Str closing_plan_command(Arena *arena, const Report *report)
{
    bool has_required = plan_make(arena, report->result, false, STR_EMPTY).steps.count > 0;
    if (!has_required && !plan_make(arena, report->result, true, STR_EMPTY).steps.count)
        return STR_EMPTY;
    StrList words = str_words(arena, STR("sentinel-env plan"));
    FOR_EACH (const Str, word, report->plan_arguments)
        LIST_PUSH(arena, &words, *word);
    if (!has_required)
        LIST_PUSH(arena, &words, STR("--with-optional"));
    return quote_command(arena, host_shell(report->result->project.host), words);
}
