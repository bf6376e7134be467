/* Making, removing, moving and linking the entries of folders. */
#include "platform/linux/confine/place.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>

/* Without the final slashes, which would lead through a link. */
static Str bare_name(const Place *place)
{
    return (Str){place->name, strcspn(place->name, "/")};
}

static long entry_status(Call *call, const Place *place, struct statx *status)
{
    return PERFORM(call, SYS_statx, place->folder, (long)str_to_c(call->arena, bare_name(place)),
                   AT_SYMLINK_NOFOLLOW, STATX_TYPE, (long)status);
}

static long find_entry(Call *call, bool moves_names, Place *place)
{
    Path path;
    long result = path_read(call, 0, &path);
    if (result < 0)
        return result;
    call_lock_names(call, moves_names);
    return place_find_entry(call, &path, place);
}

/* `mkdir -p` tries every folder from the root down, and npm tries one for each file. They only want
 * to hear that it is there, which needs no ruling. */
static long admit_entry(Call *call, Attempt *attempt, const Place *place)
{
    struct statx status;
    long result = entry_status(call, place, &status);
    if (result != -ENOENT)
        return result < 0 ? result : -EEXIST;
    return place->is_private || call_permits(call, attempt) ? 0 : call_deny(call, attempt);
}

static long prepare_creation(Call *call, bool is_link, Attempt *attempt, Place *place)
{
    long result = find_entry(call, is_link, place);
    if (result < 0)
        return result;
    *attempt = (Attempt){ATTEMPT_WRITE, .file = place->names, .is_new = true};
    result = admit_entry(call, attempt, place);
    return result < 0 || is_link ? result : caller_lend_umask(call);
}

long handle_mkdir(Call *call)
{
    Attempt attempt;
    Place place;
    long result = prepare_creation(call, false, &attempt, &place);
    if (result < 0)
        return result;
    return call_finish(call, &attempt,
                       PERFORM(call, SYS_mkdirat, place.folder, (long)place.name, call->values[0]));
}

long handle_mknod(Call *call)
{
    Attempt attempt;
    Place place;
    long result = prepare_creation(call, false, &attempt, &place);
    if (result < 0)
        return result;
    return call_finish(call, &attempt,
                       PERFORM(call, SYS_mknodat, place.folder, (long)place.name, call->values[0],
                               call->values[1]));
}

long handle_symlink(Call *call)
{
    Attempt attempt;
    Place place;
    Str target;
    long result = caller_read_text(call, call->values[0], PATH_MAX, &target);
    if (result == 0)
        result = prepare_creation(call, true, &attempt, &place);
    if (result < 0)
        return result;
    return call_finish(
        call, &attempt,
        PERFORM(call, SYS_symlinkat, (long)target.data, place.folder, (long)place.name));
}

/* A sandbox guards a file by mounting over it. The kernel keeps such an entry in place only against
 * a process that has the mount, and for us it would take the mount away with it. */
static bool is_covered(Call *call, const Place *place, struct statx *status)
{
    return !call->caller->is_at_home && entry_status(call, place, status) == 0 &&
           (status->stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

static bool has_entries(Call *call, const Place *place)
{
    long folder = PERFORM(call, SYS_openat, place->folder, (long)place->name,
                          O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = folder < 0 ? NULL : fdopendir((int)folder);
    if (!listing) {
        call_keep(call, folder);
        return false;
    }
    struct dirent *entry;
    while ((entry = readdir(listing)) && str_is_one_of(str_from(entry->d_name), ". .."))
        continue;
    bool has_any = entry != NULL;
    closedir(listing);
    return has_any;
}

/* `rmdir -p` and its like go up until a folder is not empty, and mean no harm to that one. */
static long deny_if_removable(Call *call, const Attempt *attempt, Place *place)
{
    long result = entry_status(call, place, &place->status);
    if (result < 0)
        return result;
    bool is_folder = S_ISDIR(place->status.stx_mode);
    if (is_folder != !!(call->flags & AT_REMOVEDIR))
        return is_folder ? -EISDIR : -ENOTDIR;
    return is_folder && has_entries(call, place) ? -ENOTEMPTY : call_deny(call, attempt);
}

long handle_unlink(Call *call)
{
    Place place;
    long result = find_entry(call, false, &place);
    if (result < 0)
        return result;
    bool is_for_folder = call->flags & AT_REMOVEDIR;
    if (is_covered(call, &place, &place.status) && S_ISDIR(place.status.stx_mode) == is_for_folder)
        return -EBUSY;
    call->moves_folder = is_for_folder;
    Attempt attempt = {ATTEMPT_DELETE, is_for_folder ? STR("rmdir") : STR("unlink"),
                       .file = place.names};
    if (!place.is_private && !call_permits(call, &attempt))
        return deny_if_removable(call, &attempt, &place);
    return call_finish(call, &attempt,
                       PERFORM(call, SYS_unlinkat, place.folder, (long)place.name, call->flags));
}

static long find_move(Call *call, Place *old, Place *new)
{
    Path path;
    long result = path_read(call, 1, &path);
    if (result == 0)
        result = find_entry(call, true, old);
    if (result == 0)
        result = place_find_entry(call, &path, new);
    if (result == 0 && old->is_private != new->is_private)
        result = -EXDEV;
    if (result == 0 && str_is_one_of(bare_name(old), ". .."))
        result = -EBUSY;
    return result < 0 ? result : entry_status(call, old, &old->status);
}

long handle_rename(Call *call)
{
    Place old;
    Place new;
    bool swaps = call->flags & RENAME_EXCHANGE;
    long result = find_move(call, &old, &new);
    if (result == 0 && swaps)
        result = entry_status(call, &new, &new.status);
    if (result < 0)
        return result;
    /* `mv FILE FOLDER` first tries the folder's own name. */
    if (call->flags == RENAME_NOREPLACE && entry_status(call, &new, &new.status) == 0)
        return -EEXIST;
    if (is_covered(call, &old, &old.status) || is_covered(call, &new, &new.status))
        return -EBUSY;
    Attempt attempt = {
        swaps ? ATTEMPT_SWAP : ATTEMPT_MOVE, .file = old.names, .new_file = new.names,
        .is_folder = S_ISDIR(old.status.stx_mode) || (swaps && S_ISDIR(new.status.stx_mode))};
    call->moves_folder = attempt.is_folder;
    if (!old.is_private && !call_permits(call, &attempt))
        return call_deny(call, &attempt);
    return call_finish(call, &attempt,
                       PERFORM(call, SYS_renameat2, old.folder, (long)old.name, new.folder,
                               (long)new.name, call->flags));
}

long handle_link(Call *call)
{
    if (call->flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH))
        return -EINVAL;
    Path path;
    Place old;
    Place new;
    long result = path_read(call, 1, &path);
    if (result == 0)
        result = place_find_subject(call, call->flags & AT_SYMLINK_FOLLOW, LOCK_TO_MOVE, &old);
    if (result == 0)
        result = place_find_entry(call, &path, &new);
    if (result < 0)
        return result;
    Attempt attempt = {ATTEMPT_LINK, .file = old.names, .new_file = new.names};
    /* The first name of a file from O_TMPFILE. No other file without one can be linked. */
    if (!old.status.stx_nlink || old.is_private)
        attempt = (Attempt){ATTEMPT_WRITE, .file = new.names};
    result = admit_entry(call, &attempt, &new);
    if (result < 0)
        return result;
    return call_finish(call, &attempt,
                       PERFORM(call, SYS_linkat, AT_FDCWD,
                               (long)descriptor_path(call->arena, old.file), new.folder,
                               (long)new.name, AT_SYMLINK_FOLLOW));
}
