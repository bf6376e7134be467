#include "guard/undo/companions.h"

#include "base/calendar.h"
#include "guard/undo/differences.h"
#include "platform/path.h"

#define GIT_FOLDER "/.git"
/* What says where the work stands, and what else may need an object. */
#define GIT_BRANCHES \
    "HEAD index logs/HEAD packed-refs refs/heads refs/stash reftable worktrees modules"
#define GIT_OTHER_HISTORY "objects refs logs"
/* These can be taken back whatever becomes of the history. */
#define GIT_SETTINGS "config hooks info"
#define BRANCHES_MOVED "its branches have moved, so the run's commits stay; --force takes yours too"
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

static bool hold(Step *step, Str group, Str obstacle)
{
    if (!step || !step_can_be_taken(step))
        return false;
    step->obstacle = obstacle;
    step->group = group;
    return true;
}

static Step *step_at(const UndoPlan *plan, Str path)
{
    return undo_plan_step(plan, inventory_find(&plan->store->inventory, path));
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

static bool is_in_any(Str folder, const char *parts, Str path)
{
    for (Str rest = str_from(parts), part; str_next_word(&rest, &part);) {
        if (path_is_within(part, path_below(folder, path)))
            return true;
    }
    return false;
}

/* What has been done to a repository since the run began. */
typedef enum Use { USE_NONE, USE_OF_OBJECTS, USE_OF_BRANCHES } Use;

/* An index says nothing of the branches, but one that we do not replace may name new objects. */
static Use find_use(const UndoPlan *plan, Str folder, Str path)
{
    Entry entry = entry_look(plan->arena, path);
    if (is_others_work(plan, path, &entry)) {
        const Step *step = step_at(plan, path);
        if (str_ends_with(path, "/index"))
            return step && step->is_due ? USE_NONE : USE_OF_OBJECTS;
        bool is_object = str_contains(str_skip(path, folder.length), "/objects/");
        return !is_object && is_in_any(folder, GIT_BRANCHES, path) ? USE_OF_BRANCHES
                                                                   : USE_OF_OBJECTS;
    }
    Use use = USE_NONE;
    FolderEntryList inner = {0};
    if (entry.kind == FILE_FOLDER)
        folder_list(plan->arena, path, &inner, NULL);
    for (size_t i = 0; i < inner.count && use != USE_OF_BRANCHES; i++) {
        Use found = find_use(plan, folder, path_join(plan->arena, path, inner.items[i].name));
        use = found > use ? found : use;
    }
    return use;
}

static Use use_of_repository(const UndoPlan *plan, Str folder, Group steps)
{
    Use use = USE_NONE;
    for (Str rest = STR(GIT_BRANCHES " " GIT_OTHER_HISTORY), part; str_next_word(&rest, &part);) {
        Use found = find_use(plan, folder, path_join(plan->arena, folder, part));
        use = found > use ? found : use;
    }
    FOR_EACH (Step *const, it, steps) {
        const Name *name = (*it)->name;
        bool is_stuck = (*it)->obstacle.length && difference_at(name) == DIFFERENCE_REAL;
        bool must_go = str_equal(name->path, folder) && !name->first;
        if ((is_stuck && (must_go || is_in_any(folder, GIT_BRANCHES, name->path))) ||
            (must_go && use))
            return USE_OF_BRANCHES;
        if (is_stuck && !use && is_in_any(folder, GIT_OTHER_HISTORY, name->path))
            use = USE_OF_OBJECTS;
    }
    return use;
}

/* More objects never hurt a repository, and fewer may. */
static bool hold_repository(const UndoPlan *plan, Str folder, Group steps)
{
    Step *first = steps.items[0];
    if (steps.count == 1 && companions_is_git_index(first) && first->name->phase == PHASE_DONE &&
        !name_is_as_left(first->name, &first->now))
        return first->is_due = false; /* it has only been refreshed since it was put back */
    bool must_go = str_equal(first->name->path, folder) && !first->name->first;
    Str head = str_concat(plan->arena, folder, STR("/HEAD"));
    if (entry_look(plan->arena, head).kind != FILE_REGULAR || (plan->request.forces && must_go))
        return false;
    Use use = use_of_repository(plan, folder, steps);
    bool has_held = false;
    for (size_t i = 0; use && i < steps.count; i++) {
        Step *step = steps.items[i];
        const Name *name = step->name;
        bool is_object = str_contains(str_skip(name->path, folder.length), "/objects/");
        if ((is_object && step->now.kind == FILE_MISSING) ||
            (!must_go && is_in_any(folder, GIT_SETTINGS, name->path)))
            continue;
        if (use == USE_OF_BRANCHES && !plan->request.forces)
            has_held |= hold(step, folder, STR(BRANCHES_MOVED));
        else if (is_object && !name->first && !name->moved_from)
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
            has_held |= hold(*step, database, STR("the database has been used since the run"));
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
        bool is_written = step_has_work(step) && (step->now.kind == FILE_REGULAR ||
                                                  name_before(step->name).kind == FILE_REGULAR);
        Str database = is_written ? database_of(plan->arena, step) : STR_EMPTY;
        if (database.length)
            has_held |= hold_database(plan, database, step);
    }
    return has_held;
}
