#include "guard/undo/differences.h"

void differences_pair_moves(Arena *scratch, Inventory *inventory)
{
    NameList *new_homes = ARENA_ARRAY(scratch, NameList, inventory->originals.count + 1);
    FOR_EACH (Name *const, it, inventory->names) {
        Name *name = *it;
        const Original *held = name->outcome.original;
        name->moved_to = name->moved_from = NULL;
        if (held && held != name->first && held->has_moved)
            LIST_PUSH(scratch, &new_homes[held->number], name);
    }
    FOR_EACH (Name *const, it, inventory->names) {
        Name *name = *it;
        NameList *homes = &new_homes[name->first ? name->first->number : 0];
        if (!homes->count || name->outcome.original == name->first)
            continue;
        name->moved_to = homes->items[--homes->count];
        name->moved_to->moved_from = name;
    }
}

static bool have_same_attributes(const Entry *left, const Entry *right)
{
    return left->mode == right->mode && left->user == right->user && left->group == right->group;
}

bool entries_are_alike(const Entry *left, const Entry *right)
{
    return left->kind == right->kind && have_same_attributes(left, right) &&
           str_equal(left->target, right->target) &&
           (left->kind != FILE_REGULAR ||
            (left->size == right->size && left->modified_ns == right->modified_ns));
}

bool name_is_as_left(const Name *name, const Entry *now)
{
    return !name->outcome.is_doubtful && entries_are_alike(&name->outcome.entry, now);
}

Difference difference_at(const Name *name)
{
    const Outcome *outcome = &name->outcome;
    const Entry *after = &outcome->entry;
    if (name->moved_to || name->moved_from)
        return DIFFERENCE_REAL;
    if (!name->first) {
        bool is_new = after->kind != FILE_MISSING && !(name->stays && after->kind == FILE_FOLDER);
        return is_new ? DIFFERENCE_REAL : DIFFERENCE_NONE;
    }
    const Entry *before = &name->first->entry;
    if (outcome->is_edited || before->kind != after->kind || before->kind == FILE_UNREACHABLE ||
        !have_same_attributes(before, after))
        return DIFFERENCE_REAL;
    if (before->kind != FILE_REGULAR)
        return str_equal(before->target, after->target) ? DIFFERENCE_NONE : DIFFERENCE_REAL;
    /* The same bytes in another file are a change where either has further names. */
    if (outcome->original != name->first &&
        (outcome->original || before->link_count > 1 || after->link_count > 1))
        return DIFFERENCE_REAL;
    return before->size == after->size && before->modified_ns != after->modified_ns
               ? DIFFERENCE_IN_TIME
               : DIFFERENCE_NONE;
}

Str difference_loss(const Name *name)
{
    const Original *original = name->first;
    const Outcome *home = name->moved_to ? &name->moved_to->outcome : &name->outcome;
    if (!original || original->has_copy || (home->original == original && !home->is_edited))
        return STR_EMPTY;
    if (original->loss.length || original->has_link || original->entry.kind != FILE_REGULAR)
        return original->loss;
    return name->phase == PHASE_DONE ? STR("an earlier undo took it out of the store")
                                     : STR("something outside the run replaced it");
}

static Change change_between(ChangeKind kind, const Name *old, const Name *new)
{
    Change change = {kind, new->path, old->path,
                     .is_agents_own = old->is_agents_own &&new->is_agents_own};
    if (kind != CHANGE_CREATED) {
        change.before = name_before(old);
        change.loss = difference_loss(old);
    }
    if (kind != CHANGE_DELETED)
        change.after = new->outcome.entry;
    change.is_edited = kind == CHANGE_CREATED || kind == CHANGE_DELETED || new->outcome.is_edited ||
                       (new->outcome.original &&new->outcome.original != old->first);
    return change;
}

void differences_add_changes(Arena *arena, const Name *name, ChangeList *changes)
{
    if (difference_at(name) != DIFFERENCE_REAL)
        return;
    FileKind kind = name->outcome.entry.kind;
    bool has_left = name->first && !name->moved_to;
    if (has_left && !name->moved_from && name->first->entry.kind == kind) {
        LIST_PUSH(arena, changes, change_between(CHANGE_CHANGED, name, name));
        return;
    }
    if (has_left)
        LIST_PUSH(arena, changes, change_between(CHANGE_DELETED, name, name));
    if (name->moved_from)
        LIST_PUSH(arena, changes, change_between(CHANGE_MOVED, name->moved_from, name));
    else if (kind != FILE_MISSING)
        LIST_PUSH(arena, changes, change_between(CHANGE_CREATED, name, name));
}
