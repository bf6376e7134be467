#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER 1
#endif
#endif

/* Under AddressSanitizer, allocations are fenced off from each other: to the sanitizer a block is
 * one object, so an overrun inside it would go unseen. */
#if defined(__SANITIZE_ADDRESS__) || defined(ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
enum { FENCE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
enum { FENCE = 0 };
#endif

enum { FIRST_BLOCK = 8 * 1024, LARGEST_ROUTINE_BLOCK = 1024 * 1024 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t capacity;
    size_t used;
    size_t older_capacity; /* of all the older ones */
    alignas(max_align_t) char bytes[];
} ArenaBlock;

static _Noreturn void run_out(const Arena *arena)
{
    if (arena->out_of_memory)
        longjmp(*arena->out_of_memory, 1);
    abort();
}

static size_t checked_size(const Arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2)
        run_out(arena);
    return total;
}

static size_t footprint(size_t size)
{
    return (size + FENCE + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

size_t arena_size(const Arena *arena)
{
    return arena->newest ? arena->newest->older_capacity + arena->newest->capacity : 0;
}

static ArenaBlock *add_block(Arena *arena, size_t needed)
{
    size_t capacity = arena->newest ? arena->newest->capacity * 2 : FIRST_BLOCK;
    if (capacity > LARGEST_ROUTINE_BLOCK)
        capacity = LARGEST_ROUTINE_BLOCK;
    if (capacity < needed)
        capacity = needed;

    ArenaBlock *block = malloc(sizeof(ArenaBlock) + capacity);
    if (!block)
        run_out(arena);
    *block = (ArenaBlock){
        .older = arena->newest, .capacity = capacity, .older_capacity = arena_size(arena)};
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
    arena->newest = block;
    return block;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t total = checked_size(arena, count, size);
    ArenaBlock *block = arena->newest;
    if (!block || block->capacity - block->used < footprint(total))
        block = add_block(arena, footprint(total));

    char *memory = block->bytes + block->used;
    block->used += footprint(total);
    ASAN_UNPOISON_MEMORY_REGION(memory, total);
    return memset(memory, 0, total);
}

void *arena_grow(Arena *arena, void *memory, size_t old_count, size_t new_count, size_t size)
{
    if (!memory)
        return arena_allocate(arena, new_count, size);

    size_t old_total = old_count * size;
    size_t new_total = checked_size(arena, new_count, size);
    ArenaBlock *block = arena->newest;
    if (block && block->used >= footprint(old_total)) {
        size_t start = block->used - footprint(old_total);
        if (block->bytes + start == memory && block->capacity - start >= footprint(new_total)) {
            block->used = start + footprint(new_total);
            ASAN_UNPOISON_MEMORY_REGION(memory, new_total);
            memset((char *)memory + old_total, 0, new_total - old_total);
            return memory;
        }
    }
    return memcpy(arena_allocate(arena, new_count, size), memory, old_total);
}

static void free_blocks(ArenaBlock *block)
{
    while (block) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(Arena *arena)
{
    ArenaBlock *block = arena->newest;
    if (!block)
        return;
    free_blocks(block->older);
    block->older = NULL;
    block->older_capacity = 0;
    block->used = 0;
    ASAN_POISON_MEMORY_REGION(block->bytes, block->capacity);
}

void arena_free(Arena *arena)
{
    free_blocks(arena->newest);
    arena->newest = NULL;
}
