/* Keeping what is about to be lost, for a run or an `undo`. Any thread may call these.
 *
 * A file that loses a name gets another in the store, one that is written is copied first, and one
 * that is only moved is followed. Nothing is written before the first change. */
#pragma once

#include "guard/undo/scope.h"
#include "guard/undo/store.h"

/* What the log says of a run with a supervisor of its own. */
#define KEEPING_ON "kept"
#define KEEPING_OFF "off"

typedef enum Intent {
    INTENT_MAKE,  /* where the caller has just seen nothing */
    INTENT_TOUCH, /* to change its attributes, or to make it if it is missing */
    INTENT_WRITE,
    INTENT_REMOVE,
    INTENT_MOVE, /* to `new_path`, as are the next two */
    INTENT_SWAP,
    INTENT_LINK,
} Intent;

typedef struct KeepingConfig {
    const Host *host;
    StoreLabel label;
    const Scope *scope; /* NULL to keep everything */
    uint64_t limit;     /* in bytes */
    bool is_strict;     /* the caller will not go ahead with what could not be kept */
} KeepingConfig;

typedef struct KeepingTally {
    size_t changed; /* files and links, apart from an agent's own */
    size_t lost;
    bool is_incomplete; /* so the counts are too low */
    bool has_store;
} KeepingTally;

typedef struct Keeping Keeping;

/* What the config points to must outlive it. */
Keeping *keeping_begin(Arena *arena, KeepingConfig config);

/* Call it before the change, with real paths. Where something could not be kept, it says what and
 * why. */
Str keeping_prepare(Keeping *keeping, Arena *scratch, Intent intent, Str path, Str new_path);

/* For when the command is over but has left processes behind, and its user is back at work: each
 * path counts as left now, unless one of those sets out to change it again. */
KeepingTally keeping_settle(Keeping *keeping);

/* Notes how each path was left, and frees it. */
KeepingTally keeping_end(Keeping *keeping);
