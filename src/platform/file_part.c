#include "platform/file.h"

#include "platform/path.h"
#include "platform/trace.h"

#include <uv.h>

enum { SEARCH_STEP = 256 * 1024 };

/* Negative when there is no regular file to read. */
static uv_file open_regular(Arena *arena, Str path)
{
    if (!file_is_regular(arena, path))
        return -1;
    uv_fs_t request;
    uv_file file = uv_fs_open(NULL, &request, system_path(arena, path),
                              UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file >= 0)
        trace_read(path);
    return file;
}

static Str read_at(uv_file file, uv_buf_t room, uint64_t offset)
{
    uv_fs_t request;
    int count = uv_fs_read(NULL, &request, file, &room, 1, (int64_t)offset, NULL);
    uv_fs_req_cleanup(&request);
    return count > 0 ? (Str){room.base, (size_t)count} : STR_EMPTY;
}

static void close_file(uv_file file)
{
    uv_fs_t request;
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
}

static uv_buf_t make_room(Arena *arena, size_t size)
{
    return uv_buf_init(ARENA_ARRAY(arena, char, size), (unsigned)size);
}

Str file_read_end(Arena *arena, Str path, size_t limit)
{
    uint64_t size = file_status(arena, path).size;
    uv_buf_t room = make_room(arena, size < limit ? (size_t)size : limit);
    uv_file file = open_regular(arena, path);
    if (file < 0)
        return STR_EMPTY;
    Str end = read_at(file, room, size - room.len);
    close_file(file);
    return end;
}

bool file_contains(Arena *arena, Str path, Str wanted)
{
    /* Pieces overlap by the length of what is wanted, so that none can cut it in two. */
    uv_buf_t room = make_room(arena, SEARCH_STEP + wanted.length);
    uv_file file = open_regular(arena, path);
    if (file < 0)
        return false;
    bool is_found = false;
    for (uint64_t offset = 0; !is_found;) {
        Str piece = read_at(file, room, offset);
        is_found = str_find(piece, wanted) != STR_NOT_FOUND;
        if (piece.length <= wanted.length)
            break;
        offset += piece.length - wanted.length;
    }
    close_file(file);
    return is_found;
}

bool file_open_to_read(Arena *arena, Str path, OpenedFile *file)
{
    *file = (OpenedFile){.descriptor = open_regular(arena, path)};
    return file->descriptor >= 0;
}

size_t file_read_next(OpenedFile *file, char *room, size_t size)
{
    size_t count =
        read_at(file->descriptor, uv_buf_init(room, (unsigned)size), file->offset).length;
    file->offset += count;
    return count;
}

void file_end_reading(OpenedFile *file)
{
    close_file(file->descriptor);
}
