#include "check/report/headline.h"

#include "base/map.h"
#include "base/utf8.h"
#include "catalog/tools.h"
#include "check/report/wording.h"
#include "formats/abridge.h"

/* So many names are given even where they take a second line. */
enum { LEAST_NAMED = 3, LEAST_ESSENTIAL_NAMED = 6 };

/* For passes whose subject would say little. */
static const struct {
    FindingKind kind;
    const char *name;
} pass_names[] = {
    {FINDING_PORT_CONFLICT, "ports"},        {FINDING_PORT_SERVICE, "services"},
    {FINDING_ENV_COMPLETE, "env vars"},      {FINDING_DEPS_INSTALLED, "dependencies"},
    {FINDING_DEPS_SUBMODULE, "submodules"},  {FINDING_SYSTEM_DISK, "disk space"},
    {FINDING_SYSTEM_INOTIFY, "watch limit"}, {FINDING_EXTENSION, "extensions"},
    {FINDING_LIBRARY_VERSION, "libraries"},
};

/* What stands for it in a list: "Bundler", "API_KEY", "Node.js 20.1.0", "disk space". */
static Str headline_name(const Finding *finding)
{
    if (finding->status != STATUS_PASS) {
        const Tool *tool = grouping_is_absence(finding) ? catalog_find(finding->subject) : NULL;
        return tool && tool->title ? str_from(tool->title) : finding->subject;
    }
    for (size_t i = 0; i < COUNT_OF(pass_names); i++)
        if (pass_names[i].kind == finding->kind)
            return str_from(pass_names[i].name);
    bool is_program = finding->kind == FINDING_VERSION || finding->kind == FINDING_WRAPPED;
    return is_program ? finding->message : finding->subject;
}

StrList headline_names(Arena *arena, EntryList entries)
{
    StrList names = {0};
    Map seen = {0};
    FOR_EACH (const Entry, entry, entries) {
        FOR_EACH (const Group, group, entry->groups) {
            FOR_EACH (const Finding *const, member, group->members) {
                Str name = headline_name(*member);
                if (map_add(arena, &seen, name))
                    LIST_PUSH(arena, &names, name);
            }
        }
    }
    return names;
}

static StrList names_of(Arena *arena, FindingSelection findings)
{
    StrList names = {0};
    FOR_EACH (const Finding *const, finding, findings)
        LIST_PUSH(arena, &names,
                  (*finding)->status == STATUS_PASS ? (*finding)->subject
                                                    : headline_name(*finding));
    return names;
}

/* A runtime may lie where no search looks, as in a version manager's folder. Its fix then only
 * selects it. */
static const char *absence_words(const Finding *finding)
{
    bool only_selects = finding->is_about_runtime;
    bool may_only_select = finding->is_about_runtime;
    FOR_EACH (const Remedy, remedy, finding->fix) {
        only_selects &= remedy->kind == REMEDY_PREPEND || remedy->kind == REMEDY_SET;
        may_only_select &= remedy->kind != REMEDY_INSTALL && !remedy->runs_download &&
                           remedy->stage < STAGE_PERSON;
    }
    if (only_selects)
        return "is not on PATH";
    return may_only_select ? "is not available" : "is not installed";
}

/* What it carries about its own subject, such as its daemon, needs no mention. */
static Str describe_carried(Arena *arena, const Group *group)
{
    const Finding *carrier = group->members.items[0];
    bool are_all_absent = grouping_is_absence(carrier);
    StrList names = {0};
    FOR_EACH (const Finding *const, finding, group->carried) {
        if (str_equal((*finding)->subject, carrier->subject))
            continue;
        are_all_absent &= grouping_is_absence(*finding) || (*finding)->kind == FINDING_INCOMPLETE;
        LIST_PUSH(arena, &names, headline_name(*finding));
    }
    if (!names.count)
        return STR_EMPTY;
    const char *link = names.count == 1 ? ", nor is " : ", nor are ";
    return str_concat(arena, str_from(are_all_absent ? link : "; that also holds up "),
                      abridge_list(arena, names, LEAST_NAMED + 1, 0));
}

static Str reason_for(const Project *project, const Finding *finding)
{
    FOR_EACH (const Need, need, project->needs)
        if (str_equal(need->subject, finding->subject) &&
            need->source.line == finding->source.line &&
            str_equal(need->source.file, finding->source.file))
            return need->reason;
    return STR_EMPTY;
}

static Headline of_first(Arena *arena, const Project *project, const Group *group)
{
    const Finding *finding = group->members.items[0];
    Str text = finding->message;
    Str reason = STR_EMPTY;
    if (grouping_is_absence(finding)) {
        Str name = headline_name(finding);
        text = str_format(arena, "%.*s %s", STR_ARG(name), absence_words(finding));
        reason = reason_for(project, finding);
    }
    text = str_concat(arena, text, describe_carried(arena, group));
    if (reason.length)
        text = str_format(arena, "%s; wanted for %.*s", text.data, STR_ARG(reason));
    return (Headline){text, wording_aside(arena, finding)};
}

/* "package.json", or "package.json and 2 more files". */
static Str files_of(Arena *arena, FindingSelection findings)
{
    Map seen = {0};
    StrList files = {0};
    FOR_EACH (const Finding *const, finding, findings) {
        Str file = (*finding)->source.file;
        if (map_add(arena, &seen, file) && file.length && !str_equal(file, (*finding)->subject))
            LIST_PUSH(arena, &files, file);
    }
    if (files.count < 2)
        return files.count ? files.items[0] : STR_EMPTY;
    return str_format(arena, "%.*s and %zu more file%s", STR_ARG(files.items[0]), files.count - 1,
                      files.count == 2 ? "" : "s");
}

Headline headline_of(Arena *arena, const Project *project, const Group *group, size_t width)
{
    size_t count = group->members.count;
    if (count == 1 || !group->plural) {
        Headline first = of_first(arena, project, group);
        if (count > 1)
            first.aside = str_format(arena, "%.*s%sand %zu more like it", STR_ARG(first.aside),
                                     first.aside.length ? ", " : "", count - 1);
        return first;
    }
    size_t essential = 0;
    while (essential < count && group->members.items[essential]->is_essential)
        essential++;
    Str lead = str_format(arena, "%zu %s", count, group->plural);
    if (essential && essential < count)
        lead = str_format(arena, "%s, %zu of them essential", lead.data, essential);
    Str aside = files_of(arena, group->members);
    size_t used =
        lead.length + strlen(": ") + (aside.length ? utf8_count(aside) + strlen(" ()") : 0);
    FindingSelection named = {group->members.items, essential ? essential : count};
    Str names =
        abridge_list(arena, names_of(arena, named), essential ? LEAST_ESSENTIAL_NAMED : LEAST_NAMED,
                     width > used ? width - used : 0);
    return (Headline){str_format(arena, "%s: %s", lead.data, names.data), aside};
}
