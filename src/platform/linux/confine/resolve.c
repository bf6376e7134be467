/* The kernel follows a path for us where that gives the caller's result. Otherwise, as for /proc or
 * from inside a sandbox, we take one step at a time. */
#include "platform/linux/confine/place.h"

#include "platform/path.h"

#include <limits.h>
#include <linux/openat2.h>

enum { LINK_LIMIT = 40, PROC_ROOT_INODE = 1 };

#define UNNAMED_REASON "it is on a mount, such as an overlay, whose files have no name outside"
#define SCOPED (RESOLVE_BENEATH | RESOLVE_IN_ROOT)

long path_read(Call *call, int which, Path *path)
{
    *path = (Path){.folder = call->folders[which]};
    return caller_read_text(call, call->paths[which], PATH_MAX, &path->text);
}

long open_restricted(Call *call, int folder, const char *path, uint64_t flags, uint64_t mode,
                     uint64_t restrictions)
{
    struct open_how how = {flags | O_CLOEXEC, mode, restrictions};
    return PERFORM(call, SYS_openat2, folder, (long)path, (long)&how, sizeof how);
}

static bool is_absolute(Str path)
{
    return str_at(path, 0) == '/';
}

static bool goes_up(Str path)
{
    for (Str part; str_next_field(&path, '/', &part);) {
        if (str_is(part, ".."))
            return true;
    }
    return false;
}

/* Unlike path_absolute, it takes neither "//" nor "C:/" for a root. */
static Str name_below(Arena *arena, Str folder, Str path)
{
    char *text = ARENA_ARRAY(arena, char, folder.length + path.length + 2);
    Str name = {text, is_absolute(path) || folder.length == 1 ? 0 : folder.length};
    if (name.length)
        memcpy(text, folder.data, name.length);
    for (Str part; str_next_field(&path, '/', &part);) {
        if (str_is(part, "..")) {
            name.length = name.length ? str_find_last_char(name, '/') : 0;
        } else if (part.length && !str_is(part, ".")) {
            text[name.length++] = '/';
            memcpy(text + name.length, part.data, part.length);
            name.length += part.length;
        }
    }
    return name.length ? name : STR("/");
}

typedef struct Walk {
    Call *call;
    const Path *path;
    Place *place;
    int root;
    int start;
    int at; /* ours to close */
    Str rest;
    int link_count;
    bool has_jumped; /* by a link in /proc, after which the written name says nothing */
} Walk;

static long begin(Walk *walk)
{
    Call *call = walk->call;
    const Path *path = walk->path;
    *walk->place = (Place){-ENOENT, .folder = -1, .by_descriptor = -1};
    if (!path->text.length)
        return -ENOENT;
    walk->root = call->caller->is_at_home ? call->jail->root : call->caller->root;
    bool needs_folder = !is_absolute(path->text) || (path->restrictions & SCOPED);
    walk->start = needs_folder ? caller_file(call, path->folder) : walk->root;
    if (path->restrictions & RESOLVE_IN_ROOT)
        walk->root = walk->start;
    return walk->start < 0 ? walk->start : 0;
}

bool path_guess_name(Call *call, const Path *path, int *start, Str *name)
{
    const atomic_bool *has_mounts = &call->jail->has_mounts;
    Str folder = STR("/");
    *start = AT_FDCWD;
    if (!path->text.length || path->restrictions || goes_up(path->text) ||
        !call->caller->is_at_home)
        return false;
    /* The first mount may be made, and its descriptor put in this one's place, as we fetch it. */
    if (!is_absolute(path->text) &&
        (atomic_load(has_mounts) || (*start = caller_file(call, path->folder)) < 0 ||
         descriptor_folder_name(call, *start, &folder) < 0 || !is_absolute(folder) ||
         atomic_load(has_mounts)))
        return false;
    *name = name_below(call->arena, folder, path->text);
    return true;
}

static long name_or_refuse(Call *call, Place *place)
{
    long result = place_name(call, place);
    return result == PLACE_UNNAMED ? call_refuse(call, place->names.real, UNNAMED_REASON) : result;
}

static long move_to(Walk *walk, long descriptor)
{
    if (descriptor < 0)
        return descriptor;
    if (walk->at >= 0)
        close(walk->at);
    walk->at = (int)descriptor;
    return 0;
}

static long move_to_copy(Walk *walk, int descriptor)
{
    return move_to(walk, outcome_of(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
}

/* Such a link leads to an open file, whatever its text says. */
static long jump(Walk *walk, int link, Str name)
{
    Call *call = walk->call;
    Place place = {link};
    long result = name_or_refuse(call, &place);
    if (result == 0)
        result = proc_check_access(call, &place, true);
    if (result < 0)
        return result;
    uint64_t number;
    if (!walk->rest.length && str_to_number(name, &number) && number <= INT_MAX)
        walk->place->by_descriptor = (int)number;
    walk->has_jumped = true;
    return move_to(walk, open_restricted(call, walk->at, name.data, O_PATH, 0, 0));
}

/* As fs.protected_symlinks has it: another user's link in /tmp is not followed. */
static bool is_planted(Call *call, const struct statx *folder, const struct statx *link)
{
    const Caller *caller = call->caller;
    uid_t user =
        caller->has_other_credentials ? caller->credentials.file_user : call->jail->own.file_user;
    return (folder->stx_mode & S_ISVTX) && (folder->stx_mode & S_IWOTH) && link->stx_uid != user &&
           link->stx_uid != folder->stx_uid;
}

static long follow(Walk *walk, int link, const struct statx *status, Str name)
{
    Call *call = walk->call;
    struct statx folder;
    long result = descriptor_status(walk->at, &folder);
    if (result < 0 || ++walk->link_count > LINK_LIMIT)
        return result < 0 ? result : -ELOOP;
    if (is_planted(call, &folder, status))
        return -EACCES;
    bool is_in_proc = descriptor_is_in_proc(link);
    if (is_in_proc && folder.stx_ino != PROC_ROOT_INODE)
        return jump(walk, link, name);

    char text[PATH_MAX];
    Str target = {text};
    if (is_in_proc && str_is_one_of(name, "self thread-self")) {
        result = proc_own_link(call, walk->at, name, &target);
    } else {
        result = outcome_of(readlinkat(link, "", text, sizeof text));
        target.length = (size_t)result;
    }
    if (result < 0)
        return result;
    walk->rest = str_concat(call->arena, target, walk->rest);
    return is_absolute(target) ? move_to_copy(walk, walk->root) : 0;
}

static bool is_slash(char byte)
{
    return byte == '/';
}

/* Leaves `rest` empty, or starting with a slash. */
static long take_step(Walk *walk)
{
    Call *call = walk->call;
    str_take_while(&walk->rest, is_slash);
    Str name = str_copy(call->arena, str_take_until(&walk->rest, is_slash));
    if (str_is(name, "..") && descriptors_are_same_place(walk->at, walk->root))
        return 0;
    long next =
        open_restricted(call, walk->at, name.length ? name.data : "./", O_PATH | O_NOFOLLOW, 0, 0);
    if (next == -ENOENT && !walk->rest.length)
        walk->place->name = name.data;
    struct statx status;
    if (next < 0 || (!walk->rest.length && !walk->path->follows_last) ||
        descriptor_status((int)next, &status) < 0 || !S_ISLNK(status.stx_mode))
        return move_to(walk, next);
    long result = follow(walk, (int)next, &status, name);
    close((int)next);
    return result;
}

static long walk_by_steps(Walk *walk)
{
    walk->at = -1;
    walk->rest = walk->path->text;
    long result = move_to_copy(walk, walk->start);
    while (result == 0 && walk->rest.length)
        result = take_step(walk);
    int reached = call_keep(walk->call, walk->at);
    if (walk->place->name)
        walk->place->folder = reached;
    return result < 0 ? result : reached;
}

static long leap(Walk *walk)
{
    Call *call = walk->call;
    const Path *path = walk->path;
    const char *text = str_to_c(call->arena, path->text);
    uint64_t flags = O_PATH | (path->follows_last ? 0 : O_NOFOLLOW);
    uint64_t asked = path->restrictions;
    bool has_our_root = call->caller->is_at_home || (asked & SCOPED);
    uint64_t limits = asked | (!has_our_root && is_absolute(path->text) ? RESOLVE_IN_ROOT : 0);
    bool knows_root = has_our_root || is_absolute(path->text);
    if (!knows_root && goes_up(path->text) && !asked)
        return NEEDS_CARE;
    long file = open_restricted(call, walk->start, text, flags, 0, limits | RESOLVE_NO_SYMLINKS);
    if (file == -EAGAIN && !asked) /* something was renamed as ".." was followed */
        return NEEDS_CARE;
    if (file != -ELOOP || (asked & RESOLVE_NO_SYMLINKS))
        return call_keep(call, file);
    if (!knows_root)
        return NEEDS_CARE;
    walk->link_count = 1;
    file = call_keep(
        call, open_restricted(call, walk->start, text, flags, 0, limits | RESOLVE_NO_MAGICLINKS));
    if (asked && (file == -EXDEV || file == -EAGAIN || file == -ELOOP))
        return file;
    return file < 0 || descriptor_is_in_proc((int)file) ? NEEDS_CARE : file;
}

/* Rules also judge the name with its links, where that is a name out here. */
static void add_written_name(const Walk *walk)
{
    Call *call = walk->call;
    Str text = walk->path->text;
    Str folder = STR("/");
    if (!walk->link_count || walk->has_jumped || !call->caller->is_at_home ||
        walk->path->restrictions || goes_up(text) ||
        (!is_absolute(text) && descriptor_link(call, walk->start, &folder) < 0))
        return;
    walk->place->names.written = name_below(call->arena, folder, text);
}

static void enter(Arena *arena, Place *place)
{
    Str name = str_from(place->name);
    bool is_one = str_equal(place->names.written, place->names.real);
    place->names.real = name_below(arena, place->names.real, name);
    place->names.written =
        is_one ? place->names.real : name_below(arena, place->names.written, name);
    place->folder = place->file;
    place->file = -ENOENT;
}

long place_find(Call *call, const Path *path, bool may_be_missing, Place *place)
{
    Walk walk = {call, path, place};
    long result = begin(&walk);
    if (result < 0)
        return result;
    result = leap(&walk);
    if (result == -ENOENT && may_be_missing && !walk.link_count && !path->restrictions)
        return place_find_entry(call, path, place);
    if (result == NEEDS_CARE || (result == -ENOENT && may_be_missing)) {
        walk.link_count = 0;
        result = walk_by_steps(&walk);
    }
    bool is_missing = result == -ENOENT && may_be_missing && place->name;
    if (result < 0 && !is_missing)
        return result;
    place->file = is_missing ? place->folder : (int)result;
    result = name_or_refuse(call, place);
    if (result < 0)
        return result;
    if (is_missing)
        enter(call->arena, place);
    add_written_name(&walk);
    return 0;
}

long place_find_entry(Call *call, const Path *path, Place *place)
{
    Str text = path->text;
    if (!text.length)
        return -ENOENT;
    while (text.length > 1 && str_take_suffix(&text, "/"))
        continue;
    /* Final slashes stay on the name, for the kernel to judge. The root is "." of itself. */
    size_t split = str_find_last_char(text, '/') + 1;
    const char *name = str_is(text, "/") ? "." : str_to_c(call->arena, str_skip(path->text, split));
    Path parent = {split ? str_slice(text, 0, split) : STR("."), path->folder, true};

    int start;
    Str guess;
    long result = -ELOOP;
    if (path_guess_name(call, &parent, &start, &guess)) {
        result = !split ? start
                        : call_keep(call,
                                    open_restricted(call, start, str_to_c(call->arena, parent.text),
                                                    O_PATH, 0, RESOLVE_NO_SYMLINKS));
        *place = (Place){(int)result, .names = {guess, guess}, .by_descriptor = -1};
    }
    if (result == -ELOOP)
        result = place_find(call, &parent, false, place);
    if (result < 0)
        return result;
    place->name = name;
    enter(call->arena, place);
    return 0;
}

long place_find_subject(Call *call, bool follows_last, Locking locking, Place *place)
{
    Path path = {.folder = call->folders[0]};
    bool may_be_empty = call->flags & AT_EMPTY_PATH;
    bool has_path = !call->is_by_descriptor && (call->paths[0] || !may_be_empty);
    long result = has_path ? path_read(call, 0, &path) : 0;
    if (result < 0)
        return result;
    if (locking != LOCK_NOTHING)
        call_lock_names(call, locking == LOCK_TO_MOVE);
    path.follows_last = follows_last;
    if (path.text.length || !(call->is_by_descriptor || may_be_empty))
        return place_find(call, &path, false, place);
    if (call->is_by_descriptor && path.folder < 0)
        return -EBADF;
    *place = (Place){caller_file(call, path.folder), .folder = -1, .by_descriptor = -1};
    return place->file < 0 ? place->file : name_or_refuse(call, place);
}
