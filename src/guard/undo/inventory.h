/* What a store knows: the paths that a run set out to change, and what it found and left at each.
 *
 * It holds states and no operations, so it does not matter whether a call then failed, or the run
 * was killed before it. Each addition is also put in `records`, to be appended to the store, and
 * inventory_parse makes the same additions from those. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "platform/entry.h"

/* A file, link or folder from before the run, under however many names. */
typedef struct Original {
    size_t number; /* from 1, as is a Name's */
    Entry entry;
    Str loss; /* why its contents were not kept */

    bool has_moved; /* or been given a further name */

    /* Not recorded: the store's files say so. With neither, and no loss, the run has left its
     * contents alone. */
    bool has_copy;
    bool
        has_link; /* the store holds the very file, which the run may still write by another name */
} Original;

/* How far an `undo` has come with a path. Between the first and the last, it was interrupted. */
typedef enum Phase {
    PHASE_UNTOUCHED,
    PHASE_OPENED,   /* a folder, whose mode is ours for now */
    PHASE_CLEARING, /* that too, or what the run left may be gone */
    PHASE_WRITING,  /* what belongs there may be half made */
    PHASE_DONE,
} Phase;

typedef struct Outcome {
    Entry entry;
    Original *original; /* that is there, if any */
    bool is_edited;     /* its contents are not that one's, or else those of the path's first */
    bool is_doubtful;   /* it has changed since the run was killed, so this is not the run's */
} Outcome;

typedef struct Name {
    size_t number;
    Str path;
    Original *first;    /* NULL where nothing was */
    Original *newcomer; /* the last that was to be moved or linked here */
    bool is_agents_own;
    bool stays; /* a new folder that leads to what is not undone */
    Outcome outcome;
    Phase phase;

    /* The rest is not recorded. */
    bool is_vacated;         /* the run made it, and last set out to remove it */
    bool is_settled;         /* its outcome stands, though the run goes on */
    struct Name *moved_to;   /* where `first` went; see differences_pair_moves */
    struct Name *moved_from; /* where the outcome's original came from */
} Name;

typedef LIST(Name *) NameList;

typedef struct Inventory {
    Arena *arena;
    Buffer records;
    LIST(Original *) originals;
    NameList names;
    Map by_path;
    Map by_inode;
    bool is_sealed;  /* every name has its outcome */
    bool was_killed; /* so it was sealed later, by `undo` */
} Inventory;

Inventory inventory_new(Arena *arena);

Name *inventory_find(const Inventory *inventory, Str path);

/* The original that `entry`, found at that name, is; or NULL. */
Original *inventory_identify(const Inventory *inventory, const Name *name, const Entry *entry);

/* `entry` is what is there now. Texts are copied, here and below. */
Name *inventory_add_name(Inventory *inventory, Str path, const Entry *entry, bool is_agents_own);

void inventory_add_newcomer(Inventory *inventory, Name *name, Original *original);
void inventory_add_stay(Inventory *inventory, Name *name);
void inventory_add_loss(Inventory *inventory, Original *original, Str loss);
void inventory_add_outcome(Inventory *inventory, Name *name, Outcome outcome);
void inventory_add_seal(Inventory *inventory, bool was_killed);
void inventory_add_phase(Inventory *inventory, Name *name, Phase phase);

/* An unsealed inventory again, without the vacated names at which nothing is. */
Inventory inventory_without_vacated(Arena *arena, Arena *scratch, const Inventory *old);

/* Reads whole records, and says how long they are together: a killed writer may leave a piece.
 */
bool inventory_parse(Inventory *inventory, Str text, size_t *length, Error *error);

/* By path, so that a folder comes before what is in it. */
NameList inventory_sorted_names(Arena *arena, const Inventory *inventory);

static inline Entry name_before(const Name *name)
{
    return name->first ? name->first->entry : (Entry){FILE_MISSING};
}
