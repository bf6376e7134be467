#include "check/topics/installation.h"

#include "formats/abridge.h"
#include "platform/path.h"

enum { NAMES_SHOWN = 3 };

/* The dependencies that share one fault. */
typedef struct Faults {
    StrList descriptions;
    Map described;
    const Installed *first;
} Faults;

static void add_fault(Arena *arena, Faults *faults, const Installed *package, Str description)
{
    void **seen = map_slot(arena, &faults->described, description);
    if (!*seen)
        LIST_PUSH(arena, &faults->descriptions, description);
    *seen = faults;
    if (!faults->first)
        faults->first = package;
}

static Finding warning(const Installation *installation, FindingKind kind, Str message)
{
    const DependencyList *dependencies = &installation->set->dependencies;
    return (Finding){
        .kind = kind,
        .status = STATUS_WARN,
        .subject = installation->place,
        .message = message,
        .source = {dependencies->count ? dependencies->items[0].source.file
                                       : installation->wanted_by},
        .fix = installation->install,
    };
}

static Finding describe_faults(Arena *arena, const Installation *installation, FindingKind kind,
                               const char *verb, const Faults *faults)
{
    Str list = abridge_count(arena, faults->descriptions, NAMES_SHOWN);
    Finding finding = warning(
        installation, kind,
        str_format(arena, "%.*s %s %.*s", STR_ARG(installation->place), verb, STR_ARG(list)));
    finding.source = faults->first->dependency->source;
    finding.required = faults->first->dependency->constraint.text;
    finding.found = faults->first->version;
    return finding;
}

static Finding describe_stale(Arena *arena, const Installation *installation)
{
    Str list = abridge_count(arena, installation->stale, NAMES_SHOWN);
    Finding finding = warning(
        installation, FINDING_DEPS_STALE,
        str_format(arena, "%.*s does not match %.*s: it has %.*s", STR_ARG(installation->place),
                   STR_ARG(path_name(installation->lockfile.file)), STR_ARG(list)));
    finding.source = installation->lockfile;
    return finding;
}

static void judge_packages(Arena *arena, const Installation *installation, FindingList *findings)
{
    Faults absent = {0};
    Faults outside = {0};
    FOR_EACH (const Installed, package, installation->packages) {
        const Dependency *dependency = package->dependency;
        Constraint range = dependency->constraint;
        if (!package->is_present)
            add_fault(arena, &absent, package, dependency->name);
        else if (range.text.length && package->version.length &&
                 constraint_match(arena, range, package->version) == MATCH_NO)
            add_fault(arena, &outside, package,
                      str_format(arena, "%.*s %.*s but needs %.*s", STR_ARG(dependency->name),
                                 STR_ARG(package->version), STR_ARG(range.text)));
    }
    if (absent.first)
        LIST_PUSH(arena, findings,
                  describe_faults(arena, installation, FINDING_DEPS_INCOMPLETE, "lacks", &absent));
    if (outside.first)
        LIST_PUSH(arena, findings,
                  describe_faults(arena, installation, FINDING_DEPS_VERSION, "has", &outside));
    if (absent.first || outside.first)
        return;
    if (installation->stale.count)
        LIST_PUSH(arena, findings, describe_stale(arena, installation));
    else if (installation->packages.count)
        LIST_PUSH(arena, findings,
                  (Finding){.kind = FINDING_DEPS_INSTALLED,
                            .subject = installation->place,
                            .message = str_concat(arena, installation->place,
                                                  STR(" has every direct dependency"))});
}

static void judge_misfit(const CheckContext *check, const Installation *installation,
                         FindingList *findings)
{
    Arena *arena = check->arena;
    Str place = installation->place;
    /* The finding about the runtime may have seen the same fault, and mend it. */
    FOR_EACH (const Finding, runtime, *findings)
        if (finding_provides(runtime, place) &&
            str_equal(path_below(check->project->root, runtime->path), place))
            return;
    Finding finding = warning(
        installation, installation->is_foreign ? FINDING_DEPS_PLATFORM : FINDING_DEPS_INTERPRETER,
        str_format(arena, "%.*s %.*s", STR_ARG(place), STR_ARG(installation->misfit)));
    finding.fix = installation->rebuild;
    LIST_PUSH(arena, findings, finding);
}

static void judge_contents(const CheckContext *check, const Installation *installation,
                           FindingList *findings)
{
    Arena *arena = check->arena;
    Str place = installation->place;
    if (installation->misfit.length) {
        judge_misfit(check, installation, findings);
    } else if (installation->exists) {
        judge_packages(arena, installation, findings);
    } else if (installation->set->dependencies.count || installation->wanted_by.length) {
        Str name = installation->noun
                       ? str_format(arena, "%s %.*s", installation->noun, STR_ARG(place))
                       : place;
        LIST_PUSH(
            arena, findings,
            warning(installation, FINDING_DEPS_MISSING,
                    str_format(arena, "Dependencies are not installed: no %.*s", STR_ARG(name))));
    }
}

/* It stops an install, and so blocks where one is due. */
static Finding describe_permission(const CheckContext *check, const Installation *installation,
                                   bool is_install_due)
{
    Arena *arena = check->arena;
    Finding finding = warning(installation, FINDING_DEPS_PERMISSION,
                              str_format(arena, "%.*s %s", STR_ARG(installation->unwritable),
                                         installation->is_anothers
                                             ? "belongs to another user, so you cannot write to it"
                                             : "is read-only"));
    finding.status = is_install_due ? STATUS_BLOCK : STATUS_WARN;
    finding.fix = (RemedyList){0};
    /* The administrator's shell may start elsewhere. */
    Str place = quote_word(arena, SHELL_POSIX,
                           path_absolute(arena, check->project->root, installation->place));
    LIST_PUSH(arena, &finding.fix,
              installation->is_anothers
                  ? remedy_run_as_administrator(STAGE_OBSTACLES,
                                                str_format(arena, "chown -R %u:%u %.*s",
                                                           check->host->user_id,
                                                           check->host->group_id, STR_ARG(place)))
                  : remedy_run(STAGE_OBSTACLES,
                               str_concat(arena, STR("chmod -R u+w "),
                                          check_quote_file(check, installation->place))));
    return finding;
}

static Finding describe_browser(Arena *arena, const AbsentBrowser *browser)
{
    return (Finding){
        .kind = FINDING_DEPS_BROWSER,
        .status = STATUS_WARN,
        .subject = browser->dependency->name,
        .message = str_format(arena, "%s has not downloaded the browser that it needs into %.*s",
                              browser->title, STR_ARG(browser->cache)),
        .source = browser->dependency->source,
        .is_optional = browser->dependency->is_for_development,
        .fix = browser->download,
    };
}

void installation_judge(const CheckContext *check, Installation *installation,
                        FindingList *findings)
{
    Arena *arena = check->arena;
    size_t first = findings->count;
    if (installation->write_fixes)
        installation->write_fixes(check, *findings, installation);
    judge_contents(check, installation, findings);
    if (installation->unwritable.length) {
        bool is_install_due =
            findings->count > first && findings->items[first].status != STATUS_PASS;
        LIST_PUSH(arena, findings, describe_permission(check, installation, is_install_due));
    }
    FOR_EACH (const AbsentBrowser, browser, installation->absent_browsers)
        LIST_PUSH(arena, findings, describe_browser(arena, browser));
    for (size_t i = first; i < findings->count; i++) {
        FOR_EACH (Remedy, remedy, findings->items[i].fix) {
            if (remedy->stage < STAGE_ENVIRONMENTS)
                continue;
            if (!remedy->program.length)
                remedy->program = installation->set->manager;
            if (installation->is_tracked)
                remedy->stage = STAGE_PERSON;
        }
    }
}
