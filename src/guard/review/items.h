/* Changes as a person would tell them: a folder that came, went or moved as a whole is one item. */
#pragma once

#include "guard/review/bearings.h"

/* In the order that they are shown. What is lost is also in one of the others. */
typedef enum Area { AREA_LOST, AREA_PROJECT, AREA_OUTSIDE, AREA_ROUTINE, AREA_COUNT } Area;

typedef struct Item {
    Area area;
    ChangeKind kind;
    Str path;     /* as shown, as is the next */
    Str old_path; /* of a move */
    bool is_folder;
    size_t files;         /* that it stands for; links count and folders do not */
    size_t lost_files;    /* of those, where it stands for several */
    const Change *change; /* NULL where it stands for several */
} Item;

typedef LIST(Item) ItemList;

/* By area, kind and folder, with a folder's own entries before those of the folders in it. Without
 * `folds`, each change is an item. */
ItemList items_of(Arena *arena, ChangeList changes, Bearings bearings, bool folds);
