#include "guard/review/items.h"

#include "base/map.h"
#include "platform/path.h"

#include <stdlib.h>

/* A new folder with no more files than this is told file by file. */
enum { FEW_FILES = 4 };

/* One that was created or deleted. */
typedef struct Folder {
    size_t files;   /* that were so too, at any depth; counted for the topmost only */
    bool has_moves; /* files came into it or left it */
} Folder;

typedef struct Folding {
    Arena *arena;
    Bearings bearings;
    Map created; /* Folders by path, as is the next */
    Map deleted;
    Map folded; /* the items that stand for several changes */
    LIST(Item *) items;
} Folding;

static bool is_folder(const Change *change)
{
    return (change->kind == CHANGE_DELETED ? change->before : change->after).kind == FILE_FOLDER;
}

static Map *folders_like(Folding *folding, const Change *change)
{
    if (change->kind == CHANGE_CREATED)
        return &folding->created;
    return change->kind == CHANGE_DELETED ? &folding->deleted : NULL;
}

/* The end of a whole repository is no routine. */
static Str routine_place(const Folding *folding, const Change *change)
{
    Str place = bearings_routine_place(folding->bearings, change);
    bool is_history = str_ends_with(place, "/.git");
    return is_history && map_get(&folding->deleted, place) ? STR_EMPTY : place;
}

static Area area_of(const Folding *folding, const Change *change)
{
    if (routine_place(folding, change).length)
        return AREA_ROUTINE;
    bool is_inside = bearings_in_project(folding->bearings, change->path) &&
                     bearings_in_project(folding->bearings, change->old_path);
    return is_inside ? AREA_PROJECT : AREA_OUTSIDE;
}

/* Goes up from a moved file's two paths for as long as a whole folder went the same way. */
static void widen_move(const Folding *folding, Str *from, Str *to)
{
    while (str_equal(path_name(*from), path_name(*to)) &&
           map_get(&folding->deleted, path_parent(*from)) &&
           map_get(&folding->created, path_parent(*to))) {
        *from = path_parent(*from);
        *to = path_parent(*to);
    }
}

static void mark_end_of_move(const Map *folders, Str path)
{
    for (Folder *folder; (folder = map_get(folders, path_parent(path))) && !folder->has_moves;
         path = path_parent(path))
        folder->has_moves = true;
}

/* The highest folder that came or went with the path and with nothing else, or the path itself. */
static Str topmost(const Map *folders, Str path)
{
    for (const Folder *above; (above = map_get(folders, path_parent(path))) && !above->has_moves;)
        path = path_parent(path);
    return path;
}

static void survey(Folding *folding, ChangeList changes)
{
    FOR_EACH (const Change, change, changes) {
        Map *folders = folders_like(folding, change);
        if (folders && is_folder(change))
            *map_slot(folding->arena, folders, change->path) = ARENA_NEW(folding->arena, Folder);
    }
    FOR_EACH (const Change, change, changes) {
        if (change->kind != CHANGE_MOVED)
            continue;
        mark_end_of_move(&folding->deleted, change->old_path);
        mark_end_of_move(&folding->created, change->path);
    }
    FOR_EACH (const Change, change, changes) {
        const Map *folders = folders_like(folding, change);
        Folder *top = folders ? map_get(folders, topmost(folders, change->path)) : NULL;
        if (top && !is_folder(change) && area_of(folding, change) != AREA_ROUTINE)
            top->files++;
    }
}

static Item *add_item(Folding *folding, Item item)
{
    Arena *arena = folding->arena;
    item.path = bearings_show(arena, folding->bearings, item.path);
    if (item.old_path.length)
        item.old_path = bearings_show(arena, folding->bearings, item.old_path);
    Item *added = ARENA_NEW(arena, Item);
    *added = item;
    LIST_PUSH(arena, &folding->items, added);
    return added;
}

static void add_alone(Folding *folding, Area area, ChangeKind kind, const Change *change)
{
    add_item(folding,
             (Item){area, kind, change->path, kind == CHANGE_MOVED ? change->old_path : STR_EMPTY,
                    is_folder(change), .files = !is_folder(change), .change = change});
}

static void add_within(Folding *folding, Item folder, const Change *change)
{
    Str key = str_format(folding->arena, "%d %d %zu %.*s%.*s", folder.area, folder.kind,
                         folder.path.length, STR_ARG(folder.path), STR_ARG(folder.old_path));
    void **slot = map_slot(folding->arena, &folding->folded, key);
    Item *item = *slot ? *slot : (*slot = add_item(folding, folder));
    item->files += !is_folder(change);
    item->lost_files += change->loss.length > 0;
}

static void fold_move(Folding *folding, Area area, const Change *change)
{
    Item folder = {area, CHANGE_MOVED, change->path, change->old_path, .is_folder = true};
    widen_move(folding, &folder.old_path, &folder.path);
    if (str_equal(folder.path, change->path)) {
        add_alone(folding, area, CHANGE_MOVED, change);
        return;
    }
    add_within(folding, folder, change);
    if (change->is_edited)
        add_alone(folding, area, CHANGE_CHANGED, change);
}

static void fold_coming_or_going(Folding *folding, Area area, const Change *change)
{
    const Map *folders = folders_like(folding, change);
    Str path = topmost(folders, change->path);
    const Folder *top = map_get(folders, path);
    const Folder *above = map_get(folders, path_parent(path));
    bool goes_without_saying = top && (top->has_moves || (above && !top->files));
    bool is_few = top && change->kind == CHANGE_CREATED && top->files && top->files <= FEW_FILES;
    if (top && !goes_without_saying && !is_few)
        add_within(folding, (Item){area, change->kind, path, .is_folder = true}, change);
    else if (!is_folder(change))
        add_alone(folding, area, change->kind, change);
}

static void fold(Folding *folding, const Change *change)
{
    Area area = area_of(folding, change);
    if (area == AREA_ROUTINE) {
        Str place = routine_place(folding, change);
        bool holds_it = place.length < change->path.length;
        if (!is_folder(change))
            add_within(folding, (Item){area, change->kind, place, .is_folder = holds_it}, change);
    } else if (change->kind == CHANGE_CHANGED) {
        add_alone(folding, area, change->kind, change);
    } else if (change->kind == CHANGE_MOVED) {
        fold_move(folding, area, change);
    } else {
        fold_coming_or_going(folding, area, change);
    }
}

/* With the separator before every other byte, all that is below a folder stands together. */
static int compare_folders(Str left, Str right)
{
    size_t same = 0;
    while (same < left.length && same < right.length && left.data[same] == right.data[same])
        same++;
    if (same == left.length || same == right.length)
        return (left.length > right.length) - (left.length < right.length);
    if (left.data[same] == '/' || right.data[same] == '/')
        return left.data[same] == '/' ? -1 : 1;
    return (uint8_t)left.data[same] - (uint8_t)right.data[same];
}

static int compare_items(const void *left_item, const void *right_item)
{
    const Item *left = left_item;
    const Item *right = right_item;
    if (left->area != right->area)
        return (int)left->area - (int)right->area;
    if (left->kind != right->kind)
        return (int)right->kind - (int)left->kind; /* deletions first */
    int order = compare_folders(path_parent(left->path), path_parent(right->path));
    return order ? order : str_compare(left->path, right->path);
}

ItemList items_of(Arena *arena, ChangeList changes, Bearings bearings, bool folds)
{
    Folding folding = {arena, bearings};
    survey(&folding, changes);
    FOR_EACH (const Change, change, changes) {
        if (change->loss.length && !change->is_agents_own)
            add_alone(&folding, AREA_LOST, change->kind, change);
        if (folds)
            fold(&folding, change);
        else
            add_alone(&folding, area_of(&folding, change), change->kind, change);
    }
    ItemList items = {0};
    FOR_EACH (Item *const, item, folding.items)
        LIST_PUSH(arena, &items, **item);
    if (items.count)
        qsort(items.items, items.count, sizeof(Item), compare_items);
    return items;
}
