#include "check/remedies/fix.h"
#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

static void add_fix(const ToolchainFacts *facts, const Subject *subject, Finding *finding)
{
    Target target = target_for(facts, subject, NULL);
    if (!subject->runtime) {
        fix_tool(facts, subject, &target, finding);
        return;
    }
    fix_runtime(facts, subject, &target, finding);
    fix_add_guidance(facts, subject, &target, finding);
}

static Finding substituted(const ToolchainFacts *facts, const Subject *subject)
{
    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_PASS,
                        subject_is_only_wrapped(subject) ? FINDING_WRAPPED : FINDING_VERSION);
    finding.message = subject_title(subject);
    finding.note = str_concat(facts->check->arena, STR("through "), subject->substitute);
    return finding;
}

/* All that was found is a file that must not be run. */
static Finding only_hazardous(const ToolchainFacts *facts, const Subject *subject, const Copy *copy)
{
    Arena *arena = facts->check->arena;
    bool might_work = copy->hazard == HAZARD_IN_PROJECT;
    const Need *need = subject_main_need(subject);
    Finding finding = might_work
                          ? subject_finding(subject, need, STATUS_WARN, FINDING_UNKNOWN_VERSION)
                          : subject_finding(subject, need, STATUS_BLOCK, FINDING_MISSING);
    finding.path = copy->path;
    finding.tier = (int)copy->tier;
    finding.message = str_format(arena, "No usable %.*s: %.*s %s", STR_ARG(subject_title(subject)),
                                 STR_ARG(copy->path), hazard_description(copy->hazard));
    if (copy->hazard == HAZARD_WINDOWS_COPY && subject_is_only_wrapped(subject)) {
        finding.kind = FINDING_WRAPPED;
        finding.status = STATUS_PASS;
        finding.message = subject_title(subject);
        finding.note = STR("Windows' copy");
    } else if (copy->hazard == HAZARD_XCODE_STUB) {
        LIST_PUSH(arena, &finding.fix, remedy_run(STAGE_PERSON, STR("xcode-select --install")));
    } else if (!judge_supply(facts, subject, NULL, &finding)) {
        add_fix(facts, subject, &finding);
    }
    return finding;
}

static Finding missing(const ToolchainFacts *facts, const Subject *subject)
{
    Arena *arena = facts->check->arena;
    FOR_EACH (const Copy, copy, subject->lookup->copies)
        if (copy->hazard != HAZARD_DANGLING)
            return only_hazardous(facts, subject, copy);

    const Need *need = subject_main_need(subject);
    Finding finding =
        subject_finding(subject, need, STATUS_BLOCK,
                        need->origin == ORIGIN_WRAPPED ? FINDING_WRAPPED : FINDING_MISSING);
    const char *companion_name =
        need->origin == ORIGIN_COMPANION ? subject->quirks->companion_name : NULL;
    Str name = companion_name ? str_from(companion_name) : subject->name;
    finding.message = str_format(arena, "%s '%.*s' not found (9-tier lookup exhausted)",
                                 need->is_optional ? "Tool" : "Required tool", STR_ARG(name));
    if ((need->is_optional || need->origin == ORIGIN_DEPENDENCY) && need->reason.length)
        finding.message =
            str_format(arena, "%s, wanted for %.*s", finding.message.data, STR_ARG(need->reason));
    if (subject->fallback.length) {
        finding = subject_finding(subject, subject_need_from(subject, ORIGIN_LOCKFILE), STATUS_WARN,
                                  FINDING_LOCKFILE);
        finding.message = str_format(arena, "%.*s is for %.*s, but only %.*s is installed",
                                     STR_ARG(path_name(finding.source.file)),
                                     STR_ARG(subject->name), STR_ARG(subject->fallback));
    }
    if (!judge_supply(facts, subject, NULL, &finding))
        add_fix(facts, subject, &finding);
    return finding;
}

/* Mending a package is no use where its version would not do, or another copy is at hand. */
static bool add_repair(const ToolchainFacts *facts, const Subject *subject, Finding *finding)
{
    Target target = target_for(facts, subject, NULL);
    return !target_candidate(facts->check->arena, subject, &target, false) &&
           target_accepts_system_package(facts, subject, &target) &&
           install_add_repair(facts->check, facts->installers, subject->name,
                              subject->inspection->copy->real_path, &finding->fix);
}

static bool keeps_it_from_starting(const Finding *finding)
{
    return finding->is_about_runtime &&
           (finding->kind == FINDING_MISSING || finding->kind == FINDING_BROKEN ||
            finding->kind == FINDING_OFF_PATH || finding->kind == FINDING_RUNTIME_HOME);
}

/* Reinstalling a tool is no use while its runtime is out of reach: it needs that one's fix. */
static bool blame_runtime(const ToolchainFacts *facts, const Subject *subject, FindingList earlier,
                          Finding *finding)
{
    Arena *arena = facts->check->arena;
    const Subject *runtime =
        subject->tool->runtime ? facts_subject(facts, subject->tool->runtime) : NULL;
    if (!runtime)
        return false;
    FOR_EACH (const Finding, cause, earlier) {
        if (!str_equal(cause->subject, runtime->name) || !keeps_it_from_starting(cause))
            continue;
        remedies_add(arena, &finding->fix, cause->fix);
        finding->alternative = cause->alternative;
    }
    /* A flag or a variable shows the runtime to us, but not to the tool. */
    if (!finding->fix.count && subject_works(runtime) && !runtime->lookup->on_path)
        fix_path(facts, runtime->inspection->copy, finding);
    finding->message = str_format(arena, "%.*s is installed but cannot start %.*s",
                                  STR_ARG(subject_title(subject)), STR_ARG(subject_title(runtime)));
    return finding->fix.count > 0;
}

static Finding broken(const ToolchainFacts *facts, const Subject *subject, FindingList earlier)
{
    Arena *arena = facts->check->arena;
    const Inspection *inspection = subject->inspection;
    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_BLOCK, FINDING_BROKEN);
    if (blame_runtime(facts, subject, earlier, &finding))
        return finding;
    finding.message = str_format(arena, "%.*s is installed but does not work: %.*s %.*s",
                                 STR_ARG(subject_title(subject)), STR_ARG(inspection->copy->path),
                                 STR_ARG(inspection->answer->trouble));
    Str program = facts_quote_path(facts, inspection->copy->path);
    LIST_PUSH(arena, &finding.hints,
              str_format(arena, "To see its own error: %.*s %s", STR_ARG(program),
                         subject->tool->version_arguments));

    FOR_EACH (const InspectionPointer, rival, subject->rivals) {
        if (!subject->runtime && (*rival)->answer->health == HEALTH_WORKING) {
            fix_path(facts, (*rival)->copy, &finding);
            return finding;
        }
    }
    if (!judge_supply(facts, subject, NULL, &finding) && !add_repair(facts, subject, &finding))
        add_fix(facts, subject, &finding);
    return finding;
}

static Finding unanswered(const ToolchainFacts *facts, const Subject *subject)
{
    Arena *arena = facts->check->arena;
    const Inspection *inspection = subject->inspection;
    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_WARN, FINDING_UNKNOWN_VERSION);
    finding.message = str_format(arena, "Could not determine the version of %.*s: %.*s %.*s",
                                 STR_ARG(subject_title(subject)), STR_ARG(inspection->copy->path),
                                 STR_ARG(inspection->answer->trouble));
    Str program = facts_quote_path(facts, inspection->copy->path);
    LIST_PUSH(arena, &finding.fix,
              remedy_run(STAGE_ADVICE, str_format(arena, "%.*s %s", STR_ARG(program),
                                                  subject->tool->version_arguments)));
    finding.alternative = STR("to see what it is doing");
    return finding;
}

/* Cites the need whose file the manager obeyed, where there is one. */
static const Need *selecting_need(const ToolchainFacts *facts, const Subject *subject)
{
    Str file = path_below(facts->check->project->root, subject->inspection->selection.file);
    FOR_EACH (const Demand, demand, subject->demands)
        if (demand->need->role == ROLE_PIN && str_equal(demand->need->source.file, file))
            return demand->need;
    return subject_main_need(subject);
}

static void describe_not_installed(const ToolchainFacts *facts, const Subject *subject,
                                   Finding *finding)
{
    Arena *arena = facts->check->arena;
    const Selection *selection = &subject->inspection->selection;
    const Manager *manager = selection->manager;
    bool is_fetched = manager->downloads_on_first_use;
    finding->message =
        str_format(arena,
                   is_fetched ? "%.*s%s%.*s is not installed yet; %s will download it on first use"
                              : "%.*s%s%.*s is selected in %s but not installed",
                   STR_ARG(subject_title(subject)), selection->version.length ? " " : "",
                   STR_ARG(selection->version), manager->name);
    if (is_fetched)
        finding->status = STATUS_WARN;
    else if (judge_supply(facts, subject, NULL, finding))
        return;

    /* What a variable or a default asks for is the user's to change; a pin is the project's. */
    Release release = {0};
    bool is_installable =
        is_fetched || release_parse(selection->version, &release) || !subject->runtime;
    if (is_installable && manager->installs_only_full_versions && subject->runtime &&
        subject->runtime->has_three_numbers)
        is_installable = release.count >= 3;
    if (str_starts_with(selection->version, "-") || !is_installable ||
        (!selection->file.length && !is_fetched && subject->runtime))
        add_fix(facts, subject, finding);
    else
        fix_selection(facts, subject, finding);
}

static void describe_inexact(const ToolchainFacts *facts, const Subject *subject, Finding *finding)
{
    const CheckContext *check = facts->check;
    const Selection *selection = &subject->inspection->selection;
    finding->message = str_format(
        check->arena, "%s cannot start %.*s %.*s: it needs a full version",
        selection->manager->name, STR_ARG(subject_title(subject)), STR_ARG(selection->version));
    if (selection->full_version.length) {
        Str variable = manager_variable(check->arena, selection->manager, selection->tool);
        LIST_PUSH(check->arena, &finding->fix,
                  remedy_set(STAGE_RUNTIMES, variable, selection->full_version));
        return;
    }
    /* Volta refuses every command there, `volta pin` too. */
    Str file = selection->file.length ? selection->file : finding->source.file;
    bool is_cited = str_equal(path_below(check->project->root, file), finding->source.file);
    LIST_PUSH(check->arena, &finding->fix,
              check_edit(check, STAGE_PERSON, file, is_cited ? finding->source.line : 0));
    finding->alternative = STR("and write all three numbers of the version");
}

static Finding unselected(const ToolchainFacts *facts, const Subject *subject)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const Selection *selection = &subject->inspection->selection;
    const char *manager = selection->manager->name;
    Str title = subject_title(subject);
    const Need *need = selecting_need(facts, subject);
    Finding finding = subject_finding(subject, need, STATUS_WARN, FINDING_UNKNOWN_VERSION);
    if (selection->choice == CHOICE_UNTRUSTED) {
        finding.message =
            str_format(arena, "%s may refuse to start %.*s while %.*s is untrusted", manager,
                       STR_ARG(title), STR_ARG(path_below(check->project->root, selection->file)));
        ManagerFix fix = {facts, subject, &finding};
        manager_fix_use(&fix, selection->manager);
        manager_fix_add_trust(&fix, selection->file);
    } else if (selection->choice == CHOICE_CUSTOM) {
        finding.message =
            str_format(arena, "%.*s comes from a custom toolchain in %s, which was not checked",
                       STR_ARG(title), manager);
        LIST_PUSH(arena, &finding.fix,
                  check_edit(check, STAGE_ADVICE,
                             selection->file.length ? selection->file : need->source.file,
                             need->source.line));
        LIST_PUSH(arena, &finding.hints,
                  STR("Name a released version there, or ignore this if you trust the toolchain."));
    } else {
        finding = subject_finding(subject, need, STATUS_BLOCK, FINDING_MISSING);
        finding.message =
            str_format(arena, "%.*s is only a shim: %s has selected no version that has it",
                       STR_ARG(subject->inspection->copy->path), manager);
        if (selection->choice == CHOICE_NOT_INSTALLED)
            describe_not_installed(facts, subject, &finding);
        else if (selection->choice == CHOICE_INEXACT)
            describe_inexact(facts, subject, &finding);
        else if (!judge_supply(facts, subject, NULL, &finding))
            add_fix(facts, subject, &finding);
    }
    return finding;
}

/* cargo is absent for the same reason as rustc, and one finding says it. */
static bool repeats_an_earlier_subject(const ToolchainFacts *facts, const Subject *subject)
{
    const Selection *selection = &subject->inspection->selection;
    for (const SubjectPointer *other = facts->subjects.items; *other != subject; other++) {
        const Inspection *earlier = (*other)->inspection;
        if (earlier && earlier->answer->health == HEALTH_UNSELECTED &&
            earlier->selection.manager == selection->manager &&
            earlier->selection.choice == selection->choice &&
            str_equal(earlier->selection.file, selection->file) &&
            str_equal(earlier->selection.version, selection->version) &&
            (selection->version.length || selection->choice == CHOICE_UNTRUSTED ||
             str_equal(earlier->selection.tool, selection->tool)))
            return true;
    }
    return false;
}

static Finding describe_absence(const ToolchainFacts *facts, const Subject *subject,
                                FindingList earlier)
{
    if (subject->substitute.length)
        return substituted(facts, subject);
    if (!subject->inspection)
        return missing(facts, subject);
    Health health = subject->inspection->answer->health;
    if (health == HEALTH_BROKEN)
        return broken(facts, subject, earlier);
    return health == HEALTH_UNSELECTED ? unselected(facts, subject) : unanswered(facts, subject);
}

bool judge_absence(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    const Inspection *inspection = subject->inspection;
    Health health = inspection ? inspection->answer->health : HEALTH_BROKEN;
    if (health == HEALTH_WORKING || health == HEALTH_NOT_RUN ||
        subject_uses_environment(facts, subject) ||
        (inspection && subject_is_only_wrapped(subject)))
        return false;
    if (health == HEALTH_UNSELECTED && repeats_an_earlier_subject(facts, subject))
        return true;

    LIST_PUSH(facts->check->arena, findings, describe_absence(facts, subject, *findings));
    return true;
}
