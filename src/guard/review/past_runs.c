#include "guard/review/past_runs.h"

#include "guard/launch/registry.h"
#include "guard/undo/keeping.h"
#include "platform/shared_home.h"

#include <stdlib.h>

static int compare_starts(const void *left, const void *right)
{
    int64_t first = ((const PastRun *)left)->run.started_us;
    int64_t second = ((const PastRun *)right)->run.started_us;
    return (first > second) - (first < second);
}

static void add_stores(Arena *arena, const Host *host, const Map *logged, PastRunList *runs)
{
    StoreList list = stores_list(arena, host);
    FOR_EACH (const Store, store, list) {
        const StoreLabel *label = &store->label;
        AuditRun labelled = {label->id, label->started_us, label->command, label->folder,
                             .keeping = STR(KEEPING_ON)};
        PastRun *known = map_get(logged, label->id);
        if (known && !known->run.folder.length) /* the log lacks it */
            known->run = labelled;
        if (known)
            known->store = store->folder;
        else if (label->folder.length)
            LIST_PUSH(arena, runs,
                      (PastRun){labelled, store->folder, label->undone_id,
                                shared_home_is_held(arena, store->folder)});
    }
}

PastRunList past_runs_list(AuditReader *reader)
{
    Arena *arena = reader->arena;
    AuditRunList logged = audit_reader_runs(reader);
    PastRun *items = ARENA_ARRAY(arena, PastRun, logged.count);
    Map by_id = {0};
    for (size_t i = 0; i < logged.count; i++) {
        items[i].run = logged.items[i];
        *map_slot(arena, &by_id, logged.items[i].agent_id) = &items[i];
    }
    RunEntryList live = registry_live(arena, reader->host);
    FOR_EACH (const RunEntry, entry, live) {
        PastRun *run = map_get(&by_id, entry->agent_id);
        if (run)
            run->is_live = true;
    }
    PastRunList runs = {0};
    add_stores(arena, reader->host, &by_id, &runs);
    for (size_t i = 0; i < logged.count; i++) {
        if (map_get(&by_id, items[i].run.agent_id) == &items[i]) /* a log may be begun anew */
            LIST_PUSH(arena, &runs, items[i]);
    }
    if (runs.count)
        qsort(runs.items, runs.count, sizeof(PastRun), compare_starts);
    return runs;
}

bool past_run_find(const AuditReader *reader, PastRunList runs, Str id_start, PastRun *found,
                   Error *error)
{
    Arena *arena = reader->arena;
    size_t count = 0;
    FOR_EACH (const PastRun, run, runs) {
        if (id_start.length ? !str_has_prefix(run->run.agent_id, id_start) : run->undone_id.length)
            continue;
        *found = *run;
        count++;
    }
    if (count > 1 && id_start.length)
        return fail(arena, error, "%zu runs have an id that starts with '%.*s'; give more of it",
                    count, STR_ARG(id_start));
    if (count)
        return true;
    if (reader->failures.count)
        return fail_with(error, reader->failures.items[0]);
    if (id_start.length)
        fail(arena, error,
             "no run has an id that starts with '%.*s'; see 'sentinel-env review --list'",
             STR_ARG(id_start));
    else
        fail(arena, error, "there has been no run yet");
    return fail_as(error, ERROR_CODE_MISSING);
}

Str past_run_lack(Arena *arena, const PastRun *past)
{
    const AuditRun *run = &past->run;
    if (past->store.length)
        return STR_EMPTY;
    if (!run->folder.length)
        return STR("it has no store, and the audit log lacks it");
    if (str_is(run->keeping, KEEPING_OFF))
        return STR("it was started with --no-undo");
    if (!str_is(run->keeping, KEEPING_ON))
        return STR("it was not confined");
    if (!run->changed_files && (run->ended_us || past->is_live))
        return STR_EMPTY;
    return str_format(arena, "%sits store is not on this machine, where one lasts at most %d days",
                      run->changed_files ? "" : "it was killed before it changed anything, or ",
                      STORE_DAYS);
}
