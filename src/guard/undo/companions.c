#include "guard/undo/companions.h"

#include "base/calendar.h"
#include "guard/undo/differences.h"
#include "platform/path.h"

#define GIT_FOLDER "/.git"
#define GIT_HISTORY "HEAD packed-refs refs reftable logs objects worktrees modules"
#define SQLITE_SIGNATURE "SQLite format 3"

static const char *const database_endings[] = {"", "-wal", "-journal", "-shm"};

typedef LIST(Step *) Group;

/* Written since the run began, and neither by it nor by an undo of it. */
static bool is_others_work(const UndoPlan *plan, Str path, const Entry *entry)
{
    const Name *name = inventory_find(&plan->store->inventory, path);
    return entry->kind == FILE_REGULAR &&
           entry->modified_ns / NANOSECONDS_PER_MICROSECOND > plan->store->label.started_us &&
           !(name && (name_is_as_left(name, entry) || name->phase == PHASE_WRITING));
}

static bool hold(Step *step, Str obstacle, bool is_first)
{
    if (!step || !step_can_be_taken(step))
        return false;
    step->obstacle = obstacle;
    step->is_held_back = !is_first;
    return true;
}

/* Git */

/* The outermost that the path is in, or is; else empty. */
static Str git_folder_of(Str path)
{
    size_t start = str_find(path, STR(GIT_FOLDER "/"));
    if (start != STR_NOT_FOUND)
        return str_slice(path, 0, start + strlen(GIT_FOLDER));
    return str_ends_with(path, GIT_FOLDER) ? path : STR_EMPTY;
}

bool companions_is_git_index(const Step *step)
{
    Str path = step->name->path;
    return str_ends_with(path, "/index") && step->now.kind == FILE_REGULAR &&
           git_folder_of(path).length;
}

static bool holds_others_work(const UndoPlan *plan, Str path)
{
    Entry entry = entry_look(plan->arena, path);
    FolderEntryList inner = {0};
    if (entry.kind == FILE_FOLDER)
        folder_list(plan->arena, path, &inner, NULL);
    FOR_EACH (const FolderEntry, item, inner) {
        if (!str_is(item->name, "index") &&
            holds_others_work(plan, path_join(plan->arena, path, item->name)))
            return true;
    }
    return is_others_work(plan, path, &entry);
}

static bool has_history_moved_on(const UndoPlan *plan, Str folder)
{
    for (Str rest = STR(GIT_HISTORY), part; str_next_word(&rest, &part);) {
        if (holds_others_work(plan, path_join(plan->arena, folder, part)))
            return true;
    }
    return false;
}

/* More objects never hurt a repository, and fewer may. */
static bool hold_repository(const UndoPlan *plan, Str folder, Group steps)
{
    Step *first = steps.items[0];
    if (steps.count == 1 && companions_is_git_index(first) && first->name->phase == PHASE_DONE &&
        !name_is_as_left(first->name, &first->now))
        return first->is_due = false; /* it has only been refreshed since it was put back */
    bool has_obstacle = false;
    bool is_to_go = false;
    FOR_EACH (Step *const, step, steps) {
        has_obstacle |= (*step)->obstacle.length && difference_at((*step)->name) == DIFFERENCE_REAL;
        is_to_go |= str_equal((*step)->name->path, folder) && !(*step)->name->first;
    }
    if (entry_look(plan->arena, str_concat(plan->arena, folder, STR("/HEAD"))).kind !=
            FILE_REGULAR ||
        (plan->request.forces && is_to_go) ||
        (!has_obstacle && !has_history_moved_on(plan, folder)))
        return false;
    bool has_held = false;
    FOR_EACH (Step *const, it, steps) {
        Step *step = *it;
        bool is_object = str_contains(str_skip(step->name->path, folder.length), "/objects/");
        if (is_object && step->now.kind == FILE_MISSING)
            continue;
        if (!plan->request.forces)
            has_held |=
                hold(step, STR("git's history has changed since the run, so all of it stays"),
                     !has_held && difference_at(step->name) == DIFFERENCE_REAL);
        else if (is_object && !step->name->first && !step->name->moved_from)
            step->is_due = false;
    }
    return has_held;
}

static bool hold_repositories(UndoPlan *plan)
{
    Map groups = {0};
    StrList folders = {0};
    FOR_EACH (Step, step, plan->steps) {
        Str folder = step->is_due ? git_folder_of(step->name->path) : STR_EMPTY;
        if (!folder.length)
            continue;
        void **slot = map_slot(plan->arena, &groups, folder);
        if (!*slot) {
            *slot = ARENA_NEW(plan->arena, Group);
            LIST_PUSH(plan->arena, &folders, folder);
        }
        LIST_PUSH(plan->arena, (Group *)*slot, step);
    }
    bool has_held = false;
    FOR_EACH (const Str, folder, folders)
        has_held |= hold_repository(plan, *folder, *(Group *)map_get(&groups, *folder));
    return has_held;
}

/* SQLite */

static Step *step_at(const UndoPlan *plan, Str path)
{
    return undo_plan_step(plan, inventory_find(&plan->store->inventory, path));
}

/* The run may have written only to the journal, so the database itself need not have a step. */
static bool hold_database(const UndoPlan *plan, Str database, Step *member)
{
    Arena *arena = plan->arena;
    Group steps = {0};
    StrList newer = {0};
    bool has_obstacle = false;
    for (size_t i = 0; i < COUNT_OF(database_endings); i++) {
        Str path = str_concat(arena, database, str_from(database_endings[i]));
        Entry entry = entry_look(arena, path);
        Step *step = step_at(plan, path);
        LIST_PUSH(arena, &steps, step);
        has_obstacle |= step && step->obstacle.length;
        if (entry.size && is_others_work(plan, path, &entry) && !(step && step->is_due))
            LIST_PUSH(arena, &newer, path);
    }
    bool has_held = false;
    if (plan->request.forces && steps.items[0] == member && !member->strays.count)
        member->strays = newer;
    else if (has_obstacle || (newer.count && !plan->request.forces)) {
        FOR_EACH (Step *const, step, steps)
            has_held |= hold(*step, STR("the database has been used since the run"), !has_held);
    }
    return has_held;
}

static Str database_of(Arena *arena, const Step *step)
{
    Str path = step->name->path;
    for (size_t i = 1; i < COUNT_OF(database_endings); i++)
        str_take_suffix(&path, database_endings[i]);
    Str start;
    bool is_one = file_read_start(arena, path, sizeof SQLITE_SIGNATURE, &start, NULL) &&
                  str_starts_with(start, SQLITE_SIGNATURE);
    return is_one ? path : STR_EMPTY;
}

bool companions_hold_together(UndoPlan *plan)
{
    bool has_held = hold_repositories(plan);
    FOR_EACH (Step, step, plan->steps) {
        bool is_written =
            step_can_be_taken(step) && difference_at(step->name) == DIFFERENCE_REAL &&
            (step->now.kind == FILE_REGULAR || name_before(step->name).kind == FILE_REGULAR);
        Str database = is_written ? database_of(plan->arena, step) : STR_EMPTY;
        if (database.length)
            has_held |= hold_database(plan, database, step);
    }
    return has_held;
}
