#include "guard/review/patch.h"

#include "base/utf8.h"
#include "formats/git_patch.h"
#include "platform/path.h"

enum { MEBIBYTE = 1024 * 1024, OWNER_MAY_RUN = 0100, FIRST_LATIN_LETTER = 0xA0 };

/* What a path was before the run and after it, or the two ends of a plain rename. Where a file took
 * another's place, the two sides come from different changes. Either is NULL for no file. */
typedef struct Revision {
    const Change *before;
    const Change *after;
} Revision;

static bool is_file(Entry entry)
{
    return entry.kind != FILE_MISSING && entry.kind != FILE_FOLDER;
}

/* Git refuses a patch that touches a .git. */
static bool can_be_patched(const Patch *patch, Str path)
{
    Bearings bearings = patch->discretion->bearings;
    Str below = str_skip(path, bearings.project.length);
    return bearings_in_project(bearings, path) && !str_contains(below, "/.git/") &&
           !str_ends_with(below, "/.git");
}

static Revision *revision_at(Patch *patch, Arena *arena, Map *by_path, Str path)
{
    void **slot = map_slot(arena, by_path, path);
    if (!*slot)
        LIST_PUSH(arena, &patch->revisions, *slot = ARENA_NEW(arena, Revision));
    return *slot;
}

static bool is_plain_rename(const Patch *patch, const Map *contested, const Change *change)
{
    return change->kind == CHANGE_MOVED && change->before.kind == FILE_REGULAR &&
           change->after.kind == FILE_REGULAR && can_be_patched(patch, change->old_path) &&
           can_be_patched(patch, change->path) && !map_get(contested, change->old_path) &&
           !map_get(contested, change->path);
}

void patch_begin(Patch *patch, Arena *arena, ChangeList changes)
{
    Map touched = {0};
    Map contested = {0};
    FOR_EACH (const Change, change, changes) {
        if (!map_add(arena, &touched, change->path))
            map_add(arena, &contested, change->path);
        if (change->kind == CHANGE_MOVED && !map_add(arena, &touched, change->old_path))
            map_add(arena, &contested, change->old_path);
    }
    Map by_path = {0};
    FOR_EACH (const Change, change, changes) {
        bool was_file = change->kind != CHANGE_CREATED && is_file(change->before);
        bool is_file_now = change->kind != CHANGE_DELETED && is_file(change->after);
        if (!patch->has_routine &&
            bearings_routine_place(patch->discretion->bearings, change).length) {
            patch->routine += was_file || is_file_now;
            continue;
        }
        Str start = is_plain_rename(patch, &contested, change) ? change->path : change->old_path;
        if (was_file)
            revision_at(patch, arena, &by_path, start)->before = change;
        if (is_file_now)
            revision_at(patch, arena, &by_path, change->path)->after = change;
    }
}

static unsigned git_mode(Entry entry)
{
    if (entry.kind == FILE_LINK)
        return GIT_LINK;
    return entry.mode & OWNER_MAY_RUN ? GIT_PROGRAM : GIT_FILE;
}

static size_t count_lines(Str text)
{
    size_t count = 0;
    for (Str line; str_next_line(&text, &line);)
        count++;
    return count;
}

/* This and the next two give the reason why a file is not shown, or NULL. */
static const char *read_contents(Arena *arena, Entry entry, Str file, Str *contents)
{
    Error error = {0};
    *contents = entry.target;
    if (entry.kind == FILE_LINK)
        return NULL;
    if (entry.kind != FILE_REGULAR)
        return "it is a pipe, socket or device";
    if (!file_read(arena, file, (size_t)PATCH_MOST_MEBIBYTES * MEBIBYTE, contents, &error))
        return error.code == ERROR_CODE_PAST_LIMIT ? "it is too large" : "it cannot be read";
    return count_lines(*contents) > PATCH_MOST_LINES ? "it has too many lines" : NULL;
}

static const char *read_side(const Patch *patch, Arena *arena, const Change *change, bool is_before,
                             Str *contents)
{
    const Discretion *discretion = patch->discretion;
    if (change->is_agents_own || discretion_covers(discretion, arena, change->path) ||
        (change->kind == CHANGE_MOVED && discretion_covers(discretion, arena, change->old_path)))
        return "it may hold a secret";
    Entry entry = is_before ? change->before : change->after;
    Str file = is_before ? change->earlier_contents : STR_EMPTY;
    if (entry.kind == FILE_REGULAR && !file.length) {
        if (is_before &&
            (change->kind == CHANGE_DELETED || change->is_edited || change->has_changed_since))
            return "its earlier contents were not kept";
        if (entry_look(arena, change->path).kind != FILE_REGULAR)
            return "it has gone since the run, or is out of reach";
        file = change->path;
    }
    const char *hindrance = read_contents(arena, entry, file, contents);
    if (!hindrance && telltales_occur_in(&discretion->telltales, arena, *contents))
        return "it seems to hold a secret";
    return hindrance;
}

static Str name_of(const Patch *patch, Arena *arena, Str path)
{
    const Discretion *discretion = patch->discretion;
    return telltales_conceal(&discretion->telltales, arena,
                             bearings_show(arena, discretion->bearings, path));
}

static const char *read_sides(const Patch *patch, Arena *arena, Revision revision, GitFile *before,
                              GitFile *after)
{
    const Telltales *telltales = &patch->discretion->telltales;
    if (telltales_occur_in(telltales, arena, before->path) ||
        telltales_occur_in(telltales, arena, after->path))
        return "its name seems to hold a secret";
    bool has_same_contents = revision.before == revision.after && !revision.after->is_edited;
    const char *hindrance = NULL;
    if (revision.before && !has_same_contents)
        hindrance = read_side(patch, arena, revision.before, true, &before->contents);
    if (revision.after && !has_same_contents && !hindrance)
        hindrance = read_side(patch, arena, revision.after, false, &after->contents);
    return hindrance;
}

/* Whether a terminal would only print it. Older encodings' letters pass, as no UTF-8 is needed. */
static bool is_inert(Str text)
{
    while (text.length) {
        uint32_t character = (uint8_t)text.data[0];
        size_t size = utf8_decode(text, &character);
        bool is_layout = character == '\n' || character == '\t' || character == '\f' ||
                         str_starts_with(text, "\r\n");
        if (size ? utf8_is_control(character) && !is_layout
                 : (uint8_t)text.data[0] < FIRST_LATIN_LETTER)
            return false;
        text = str_skip(text, size ? size : 1);
    }
    return true;
}

static bool is_binary(Str contents)
{
    return str_find_char(contents, '\0') != STR_NOT_FOUND;
}

static void add_comment(Buffer *out, Str path, const char *verdict, const char *reason)
{
    buffer_format(out, "# %s: %s%s\n", utf8_printable(out->arena, path).data, verdict, reason);
}

static void add_parts(Buffer *out, GitFile before, GitFile after, PatchForm form)
{
    if (before.mode && after.mode && (before.mode == GIT_LINK) != (after.mode == GIT_LINK)) {
        git_patch_add(out, before, (GitFile){before.path}, form);
        before = (GitFile){after.path};
    }
    git_patch_add(out, before, after, form);
}

static void add_parts_as_comments(Buffer *out, GitFile before, GitFile after)
{
    Buffer parts = {.arena = out->arena};
    add_parts(&parts, before, after, PATCH_TEXT);
    for (Str rest = buffer_text(&parts), line; str_next_field(&rest, '\n', &line);)
        buffer_format(out, "# %s\n", utf8_printable(out->arena, line).data);
}

/* Says what became of the file that the patch itself cannot. */
static void add_remarks(Buffer *out, Revision revision, Str name)
{
    const Change *change = revision.after;
    if (change && change->has_changed_since)
        add_comment(out, name, "changed since the run, ", "and shown as it is now");
    if (!change || change != revision.before || change->before.kind != change->after.kind)
        return;
    unsigned old_mode = change->before.mode & ENTRY_PERMISSIONS;
    unsigned new_mode = change->after.mode & ENTRY_PERMISSIONS;
    if (old_mode != new_mode && git_mode(change->before) == git_mode(change->after))
        add_comment(out, name, "mode ",
                    str_format(out->arena, "%o -> %o", old_mode, new_mode).data);
}

/* False when the file is no part of the patch proper. */
static bool add_revision(const Patch *patch, Buffer *out, Revision revision)
{
    Arena *arena = out->arena;
    Bearings bearings = patch->discretion->bearings;
    Str path = revision.after ? revision.after->path : revision.before->old_path;
    Str old_path = revision.before ? revision.before->old_path : path;
    bool is_patched = can_be_patched(patch, path);
    Str name = name_of(patch, arena, path);
    GitFile before = {is_patched ? path_below(bearings.project, old_path) : name,
                      revision.before ? git_mode(revision.before->before) : GIT_ABSENT};
    GitFile after = {is_patched ? path_below(bearings.project, path) : name,
                     revision.after ? git_mode(revision.after->after) : GIT_ABSENT};

    const char *hindrance = read_sides(patch, arena, revision, &before, &after);
    bool is_plain = is_inert(before.contents) && is_inert(after.contents);
    bool applies = is_patched && (is_plain || patch->has_binary);
    if (!hindrance && !applies && (is_binary(before.contents) || is_binary(after.contents)))
        hindrance = is_patched ? "it is binary; --binary adds it" : "it is binary";
    if (hindrance) {
        const char *verb = revision.before ? "changed" : "created";
        if (!str_equal(old_path, path))
            verb = str_format(arena, "moved from %s",
                              utf8_printable(arena, name_of(patch, arena, old_path)).data)
                       .data;
        add_comment(out, name,
                    str_format(arena, "%s, not shown: ", after.mode ? verb : "deleted").data,
                    hindrance);
        return false;
    }
    add_remarks(out, revision, name);
    if (applies) {
        add_parts(out, before, after, is_plain ? PATCH_TEXT : PATCH_BINARY);
        return true;
    }
    add_comment(out, name, "not applied: ",
                is_patched ? "it has control characters; --binary adds it"
                           : "it is none of the project's files");
    add_parts_as_comments(out, before, after);
    return false;
}

bool patch_add_next(Patch *patch, Buffer *out)
{
    if (patch->written == patch->revisions.count)
        return false;
    patch->commented += !add_revision(patch, out, *patch->revisions.items[patch->written++]);
    return true;
}
