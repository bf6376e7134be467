#include "check/remedies/fix.h"
#include "check/topics/toolchain/judges.h"
#include "platform/path.h"

static void judge_override(const ToolchainFacts *facts, const Subject *subject,
                           FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Copy *copy = subject->lookup->dangling;
    if (!copy)
        return;
    Finding finding = {
        .kind = FINDING_OVERRIDE,
        .status = STATUS_WARN,
        .subject = subject->name,
        .message = str_format(arena, "%.*s points at %.*s, which %s", STR_ARG(copy->setting),
                              STR_ARG(copy->path),
                              copy->status.kind == FILE_MISSING ? "does not exist"
                                                                : hazard_description(copy->hazard)),
        .path = copy->path,
        .tier = (int)copy->tier,
    };
    if (copy->tier == TIER_FLAG) {
        Str program = facts_quote_path(facts, facts->own_path);
        Str name = facts_quote(facts, subject->name);
        LIST_PUSH(arena, &finding.fix,
                  remedy_run(STAGE_ADVICE, str_format(arena, "%.*s which %.*s", STR_ARG(program),
                                                      STR_ARG(name))));
        finding.alternative = STR("then pass one of those paths, or drop the flag");
    } else {
        LIST_PUSH(arena, &finding.fix, remedy_set(STAGE_OBSTACLES, copy->setting, STR_EMPTY));
        finding.alternative = STR("or set it to the program's path");
    }
    LIST_PUSH(arena, findings, finding);
}

/* The copy that was judged is not the one that the shell, or an override, would start. */
static void judge_shadow(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Copy *judged = subject->inspection->copy;
    const Copy *shadow = judged->tier > TIER_VARIABLE ? subject->lookup->on_path : NULL;
    const Copy *first = &subject->lookup->copies.items[0];
    if (first->tier <= TIER_VARIABLE && first->hazard == HAZARD_IN_PROJECT)
        shadow = first;
    if (!shadow || !shadow->hazard || subject->environment.is_active ||
        subject_is_only_wrapped(subject))
        return;
    /* Tools in an active virtualenv or in node_modules/.bin are meant to come first. */
    if (shadow->hazard == HAZARD_IN_PROJECT && !subject->runtime && shadow->tier == TIER_PATH)
        return;

    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_WARN, FINDING_SHADOWED);
    finding.source = (Source){0};
    finding.message = str_format(arena, "%.*s %s; %.*s was checked instead", STR_ARG(shadow->path),
                                 hazard_description(shadow->hazard), STR_ARG(judged->path));
    if (shadow->tier > TIER_FLAG && shadow->tier <= TIER_VARIABLE)
        LIST_PUSH(arena, &finding.fix, remedy_set(STAGE_OBSTACLES, shadow->setting, STR_EMPTY));
    else
        fix_path(facts, judged, &finding);
    LIST_PUSH(arena, findings, finding);
}

static Str describe_copy(Arena *arena, const Inspection *inspection)
{
    const Answer *answer = inspection->answer;
    Str version = answer->version;
    if (!version.length)
        version = answer->health == HEALTH_BROKEN ? STR("broken") : STR("version unknown");
    return str_format(arena, "%.*s (%.*s)", STR_ARG(inspection->copy->path), STR_ARG(version));
}

/* The same file twice is no rival, nor is any copy behind an override, a shim or a virtualenv. */
static void judge_ambiguity(const ToolchainFacts *facts, const Subject *subject,
                            FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Inspection *judged = subject->inspection;
    Str version = judged->answer->version;
    StrList copies = {0};
    LIST_PUSH(arena, &copies, describe_copy(arena, judged));
    FOR_EACH (const InspectionPointer, item, subject->rivals) {
        const Inspection *rival = *item;
        bool is_alike = version.length && str_equal(version, rival->answer->version);
        if (!is_alike && rival->program.length && !str_equal(rival->program, judged->program))
            LIST_PUSH(arena, &copies, describe_copy(arena, rival));
    }
    if (copies.count == 1)
        return;

    const Copy *picked = subject->lookup->on_path;
    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_WARN, FINDING_AMBIGUOUS);
    finding.source = (Source){0};
    finding.message =
        str_format(arena, "[ENV-AMBIG] %zu different copies of %.*s: %s; the shell picks %.*s",
                   copies.count, STR_ARG(subject->name), str_join(arena, copies, ", ").data,
                   STR_ARG(picked ? picked->path : STR("none")));
    Str variable = locate_places(facts->check->locator, subject->name, TIER_OWN_VARIABLE).items[0];
    LIST_PUSH(arena, &finding.fix,
              remedy_set(STAGE_ADVICE, variable, path_to_native(arena, judged->copy->path)));
    finding.alternative = STR("to confirm that one, or remove the others");
    LIST_PUSH(arena, findings, finding);
}

void judge_copies(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    if (!subject->is_first)
        return;
    judge_override(facts, subject, findings);
    if (subject->inspection) {
        judge_shadow(facts, subject, findings);
        judge_ambiguity(facts, subject, findings);
    }
}
