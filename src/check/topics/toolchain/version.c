#include "check/remedies/fix.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

/* The need that says most about the version, if any says anything. */
static const Need *constraining_need(const Subject *subject)
{
    const Need *best = NULL;
    FOR_EACH (const Demand, demand, subject->demands) {
        const Need *need = demand->need;
        bool constrains =
            need->role == ROLE_PIN || (need->role == ROLE_RANGE && need->origin != ORIGIN_LOCKFILE);
        if (constrains && (!best || (best->role == ROLE_PIN && need->role == ROLE_RANGE)))
            best = need;
    }
    return best;
}

static Str describe(Arena *arena, const Subject *subject, Str version)
{
    return version.length
               ? str_format(arena, "%.*s %.*s", STR_ARG(subject_title(subject)), STR_ARG(version))
               : subject_title(subject);
}

/* A passing finding that holds the version which the project would really get. */
static Finding in_effect(const ToolchainFacts *facts, const Subject *subject, const Need *need)
{
    const CheckContext *check = facts->check;
    Finding finding =
        subject_finding(subject, need, STATUS_PASS,
                        subject_is_only_wrapped(subject) ? FINDING_WRAPPED : FINDING_VERSION);
    finding.found = subject_version(facts, subject);
    if (subject_uses_environment(facts, subject)) {
        finding.path = subject->environment.folder;
        finding.tier = subject->environment.is_active ? TIER_PATH : TIER_NONE;
        finding.note =
            str_concat(check->arena, STR("in "), path_below(check->project->root, finding.path));
    } else if (subject->delegate.name.length) {
        finding.note = str_concat(check->arena, STR("through "), subject->delegate.name);
    }
    finding.message = describe(check->arena, subject, finding.found);
    return finding;
}

static Finding mismatch(const ToolchainFacts *facts, const Subject *subject, Shortfall shortfall)
{
    Arena *arena = facts->check->arena;
    const Need *need = shortfall.demand->need;
    Finding finding = in_effect(facts, subject, need);
    Str place = finding.note.length ? finding.note : STR("installed");
    const char *verb = need->role == ROLE_PIN ? "pinned" : "preferred";
    if (need->role == ROLE_RANGE || shortfall.status == STATUS_BLOCK)
        verb = "required";
    finding.status = shortfall.status;
    finding.note = STR_EMPTY;
    finding.message = str_format(arena, "%.*s %.*s but %.*s %s", STR_ARG(finding.message),
                                 STR_ARG(place), STR_ARG(need->constraint.text), verb);
    if (need->reason.length &&
        (need->origin == ORIGIN_DEPENDENCY || need->origin == ORIGIN_IMPLIED))
        finding.message =
            str_format(arena, "%s by %.*s", finding.message.data, STR_ARG(need->reason));
    if (need->origin == ORIGIN_LOCKFILE)
        finding.kind = FINDING_LOCKFILE;
    if (judge_supply(facts, subject, shortfall.demand, &finding))
        return finding;

    Target target = target_for(facts, subject, shortfall.demand);
    if (target_accepts(arena, subject, &target, finding.found)) {
        /* What is installed meets all that can be met together, so the declaration must give. */
        LIST_PUSH(arena, &finding.fix,
                  check_edit(facts->check, STAGE_PERSON, need->source.file, need->source.line));
    } else if (subject->inspection &&
               subject->inspection->selection.choice == CHOICE_NOT_INSTALLED &&
               need->role == ROLE_PIN) {
        fix_selection(facts, subject, &finding);
    } else if (subject->runtime) {
        fix_runtime(facts, subject, &target, &finding);
    } else {
        fix_tool(facts, subject, &target, &finding);
    }
    return finding;
}

static void warn(Finding *finding, FindingKind kind, Str message)
{
    finding->kind = kind;
    finding->status = STATUS_WARN;
    finding->message = message;
    finding->note = STR_EMPTY;
}

static Str passing_note(Arena *arena, const Subject *subject, const Need *need,
                        const Finding *finding)
{
    const Need *lockfile = subject_need_from(subject, ORIGIN_LOCKFILE);
    if (finding->tier != TIER_PATH)
        return str_format(arena, "tier %d: %.*s", finding->tier, STR_ARG(finding->path));
    if (lockfile)
        return str_concat(arena, STR("matches "), lockfile->source.file);
    bool is_checked = need->role == ROLE_RANGE && constraint_is_valid(arena, need->constraint);
    return is_checked ? str_concat(arena, STR("meets "), need->constraint.text) : STR_EMPTY;
}

/* Such a file may well declare a range, and no command could add one to it. */
static bool is_unusable(const Project *project, Str file)
{
    FOR_EACH (const Problem, problem, project->problems)
        if (str_equal(problem->error.file, file))
            return true;
    return false;
}

void judge_version(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Need *constraining = constraining_need(subject);
    const Need *need = constraining ? constraining : subject_main_need(subject);
    Finding finding = in_effect(facts, subject, need);
    Shortfall shortfall = shortfall_of(facts, subject, finding.found);
    bool is_direct = !finding.note.length;
    bool is_off_path = is_direct && finding.tier > TIER_VARIABLE && finding.tier != TIER_PATH &&
                       !subject->lookup->on_path && !subject_is_only_wrapped(subject);

    if (shortfall.demand) {
        finding = mismatch(facts, subject, shortfall);
    } else if (is_off_path) {
        warn(&finding, FINDING_OFF_PATH,
             str_format(arena, "%.*s is installed at %.*s but not on PATH",
                        STR_ARG(finding.message), STR_ARG(finding.path)));
        fix_path(facts, subject->inspection->copy, &finding);
    } else if (is_direct && !finding.found.length && constraining &&
               (subject->runtime || need->role == ROLE_RANGE)) {
        warn(&finding, FINDING_UNKNOWN_VERSION,
             str_format(arena, "Could not determine the version of %.*s, so %.*s was not checked",
                        STR_ARG(finding.path), STR_ARG(need->constraint.text)));
        const char *arguments = subject->tool && subject->tool->version_arguments
                                    ? subject->tool->version_arguments
                                    : "--version";
        LIST_PUSH(arena, &finding.fix,
                  remedy_run(STAGE_ADVICE,
                             str_format(arena, "%s %s", facts_quote_path(facts, finding.path).data,
                                        arguments)));
        finding.alternative = STR("and compare by eye");
    } else if (subject->runtime && !constraining && finding.found.length &&
               need->origin == ORIGIN_MANIFEST && !subject_need_from(subject, ORIGIN_HINT) &&
               !is_unusable(facts->check->project, need->source.file)) {
        warn(&finding, FINDING_UNPINNED,
             str_format(arena,
                        "%.*s installed, but the project does not say which versions it needs",
                        STR_ARG(finding.message)));
        /* What happens to be installed here is no evidence of what the project needs. */
        const char *place = subject->runtime->declared_in;
        LIST_PUSH(
            arena, &finding.fix,
            remedy_tell(
                STAGE_ADVICE,
                str_format(arena,
                           "If the project is yours, declare the versions that it supports in %s",
                           place ? place : ".tool-versions")));
    } else if (is_direct) {
        finding.note = passing_note(arena, subject, need, &finding);
    }
    LIST_PUSH(arena, findings, finding);
}
