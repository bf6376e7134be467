/* What a run changed, from its store: each path as the run found it and as it left it. A path that
 * ended as it began is no change, whatever happened to it between. Reading writes nothing. */
#pragma once

#include "platform/entry.h"

typedef enum ChangeKind { CHANGE_CREATED, CHANGE_CHANGED, CHANGE_MOVED, CHANGE_DELETED } ChangeKind;

/* Of one file, link or folder. A folder that was moved is deleted and created, and each file in it
 * is moved. A file that was moved over another is two changes: that one's deletion, and the move.
 */
typedef struct Change {
    ChangeKind kind;
    Str path;     /* absolute, without links */
    Str old_path; /* differs only for a move */
    Entry before;
    Entry after;

    /* A file that holds the earlier contents of a regular file. Empty where those did not change,
     * or are lost. */
    Str earlier_contents;
    bool is_edited; /* its contents, or what it links to, may differ; else only its attributes */

    Str loss;               /* why it cannot be undone, as a phrase; empty if it can */
    bool has_changed_since; /* the path is no longer as the run left it */
    bool is_undone;         /* but as it found it */
    bool is_agents_own;     /* an agent's history, login and the like: undone only when named */
} Change;

typedef LIST(Change) ChangeList;

typedef struct ChangeSet {
    ChangeList changes; /* by path, in byte order */
    bool was_killed;    /* so what it left is judged by the time of each last change */
    bool is_incomplete; /* the disk had no room even to note some changes */
} ChangeSet;

/* `store` is a PastRun's. For a run that is still alive, it gives the changes so far. */
bool changes_read(Arena *arena, Str store, ChangeSet *set, Error *error);
