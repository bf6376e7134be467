/* The extension that carries our hook into Gemini. Concurrent runs share it. Each keeps a folder
 * inside it locked, so that a folder which can be locked is a dead run's, and the last run to leave
 * removes the extension with any folders that were made for it. */
#include "agents/folders.h"
#include "guard/adapters/gemini/gemini.h"
#include "guard/adapters/hook_entry.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/shared_home.h"

#define NOTE "gemini-home" /* in the run's folder */
#define RUNS "runs"        /* made first and removed last, so it also shows that this is ours */
#define MADE_EXTENSIONS "made-extensions-folder"
#define MADE_GEMINI "made-gemini-folder"

enum { LOCK_TIMEOUT_MS = 30000, NOTE_SIZE_LIMIT = 64 * 1024 };

static Str extension_folder(Arena *arena, const Agent *agent, Str home)
{
    Str settings = path_join(arena, home, str_from(agent->settings_folder));
    return path_join(arena, settings, STR(GEMINI_EXTENSIONS "/" HOOK_NAME));
}

static bool is_missing(Arena *arena, Str path)
{
    return file_link_status(arena, path).kind == FILE_MISSING;
}

static bool is_ours(Arena *arena, Str folder)
{
    FolderEntryList entries = {0};
    return file_link_status(arena, folder).kind == FILE_FOLDER &&
           (file_is_folder(arena, path_join(arena, folder, STR(RUNS))) ||
            (folder_list(arena, folder, &entries, NULL) && entries.count == 0));
}

static bool is_marked(Arena *arena, Str folder, const char *name)
{
    return folder.length && !is_missing(arena, path_join(arena, folder, str_from(name)));
}

static bool mark(Arena *arena, Str folder, const char *name, Error *error)
{
    return is_marked(arena, folder, name) ||
           file_write_atomically(arena, path_join(arena, folder, str_from(name)), STR_EMPTY,
                                 PERMISSIONS_PRIVATE, error);
}

/* Which of the folders above the extension were made for it. The extension is made after them and
 * removed before them, so each run keeps the marks in its notes too, in case it is killed between.
 */
typedef struct CreatedFolders {
    bool extensions;
    bool gemini;
} CreatedFolders;

static bool mark_made(Arena *arena, Str folder, CreatedFolders made, Error *error)
{
    return (!made.extensions || mark(arena, folder, MADE_EXTENSIONS, error)) &&
           (!made.gemini || mark(arena, folder, MADE_GEMINI, error));
}

static CreatedFolders add_marked(Arena *arena, Str folder, CreatedFolders made)
{
    return (CreatedFolders){made.extensions || is_marked(arena, folder, MADE_EXTENSIONS),
                            made.gemini || is_marked(arena, folder, MADE_GEMINI)};
}

static bool write_bundle(const AgentRun *run, Str folder, EventHookList hooks, Error *error)
{
    Arena *arena = run->arena;
    PlannedFileList files = {0};
    HookBundle bundle = {run->command.agent, folder, "gemini-extension.json", hooks};
    hook_entry_add_bundle(arena, &bundle, &files);
    FOR_EACH (const PlannedFile, file, files) {
        if (!folder_create(arena, path_parent(file->path), PERMISSIONS_PRIVATE, error) ||
            !file_write_atomically(arena, file->path, file->text, PERMISSIONS_PRIVATE, error))
            return false;
    }
    return true;
}

static bool install(const AgentRun *run, RunPlan *plan, Str folder, EventHookList hooks,
                    Error *error)
{
    Arena *arena = run->arena;
    if (!is_missing(arena, folder) && !is_ours(arena, folder)) {
        fail(arena, error, "is not our extension, and is in its way");
        return fail_in_file(error, folder);
    }
    Str extensions = path_parent(folder);
    CreatedFolders missing = {is_missing(arena, extensions),
                              is_missing(arena, path_parent(extensions))};
    CreatedFolders made = add_marked(arena, folder, missing);
    Str runs = path_join(arena, folder, STR(RUNS));
    Str own = path_join(arena, runs, str_concat(arena, shared_home_mark(arena, runs), run->id));
    FolderLock lock;
    if (!mark_made(arena, run->notes_folder, made, error) ||
        !folder_create(arena, own, PERMISSIONS_PRIVATE, error) ||
        !folder_lock(arena, own, 0, &lock, error))
        return false;
    LIST_PUSH(arena, &plan->locks, lock);
    return mark_made(arena, folder, made, error) && write_bundle(run, folder, hooks, error);
}

/* Runs take turns by locking the home: the one folder that they share and never remove. */
bool gemini_extension_join(const AgentRun *run, RunPlan *plan, EventHookList hooks, Error *error)
{
    Arena *arena = run->arena;
    const Agent *agent = run->command.agent;
    Str home = agent_home(arena, run->host, agent);
    FolderLock turn;
    if (!file_write_atomically(arena, path_join(arena, run->notes_folder, STR(NOTE)), home,
                               PERMISSIONS_PRIVATE, error) ||
        !folder_create(arena, home, PERMISSIONS_PRIVATE, error) ||
        !folder_lock(arena, home, LOCK_TIMEOUT_MS, &turn, error))
        return false;
    bool is_installed = install(run, plan, extension_folder(arena, agent, home), hooks, error);
    folder_unlock(&turn);
    return is_installed;
}

/* Removes the folders of dead runs, and says whether any other is left. */
static bool has_live_run(Arena *arena, Str runs, Str leaving)
{
    FolderEntryList entries = {0};
    folder_list(arena, runs, &entries, NULL);
    bool is_used = false;
    FOR_EACH (const FolderEntry, entry, entries) {
        Str folder = path_join(arena, runs, entry->name);
        Str id = str_skip(entry->name, str_find_last_char(entry->name, '@') + 1);
        if (entry->kind == FILE_FOLDER && !str_equal(id, leaving) &&
            shared_home_is_held(arena, folder))
            is_used = true;
        else
            folder_remove_if_empty(arena, folder);
    }
    return is_used;
}

static bool remove_extension(Arena *arena, Str folder, Error *error)
{
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str path = path_join(arena, folder, entry->name);
        if (!str_is(entry->name, RUNS) &&
            !(entry->kind == FILE_FOLDER ? folder_remove_tree(arena, path, error)
                                         : file_remove(arena, path, error)))
            return false;
    }
    return folder_remove_tree(arena, folder, error);
}

/* Both are empty for a run that has left no notes. */
typedef struct LeavingRun {
    Str id;
    Str notes_folder;
} LeavingRun;

static bool uninstall(Arena *arena, Str folder, LeavingRun leaving, Error *error)
{
    CreatedFolders noted = add_marked(arena, leaving.notes_folder, (CreatedFolders){0});
    CreatedFolders made = add_marked(arena, folder, noted);
    if (is_ours(arena, folder)) {
        if (has_live_run(arena, path_join(arena, folder, STR(RUNS)), leaving.id))
            return mark_made(arena, folder, made, error);
        if (leaving.notes_folder.length)
            mark_made(arena, leaving.notes_folder, made, NULL); /* a full disk must not stop us */
        if (!remove_extension(arena, folder, error))
            return false;
    }
    if (made.extensions)
        folder_remove_if_empty(arena, path_parent(folder));
    if (made.gemini)
        folder_remove_if_empty(arena, path_parent(path_parent(folder)));
    return true;
}

/* A home that was made for the runs may go with another that is leaving. */
static bool uninstall_in_turn(Arena *arena, const Agent *agent, Str home, LeavingRun leaving,
                              Error *error)
{
    FolderLock turn;
    if (!file_is_folder(arena, home))
        return true;
    Error failure;
    if (!folder_lock(arena, home, LOCK_TIMEOUT_MS, &turn, &failure))
        return failure.code == ERROR_CODE_MISSING || fail_with(error, failure);
    bool is_removed = uninstall(arena, extension_folder(arena, agent, home), leaving, error);
    folder_unlock(&turn);
    return is_removed;
}

bool gemini_extension_leave(Arena *arena, const Agent *agent, Str run_id, Str notes_folder,
                            Error *error)
{
    Str home;
    return !file_read(arena, path_join(arena, notes_folder, STR(NOTE)), NOTE_SIZE_LIMIT, &home,
                      NULL) ||
           !path_is_absolute(home) ||
           uninstall_in_turn(arena, agent, home, (LeavingRun){run_id, notes_folder}, error);
}

bool gemini_extension_remove_abandoned(Arena *arena, const Host *host, const Agent *agent,
                                       Error *error)
{
    return uninstall_in_turn(arena, agent, agent_home(arena, host, agent), (LeavingRun){0}, error);
}
