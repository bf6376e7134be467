/* One entry of a folder, of any kind, as `undo` must know it to put it back. Paths are absolute,
 * and no link is followed in any part of one. A function that changes something returns 0 or an
 * errno. Only Linux has this, as only Linux confines a run. */
#pragma once

#include "platform/file.h"

typedef struct Entry {
    FileKind kind;
    uint32_t mode; /* its type and permissions */
    uint32_t user;
    uint32_t group;
    uint32_t link_count;
    uint64_t size;       /* of a device, its number */
    int64_t modified_ns; /* since 1970, as are the next two */
    int64_t touched_ns;  /* when anything about it last changed */
    int64_t born_ns;     /* 0 where the file system does not say */
    uint64_t device;
    uint64_t inode;
    Str target; /* of a link */
} Entry;

enum { ENTRY_PERMISSIONS = 07777, ENTRY_OWNERS_RIGHTS = 0700 };

/* Missing too where one of its folders is a file or a link. */
Entry entry_look(Arena *arena, Str path);

/* Whether `whole` starts with all of `part`'s bytes. False too when either cannot be read. */
bool entry_is_start_of(Arena *arena, Str part, Str whole);

static inline bool entry_has_same_bytes(Arena *arena, Str left, Str right)
{
    return entry_look(arena, left).size == entry_look(arena, right).size &&
           entry_is_start_of(arena, left, right);
}

/* None of these four replaces anything. */
int entry_link(Arena *arena, Str from, Str to);
int entry_move(Arena *arena, Str from, Str to);
int entry_make(Arena *arena, Str path, const Entry *like); /* private, and not a regular file */
int entry_copy(Arena *arena, Str from, Str to); /* private; a reflink where there can be one */

/* Gives an existing file the other's contents, so that all its names have them. Without the room
 * for that, it does not begin. */
int entry_refill(Arena *arena, Str from, Str to);

int entry_remove(Arena *arena, Str path, bool is_folder);

int entry_set_mode(Arena *arena, Str path, uint32_t mode);

/* The mode, and as far as we may, the owner and the time of the last change. */
int entry_set_attributes(Arena *arena, Str path, const Entry *like);

/* Sets room aside in an open file without making it longer, if it can. */
void entry_reserve(int descriptor, uint64_t offset, uint64_t length);
