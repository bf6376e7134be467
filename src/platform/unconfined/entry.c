#include "platform/entry.h"

#include <errno.h>

Entry entry_look(Arena *arena, Str path)
{
    (void)arena, (void)path;
    return (Entry){FILE_UNREACHABLE};
}

bool entry_is_start_of(Arena *arena, Str part, Str whole)
{
    (void)arena, (void)part, (void)whole;
    return false;
}

int entry_link(Arena *arena, Str from, Str to)
{
    (void)arena, (void)from, (void)to;
    return ENOSYS;
}

int entry_move(Arena *arena, Str from, Str to)
{
    (void)arena, (void)from, (void)to;
    return ENOSYS;
}

int entry_copy(Arena *arena, Str from, Str to)
{
    (void)arena, (void)from, (void)to;
    return ENOSYS;
}

int entry_refill(Arena *arena, Str from, Str to)
{
    (void)arena, (void)from, (void)to;
    return ENOSYS;
}

int entry_make(Arena *arena, Str path, const Entry *like)
{
    (void)arena, (void)path, (void)like;
    return ENOSYS;
}

int entry_remove(Arena *arena, Str path, bool is_folder)
{
    (void)arena, (void)path, (void)is_folder;
    return ENOSYS;
}

int entry_set_mode(Arena *arena, Str path, uint32_t mode)
{
    (void)arena, (void)path, (void)mode;
    return ENOSYS;
}

int entry_set_attributes(Arena *arena, Str path, const Entry *like)
{
    (void)arena, (void)path, (void)like;
    return ENOSYS;
}

void entry_reserve(int descriptor, uint64_t offset, uint64_t length)
{
    (void)descriptor, (void)offset, (void)length;
}
