#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/judges.h"

void supply_soften(const ToolchainFacts *facts, Finding *finding, const char *prospect,
                   Remedy remedy)
{
    Arena *arena = facts->check->arena;
    finding->status = STATUS_WARN;
    finding->message = str_format(arena, "%.*s; %s", STR_ARG(finding->message), prospect);
    LIST_PUSH(arena, &finding->fix, remedy);
}

/* Another version that the project's tools pick by themselves. */
static bool supply_by_candidate(const ToolchainFacts *facts, const Subject *subject,
                                const Demand *unmet, Finding *finding)
{
    Arena *arena = facts->check->arena;
    if (!subject->runtime || subject->environment.is_active)
        return false;
    Target target = target_for(facts, subject, unmet);
    const Candidate *used = target_candidate(arena, subject, &target, true);
    if (!used)
        return false;
    *finding = (Finding){
        .kind = FINDING_VERSION,
        .is_about_runtime = true,
        .subject = subject->name,
        .message = str_format(arena, "%.*s %.*s", STR_ARG(subject_title(subject)),
                              STR_ARG(used->answer->version)),
        .note = str_format(arena, "used by %s", used->used_by),
        .source = finding->source,
        .required = finding->required,
        .found = used->answer->version,
        .path = used->install.program,
    };
    return true;
}

bool judge_supply(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                  Finding *finding)
{
    return supply_by_candidate(facts, subject, unmet, finding) ||
           (subject->quirks->supply && subject->quirks->supply(facts, subject, unmet, finding));
}
