#include "guard/undo/changes.h"

#include "guard/undo/differences.h"
#include "guard/undo/outcomes.h"
#include "platform/shared_home.h"

static void look_again(Arena *arena, const Store *store, const Name *name, Change *change)
{
    const Name *old = change->kind == CHANGE_MOVED ? name->moved_from : name;
    if (change->is_edited && change->before.kind == FILE_REGULAR)
        change->earlier_contents = store_contents_path(arena, store, old->first);
    Entry now = entry_look(arena, name->path);
    change->has_changed_since = now.kind != FILE_UNREACHABLE && !name_is_as_left(name, &now);
    Entry before = name_before(name);
    change->is_undone = change->has_changed_since && entries_are_alike(&before, &now);
}

bool changes_read(Arena *arena, Str folder, ChangeSet *set, Error *error)
{
    Store store;
    bool is_live = shared_home_is_held(arena, folder);
    if (!store_read(arena, folder, &store, error))
        return false;
    Inventory *inventory = &store.inventory;
    *set = (ChangeSet){.was_killed = !is_live && (!inventory->is_sealed || inventory->was_killed),
                       .is_incomplete = store.pulse.is_incomplete};
    if (!inventory->is_sealed)
        outcomes_glance(&store, is_live ? INT64_MAX : outcomes_end(&store));
    differences_pair_moves(arena, inventory);
    NameList names = inventory_sorted_names(arena, inventory);
    FOR_EACH (Name *const, name, names) {
        size_t index = set->changes.count;
        differences_add_changes(arena, *name, &set->changes);
        for (; index < set->changes.count; index++)
            look_again(arena, &store, *name, &set->changes.items[index]);
    }
    return true;
}
