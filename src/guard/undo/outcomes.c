#include "guard/undo/outcomes.h"

#include "base/calendar.h"

int64_t outcomes_end(const Store *store)
{
    int64_t end_us = store->pulse.alive_us;
    if (!store->inventory.is_sealed || store->inventory.was_killed)
        end_us += (int64_t)2 * STORE_PULSE_MS * MICROSECONDS_PER_MILLISECOND;
    return end_us < INT64_MAX / NANOSECONDS_PER_MICROSECOND ? end_us * NANOSECONDS_PER_MICROSECOND
                                                            : INT64_MAX;
}

static bool is_edited(Arena *scratch, const Store *store, const Name *name, const Outcome *outcome)
{
    const Entry *now = &outcome->entry;
    const Original *original = outcome->original ? outcome->original : name->first;
    if (!original || now->kind != original->entry.kind || now->kind == FILE_FOLDER)
        return false;
    const Entry *then = &original->entry;
    if (now->kind != FILE_REGULAR)
        return !str_equal(now->target, then->target) ||
               (now->mode ^ then->mode) > ENTRY_PERMISSIONS;
    if (outcome->original && original->loss.length)
        return now->size != then->size || now->modified_ns != then->modified_ns;
    if (outcome->original && !original->has_copy)
        return false;
    return now->size != then->size ||
           !entry_has_same_bytes(scratch, store_contents_path(scratch, store, original),
                                 name->path);
}

/* What a SQLite database holds has then changed, and the next reader will write that into it. */
static bool has_journal(Arena *scratch, const Name *name, const Outcome *outcome)
{
    return name->first && name->first->has_copy && outcome->original == name->first &&
           entry_look(scratch, str_concat(scratch, name->path, STR("-wal"))).size > 0;
}

static Outcome find_outcome(Arena *scratch, const Store *store, const Name *name, int64_t end_ns)
{
    Outcome outcome = {entry_look(scratch, name->path)};
    outcome.original = inventory_identify(&store->inventory, name, &outcome.entry);
    outcome.is_edited =
        is_edited(scratch, store, name, &outcome) || has_journal(scratch, name, &outcome);
    /* A folder is touched by what happens in it. */
    outcome.is_doubtful = (outcome.entry.kind == FILE_FOLDER ? outcome.entry.born_ns
                                                             : outcome.entry.touched_ns) > end_ns;
    return outcome;
}

void outcomes_glance(Store *store, int64_t end_ns)
{
    Arena scratch = {0};
    FOR_EACH (Name *const, name, store->inventory.names) {
        if ((*name)->is_settled)
            continue;
        Outcome *outcome = &(*name)->outcome;
        *outcome = find_outcome(&scratch, store, *name, end_ns);
        if (outcome->entry.target.length)
            outcome->entry.target = str_copy(store->inventory.arena, outcome->entry.target);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static bool is_closed_folder(const Entry *entry)
{
    return entry->kind == FILE_FOLDER && (~entry->mode & ENTRY_OWNERS_RIGHTS & 0111);
}

static void look_behind_closed_folders(Store *store, int64_t end_ns)
{
    Arena scratch = {0};
    NameList names = inventory_sorted_names(&scratch, &store->inventory);
    NameList opened = {0};
    FOR_EACH (Name *const, it, names) {
        Name *name = *it;
        if (name->outcome.entry.kind == FILE_UNREACHABLE)
            name->outcome = find_outcome(store->inventory.arena, store, name, end_ns);
        const Entry *entry = &name->outcome.entry;
        if (is_closed_folder(entry) &&
            !entry_set_mode(&scratch, name->path, entry->mode | ENTRY_OWNERS_RIGHTS))
            LIST_PUSH(&scratch, &opened, name);
    }
    while (opened.count--) {
        const Name *name = opened.items[opened.count];
        entry_set_mode(&scratch, name->path, name->outcome.entry.mode);
    }
    arena_free(&scratch);
}

/* After a deletion that failed, or `ln A B; rm A`, our link would make the file's count wrong. */
static void release_if_alive(Arena *scratch, const Store *store, const Name *name)
{
    Original *original = name->outcome.original;
    if (original && original->has_link && original->entry.link_count == 1 &&
        !name->outcome.is_doubtful &&
        !entry_remove(scratch, store_link_path(scratch, store, original), false))
        original->has_link = false;
}

void outcomes_seal(Store *store, int64_t end_ns)
{
    Inventory *inventory = &store->inventory;
    bool was_killed = end_ns != INT64_MAX;
    outcomes_glance(store, end_ns);
    FOR_EACH (Name *const, name, inventory->names) {
        if ((*name)->outcome.entry.kind == FILE_UNREACHABLE) {
            look_behind_closed_folders(store, end_ns);
            break;
        }
    }
    /* A missing path needs no record, unless an interrupted sealing may have given it one. */
    FOR_EACH (Name *const, name, inventory->names) {
        if ((*name)->outcome.entry.kind != FILE_MISSING || was_killed)
            inventory_add_outcome(inventory, *name, (*name)->outcome);
    }
    inventory_add_seal(inventory, was_killed);
    if (!store->is_writable || store_flush(store))
        return;
    FOR_EACH (Name *const, name, inventory->names)
        release_if_alive(inventory->arena, store, *name);
}
