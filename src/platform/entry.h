/* One entry of a folder, of any kind, as `undo` must know it to put it back. No last link is
 * followed. A function that fails returns an errno, and otherwise 0. */
#pragma once

#include "platform/file.h"

typedef struct Entry {
    FileKind kind;
    uint32_t mode; /* its type and permissions */
    uint32_t user;
    uint32_t group;
    uint32_t link_count;
    uint64_t size;
    int64_t modified_ns; /* since 1970, as is the next */
    int64_t touched_ns;  /* when anything about it last changed */
    uint64_t device;
    uint64_t inode;
    Str target; /* of a link */
} Entry;

enum { ENTRY_PERMISSIONS = 07777 };

/* Missing too where one of its folders is a file. */
Entry entry_look(Arena *arena, Str path);
