/* In order: open the folders that the run closed; put moved files aside; remove what must go, the
 * deepest first; make folders; bring the moved files home; write the rest; and close the folders.
 * Before each, the path's phase is noted, so that a later `undo` knows our half-done work from a
 * person's. */
#include "guard/undo/restore.h"

#include "guard/undo/differences.h"
#include "guard/undo/outcomes.h"
#include "platform/path.h"

enum { OWNER_READS_AND_WRITES = 0600 };

typedef struct Restorer {
    UndoPlan *plan;
    Store *store;
    Keeping *keeping;
    Arena scratch;
    int store_trouble;   /* an errno, after which nothing more is done */
    Str *homes;          /* by an original's number: a path at which that very file is in place */
    LIST(Step *) opened; /* folders, with the mode to go back to in `now` */
} Restorer;

static bool flush(Restorer *restorer)
{
    if (!restorer->store_trouble)
        restorer->store_trouble = store_flush(restorer->store);
    return !restorer->store_trouble;
}

static bool note_phase(Restorer *restorer, const Step *step, Phase phase)
{
    inventory_add_phase(&restorer->store->inventory, step->name, phase);
    return flush(restorer);
}

static bool succeeds(const Restorer *restorer, Step *step, int number)
{
    if (number && !step->obstacle.length)
        step->obstacle = str_copy(restorer->plan->arena, str_from(strerror(number)));
    return !number;
}

static bool keep(Restorer *restorer, Step *step, Intent intent, Str path, Str new_path)
{
    Str trouble = keeping_prepare(restorer->keeping, &restorer->scratch, intent, path, new_path);
    if (trouble.length)
        step->obstacle = str_copy(restorer->plan->arena, trouble);
    return !step->obstacle.length;
}

/* Folders */

static void open_folder(void *context, Step *step)
{
    Restorer *restorer = context;
    Name *name = step->name;
    bool was_left_open = name->phase == PHASE_OPENED && !step->is_due;
    bool is_closed = ~step->now.mode & ENTRY_OWNERS_RIGHTS;
    if (was_left_open)
        step->now.mode = name->outcome.entry.mode;
    else if (!is_closed || !(step->leads_to_chosen || step_can_be_taken(step)))
        return;
    /* Where it is not as the run left it, only this process knows the mode to go back to. */
    if (name_is_as_left(name, &step->now) && !note_phase(restorer, step, PHASE_OPENED))
        return;
    keeping_prepare(restorer->keeping, &restorer->scratch, INTENT_TOUCH, name->path, STR_EMPTY);
    entry_set_mode(&restorer->scratch, name->path, step->now.mode | ENTRY_OWNERS_RIGHTS);
    LIST_PUSH(restorer->plan->arena, &restorer->opened, step);
}

static void make_folder(Restorer *restorer, Step *step)
{
    Str path = step->name->path;
    Entry before = name_before(step->name);
    if (before.kind == FILE_FOLDER && note_phase(restorer, step, PHASE_WRITING) &&
        keep(restorer, step, INTENT_TOUCH, path, STR_EMPTY) && step->now.kind != FILE_FOLDER)
        succeeds(restorer, step, entry_make(&restorer->scratch, path, &before));
}

static void close_folders(Restorer *restorer)
{
    Arena *scratch = &restorer->scratch;
    size_t opened = restorer->opened.count;
    for (size_t i = restorer->plan->steps.count; i-- > 0; arena_reset(scratch)) {
        Step *step = &restorer->plan->steps.items[i];
        Entry before = name_before(step->name);
        bool was_opened = opened && restorer->opened.items[opened - 1] == step;
        opened -= was_opened;
        bool is_closed = false;
        if (step_can_be_taken(step) && !restorer->store_trouble)
            is_closed =
                before.kind == FILE_FOLDER &&
                succeeds(restorer, step, entry_set_attributes(scratch, step->name->path, &before));
        else if (was_opened)
            is_closed = !entry_set_mode(scratch, step->name->path, step->now.mode);
        if (is_closed)
            note_phase(restorer, step, PHASE_DONE);
    }
}

/* Clearing */

/* Writing to the file itself keeps its other names, and needs no right to its folder. */
static bool stays_in_place(const Step *step)
{
    const Name *name = step->name;
    if (step->now.kind != name_before(name).kind || step->now.kind == FILE_MISSING)
        return false;
    if (step->now.kind != FILE_REGULAR) /* a socket may have a server */
        return step->now.kind == FILE_FOLDER ||
               (name->outcome.original == name->first && !name->outcome.is_edited &&
                step->now.inode == name->outcome.entry.inode &&
                str_equal(step->now.target, name->first->entry.target));
    if (step->whereabouts.length)
        return str_equal(step->whereabouts, name->path);
    bool is_kept = name->first->has_copy || name->first->has_link;
    return !is_kept || difference_at(name) == DIFFERENCE_IN_TIME ||
           (name->outcome.original == name->first && step->now.inode == name->outcome.entry.inode);
}

static void announce(Restorer *restorer, Step *step)
{
    Name *name = step->name;
    bool is_written = stays_in_place(step) && step->now.kind != FILE_FOLDER;
    /* Writing a file by one name changes it under the others. */
    if (is_written && name->first->entry.link_count > 1)
        inventory_add_phase(&restorer->store->inventory, name, PHASE_WRITING);
    else if (name->phase != PHASE_WRITING)
        inventory_add_phase(&restorer->store->inventory, name, PHASE_CLEARING);
}

static void put_aside(Restorer *restorer, Step *step)
{
    const Name *name = step->name;
    if (!step->whereabouts.length || !str_equal(step->whereabouts, name->moved_to->path))
        return;
    Str folder = path_parent(name->path);
    for (const Step *above = step->above;
         above && above->now.kind != FILE_FOLDER && str_equal(above->name->path, folder);
         above = above->above)
        folder = path_parent(folder);
    Step *holder = undo_plan_step(restorer->plan, name->moved_to);
    Str place = step_waiting_place(restorer->plan->arena, step, folder);
    if (keep(restorer, step, INTENT_MOVE, step->whereabouts, place) &&
        succeeds(restorer, step, entry_move(&restorer->scratch, step->whereabouts, place))) {
        step->whereabouts = place;
        holder->now = (Entry){FILE_MISSING};
    } else {
        holder->obstacle = step->obstacle;
    }
}

static bool remove_entry(Restorer *restorer, Step *step, Str path, Intent intent)
{
    bool is_folder = entry_look(&restorer->scratch, path).kind == FILE_FOLDER;
    return keep(restorer, step, intent, path, STR_EMPTY) &&
           succeeds(restorer, step, entry_remove(&restorer->scratch, path, is_folder));
}

static void clear(Restorer *restorer, Step *step)
{
    FOR_EACH (const Str, stray, step->strays) {
        if (!remove_entry(restorer, step, *stray, INTENT_REMOVE))
            return;
    }
    if (step->now.kind == FILE_MISSING || stays_in_place(step))
        return;
    /* A link in our own store would count as one more name of a file that stays. */
    bool lives_on = step->now.link_count > 1 &&
                    inventory_identify(&restorer->store->inventory, step->name, &step->now);
    if (remove_entry(restorer, step, step->name->path, lives_on ? INTENT_WRITE : INTENT_REMOVE))
        step->now = (Entry){FILE_MISSING};
}

/* Writing */

static bool refill(Restorer *restorer, Step *step, const Entry *now)
{
    Arena *scratch = &restorer->scratch;
    Str path = step->name->path;
    Str copy = store_copy_path(scratch, restorer->store, step->name->first);
    if (entry_has_same_bytes(scratch, copy, path))
        return true;
    entry_set_mode(scratch, path, now->mode | OWNER_READS_AND_WRITES);
    if (keep(restorer, step, INTENT_WRITE, path, STR_EMPTY) &&
        succeeds(restorer, step, entry_refill(scratch, copy, path)))
        return true;
    entry_set_mode(scratch, path, now->mode);
    return false;
}

/* The file that belongs at that path is there. */
static void finish_file(Restorer *restorer, Step *step, bool is_fresh_copy)
{
    Arena *scratch = &restorer->scratch;
    const Name *name = step->name;
    const Original *original = name->first;
    Entry wanted = original->entry;
    Entry now = entry_look(scratch, name->path);
    if (original->has_copy && !is_fresh_copy && !refill(restorer, step, &now))
        return;
    /* Contents that the run did not write may have been written by someone else. */
    const Name *last_home = name->moved_to ? name->moved_to : name;
    bool is_later = now.modified_ns > outcomes_end(restorer->store) &&
                    now.modified_ns != last_home->outcome.entry.modified_ns;
    if (!original->has_copy && !is_fresh_copy && (now.size != wanted.size || is_later))
        wanted.modified_ns = now.modified_ns;
    if (succeeds(restorer, step, entry_set_attributes(scratch, name->path, &wanted)) &&
        note_phase(restorer, step, PHASE_DONE))
        restorer->homes[original->number] = name->path;
}

static void bring_home(Restorer *restorer, Step *step)
{
    Str path = step->name->path;
    bool is_aside = step->whereabouts.length && !str_equal(step->whereabouts, path);
    if (!is_aside && step->now.kind != FILE_REGULAR)
        return;
    if (!note_phase(restorer, step, PHASE_WRITING))
        return;
    if (is_aside
            ? keep(restorer, step, INTENT_MOVE, step->whereabouts, path) &&
                  succeeds(restorer, step, entry_move(&restorer->scratch, step->whereabouts, path))
            : keep(restorer, step, INTENT_TOUCH, path, STR_EMPTY))
        finish_file(restorer, step, false);
}

/* A path at which the very file still is; empty for none. */
static Str find_itself(Restorer *restorer, const Original *original)
{
    Arena *scratch = &restorer->scratch;
    Str link = store_link_path(scratch, restorer->store, original);
    /* Otherwise it has been edited by another name, which we must not undo. */
    bool is_ours = original->has_link &&
                   (!original->has_copy ||
                    entry_look(scratch, link).modified_ns <= outcomes_end(restorer->store));
    return is_ours ? link : restorer->homes[original->number];
}

/* A copy leaves the store whole, for `review --diff` and another `undo`. But only the file itself
 * has its other names and, unless we are root, another's ownership. */
static void write_file(Restorer *restorer, Step *step)
{
    Arena *scratch = &restorer->scratch;
    const Original *original = step->name->first;
    Str path = step->name->path;
    Str itself = find_itself(restorer, original);
    bool is_wanted = original->entry.link_count > 1 ||
                     original->entry.user != entry_look(scratch, restorer->store->folder).user;
    bool is_linked = is_wanted && itself.length && !entry_link(scratch, itself, path);
    int number =
        is_linked
            ? 0
            : entry_copy(scratch, store_contents_path(scratch, restorer->store, original), path);
    if (number && itself.length && !entry_link(scratch, itself, path))
        is_linked = true; /* it is unreadable, or there is no room */
    if (is_linked || succeeds(restorer, step, number))
        finish_file(restorer, step, !is_linked);
}

static void write_entry(Restorer *restorer, Step *step)
{
    Arena *scratch = &restorer->scratch;
    Str path = step->name->path;
    Entry before = name_before(step->name);
    if (before.kind == FILE_FOLDER || step->name->phase == PHASE_DONE)
        return;
    if (before.kind == FILE_MISSING) {
        note_phase(restorer, step, PHASE_DONE);
        return;
    }
    if (!note_phase(restorer, step, PHASE_WRITING) ||
        !keep(restorer, step, INTENT_TOUCH, path, STR_EMPTY))
        return;
    if (before.kind == FILE_REGULAR)
        write_file(restorer, step);
    else if ((stays_in_place(step) ||
              succeeds(restorer, step, entry_make(scratch, path, &before))) &&
             succeeds(restorer, step, entry_set_attributes(scratch, path, &before)))
        note_phase(restorer, step, PHASE_DONE);
}

/* Files with several names */

static void find_homes(Restorer *restorer)
{
    FOR_EACH (const Step, step, restorer->plan->steps) {
        const Name *name = step->name;
        if (!name->first || step->is_due || step->now.kind != FILE_REGULAR)
            continue;
        if ((name->outcome.original == name->first && name_is_as_left(name, &step->now)) ||
            (name->phase == PHASE_DONE && entries_are_alike(&name->first->entry, &step->now)))
            restorer->homes[name->first->number] = name->path;
    }
}

/* Once a file has all its names again, the store's is one too many. */
static void release_links(Restorer *restorer)
{
    Arena *scratch = &restorer->scratch;
    FOR_EACH (const Step, step, restorer->plan->steps) {
        const Name *name = step->name;
        if (name->first && name->outcome.original != name->first && name->phase != PHASE_DONE)
            restorer->homes[name->first->number] = STR_EMPTY;
    }
    FOR_EACH (Original *const, original, restorer->store->inventory.originals) {
        Str home = restorer->homes[(*original)->number];
        if (!home.length || !(*original)->has_link)
            continue;
        Str link = store_link_path(scratch, restorer->store, *original);
        if (entry_look(scratch, link).inode == entry_look(scratch, home).inode)
            entry_remove(scratch, link, false);
        arena_reset(scratch);
    }
}

typedef enum Order { SHALLOWEST_FIRST, DEEPEST_FIRST } Order;

static void take_each(Restorer *restorer, void (*take)(Restorer *, Step *), Order order)
{
    size_t count = restorer->plan->steps.count;
    for (size_t i = 0; i < count && !restorer->store_trouble; i++) {
        Step *step = &restorer->plan->steps.items[order == DEEPEST_FIRST ? count - 1 - i : i];
        if (step_can_be_taken(step))
            take(restorer, step);
        arena_reset(&restorer->scratch);
    }
    flush(restorer);
}

bool undo_restore(UndoPlan *plan, Keeping *keeping, Error *error)
{
    Store *store = plan->store;
    Restorer restorer = {plan, store, keeping,
                         .homes =
                             ARENA_ARRAY(plan->arena, Str, store->inventory.originals.count + 1)};
    undo_plan_survey(plan, open_folder, &restorer);
    find_homes(&restorer);
    take_each(&restorer, announce, SHALLOWEST_FIRST);
    take_each(&restorer, put_aside, SHALLOWEST_FIRST);
    take_each(&restorer, clear, DEEPEST_FIRST);
    take_each(&restorer, make_folder, SHALLOWEST_FIRST);
    take_each(&restorer, bring_home, SHALLOWEST_FIRST);
    take_each(&restorer, write_entry, SHALLOWEST_FIRST);
    release_links(&restorer);
    close_folders(&restorer);
    arena_free(&restorer.scratch);
    if (!restorer.store_trouble)
        return true;
    fail(plan->arena, error, "cannot be written: %s; make room, and run it again",
         strerror(restorer.store_trouble));
    return fail_in_file(error, store->folder);
}
