#include "guard/undo/keeping.h"

#include "base/calendar.h"
#include "guard/undo/differences.h"
#include "guard/undo/outcomes.h"
#include "platform/clock.h"
#include "platform/path.h"
#include "platform/thread.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>

/* No file takes more than one part of the limit, and the last part is for small files: a build's
 * output must not crowd out the sources. */
enum {
    PARTS = 5,
    SMALL_FILE = STORE_MEGABYTE,
    MOST_NAMES = 2 * 1000 * 1000,
    FEWEST_TO_FORGET = 512
};

enum { OWNER_LISTS = 0500 };

struct Keeping {
    KeepingConfig config;

    uv_mutex_t mutex; /* guards this group */
    Arena arenas[2];  /* the inventory is in one of them */
    Store store;
    size_t vacated_count;

    atomic_uint_fast64_t bytes;
    atomic_bool is_incomplete;

    uv_mutex_t pulse_mutex; /* apart, since a copy can take seconds */
    uv_cond_t has_ended;
    bool is_ending;
    bool has_thread;
    uv_thread_t thread;
};

/* One call of keeping_prepare. */
typedef struct Errand {
    Keeping *keeping;
    Inventory *inventory;
    Arena *scratch;
    Str trouble; /* the first */
} Errand;

Keeping *keeping_begin(Arena *arena, KeepingConfig config)
{
    Keeping *keeping = ARENA_NEW(arena, Keeping);
    keeping->config = config;
    keeping->store = (Store){.label = config.label, .inventory = inventory_new(keeping->arenas)};
    uv_mutex_init(&keeping->mutex);
    uv_mutex_init(&keeping->pulse_mutex);
    uv_cond_init(&keeping->has_ended);
    return keeping;
}

static StorePulse take_pulse(Keeping *keeping)
{
    return (StorePulse){clock_wall_us(), atomic_load(&keeping->bytes),
                        atomic_load(&keeping->is_incomplete)};
}

/* After a kill, this is how we tell the run's writes from later ones. */
static void beat(void *context)
{
    Keeping *keeping = context;
    uv_mutex_lock(&keeping->pulse_mutex);
    while (!keeping->is_ending) {
        if (uv_cond_timedwait(&keeping->has_ended, &keeping->pulse_mutex,
                              (uint64_t)STORE_PULSE_MS * NANOSECONDS_PER_MILLISECOND) != 0)
            store_write_pulse(&keeping->store, take_pulse(keeping));
    }
    uv_mutex_unlock(&keeping->pulse_mutex);
}

static void note_trouble(Errand *errand, Str path, Str cause)
{
    if (!errand->trouble.length)
        errand->trouble = str_format(errand->scratch, "%.*s cannot be kept for undo: %.*s",
                                     STR_ARG(path), STR_ARG(cause));
}

/* The inventory itself falls short. */
static void fall_short(Errand *errand, Str path, Str cause)
{
    Keeping *keeping = errand->keeping;
    note_trouble(errand, path, cause);
    if (!keeping->config.is_strict)
        atomic_store(&keeping->is_incomplete, true);
}

static Str describe_failure(int number)
{
    return number == ENOSPC ? STR("the disk is full") : str_from(strerror(number));
}

static bool ensure_store(Keeping *keeping, Arena *scratch, Error *error)
{
    if (keeping->store.is_writable)
        return true;
    if (!store_create(scratch, keeping->config.host, &keeping->store, error))
        return false;
    keeping->has_thread = thread_start(&keeping->thread, beat, keeping);
    return true;
}

/* Contents */

static Str lack_of_room(const Errand *errand, uint64_t size)
{
    uint64_t limit = errand->keeping->config.limit;
    if (size > limit / PARTS)
        return str_format(errand->scratch, "it is larger than %" PRIu64 " MB",
                          limit / PARTS / STORE_MEGABYTE);
    uint64_t room = size < SMALL_FILE ? limit : limit - limit / PARTS;
    if (atomic_load(&errand->keeping->bytes) + size <= room)
        return STR_EMPTY;
    return str_format(errand->scratch, "the store's %" PRIu64 " MB are used up",
                      limit / STORE_MEGABYTE);
}

static int copy_in(const Errand *errand, Str path, Original *original)
{
    Arena *scratch = errand->scratch;
    Str copy = store_copy_path(scratch, &errand->keeping->store, original);
    Str draft = str_concat(scratch, copy, STR(".new"));
    int number = entry_copy(scratch, path, draft);
    if (!number)
        number = entry_move(scratch, draft, copy);
    original->has_copy = !number;
    return number;
}

/* Returns why it could not. A file with further names keeps its link even beside a copy, as the
 * way back to those. */
static Str take_in(const Errand *errand, Str path, const Entry *entry, Original *original,
                   bool is_written)
{
    Keeping *keeping = errand->keeping;
    bool was_kept = original->has_copy || original->has_link;
    Error error = {0};
    if (!ensure_store(keeping, errand->scratch, &error))
        return error_describe(errand->scratch, &error);
    Str lack = was_kept ? STR_EMPTY : lack_of_room(errand, entry->size);
    if (lack.length)
        return lack;
    if (!is_written && (!original->has_copy || original->entry.link_count > 1))
        original->has_link = !entry_link(
            errand->scratch, path, store_link_path(errand->scratch, &keeping->store, original));
    int number = original->has_copy || (original->has_link && !is_written)
                     ? 0
                     : copy_in(errand, path, original);
    if (!number && !was_kept)
        atomic_fetch_add(&keeping->bytes, entry->size);
    return number ? describe_failure(number) : STR_EMPTY;
}

static void lose(Errand *errand, Str path, Original *original, Str cause)
{
    note_trouble(errand, path, cause);
    if (!errand->keeping->config.is_strict && !original->loss.length)
        inventory_add_loss(errand->inventory, original, cause);
}

/* Names */

/* A path that is about to change, and what it holds now. */
typedef struct Spot {
    Str path;
    Name *name; /* NULL outside the scope */
    Entry entry;
    Original *original;
    bool is_shut; /* its folder may not be entered, so the call will fail */
} Spot;

static void keep_contents(Errand *errand, const Spot *spot, bool is_written)
{
    Original *original = spot->original;
    /* After `ln A B; rm A`, a link of ours would show in B's count, and gzip for one refuses that.
     */
    is_written |= original && original->entry.link_count == 1 && spot->entry.link_count > 1 &&
                  !original->has_link;
    if (!original || spot->entry.kind != FILE_REGULAR || original->loss.length ||
        (is_written ? original->has_copy : original->has_link))
        return;
    Str cause = take_in(errand, spot->path, &spot->entry, original, is_written);
    if (cause.length)
        lose(errand, spot->path, original, cause);
}

static Role role_of(const Errand *errand, Str path)
{
    const Scope *scope = errand->keeping->config.scope;
    return scope ? scope_role(scope, path) : ROLE_KEPT;
}

/* `~/.local` may have been made only for a cache in it, which `undo` leaves. */
static void let_folders_stay(const Errand *errand, Str path)
{
    Name *folder;
    while (role_of(errand, path = path_parent(path)) == ROLE_KEPT &&
           (folder = inventory_find(errand->inventory, path)) && !folder->first && !folder->stays)
        inventory_add_stay(errand->inventory, folder);
}

static bool is_in_closed_folder(Arena *scratch, Str path)
{
    Str folder = path_parent(path);
    return entry_look(scratch, folder).kind == FILE_FOLDER &&
           entry_look(scratch, str_concat(scratch, folder, STR("/."))).kind == FILE_UNREACHABLE;
}

static Spot visit(Errand *errand, Str path, Intent intent)
{
    Inventory *inventory = errand->inventory;
    Role role = role_of(errand, path);
    Spot spot = {path, inventory_find(inventory, path)};
    if (role != ROLE_KEPT && inventory->names.count)
        let_folders_stay(errand, path);
    if (spot.name)
        spot.name->is_vacated = spot.name->is_settled = false;
    bool is_runs_own = spot.name && !spot.name->first && !spot.name->newcomer;
    if (intent < INTENT_MOVE && (role > ROLE_AGENTS_OWN || is_runs_own))
        return spot;
    if (intent != INTENT_MAKE)
        spot.entry = entry_look(errand->scratch, path);
    spot.is_shut =
        spot.entry.kind == FILE_UNREACHABLE && is_in_closed_folder(errand->scratch, path);
    if (role > ROLE_AGENTS_OWN || spot.is_shut)
        return spot;
    if (!spot.name && inventory->names.count >= MOST_NAMES) {
        fall_short(errand, path, STR("the run has changed too many paths"));
        return spot;
    }
    if (!spot.name)
        spot.name = inventory_add_name(inventory, path, &spot.entry, role == ROLE_AGENTS_OWN);
    spot.original = inventory_identify(inventory, spot.name, &spot.entry);
    Original *first = spot.name->first;
    if (spot.entry.kind == FILE_UNREACHABLE && first && !first->has_copy)
        lose(errand, path, first, STR("it could not be reached"));
    return spot;
}

/* What is at `from` will be at `to` as well, or instead. Outside the scope nobody follows it. */
static void follow(Errand *errand, const Spot *from, const Spot *to)
{
    if (!from->original || from->entry.kind == FILE_FOLDER)
        return;
    if (to->name)
        inventory_add_newcomer(errand->inventory, to->name, from->original);
    else
        keep_contents(errand, from, true);
}

static void flush(Errand *errand, Str path)
{
    Error error = {0};
    int number = 0;
    if (!errand->inventory->records.length)
        return;
    if (!ensure_store(errand->keeping, errand->scratch, &error))
        fall_short(errand, path, error_describe(errand->scratch, &error));
    else if ((number = store_flush(&errand->keeping->store)))
        fall_short(errand, path, describe_failure(number));
}

/* A folder can be moved by one who may not enter it. Its mode is noted first, in case we are
 * killed. */
static bool open_if_closed(Errand *errand, const Spot *spot)
{
    if (spot->entry.kind != FILE_FOLDER || !(~spot->entry.mode & OWNER_LISTS))
        return false;
    flush(errand, spot->path);
    return !entry_set_mode(errand->scratch, spot->path, spot->entry.mode | OWNER_LISTS);
}

static void follow_tree(Errand *errand, const Spot *from, const Spot *to)
{
    Arena *scratch = errand->scratch;
    const Scope *scope = errand->keeping->config.scope;
    follow(errand, from, to);
    if (from->entry.kind != FILE_FOLDER ||
        (scope && !scope_keeps_within(scope, from->path) && !scope_keeps_within(scope, to->path)))
        return;
    FolderEntryList entries = {0};
    bool has_opened_from = open_if_closed(errand, from);
    bool has_opened_to = open_if_closed(errand, to);
    if (!folder_list(scratch, from->path, &entries, NULL) && from->name && from->name->first)
        lose(errand, from->path, from->name->first, STR("it could not be listed"));
    FOR_EACH (const FolderEntry, entry, entries) {
        Spot inner_from = visit(errand, path_join(scratch, from->path, entry->name), INTENT_MOVE);
        Spot inner_to = visit(errand, path_join(scratch, to->path, entry->name), INTENT_MOVE);
        follow_tree(errand, &inner_from, &inner_to);
    }
    if (has_opened_from)
        entry_set_mode(scratch, from->path, from->entry.mode);
    if (has_opened_to)
        entry_set_mode(scratch, to->path, to->entry.mode);
}

static void prepare(Errand *errand, Intent intent, Str path, Str new_path)
{
    Spot spot = visit(errand, path, intent);
    if (spot.name && !spot.name->first && (intent == INTENT_REMOVE || intent == INTENT_MOVE)) {
        spot.name->is_vacated = true;
        errand->keeping->vacated_count++;
    }
    if (intent == INTENT_WRITE || intent == INTENT_REMOVE)
        keep_contents(errand, &spot, intent == INTENT_WRITE);
    if (intent < INTENT_MOVE)
        return;
    Spot new_spot = visit(errand, new_path, intent);
    if (spot.is_shut || new_spot.is_shut || path_is_within(path, new_path) ||
        path_is_within(new_path, path))
        return; /* the kernel refuses that, or does nothing */
    follow_tree(errand, &spot, &new_spot);
    if (intent == INTENT_SWAP)
        follow_tree(errand, &new_spot, &spot);
    else if (new_spot.original != spot.original)
        keep_contents(errand, &new_spot, false);
}

/* Or a long run's lock files and drafts would fill the memory. */
static void forget_vacated(Keeping *keeping, Arena *scratch)
{
    Store *store = &keeping->store;
    if (keeping->vacated_count < FEWEST_TO_FORGET + store->inventory.names.count / 2 ||
        !store->is_writable)
        return;
    keeping->vacated_count = 0;
    Arena *old = store->inventory.arena;
    Arena *new = &keeping->arenas[old == keeping->arenas];
    Inventory inventory = inventory_without_vacated(new, scratch, &store->inventory);
    uv_mutex_lock(&keeping->pulse_mutex);
    store->pulse = take_pulse(keeping);
    arena_free(store_replace_inventory(scratch, store, inventory) ? old : new);
    uv_mutex_unlock(&keeping->pulse_mutex);
}

Str keeping_prepare(Keeping *keeping, Arena *scratch, Intent intent, Str path, Str new_path)
{
    Errand errand = {keeping, &keeping->store.inventory, scratch};
    uv_mutex_lock(&keeping->mutex);
    forget_vacated(keeping, scratch);
    prepare(&errand, intent, path, new_path);
    flush(&errand, path);
    uv_mutex_unlock(&keeping->mutex);
    return errand.trouble;
}

/* The end */

static KeepingTally count(Keeping *keeping)
{
    KeepingTally tally = {.is_incomplete = atomic_load(&keeping->is_incomplete),
                          keeping->store.is_writable};
    Arena scratch = {0};
    differences_pair_moves(&scratch, &keeping->store.inventory);
    FOR_EACH (Name *const, name, keeping->store.inventory.names) {
        ChangeList changes = {0};
        differences_add_changes(&scratch, *name, &changes);
        FOR_EACH (const Change, change, changes) {
            bool is_folder =
                change->before.kind == FILE_FOLDER || change->after.kind == FILE_FOLDER;
            tally.changed += !change->is_agents_own && !is_folder;
            tally.lost += !change->is_agents_own && change->loss.length;
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return tally;
}

KeepingTally keeping_settle(Keeping *keeping)
{
    uv_mutex_lock(&keeping->mutex);
    outcomes_glance(&keeping->store, INT64_MAX);
    FOR_EACH (Name *const, name, keeping->store.inventory.names)
        (*name)->is_settled = (*name)->outcome.entry.kind != FILE_UNREACHABLE;
    KeepingTally tally = count(keeping);
    uv_mutex_unlock(&keeping->mutex);
    return tally;
}

KeepingTally keeping_end(Keeping *keeping)
{
    Store *store = &keeping->store;
    uv_mutex_lock(&keeping->pulse_mutex);
    keeping->is_ending = true;
    uv_cond_signal(&keeping->has_ended);
    uv_mutex_unlock(&keeping->pulse_mutex);
    if (keeping->has_thread)
        uv_thread_join(&keeping->thread);

    outcomes_seal(store, INT64_MAX);
    if (store->is_writable) {
        if (!store_flush(store) && store->inventory.names.count < MOST_NAMES)
            atomic_store(&keeping->is_incomplete, false); /* there is room again */
        /* Past the limit, the store would be the first to go. */
        if (atomic_fetch_add(&keeping->bytes, store->length) + store->length >
            keeping->config.limit)
            atomic_store(&keeping->bytes, keeping->config.limit);
        store_write_pulse(&keeping->store, take_pulse(keeping));
    }
    KeepingTally tally = count(keeping);
    store_close(store);
    arena_free(store->inventory.arena);
    uv_cond_destroy(&keeping->has_ended);
    uv_mutex_destroy(&keeping->pulse_mutex);
    uv_mutex_destroy(&keeping->mutex);
    return tally;
}
