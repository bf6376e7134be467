#include "check/topics/toolchain.h"

#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/causes.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/lockfiles.h"

static void on_idle(void *context)
{
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++)
        if ((*ecosystem)->ask_more)
            (*ecosystem)->ask_more(context);
    investigate(context);
}

/* Runtimes go first, so that a tool which shares their trouble need not repeat it. */
static void gather_new_needs(ToolchainFacts *facts)
{
    NeedList needs = facts->check->project->needs;
    for (NeedKind kind = NEED_RUNTIME; kind <= NEED_TOOL; kind++)
        for (size_t i = facts->needs_seen; i < needs.count; i++)
            if (needs.items[i].kind == kind)
                gather_need(facts, &needs.items[i]);
    facts->needs_seen = needs.count;
}

ToolchainFacts *toolchain_gather(const CheckContext *check)
{
    ToolchainFacts *facts = ARENA_NEW(check->arena, ToolchainFacts);
    facts->check = check;
    InventoryOptions options = {check->probes, check->locator, check->is_thorough, on_idle, facts};
    facts->inventory = inventory_create(check->arena, check->host, options);
    gather_new_needs(facts);
    return facts;
}

void toolchain_gather_more(ToolchainFacts *facts)
{
    gather_new_needs(facts);
    if (inventory_is_idle(facts->inventory))
        on_idle(facts);
}

void toolchain_imply(ToolchainFacts *facts, Project *project)
{
    Arena *arena = facts->check->arena;
    NeedList implied = {0};
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++)
        if ((*ecosystem)->imply && project->way != WAY_DOCKER)
            (*ecosystem)->imply(facts, &implied);
    implied = needs_without_repeats(arena, implied);
    FOR_EACH (const Need, need, implied)
        if (need_holds_on(need, facts->check->host->os))
            LIST_PUSH(arena, &project->needs, *need);
    toolchain_gather_more(facts);
}

static void judge_all(const ToolchainFacts *facts, FindingList *findings)
{
    FOR_EACH (const SubjectPointer, item, facts->subjects) {
        const Subject *subject = *item;
        const Quirks *quirks = subject->quirks;
        bool is_settled = quirks->judge_instead && quirks->judge_instead(facts, subject, findings);
        if (!is_settled && !judge_absence(facts, subject, findings))
            judge_version(facts, subject, findings);
        judge_declarations(facts, subject, findings);
        judge_copies(facts, subject, findings);
        if (quirks->judge_more)
            quirks->judge_more(facts, subject, findings);
    }
    lockfiles_judge(facts, findings);
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++)
        if ((*ecosystem)->judge &&
            (facts->check->project->way != WAY_DOCKER || *ecosystem == &docker_ecosystem))
            (*ecosystem)->judge(facts, findings);
}

void toolchain_judge(const ToolchainFacts *facts, FindingList *findings)
{
    size_t earlier = findings->count;
    judge_all(facts, findings);
    if (causes_need_one_manager(facts->installers, *findings)) {
        ToolchainFacts again = *facts;
        again.wants_one_manager = true;
        findings->count = earlier;
        judge_all(&again, findings);
    }
    causes_link(facts->check->arena, *findings);
}
