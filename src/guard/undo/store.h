/* A run's store: a private folder with its inventory and the contents that it kept. Whoever writes
 * to one holds its lock. docs/undoing-a-run.md states the limits and the format. */
#pragma once

#include "guard/undo/inventory.h"
#include "platform/host.h"
#include "platform/store.h"

#define STORE_LIMIT_VARIABLE "SENTINEL_ENV_UNDO_LIMIT_MB"

enum { STORE_DAYS = 14, STORE_PULSE_MS = 250, STORE_MEGABYTE = 1024 * 1024 };

typedef struct StoreLabel {
    Str id;
    Str undone_id; /* for an `undo` */
    Str command;   /* redacted */
    Str folder;
    int64_t started_us;
} StoreLabel;

/* The part that is written over in place, which takes no room. */
typedef struct StorePulse {
    int64_t alive_us; /* when the run last showed that it lives */
    uint64_t bytes;
    bool is_incomplete;
} StorePulse;

typedef struct Store {
    Str folder; /* a real path */
    StoreLabel label;
    StorePulse pulse;
    Inventory inventory;

    bool is_writable;
    FolderLock lock;
    int file;
    uint64_t length;
    uint64_t reserved_length;
} Store;

typedef LIST(Store) StoreList;

/* The real path of the folder that holds every host's stores. Empty without a home. */
Str stores_root(Arena *arena, const Host *host);

/* In bytes, for all of this host's stores together. */
bool stores_limit(Arena *arena, const Host *host, uint64_t *limit, Error *error);

/* This host's, oldest first and without their inventories. One that cannot be read has only its
 * folder, id and times. */
StoreList stores_list(Arena *arena, const Host *host);

/* Removes those that are too old, or do not fit the limit beside later ones. Says how many. */
size_t stores_prune(Arena *arena, const Host *host, uint64_t limit);

/* Gives a store that has a label and an inventory its folder. Close it either way. */
bool store_create(Arena *arena, const Host *host, Store *store, Error *error);

/* Puts another inventory of the same originals in the place of its own, or changes nothing. */
bool store_replace_inventory(Arena *arena, Store *store, Inventory inventory);

bool store_read(Arena *arena, Str folder, Store *store, Error *error);

/* The same to add to it. It fails while the run, or an `undo` of it, is alive. */
bool store_open(Arena *arena, Str folder, Store *store, Error *error);

/* Appends the inventory's new records. After a failure they stay for the next try. 0 or an errno.
 */
int store_flush(Store *store);

/* Uses nothing of the store but its file, so another thread may call it. */
void store_write_pulse(const Store *store, StorePulse pulse);

void store_close(Store *store);

Str store_copy_path(Arena *arena, const Store *store, const Original *original);
Str store_link_path(Arena *arena, const Store *store, const Original *original);

/* Whichever of the two holds its contents; empty for neither. */
Str store_contents_path(Arena *arena, const Store *store, const Original *original);
