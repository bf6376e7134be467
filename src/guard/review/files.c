#include "guard/review/files.h"

#include "base/utf8.h"
#include "formats/abridge.h"
#include "guard/review/items.h"
#include "guard/secrets/telltales.h"
#include "platform/path.h"

enum {
    NAMES_IN_A_LINE = 4,
    MANY_ITEMS = 100, /* more in one folder were hardly written by hand */
    FOLDER_WIDTH = 30,
};

static const char *const titles[] = {
    [AREA_LOST] = "Cannot be undone",
    [AREA_PROJECT] = "In the project",
    [AREA_OUTSIDE] = "Outside the project",
    [AREA_ROUTINE] = "Tools' own files",
};

static const char *const verbs[][CHANGE_DELETED + 1] = {
    [TENSE_DONE] = {"created", "changed", "moved", "deleted"},
    [TENSE_TO_UNDO] = {"restore", "revert", "move", "remove"},
};

const char *change_kind_name(ChangeKind kind)
{
    return verbs[TENSE_DONE][kind];
}

/* Neighbouring items of one area and kind, which share a line. */
typedef struct Group {
    const Item *first;
    const Item *end;
} Group;

typedef LIST(Group) GroupList;

static size_t size_of(Group group)
{
    return (size_t)(group.end - group.first);
}

static bool are_alike(const Item *left, const Item *right)
{
    return left->area == right->area && left->kind == right->kind;
}

/* That all of the group lies in, with its final slash; or nothing. */
static Str shared_folder(Group group)
{
    Str first = group.first->path;
    Str last = group.end[-1].path;
    size_t length = 0;
    for (size_t i = 0; i < first.length && first.data[i] == str_at(last, i); i++)
        length = first.data[i] == '/' ? i + 1 : length;
    return str_slice(first, 0, length);
}

/* The items that lie in the same entry of `folder` as the group's first. */
static Group first_entry(Group group, Str folder)
{
    Str path = group.first->path;
    Str entry = str_slice(path, 0, str_length_through(path, folder.length, "/"));
    Group within = {group.first, group.first + 1};
    while (str_ends_with(entry, "/") && within.end < group.end &&
           str_has_prefix(within.end->path, entry))
        within.end++;
    return within;
}

/* What one more line would gain, the most first. */
typedef enum Gain { GAIN_TOP_FOLDER, GAIN_NAMES, GAIN_NOTES, GAIN_DETAIL, GAIN_NOTHING } Gain;

typedef struct Cut {
    Gain gain;
    size_t count; /* of the items before it */
} Cut;

static Cut find_cut(Group group)
{
    size_t size = size_of(group);
    if (size == 1 || group.first->area == AREA_ROUTINE)
        return (Cut){GAIN_NOTHING};
    Str folder = shared_folder(group);
    size_t own = 0;
    while (own < size && !str_contains(str_skip(group.first[own].path, folder.length), "/"))
        own++;
    if (own == size && size > MANY_ITEMS)
        return (Cut){GAIN_NOTHING};
    if (own == size)
        return size > NAMES_IN_A_LINE ? (Cut){GAIN_NAMES, NAMES_IN_A_LINE} : (Cut){GAIN_NOTES, 1};
    size_t count = own ? own : size_of(first_entry(group, folder));
    if (!folder.length)
        return (Cut){GAIN_TOP_FOLDER, count};
    return (Cut){size > MANY_ITEMS ? GAIN_DETAIL : GAIN_NAMES, count};
}

static size_t count_alike(GroupList groups, const Item *item)
{
    size_t count = 0;
    FOR_EACH (const Group, group, groups)
        count += are_alike(group->first, item);
    return count;
}

/* Of cuts that gain the same, that in the kind with the fewest lines, so that none crowds another
 * out. False when there is none to make. */
static bool cut_once(Arena *arena, GroupList *groups)
{
    Cut best = {GAIN_NOTHING};
    size_t index = 0;
    size_t fewest = 0;
    for (size_t i = 0; i < groups->count; i++) {
        Cut cut = find_cut(groups->items[i]);
        size_t lines = count_alike(*groups, groups->items[i].first);
        if (cut.gain < best.gain || (cut.gain == best.gain && lines < fewest)) {
            best = cut;
            index = i;
            fewest = lines;
        }
    }
    if (best.gain == GAIN_NOTHING)
        return false;
    LIST_PUSH(arena, groups, (Group){0});
    Group *group = &groups->items[index];
    memmove(group + 1, group, (groups->count - index - 1) * sizeof(Group));
    group[0].end = group[1].first += best.count;
    return true;
}

static GroupList group_items(Arena *arena, ItemList items, size_t most_lines)
{
    GroupList groups = {0};
    size_t title_lines = 0;
    FOR_EACH (const Item, item, items) {
        bool is_first = item == items.items;
        title_lines += is_first || item->area != item[-1].area;
        if (is_first || !are_alike(item, item - 1) || most_lines == ALL_LINES)
            LIST_PUSH(arena, &groups, (Group){item});
        groups.items[groups.count - 1].end = item + 1;
    }
    while (most_lines != ALL_LINES && title_lines + groups.count < most_lines &&
           cut_once(arena, &groups))
        continue;
    return groups;
}

/* A path's end says the most. */
static Str shorten(Arena *arena, Str raw, size_t width)
{
    Str path = utf8_printable(arena, raw);
    size_t count = utf8_count(path);
    if (count <= width)
        return path;
    for (uint32_t character; count >= width; count--)
        path = str_skip(path, utf8_decode(path, &character));
    return str_concat(arena, STR("…"), path);
}

static Str spell(Arena *arena, const Item *item, Str path, size_t width)
{
    return shorten(arena, item->is_folder ? str_concat(arena, path, STR("/")) : path, width);
}

static Str note_on(Arena *arena, const Item *item, size_t width)
{
    const Change *change = item->change;
    if (!change)
        return item->files ? counted(arena, item->files, "file") : STR("empty");
    StrList notes = {0};
    unsigned old_mode = change->before.mode & ENTRY_PERMISSIONS;
    unsigned new_mode = change->after.mode & ENTRY_PERMISSIONS;
    if (item->area == AREA_LOST)
        LIST_PUSH(arena, &notes, change->loss);
    if (item->kind == CHANGE_MOVED && change->is_edited)
        LIST_PUSH(arena, &notes, STR("and changed"));
    if (change->before.kind == change->after.kind && old_mode != new_mode)
        LIST_PUSH(arena, &notes, str_format(arena, "mode %o -> %o", old_mode, new_mode));
    Str target = telltales_redact_path(arena, change->after.target);
    if (change->after.kind == FILE_LINK)
        LIST_PUSH(arena, &notes,
                  str_concat(arena, STR("link to "), shorten(arena, target, width / 2)));
    if (change->has_changed_since)
        LIST_PUSH(arena, &notes, change->is_undone ? STR("undone") : STR("changed since"));
    return str_join(arena, notes, "; ");
}

static size_t width_beside(Str text, size_t width)
{
    size_t used = utf8_count(text);
    return used + FOLDER_WIDTH < width ? width - used : FOLDER_WIDTH;
}

static Row row_of_one(Arena *arena, const Item *item, size_t width)
{
    Str note = note_on(arena, item, width);
    width = width_beside(note, width);
    Str subject = spell(arena, item, item->path, item->old_path.length ? width / 2 : width);
    if (item->old_path.length)
        subject = str_format(arena, "%s -> %s", spell(arena, item, item->old_path, width / 2).data,
                             subject.data);
    return (Row){NULL, subject, note};
}

static Str loss_of(Group group)
{
    Str loss = group.first->change->loss;
    for (const Item *item = group.first; item < group.end; item++) {
        if (!str_equal(item->change->loss, loss))
            return STR("for several reasons");
    }
    return loss;
}

static size_t count_files(Group group)
{
    size_t count = 0;
    for (const Item *item = group.first; item < group.end; item++)
        count += item->files;
    return count;
}

static Row row_of_many(Arena *arena, Group group)
{
    bool is_routine = group.first->area == AREA_ROUTINE;
    Str folder = is_routine ? STR_EMPTY : shared_folder(group);
    StrList names = {0};
    for (Group rest = group, entry; rest.first < rest.end; rest.first = entry.end) {
        entry = is_routine ? (Group){rest.first, rest.first + 1} : first_entry(rest, folder);
        Str name =
            str_skip(size_of(entry) > 1 ? shared_folder(entry) : entry.first->path, folder.length);
        if (size_of(entry) > 1 || entry.first->is_folder)
            name = str_format(arena, "%.*s%s (%zu)", STR_ARG(name), size_of(entry) > 1 ? "" : "/",
                              count_files(entry));
        LIST_PUSH(arena, &names, name);
    }
    Str note = group.first->area == AREA_LOST ? loss_of(group) : STR_EMPTY;
    Str lead = folder.length
                   ? str_format(arena, "%s %s: ", group.first->old_path.length ? "into" : "in",
                                shorten(arena, folder, FOLDER_WIDTH).data)
                   : STR_EMPTY;
    Str list =
        abridge_list(arena, names, 1, width_beside(str_concat(arena, lead, note), ROW_WIDTH));
    return (Row){NULL, str_concat(arena, lead, list), note};
}

static Str title_of(Arena *arena, ItemList items, Area area, Tense tense)
{
    size_t counts[CHANGE_DELETED + 1] = {0};
    size_t lost = 0;
    FOR_EACH (const Item, item, items) {
        counts[item->kind] += item->area == area ? item->files : 0;
        lost += item->area == area ? item->lost_files : 0;
    }
    Buffer title = {.arena = arena};
    buffer_add_c(&title, titles[area]);
    const char *separator = ": ";
    for (int kind = CHANGE_DELETED; kind >= CHANGE_CREATED; kind--) {
        if (!counts[kind])
            continue;
        buffer_format(&title, "%s%zu %s%s", separator, counts[kind],
                      tense == TENSE_DONE ? "" : "to ", verbs[tense][kind]);
        separator = ", ";
    }
    if (lost && area == AREA_ROUTINE)
        buffer_format(&title, "; %zu cannot be undone", lost);
    return buffer_text(&title);
}

SectionList files_sections(Arena *arena, ChangeList changes, Bearings bearings, size_t most_lines,
                           Tense tense)
{
    bool folds = most_lines != ALL_LINES;
    ItemList items = items_of(arena, changes, bearings, folds);
    GroupList groups = group_items(arena, items, most_lines);
    SectionList sections = {0};
    FOR_EACH (const Group, group, groups) {
        Area area = group->first->area;
        if (group == groups.items || area != group[-1].first->area)
            LIST_PUSH(arena, &sections, (Section){title_of(arena, items, area, tense)});
        Row row = size_of(*group) > 1
                      ? row_of_many(arena, *group)
                      : row_of_one(arena, group->first, folds ? ROW_WIDTH : SIZE_MAX);
        row.label = verbs[tense][group->first->kind];
        LIST_PUSH(arena, &sections.items[sections.count - 1].rows, row);
    }
    return sections;
}
