#include "guard/undo/store.h"

#include "base/calendar.h"
#include "platform/clock.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "platform/shared_home.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define INVENTORY "inventory"
#define SIGNATURE "sentinel-env undo "
#define LINK_ENDING ".link"

enum {
    FORMAT = 1,
    DEFAULT_LIMIT_MB = 5 * 1024,
    LARGEST_LIMIT_MB = 1 << 30,
    LONGEST_COMMAND = 4096,
    LONGEST_HEAD = 16 * 1024,
    LONGEST_INVENTORY = 1 << 30,
    RESERVE = 256 * 1024, /* so that a full disk still lets us name what was lost */
    LOCK_WAIT_MS = 1000,
    SECONDS_IN_A_DAY = 24 * 60 * 60,
};

Str stores_root(Arena *arena, const Host *host)
{
    Str state = host_state_folder(arena, host);
    return state.length ? file_name_resolve(arena, state, STR("undo"), false) : STR_EMPTY;
}

static Str own_stores(Arena *arena, const Host *host)
{
    Str root = stores_root(arena, host);
    Str own = path_below(host_state_folder(arena, host), shared_home_own_state(arena, host));
    return root.length ? path_absolute(arena, root, own) : STR_EMPTY;
}

bool stores_limit(Arena *arena, const Host *host, uint64_t *limit, Error *error)
{
    Str typed = str_trim(environment_get(&host->environment, STORE_LIMIT_VARIABLE));
    uint64_t megabytes = DEFAULT_LIMIT_MB;
    if (typed.length && (!str_to_number(typed, &megabytes) || megabytes > LARGEST_LIMIT_MB))
        return fail(arena, error, STORE_LIMIT_VARIABLE " takes a whole number, not '%.*s'",
                    STR_ARG(typed));
    *limit = megabytes * STORE_MEGABYTE;
    return true;
}

/* The head: a line of fixed length with the pulse, then the label's fields, each ending in a NUL */

typedef struct PulseLine {
    char text[sizeof(SIGNATURE "1 00000000000000000000 00000000000000000000 0\n")];
} PulseLine;

static PulseLine pulse_line(StorePulse pulse)
{
    PulseLine line;
    snprintf(line.text, sizeof line.text, SIGNATURE "%d %020" PRIu64 " %020" PRIu64 " %d\n", FORMAT,
             (uint64_t)pulse.alive_us, pulse.bytes, pulse.is_incomplete);
    return line;
}

static Str head_of(Arena *arena, const Store *store)
{
    const StoreLabel *label = &store->label;
    Str command = str_slice(label->command, 0, LONGEST_COMMAND);
    return str_format(arena, "%s%" PRId64 "%c%.*s%c%.*s%c%.*s%c", pulse_line(store->pulse).text,
                      label->started_us, 0, STR_ARG(label->undone_id), 0, STR_ARG(command), 0,
                      STR_ARG(label->folder), 0);
}

static bool next_number(Str *rest, char separator, uint64_t *number)
{
    Str digits;
    return str_next_field(rest, separator, &digits) && str_to_number(digits, number) &&
           *number <= INT64_MAX / NANOSECONDS_PER_MICROSECOND;
}

static bool parse_head(Arena *arena, Str *text, Store *store, Error *error)
{
    uint64_t format, alive_us, is_incomplete, started_us;
    StoreLabel *label = &store->label;
    if (!str_take_prefix(text, SIGNATURE) || !next_number(text, ' ', &format))
        return fail(arena, error, "it is not the inventory of a run");
    if (format != FORMAT)
        return fail(arena, error, "it has format %" PRIu64 ", and this release knows only %d",
                    format, FORMAT);
    if (!next_number(text, ' ', &alive_us) || !next_number(text, ' ', &store->pulse.bytes) ||
        !next_number(text, '\n', &is_incomplete) || !next_number(text, '\0', &started_us) ||
        !str_next_field(text, '\0', &label->undone_id) ||
        !str_next_field(text, '\0', &label->command) || !str_next_field(text, '\0', &label->folder))
        return fail(arena, error, "its head is damaged");
    store->pulse.alive_us = (int64_t)alive_us;
    store->pulse.is_incomplete = is_incomplete;
    label->started_us = (int64_t)started_us;
    return true;
}

static Str inventory_path(Arena *arena, const Store *store)
{
    return path_join(arena, store->folder, STR(INVENTORY));
}

/* Reading */

static int compare_starts(const void *left, const void *right)
{
    int64_t first = ((const Store *)left)->label.started_us;
    int64_t second = ((const Store *)right)->label.started_us;
    return (first > second) - (first < second);
}

StoreList stores_list(Arena *arena, const Host *host)
{
    StoreList stores = {0};
    FolderEntryList entries = {0};
    Str parent = own_stores(arena, host);
    folder_list(arena, parent, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (entry->kind != FILE_FOLDER || !str_contains(entry->name, "-")) /* other hosts' */
            continue;
        Store store = {path_join(arena, parent, entry->name), {entry->name}};
        Str head = STR_EMPTY;
        file_read_start(arena, inventory_path(arena, &store), LONGEST_HEAD, &head, NULL);
        if (!parse_head(arena, &head, &store, NULL))
            store.label.started_us = store.pulse.alive_us =
                file_status(arena, store.folder).modified * MICROSECONDS_PER_SECOND;
        LIST_PUSH(arena, &stores, store);
    }
    if (stores.count)
        qsort(stores.items, stores.count, sizeof(Store), compare_starts);
    return stores;
}

/* Its inventory goes first, so that half a store is never taken for a whole one. */
static bool remove_unless_held(Arena *arena, Store *store)
{
    if (!folder_lock(arena, store->folder, 0, &store->lock, NULL))
        return false;
    bool is_removed = file_remove(arena, inventory_path(arena, store), NULL) &&
                      folder_remove_tree(arena, store->folder, NULL);
    folder_unlock(&store->lock);
    return is_removed;
}

size_t stores_prune(Arena *arena, const Host *host, uint64_t limit)
{
    int64_t oldest_us =
        clock_wall_us() - (int64_t)STORE_DAYS * SECONDS_IN_A_DAY * MICROSECONDS_PER_SECOND;
    StoreList stores = stores_list(arena, host);
    size_t count = 0;
    for (size_t i = stores.count; i-- > 0;) {
        Store *store = &stores.items[i];
        if (store->pulse.alive_us >= oldest_us && store->pulse.bytes <= limit)
            limit -= store->pulse.bytes;
        else
            count += remove_unless_held(arena, store);
    }
    return count;
}

static bool find_contents(Arena *arena, Store *store, Error *error)
{
    FolderEntryList entries = {0};
    if (!folder_list(arena, store->folder, &entries, error))
        return false;
    FOR_EACH (FolderEntry, entry, entries) {
        bool is_link = str_take_suffix(&entry->name, LINK_ENDING);
        uint64_t number;
        if (!str_to_number(entry->name, &number) || number - 1 >= store->inventory.originals.count)
            continue;
        Original *original = store->inventory.originals.items[number - 1];
        *(is_link ? &original->has_link : &original->has_copy) = true;
    }
    return true;
}

bool store_read(Arena *arena, Str folder, Store *store, Error *error)
{
    *store = (Store){folder, {path_name(folder)}, .inventory = inventory_new(arena)};
    Str path = inventory_path(arena, store);
    Str text;
    if (!file_read(arena, path, LONGEST_INVENTORY, &text, error))
        return false;
    Str records = text;
    size_t length;
    if (!parse_head(arena, &records, store, error) ||
        !inventory_parse(&store->inventory, records, &length, error))
        return fail_in_file(error, path);
    store->length = text.length - records.length + length;
    return find_contents(arena, store, error);
}

/* Writing */

static int write_at(int file, Str text, uint64_t offset)
{
    while (text.length) {
        uv_fs_t request;
        uv_buf_t piece = uv_buf_init((char *)text.data, (unsigned)text.length);
        int count = uv_fs_write(NULL, &request, file, &piece, 1, (int64_t)offset, NULL);
        if (count <= 0)
            return count ? -count : EIO;
        text = str_skip(text, (size_t)count);
        offset += (size_t)count;
    }
    return 0;
}

static bool fail_to_write(Arena *arena, Error *error, Str path, int number)
{
    fail(arena, error, "cannot be written: %s", strerror(number));
    return fail_in_file(error, path);
}

/* A descriptor, or a negated errno. */
static int open_to_write(Arena *arena, Str path, int flags)
{
    uv_fs_t request;
    return uv_fs_open(NULL, &request, system_path(arena, path), UV_FS_O_WRONLY | flags,
                      PERMISSIONS_PRIVATE, NULL);
}

static void close_file(int file)
{
    uv_fs_t request;
    uv_fs_close(NULL, &request, file, NULL);
}

/* Writes the head and the new records as a file that is there whole or not at all. */
static int write_anew(Arena *arena, Store *store)
{
    Str path = inventory_path(arena, store);
    Str draft = str_concat(arena, path, STR(".new"));
    int file = open_to_write(arena, draft, UV_FS_O_CREAT | UV_FS_O_TRUNC);
    if (file < 0)
        return -file;
    Str text = str_concat(arena, head_of(arena, store), buffer_text(&store->inventory.records));
    int number = write_at(file, text, 0);
    if (!number) {
        uv_fs_t request;
        number = -uv_fs_rename(NULL, &request, system_path(arena, draft), system_path(arena, path),
                               NULL);
    }
    if (number) {
        close_file(file);
        file_remove(arena, draft, NULL);
        return number;
    }
    store->file = file;
    store->length = store->reserved_length = text.length;
    store->inventory.records.length = 0;
    store_flush(store); /* for the reserve */
    return 0;
}

bool store_create(Arena *arena, const Host *host, Store *store, Error *error)
{
    Str parent = own_stores(arena, host);
    if (!parent.length)
        return fail(arena, error, "HOME is not set");
    if (!store->folder.length)
        store->folder = path_join(store->inventory.arena, parent, store->label.id);
    store->pulse.alive_us = clock_wall_us();
    if (!folder_create(arena, store->folder, PERMISSIONS_PRIVATE, error) ||
        !folder_lock(arena, store->folder, LOCK_WAIT_MS, &store->lock, error))
        return false;
    int number = write_anew(arena, store);
    store->is_writable = !number;
    if (!number)
        return true;
    folder_unlock(&store->lock);
    folder_remove_if_empty(arena, store->folder);
    return fail_to_write(arena, error, store->folder, number);
}

bool store_replace_inventory(Arena *arena, Store *store, Inventory inventory)
{
    Store new = *store;
    new.inventory = inventory;
    new.folder = str_copy(inventory.arena, store->folder);
    if (write_anew(arena, &new))
        return false;
    close_file(store->file);
    *store = new;
    return true;
}

bool store_open(Arena *arena, Str folder, Store *store, Error *error)
{
    FolderLock lock;
    *store = (Store){0};
    if (!folder_lock(arena, folder, LOCK_WAIT_MS, &lock, NULL))
        return fail(
            arena, error,
            "that run, something that it started or an undo of it is still going on; see 'sentinel-env ps'");
    bool is_read = store_read(arena, folder, store, error);
    store->lock = lock;
    store->file = is_read ? open_to_write(arena, inventory_path(arena, store), 0) : -1;
    store->is_writable = store->file >= 0;
    if (!store->is_writable)
        folder_unlock(&lock);
    return is_read && (store->is_writable || fail_to_write(arena, error, folder, -store->file));
}

int store_flush(Store *store)
{
    Buffer *records = &store->inventory.records;
    if (store->length + records->length + RESERVE / 2 > store->reserved_length) {
        store->reserved_length = store->length + records->length + RESERVE;
        entry_reserve(store->file, store->length, records->length + RESERVE);
    }
    int number = write_at(store->file, (Str){records->data, records->length}, store->length);
    if (!number) {
        store->length += records->length;
        records->length = 0;
    }
    return number;
}

void store_write_pulse(const Store *store, StorePulse pulse)
{
    PulseLine line = pulse_line(pulse);
    write_at(store->file, str_from(line.text), 0);
}

void store_close(Store *store)
{
    if (!store->is_writable)
        return;
    uv_fs_t request;
    uv_fs_ftruncate(NULL, &request, store->file, (int64_t)store->length, NULL);
    close_file(store->file);
    folder_unlock(&store->lock);
    store->is_writable = false;
}

Str store_copy_path(Arena *arena, const Store *store, const Original *original)
{
    return str_format(arena, "%.*s/%zu", STR_ARG(store->folder), original->number);
}

Str store_link_path(Arena *arena, const Store *store, const Original *original)
{
    return str_format(arena, "%.*s/%zu" LINK_ENDING, STR_ARG(store->folder), original->number);
}

Str store_contents_path(Arena *arena, const Store *store, const Original *original)
{
    if (original->has_copy)
        return store_copy_path(arena, store, original);
    return original->has_link ? store_link_path(arena, store, original) : STR_EMPTY;
}
