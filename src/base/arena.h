/* A region allocator: one for each command, request or connection.
 *
 * A zeroed Arena is ready for use. Memory comes back zeroed and aligned for any type, and is
 * only released all at once. Allocation never returns NULL: when memory runs out, the arena jumps
 * to `out_of_memory` if its owner set one, and aborts otherwise. An arena belongs to one thread.
 */
#pragma once

#include <setjmp.h>
#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *newest;
    jmp_buf *out_of_memory;
} Arena;

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* Grows an allocation, in place when it is the latest. `memory` may be NULL. */
void *arena_grow(Arena *arena, void *memory, size_t old_count, size_t new_count, size_t size)
    __attribute__((returns_nonnull));

/* The bytes that it has taken from the system. */
size_t arena_size(const Arena *arena);

/* Forgets every allocation but keeps the newest block, so a steady loop stops calling malloc. */
void arena_reset(Arena *arena);

/* Gives all memory back. The arena can be used again. */
void arena_free(Arena *arena);
