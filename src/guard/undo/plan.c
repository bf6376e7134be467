#include "guard/undo/plan.h"

#include "guard/undo/companions.h"
#include "guard/undo/differences.h"
#include "guard/undo/outcomes.h"
#include "platform/path.h"

#define CHANGED_SINCE "it has changed since the run"

static bool was_folder(const Step *step)
{
    return name_before(step->name).kind == FILE_FOLDER;
}

static bool is_right_below(const Step *step)
{
    return step->above && step->above->name->path.length == path_parent(step->name->path).length;
}

/* A copy will not do where none was made, or where the file has further names. */
static bool must_move_back(const Name *name)
{
    return name && name->moved_to && name->first->entry.kind == FILE_REGULAR &&
           (!name->first->has_copy || name->first->entry.link_count > 1);
}

/* Choosing */

static bool is_requested(const UndoRequest *request, const Name *name)
{
    FOR_EACH (const Str, path, request->paths) {
        if (path_is_within(*path, name->path))
            return true;
    }
    return !request->paths.count && !name->is_agents_own;
}

static bool choose(Step *step)
{
    if (!step || step->is_chosen || difference_at(step->name) == DIFFERENCE_NONE)
        return false;
    return step->is_chosen = true;
}

/* Says whether it chose any. */
static bool choose_needed(const UndoPlan *plan, Step *step)
{
    Step *above = step->above;
    bool has_chosen = above && above->is_chosen && !was_folder(above) && choose(step);
    if (!step->is_chosen)
        return false;
    for (Step *next = step; choose(next = undo_plan_step(plan, next->name->moved_to));)
        has_chosen = true;
    for (Step *next = step; choose(next = undo_plan_step(plan, next->name->moved_from));)
        has_chosen = true;
    for (; above && !above->leads_to_chosen; above = above->above) {
        above->leads_to_chosen = true;
        if (was_folder(above) && above->name->outcome.entry.kind != FILE_FOLDER)
            has_chosen |= choose(above);
    }
    return has_chosen;
}

UndoPlan undo_plan_choose(Arena *arena, Store *store, UndoRequest request)
{
    Inventory *inventory = &store->inventory;
    differences_pair_moves(arena, inventory);
    NameList names = inventory_sorted_names(arena, inventory);
    UndoPlan plan = {arena,
                     store,
                     request,
                     {ARENA_ARRAY(arena, Step, names.count), names.count},
                     ARENA_ARRAY(arena, Step *, names.count + 1)};
    for (size_t i = 0; i < names.count; i++) {
        Step *step = plan.by_number[names.items[i]->number] = &plan.steps.items[i];
        step->name = names.items[i];
        for (Str path = step->name->path; !step->above && path.length > path_root_length(path);)
            step->above =
                undo_plan_step(&plan, inventory_find(inventory, path = path_parent(path)));
        if (is_requested(&request, step->name))
            choose(step);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (Step, step, plan.steps)
            has_grown |= choose_needed(&plan, step);
    }
    return plan;
}

/* Surveying */

/* Two files can agree in size and time, as after a swap or `touch -r`. */
static bool is_as_before(const UndoPlan *plan, const Step *step)
{
    const Name *name = step->name;
    Entry before = name_before(name);
    if (name->phase == PHASE_OPENED || name->phase == PHASE_WRITING ||
        !entries_are_alike(&before, &step->now))
        return false;
    if (before.kind != FILE_REGULAR || !entries_are_alike(&before, &name->outcome.entry))
        return true;
    Str contents = store_contents_path(plan->arena, plan->store, name->first);
    return name->phase == PHASE_DONE &&
           (contents.length ? entry_has_same_bytes(plan->arena, contents, name->path)
                            : step->now.inode != name->outcome.entry.inode);
}

/* What an interrupted undo can have left: nothing, an older file, or the start of the right one. */
static bool is_half_done(const UndoPlan *plan, const Step *step)
{
    const Name *name = step->name;
    if (step->now.kind != FILE_REGULAR || !name->first)
        return step->now.kind == FILE_MISSING || step->now.kind == name_before(name).kind;
    return step->now.modified_ns <= outcomes_end(plan->store) ||
           step->now.modified_ns == name->first->entry.modified_ns ||
           entry_is_start_of(plan->arena, name->path,
                             store_contents_path(plan->arena, plan->store, name->first));
}

static bool is_ours_to_replace(const UndoPlan *plan, const Step *step)
{
    const Name *name = step->name;
    if (name_is_as_left(name, &step->now) || companions_is_git_index(step))
        return true;
    if (name->phase == PHASE_WRITING)
        return is_half_done(plan, step);
    bool is_same_folder = step->now.kind == FILE_FOLDER && name->outcome.entry.kind == FILE_FOLDER;
    return (name->phase == PHASE_OPENED || name->phase == PHASE_CLEARING) &&
           (is_same_folder || step->now.kind == FILE_MISSING);
}

Str step_waiting_place(Arena *arena, const Step *step, Str folder)
{
    return path_join(arena, folder,
                     str_format(arena, ".sentinel-env-undo-%zu", step->name->number));
}

static Str find_whereabouts(const UndoPlan *plan, const Step *step)
{
    const Name *name = step->name;
    bool is_under_way = name->phase != PHASE_UNTOUCHED && name->phase != PHASE_DONE;
    for (Str folder = name->path; is_under_way && folder.length > path_root_length(folder);) {
        Str place = step_waiting_place(plan->arena, step, folder = path_parent(folder));
        if (entry_look(plan->arena, place).kind == FILE_REGULAR)
            return place;
    }
    const Step *home = name->phase == PHASE_WRITING ? step : undo_plan_step(plan, name->moved_to);
    return home->is_due && home->now.kind == FILE_REGULAR ? home->name->path : STR_EMPTY;
}

static Str find_obstacle(const UndoPlan *plan, Step *step)
{
    const Name *name = step->name;
    const Original *first = name->first;
    Str loss = difference_loss(name);
    if (loss.length)
        return str_concat(plan->arena, STR("it was not kept: "), loss);
    if (!plan->request.forces && !is_ours_to_replace(plan, step))
        return STR(CHANGED_SINCE);
    if (must_move_back(name))
        step->whereabouts = find_whereabouts(plan, step);
    bool is_in_place = !name->moved_to && step->now.kind == FILE_REGULAR;
    if (first && first->entry.kind == FILE_REGULAR && !first->has_copy && !first->has_link &&
        !step->whereabouts.length && !is_in_place)
        return STR("it has been removed since the run, which made no copy");

    bool gets_folder = is_right_below(step) && step->above->is_due && was_folder(step->above);
    if (!first || step->now.kind != FILE_MISSING || gets_folder)
        return STR_EMPTY;
    FileKind kind = entry_look(plan->arena, path_parent(name->path)).kind;
    return kind == FILE_FOLDER || kind == FILE_UNREACHABLE ? STR_EMPTY : STR("its folder is gone");
}

static void add_strays(Arena *arena, Str path, FileKind kind, StrList *strays)
{
    FolderEntryList entries = {0};
    if (kind == FILE_FOLDER)
        folder_list(arena, path, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        add_strays(arena, path_join(arena, path, entry->name), entry->kind, strays);
    LIST_PUSH(arena, strays, path);
}

static bool must_go_as_folder(const Step *step)
{
    return step->now.kind == FILE_FOLDER && !was_folder(step);
}

static void find_strays(const UndoPlan *plan, Step *step)
{
    Arena *arena = plan->arena;
    FolderEntryList entries = {0};
    folder_list(arena, step->name->path, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str path = path_join(arena, step->name->path, entry->name);
        const Step *inner = undo_plan_step(plan, inventory_find(&plan->store->inventory, path));
        if (!inner || !inner->is_due)
            add_strays(arena, path, entry->kind, &step->strays);
    }
    if (step->strays.count && !plan->request.forces)
        step->obstacle = STR("it holds files that the run did not make");
}

static bool hold_back(const UndoPlan *plan, Step *step, const Step *cause)
{
    if (!step || !step_can_be_taken(step))
        return false;
    Str folder = plan->store->label.folder;
    Str path = cause->name->path;
    step->obstacle = str_concat(plan->arena, STR("it depends on "),
                                str_equal(path, folder) ? path : path_below(folder, path));
    return step->is_held_back = true;
}

/* Says whether it held back any. */
static bool spread_obstacle(const UndoPlan *plan, Step *step)
{
    Step *above = is_right_below(step) ? step->above : NULL;
    bool has_spread = above && above->obstacle.length && above->now.kind != FILE_FOLDER &&
                      step->name->first && hold_back(plan, step, above);
    if (!step->obstacle.length)
        return false;
    for (Step *next = step;
         hold_back(plan, next = undo_plan_step(plan, next->name->moved_to), step);)
        has_spread = true;
    for (Step *next = step;
         hold_back(plan, next = undo_plan_step(plan, next->name->moved_from), step);)
        has_spread = true;
    if (above && must_go_as_folder(above) && step->now.kind != FILE_MISSING)
        has_spread |= hold_back(plan, above, step);
    return has_spread;
}

static void look_at(const UndoPlan *plan, Step *step)
{
    const Name *name = step->name;
    step->now = entry_look(plan->arena, name->path);
    if (step->now.kind == FILE_UNREACHABLE) /* until its folder is opened */
        step->now = name->phase == PHASE_DONE ? name_before(name) : name->outcome.entry;
    if (plan->is_surveyed && !step_can_be_taken(step))
        return;
    step->is_due = step->is_chosen && !is_as_before(plan, step) &&
                   (difference_at(name) == DIFFERENCE_REAL || name_is_as_left(name, &step->now));
    step->whereabouts = STR_EMPTY;
    step->strays.count = 0;
}

void undo_plan_survey(UndoPlan *plan, void (*on_folder)(void *context, Step *step), void *context)
{
    FOR_EACH (Step, step, plan->steps) {
        look_at(plan, step);
        if (on_folder && step->now.kind == FILE_FOLDER)
            on_folder(context, step);
    }
    plan->is_surveyed = true;
    FOR_EACH (Step, step, plan->steps) {
        if (step_can_be_taken(step))
            step->obstacle = find_obstacle(plan, step);
        if (step_can_be_taken(step) && must_go_as_folder(step))
            find_strays(plan, step);
    }
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        FOR_EACH (Step, step, plan->steps)
            has_spread |= spread_obstacle(plan, step);
        has_spread = has_spread || companions_hold_together(plan);
    }
}

/* Showing */

static void add_change(const UndoPlan *plan, ChangeList *changes, ChangeKind kind, const Step *old,
                       const Step *new)
{
    const Outcome *outcome = &old->name->outcome;
    Change change = {kind, new->name->path, old->name->path};
    if (kind != CHANGE_CREATED)
        change.before = kind == CHANGE_MOVED ? outcome->entry : old->now;
    if (kind != CHANGE_DELETED)
        change.after = name_before(new->name);
    change.is_edited = outcome->is_edited || outcome->original != new->name->first ||
                       kind == CHANGE_CREATED || kind == CHANGE_DELETED;
    LIST_PUSH(plan->arena, changes, change);
}

static bool will_move_back(const UndoPlan *plan, const Name *name)
{
    return name && name->moved_to && step_can_be_taken(undo_plan_step(plan, name));
}

bool step_has_work(const Step *step)
{
    return step_can_be_taken(step) && difference_at(step->name) == DIFFERENCE_REAL;
}

ChangeList undo_plan_changes(const UndoPlan *plan)
{
    ChangeList changes = {0};
    FOR_EACH (const Step, step, plan->steps) {
        const Name *name = step->name;
        if (!step_has_work(step))
            continue;
        FOR_EACH (const Str, stray, step->strays)
            LIST_PUSH(plan->arena, &changes,
                      (Change){CHANGE_DELETED, *stray, *stray, entry_look(plan->arena, *stray)});
        bool loses = step->now.kind != FILE_MISSING && !will_move_back(plan, name->moved_from);
        if (loses && !name->moved_to && name_before(name).kind == step->now.kind) {
            add_change(plan, &changes, CHANGE_CHANGED, step, step);
            continue;
        }
        if (loses)
            add_change(plan, &changes, CHANGE_DELETED, step, step);
        if (name->moved_to)
            add_change(plan, &changes, CHANGE_MOVED, undo_plan_step(plan, name->moved_to), step);
        else if (name->first)
            add_change(plan, &changes, CHANGE_CREATED, step, step);
    }
    return changes;
}
