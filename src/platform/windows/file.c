#include "platform/file.h"

#include "base/buffer.h"
#include "platform/path.h"
#include "platform/trace.h"
#include "platform/windows/win32.h"

#include <uv.h>

enum { TICKS_PER_SECOND = 10000000, READ_STEP = 1024 * 1024 };

static const int64_t seconds_from_1601_to_1970 = 11644473600;

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

/* Symbolic links and junctions are links. Other reparse points, a cloud file's say, are not. */
static FileKind kind_of(DWORD attributes, DWORD reparse_tag)
{
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(reparse_tag))
        return FILE_LINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

static FileStatus describe(HANDLE file, bool follows_links)
{
    BY_HANDLE_FILE_INFORMATION details;
    if (GetFileType(file) != FILE_TYPE_DISK)
        return (FileStatus){.kind = FILE_SPECIAL};
    if (!GetFileInformationByHandle(file, &details))
        return (FileStatus){.kind = FILE_UNREACHABLE};
    FILE_ATTRIBUTE_TAG_INFO reparse = {0};
    if (!follows_links && details.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &reparse, sizeof(reparse));
    FILETIME time = details.ftLastWriteTime;
    return (FileStatus){
        .kind = kind_of(details.dwFileAttributes, reparse.ReparseTag),
        .permissions = details.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0400 : 0600,
        .size = join_halves(details.nFileSizeHigh, details.nFileSizeLow),
        .modified =
            (int64_t)(join_halves(time.dwHighDateTime, time.dwLowDateTime) / TICKS_PER_SECOND) -
            seconds_from_1601_to_1970,
        .device = details.dwVolumeSerialNumber,
        .inode = join_halves(details.nFileIndexHigh, details.nFileIndexLow),
    };
}

/* Besides \\.\pipe\NAME, "NUL" and "COM1" name devices in every folder. */
static bool names_device(Arena *arena, Str path)
{
    return wcsncmp(win32_path(arena, path), L"\\\\.\\", 4) == 0;
}

static HANDLE open_attributes(Arena *arena, Str path, bool follows_links)
{
    HANDLE file = win32_open(arena, path, FILE_READ_ATTRIBUTES,
                             follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    /* The alias of a Store app can be started, but not followed. */
    if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_CANT_ACCESS_FILE)
        file = win32_open(arena, path, FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT);
    return file;
}

static FileStatus read_status(Arena *arena, Str path, bool follows_links)
{
    if (names_device(arena, path))
        return (FileStatus){.kind = FILE_SPECIAL};
    HANDLE file = open_attributes(arena, path, follows_links);
    if (file == INVALID_HANDLE_VALUE)
        return (FileStatus){.kind =
                                win32_is_missing(GetLastError()) ? FILE_MISSING : FILE_UNREACHABLE};
    FileStatus status = describe(file, follows_links);
    CloseHandle(file);
    return status;
}

FileStatus file_status(Arena *arena, Str path)
{
    return read_status(arena, path, true);
}

FileStatus file_link_status(Arena *arena, Str path)
{
    return read_status(arena, path, false);
}

bool file_denies_writing(Arena *arena, Str path)
{
    (void)arena, (void)path;
    return false;
}

bool file_is_executable(Arena *arena, Str path)
{
    return str_is_one_of(str_lower(arena, path_extension(path)), "exe com cmd bat") &&
           file_is_regular(arena, path);
}

static bool read_up_to(HANDLE file, size_t size, size_t limit, Buffer *contents)
{
    size_t wanted = size < limit ? size : limit;
    buffer_reserve(contents, wanted);
    for (DWORD count = 1; count && contents->length < wanted; contents->length += count) {
        size_t room = wanted - contents->length < READ_STEP ? wanted - contents->length : READ_STEP;
        if (!ReadFile(file, buffer_reserve(contents, room), (DWORD)room, &count, NULL))
            return false;
    }
    return true;
}

bool file_read_start(Arena *arena, Str path, size_t limit, Str *contents, Error *error)
{
    FileStatus status = {.kind = FILE_SPECIAL};
    HANDLE file = NULL;
    if (!names_device(arena, path)) {
        file = win32_open(arena, path, GENERIC_READ, 0);
        if (file == INVALID_HANDLE_VALUE)
            return win32_fail(arena, error, "read", path);
        status = describe(file, true);
    }
    if (status.kind == FILE_REGULAR)
        trace_read(path);
    Buffer bytes = {.arena = arena};
    bool is_read = status.kind == FILE_REGULAR && read_up_to(file, status.size, limit, &bytes);
    win32_close(&file);
    if (is_read) {
        *contents = buffer_text(&bytes);
        return true;
    }
    if (status.kind != FILE_FOLDER && status.kind != FILE_SPECIAL)
        return win32_fail(arena, error, "read", path);
    return file_fail_not_regular(arena, path, status.kind, error);
}

Str file_link_target(Arena *arena, Str path)
{
    if (file_link_status(arena, path).kind != FILE_LINK)
        return STR_EMPTY;
    uv_fs_t request;
    Str target = STR_EMPTY;
    if (uv_fs_readlink(NULL, &request, system_path(arena, path), NULL) == 0)
        target = path_from_native(arena, str_copy(arena, str_from(request.ptr)));
    uv_fs_req_cleanup(&request);
    return target;
}

Str file_real_path(Arena *arena, Str path)
{
    HANDLE file =
        names_device(arena, path) ? INVALID_HANDLE_VALUE : open_attributes(arena, path, true);
    if (file == INVALID_HANDLE_VALUE)
        return STR_EMPTY;
    DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *resolved = ARENA_ARRAY(arena, wchar_t, size);
    DWORD length = GetFinalPathNameByHandleW(file, resolved, size, 0);
    CloseHandle(file);
    if (length && length < size)
        return win32_narrow_path(arena, resolved, length);
    /* Some RAM disks and shared folders cannot tell. */
    const wchar_t *full = win32_path(arena, path);
    return win32_narrow_path(arena, full, wcslen(full));
}

bool folder_list(Arena *arena, Str path, FolderEntryList *entries, Error *error)
{
    *entries = (FolderEntryList){0};
    Str pattern = path.length ? path_join(arena, path, STR("*")) : path;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(win32_path(arena, pattern), FindExInfoBasic, &entry,
                                     FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive has not even a "." */
        return (GetLastError() == ERROR_FILE_NOT_FOUND && file_is_folder(arena, path)) ||
               win32_fail(arena, error, "read", path);
    trace_list(path);
    do {
        Str name = win32_narrow(arena, entry.cFileName, wcslen(entry.cFileName));
        if (!str_is(name, ".") && !str_is(name, ".."))
            LIST_PUSH(arena, entries,
                      (FolderEntry){name, kind_of(entry.dwFileAttributes, entry.dwReserved0)});
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    folder_entries_sort(entries);
    return true;
}

Str bulk_read(const char *path, char *buffer, size_t capacity)
{
    Arena scratch = {0}; /* for the path in UTF-16 */
    HANDLE file = win32_open(&scratch, str_from(path), GENERIC_READ, FILE_FLAG_OPEN_REPARSE_POINT);
    arena_free(&scratch);
    if (file == INVALID_HANDLE_VALUE)
        return STR_EMPTY;
    trace_read(str_from(path));
    DWORD count = 0;
    bool is_read = GetFileType(file) == FILE_TYPE_DISK &&
                   ReadFile(file, buffer, (DWORD)capacity, &count, NULL);
    win32_close(&file);
    return is_read ? (Str){buffer, count} : STR_EMPTY;
}

bool disk_free_space(Arena *arena, Str path, uint64_t *bytes, Error *error)
{
    uv_fs_t request;
    int result = uv_fs_statfs(NULL, &request, system_path(arena, path), NULL);
    uv_statfs_t status = result == 0 ? *(const uv_statfs_t *)request.ptr : (uv_statfs_t){0};
    uv_fs_req_cleanup(&request);
    if (result != 0)
        return fail(arena, error, "%s", uv_strerror(result));
    *bytes = status.f_bavail * status.f_bsize;
    return true;
}
