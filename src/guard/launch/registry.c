#include "guard/launch/registry.h"

#include "formats/json.h"
#include "formats/json_writer.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/private.h"
#include "platform/shared_home.h"
#include "platform/spare_folder.h"

#include <stdlib.h>
#include <uv.h>

#define RUNS "runs"
#define RECORD "record"

enum {
    RECORD_LIMIT = 1024 * 1024,
    LOCK_WAIT_MS = 1000,
    MOST_ATTEMPTS = 5,
    PERMISSIONS_RECORD = 0600
};

RunEntry registry_new_entry(Arena *arena, const Host *host, Str agent_id, Str command)
{
    return (RunEntry){
        .agent_id = agent_id,
        .process_id = host->process_id,
        .started = host->now,
        .command = command,
        .working_directory = host->working_directory,
        .bootstrap = path_join(arena, host_temporary_folder(arena, host),
                               str_concat(arena, STR(BOOTSTRAP_PREFIX), agent_id)),
    };
}

static Str encode(Arena *arena, const RunEntry *entry)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_integer(&json, "pid", entry->process_id);
    json_integer(&json, "started", entry->started);
    json_string(&json, "command", entry->command);
    json_string(&json, "folder", entry->working_directory);
    json_string(&json, "confinement", entry->confinement);
    json_end_object(&json);
    /* After the JSON and as it is, because a path need not be UTF-8. */
    buffer_format(&out, "\n%.*s", STR_ARG(entry->bootstrap));
    return buffer_text(&out);
}

static bool read_record(Arena *arena, RunEntry *entry)
{
    Str text;
    if (!file_read(arena, path_join(arena, entry->folder, STR(RECORD)), RECORD_LIMIT, &text, NULL))
        return false;
    str_cut(text, "\n", &text, &entry->bootstrap);
    const Value *record = json_parse(arena, text, JSON_STRICT, NULL);
    entry->process_id = (int)value_integer_or(value_get(record, "pid"), 0);
    entry->started = value_integer_or(value_get(record, "started"), 0);
    entry->command = value_text(value_get(record, "command"));
    entry->working_directory = value_text(value_get(record, "folder"));
    entry->confinement = value_text(value_get(record, "confinement"));
    return record != NULL;
}

static bool enter_below(Arena *arena, Str base, RunEntry *entry, Error *error)
{
    entry->folder = path_join(arena, path_join(arena, base, STR(RUNS)), entry->agent_id);
    Str record = path_join(arena, entry->folder, STR(RECORD));
    /* Until it is locked, another process may take the folder for a dead run's and remove it. */
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (!folder_create(arena, entry->folder, PERMISSIONS_PRIVATE, error))
            return false;
        if (!folder_lock(arena, entry->folder, LOCK_WAIT_MS, &entry->lock, error))
            continue;
        if (private_file_create(arena, record, encode(arena, entry), error))
            return true;
        registry_leave(arena, entry, NULL);
    }
    folder_remove_if_empty(arena, entry->folder);
    return false;
}

bool registry_enter(Arena *arena, const Host *host, RunEntry *entry, Error *error)
{
    Str state = shared_home_own_state(arena, host);
    Str spare;
    return (state.length && enter_below(arena, state, entry, NULL)) ||
           (spare_folder_claim(arena, host, &spare, error) &&
            enter_below(arena, spare, entry, error));
}

Str registry_questions_folder(Arena *arena, const RunEntry *entry)
{
    return path_join(arena, entry->folder, STR(QUESTIONS_FOLDER));
}

void registry_take_over(Arena *arena, RunEntry *entry)
{
    entry->process_id = (int)uv_os_getpid();
    file_write_atomically(arena, path_join(arena, entry->folder, STR(RECORD)), encode(arena, entry),
                          PERMISSIONS_RECORD, NULL);
}

static void list_below(Arena *arena, Str base, RunEntryList *entries)
{
    Str runs = path_join(arena, base, STR(RUNS));
    FolderEntryList listing;
    if (!base.length || !folder_list(arena, runs, &listing, NULL))
        return;
    FOR_EACH (const FolderEntry, item, listing) {
        if (item->kind == FILE_FOLDER)
            LIST_PUSH(arena, entries,
                      (RunEntry){item->name, .folder = path_join(arena, runs, item->name)});
    }
}

/* A shared state folder has runs of its own from 0.1.0, and from the host that serves it. One whose
 * temporary folder is here is this host's. */
static void list_unmarked(Arena *arena, Str state, RunEntryList *entries)
{
    RunEntryList unmarked = {0};
    list_below(arena, state, &unmarked);
    FOR_EACH (RunEntry, entry, unmarked) {
        if (read_record(arena, entry) && file_is_folder(arena, entry->bootstrap) &&
            !path_may_be_shared(arena, entry->bootstrap))
            LIST_PUSH(arena, entries, *entry);
    }
}

static RunEntryList list_all(Arena *arena, const Host *host)
{
    RunEntryList entries = {0};
    Str state = host_state_folder(arena, host);
    Str own = shared_home_own_state(arena, host);
    list_below(arena, own, &entries);
    if (!str_equal(own, state))
        list_unmarked(arena, state, &entries);
    Str spare = spare_folder_path(arena, host);
    if (private_folder_is_ours(arena, spare))
        list_below(arena, spare, &entries);
    return entries;
}

static int compare_by_start(const void *left_item, const void *right_item)
{
    const RunEntry *left = left_item;
    const RunEntry *right = right_item;
    if (left->started != right->started)
        return left->started < right->started ? -1 : 1;
    return (left->process_id > right->process_id) - (left->process_id < right->process_id);
}

RunEntryList registry_live(Arena *arena, const Host *host)
{
    RunEntryList all = list_all(arena, host);
    RunEntryList live = {0};
    FOR_EACH (RunEntry, entry, all) {
        if (folder_lock(arena, entry->folder, 0, &entry->lock, NULL))
            registry_release(entry);
        else if (read_record(arena, entry))
            LIST_PUSH(arena, &live, *entry);
    }
    if (live.count)
        qsort(live.items, live.count, sizeof(RunEntry), compare_by_start);
    return live;
}

RunEntryList registry_claim_dead(Arena *arena, const Host *host)
{
    RunEntryList all = list_all(arena, host);
    RunEntryList dead = {0};
    FOR_EACH (RunEntry, entry, all) {
        if (!folder_lock(arena, entry->folder, 0, &entry->lock, NULL))
            continue;
        /* An empty one may belong to a run that is about to lock it, and will try again. */
        if (folder_remove_if_empty(arena, entry->folder) || !file_is_folder(arena, entry->folder)) {
            registry_release(entry);
            continue;
        }
        read_record(arena, entry);
        LIST_PUSH(arena, &dead, *entry);
    }
    return dead;
}

bool registry_leave(Arena *arena, RunEntry *entry, Error *error)
{
    bool is_removed = folder_remove_tree(arena, entry->folder, error);
    registry_release(entry);
    return is_removed;
}

void registry_release(RunEntry *entry)
{
    folder_unlock(&entry->lock);
}
