#include "guard/review/review.h"

#include "guard/undo/scope.h"
#include "platform/file_name.h"

static void add_caveat(Arena *arena, Review *review, Str sentence)
{
    str_list_add_once(arena, &review->caveats, sentence);
}

static void read_store(Arena *arena, Review *review)
{
    ChangeSet set = {0};
    Error error = {0};
    review->lack = past_run_lack(arena, &review->past);
    if (review->past.store.length && !changes_read(arena, review->past.store, &set, &error))
        review->lack =
            str_concat(arena, STR("its store cannot be read: "), error_describe(arena, &error));
    review->changes = set.changes;
    if (set.was_killed)
        add_caveat(arena, review,
                   STR("It was killed, so what it left is judged by when each file last changed."));
    if (set.is_incomplete)
        add_caveat(
            arena, review,
            STR("The disk was full, so some changes are missing here and cannot be undone."));
}

/* The same places as a store would have had. */
static void take_logged_files(Arena *arena, const Host *host, Review *review)
{
    Scope scope = scope_detect(arena, host, review->past.run.folder);
    FOR_EACH (Change, change, review->activity.files) {
        change->path = change->old_path = file_name_resolve(arena, STR_EMPTY, change->path, true);
        change->is_agents_own = scope_role(&scope, change->path) == ROLE_AGENTS_OWN;
        if (scope_keeps(&scope, change->path))
            LIST_PUSH(arena, &review->changes, *change);
    }
    add_caveat(arena, review,
               str_format(arena, "No diff and no undo, as %.*s.", STR_ARG(review->lack)));
    add_caveat(
        arena, review,
        STR("Files are as logged: 'changed' is any write that was allowed, even to a new file."));
    if (!review->activity.has_kernel_records && !review->past.run.keeping.length)
        add_caveat(
            arena, review,
            STR("Missing: whatever no hook or proxy saw, such as the files that a shell line changed."));
}

static void add_log_caveats(const AuditReader *reader, Review *review)
{
    Arena *arena = reader->arena;
    FOR_EACH (const AuditGap, gap, review->activity.gaps)
        add_caveat(arena, review,
                   str_format(arena, "Some commands, hosts and denials were not logged because %s.",
                              gap_cause_text(gap->cause)));
    FOR_EACH (const Error, failure, reader->failures)
        add_caveat(arena, review,
                   str_format(arena, "The log cannot be read to its end: %s.",
                              error_describe(arena, failure).data));
}

bool review_read(AuditReader *reader, Str id_start, Review *review, Error *error)
{
    Arena *arena = reader->arena;
    *review = (Review){0};
    PastRunList runs = past_runs_list(reader);
    if (!past_run_find(reader, runs, id_start, &review->past, error))
        return false;
    const AuditRun *run = &review->past.run;
    review->bearings = bearings_of(arena, reader->host, run->folder);
    read_store(arena, review);
    review->activity = activity_read(reader, run->agent_id, review->lack.length > 0);
    if (review->lack.length)
        take_logged_files(arena, reader->host, review);
    add_log_caveats(reader, review);
    FOR_EACH (const PastRun, other, runs) {
        if (str_equal(other->undone_id, run->agent_id))
            review->undo_id = other->run.agent_id;
    }
    return true;
}
