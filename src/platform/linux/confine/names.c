/* A sandbox inside the run can mount any folder anywhere, and rules know only the names outside.
 * The mount tables suggest such a name, and it counts once it is seen to lead to the same file. */
#include "platform/linux/confine/place.h"

#include "platform/path.h"

#include <limits.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

#define DELETED " (deleted)"

enum { NAMING_ATTEMPTS = 4, MQUEUE_MAGIC = 0x19800202 };

long descriptor_link(Call *call, int descriptor, Str *link)
{
    char number[sizeof("2147483647")];
    char *digits = number + sizeof number;
    *--digits = '\0';
    do
        *--digits = (char)('0' + descriptor % 10);
    while (descriptor /= 10);

    char text[PATH_MAX];
    long length = outcome_of(readlinkat(call->jail->own_descriptors, digits, text, sizeof text));
    if (length < 0)
        return length;
    *link = str_copy(call->arena, (Str){text, (size_t)length});
    return 0;
}

long descriptor_status(int descriptor, struct statx *status)
{
    unsigned wanted = STATX_TYPE | STATX_MODE | STATX_UID | STATX_NLINK | STATX_INO | STATX_MNT_ID;
    return outcome_of(statx(descriptor, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, wanted, status));
}

static dev_t device_of(const struct statx *status)
{
    return makedev(status->stx_dev_major, status->stx_dev_minor);
}

static bool is_same_file(const struct statx *left, const struct statx *right)
{
    return left->stx_ino == right->stx_ino && device_of(left) == device_of(right);
}

long descriptor_folder_name(Call *call, int folder, Str *name)
{
    Caller *caller = call->caller;
    uint64_t moves = atomic_load(&call->jail->moves);
    struct statx status;
    long result = descriptor_status(folder, &status);
    if (result == 0 &&
        !(caller->start_name.length && caller->start_moves == moves &&
          is_same_file(&status, &caller->start) && status.stx_mnt_id == caller->start.stx_mnt_id)) {
        result = descriptor_link(call, folder, name);
        caller->start = status;
        caller->start_moves = moves;
        caller->start_name = result == 0 ? str_copy(&caller->arena, *name) : STR_EMPTY;
    }
    *name = caller->start_name;
    return result;
}

bool descriptors_are_same_file(int left, int right)
{
    struct statx first;
    struct statx second;
    return descriptor_status(left, &first) == 0 && descriptor_status(right, &second) == 0 &&
           is_same_file(&first, &second);
}

bool descriptors_are_same_place(int left, int right)
{
    struct statx first;
    struct statx second;
    return descriptor_status(left, &first) == 0 && descriptor_status(right, &second) == 0 &&
           is_same_file(&first, &second) && first.stx_mnt_id == second.stx_mnt_id;
}

static long file_system_of(int descriptor)
{
    struct statfs system;
    return fstatfs(descriptor, &system) == 0 ? system.f_type : 0;
}

bool descriptor_is_in_proc(int descriptor)
{
    return file_system_of(descriptor) == PROC_SUPER_MAGIC;
}

typedef struct Search {
    Call *call;
    Place *place;
    Str inner; /* the name in the caller's mount namespace */
} Search;

/* Whether the file is at the place below `outer_folder` that it has below `inner_folder`. */
static bool try_name(const Search *search, Str inner_folder, Str outer_folder)
{
    Call *call = search->call;
    if (!path_is_within(inner_folder, search->inner))
        return false;
    Str name = path_absolute(call->arena, outer_folder, path_below(inner_folder, search->inner));
    struct open_how how = {O_PATH | O_NOFOLLOW | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    int file = (int)syscall(SYS_openat2, AT_FDCWD, str_to_c(call->arena, name), &how, sizeof how);
    if (file < 0)
        return false;
    struct statx status;
    bool is_same =
        descriptor_status(file, &status) == 0 && is_same_file(&status, &search->place->status);
    close(file);
    if (is_same)
        search->place->names.real = name;
    return is_same;
}

static bool try_and_remember(const Search *search, Str inner_folder, Str outer_folder)
{
    Caller *caller = search->call->caller;
    if (!try_name(search, inner_folder, outer_folder))
        return false;
    caller->inner_folder = str_copy(&caller->arena, inner_folder);
    caller->outer_folder = str_copy(&caller->arena, outer_folder);
    return true;
}

/* The file's mount in the caller's table, with its point as seen from the namespace's own root. */
static bool find_inner_mount(const Search *search, Mount *mount)
{
    Call *call = search->call;
    Str root = STR("/");
    if (call->caller->root >= 0)
        descriptor_link(call, call->caller->root, &root);
    for (Str table = caller_report(call, "mountinfo"); proc_next_mount(&table, mount);) {
        if (mount->id != search->place->status.stx_mnt_id)
            continue;
        mount->root = proc_unescape(call->arena, mount->root);
        Str point = proc_unescape(call->arena, str_skip(mount->point, 1));
        mount->point = path_absolute(call->arena, root, point);
        return true;
    }
    return false;
}

static bool try_outer_mount(const Search *search, const Mount *inner, const Mount *outer)
{
    Arena *arena = search->call->arena;
    Str root = proc_unescape(arena, outer->root);
    Str point = proc_unescape(arena, outer->point);
    if (!inner) { /* it is detached, or beyond the caller's root */
        for (Str top = search->inner; top.length > 1; top = path_parent(top)) {
            if (try_and_remember(search, top, point))
                return true;
        }
        return try_and_remember(search, STR("/"), point);
    }
    if (path_is_within(root, inner->root))
        return try_and_remember(search, inner->point,
                                path_absolute(arena, point, path_below(root, inner->root)));
    return path_is_within(inner->root, root) &&
           try_and_remember(
               search, path_absolute(arena, inner->point, path_below(inner->root, root)), point);
}

/* An overlay is not among them: it shows other files under identities of its own. */
static bool holds_only_its_own(long file_system)
{
    return file_system == TMPFS_MAGIC || file_system == RAMFS_MAGIC ||
           file_system == DEVPTS_SUPER_MAGIC || file_system == MQUEUE_MAGIC;
}

static long search_mounts(const Search *search)
{
    Call *call = search->call;
    Place *place = search->place;
    Mount inner;
    bool is_listed = find_inner_mount(search, &inner);
    dev_t device = is_listed ? inner.device : device_of(&place->status);
    bool is_mounted_outside = false;
    Mount outer;
    for (Str table = proc_read(call->arena, AT_FDCWD, "/proc/self/mountinfo");
         proc_next_mount(&table, &outer);) {
        if (outer.id == place->status.stx_mnt_id)
            return 0;
        is_mounted_outside |= outer.device == device;
        if (outer.device == device && try_outer_mount(search, is_listed ? &inner : NULL, &outer))
            return 0;
    }
    if (is_mounted_outside) /* a deleted file has no name to be found, and none to protect */
        return place->status.stx_nlink ? PLACE_UNNAMED : 0;
    long file_system = file_system_of(place->file);
    if (holds_only_its_own(file_system)) {
        call->caller->private_device = device_of(&place->status);
        place->is_private = true;
        return 0;
    }
    if (file_system != PROC_SUPER_MAGIC && file_system != SYSFS_MAGIC)
        return PLACE_UNNAMED;
    /* Another instance, for the namespaces of a sandbox. */
    Str within = is_listed
                     ? path_join(call->arena, inner.root, path_below(inner.point, search->inner))
                     : search->inner;
    Str top = file_system == SYSFS_MAGIC ? STR("/sys") : STR("/proc");
    place->names.real = path_absolute(call->arena, top, str_skip(within, 1));
    return 0;
}

static long translate(Call *call, Place *place)
{
    const Caller *caller = call->caller;
    Search search = {call, place, place->names.real};
    credentials_resume(call);
    place->is_private = caller->private_device == device_of(&place->status);
    if (place->is_private || try_name(&search, STR("/"), STR("/")) ||
        (caller->inner_folder.length &&
         try_name(&search, caller->inner_folder, caller->outer_folder)))
        return 0;
    return search_mounts(&search);
}

/* A file may really be called so. */
static bool has_lost_name(Call *call, Place *place)
{
    Search search = {call, place, place->names.real};
    return str_ends_with(search.inner, DELETED) &&
           (!place->status.stx_nlink || !try_name(&search, STR("/"), STR("/")));
}

static long name_once(Call *call, Place *place)
{
    Str *name = &place->names.real;
    long result = descriptor_link(call, place->file, name);
    if (result == 0)
        result = descriptor_status(place->file, &place->status);
    if (result < 0)
        return result;
    /* Only file systems without a disk have device numbers of this kind. */
    place->is_in_proc = !place->status.stx_dev_major && descriptor_is_in_proc(place->file);
    if (has_lost_name(call, place))
        name->length -= strlen(DELETED);
    place->is_private =
        !path_is_absolute(*name) || (!place->status.stx_nlink && str_starts_with(*name, "/memfd:"));
    if (!place->is_private && atomic_load(&call->jail->has_mounts))
        result = translate(call, place);
    place->names.written = *name;
    return result;
}

/* A file may be renamed while we look for it. */
long place_name(Call *call, Place *place)
{
    long result = PLACE_UNNAMED;
    for (int attempt = 0; result == PLACE_UNNAMED && attempt < NAMING_ATTEMPTS; attempt++)
        result = name_once(call, place);
    return result;
}
