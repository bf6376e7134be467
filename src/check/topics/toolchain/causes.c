#include "check/topics/toolchain/causes.h"

#include "catalog/runtimes.h"

/* For each runtime, the first finding that it is missing or will not do. */
typedef struct Faults {
    const Finding *of[RUNTIME_COUNT];
} Faults;

static const Finding *fault_of(const Faults *faults, const Runtime *runtime)
{
    return runtime ? faults->of[runtime - runtimes] : NULL;
}

static bool brings_another_copy(const Finding *fault)
{
    FOR_EACH (const Remedy, remedy, fault->fix)
        if (remedy->stage == STAGE_RUNTIMES && (remedy->manager || remedy->kind == REMEDY_PREPEND))
            return true;
    return false;
}

static void take_from_runtimes(Arena *arena, const Faults *faults, Finding *finding)
{
    RemedyList fix = {0};
    FOR_EACH (Remedy, remedy, finding->fix) {
        const Finding *fault = fault_of(faults, runtime_holding(remedy->provides));
        bool is_replaced = remedy->stage == STAGE_SYSTEM && fault && brings_another_copy(fault);
        remedies_add(arena, &fix, is_replaced ? fault->fix : (RemedyList){remedy, 1});
    }
    finding->fix = fix;
}

static void link_tool(Arena *arena, const Faults *faults, Finding *finding)
{
    const Tool *tool = catalog_find(finding->subject);
    const Finding *holder = fault_of(faults, runtime_holding(finding->subject));
    const Finding *fault = holder;
    if (!fault && tool && tool->runtime)
        fault = fault_of(faults, runtime_named(str_from(tool->runtime)));
    bool is_absent = finding->kind == FINDING_MISSING || finding->kind == FINDING_BROKEN;
    if (fault && is_absent && (fault->kind != FINDING_VERSION || holder))
        finding->cause = fault->subject;
    if (holder && is_absent &&
        (brings_another_copy(holder) || !remedies_count_automatic(finding->fix)))
        finding->fix = holder->fix;
    else
        take_from_runtimes(arena, faults, finding);
}

void causes_link(Arena *arena, FindingList findings)
{
    Faults faults = {0};
    FOR_EACH (const Finding, finding, findings) {
        const Runtime *runtime = finding->is_about_runtime ? runtime_named(finding->subject) : NULL;
        bool is_fault = finding->kind == FINDING_MISSING || finding->kind == FINDING_BROKEN ||
                        finding->kind == FINDING_VERSION;
        if (runtime && is_fault && finding->status != STATUS_PASS && !fault_of(&faults, runtime))
            faults.of[runtime - runtimes] = finding;
    }
    FOR_EACH (Finding, finding, findings)
        if (finding->status != STATUS_PASS && !finding->is_about_runtime)
            link_tool(arena, &faults, finding);
}

bool causes_need_one_manager(const Installers *installers, FindingList findings)
{
    size_t count = 0;
    bool is_worth_it = false;
    FOR_EACH (const Manager, manager, managers) {
        bool is_used = false;
        FOR_EACH (const Finding, finding, findings)
            is_used |= remedies_use(finding->fix, manager);
        if (!is_used || manager->is_makers_own)
            continue;
        count++;
        is_worth_it |=
            manager == manager_for_all() || !installers_manager(installers, manager).length;
    }
    return count > 1 && is_worth_it;
}
