#include "guard/review/conceal.h"

#include "guard/review/discretion.h"

static void conceal(const Telltales *telltales, Str *text)
{
    *text = telltales_conceal(telltales, telltales->arena, *text);
}

static void conceal_in_run(const Telltales *telltales, AuditRun *run)
{
    conceal(telltales, &run->command);
    conceal(telltales, &run->folder);
}

static void conceal_in_tally(const Telltales *telltales, const Tally *tally)
{
    FOR_EACH (Tallied *const, entry, tally->entries)
        conceal(telltales, &(*entry)->text);
}

static void conceal_in_activity(const Telltales *telltales, const Activity *activity)
{
    FOR_EACH (RunCommand *const, command, activity->commands.all)
        conceal(telltales, &(*command)->line);
    conceal_in_tally(telltales, &activity->hosts);
    conceal_in_tally(telltales, &activity->tools);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        FOR_EACH (Objection, objection, activity->objections[verdict]) {
            conceal(telltales, &objection->rule);
            conceal_in_tally(telltales, &objection->targets);
        }
    }
}

static Change concealed_change(const Telltales *telltales, Change change)
{
    conceal(telltales, &change.path);
    conceal(telltales, &change.old_path);
    conceal(telltales, &change.before.target);
    conceal(telltales, &change.after.target);
    return change;
}

void conceal_in_review(const Telltales *telltales, Review *review)
{
    conceal_in_run(telltales, &review->past.run);
    conceal_in_activity(telltales, &review->activity);
    conceal(telltales, &review->bearings.project);
    conceal(telltales, &review->bearings.home);
    FOR_EACH (Str, caveat, review->caveats)
        conceal(telltales, caveat);
    ChangeList changes = {0};
    FOR_EACH (const Change, change, review->changes)
        LIST_PUSH(telltales->arena, &changes, concealed_change(telltales, *change));
    review->changes = changes;
}

void conceal_in_runs(Arena *arena, const Host *host, PastRunList runs)
{
    Map by_folder = {0};
    FOR_EACH (PastRun, past, runs) {
        Telltales *telltales = map_get(&by_folder, past->run.folder);
        if (!telltales) {
            telltales = ARENA_NEW(arena, Telltales);
            *telltales = discretion_telltales(arena, host, past->run.folder);
            *map_slot(arena, &by_folder, past->run.folder) = telltales;
        }
        conceal_in_run(telltales, &past->run);
    }
}
