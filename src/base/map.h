/* A hash map from strings to pointers, in an arena. A zeroed Map is empty.
 * Keys are not copied, and nothing can be removed. */
#pragma once

#include "base/str.h"

typedef struct Map {
    struct MapNode *root;
} Map;

/* The value under `key`, or NULL. */
void *map_get(const Map *map, Str key);

/* Where the value under `key` is kept: NULL at first, and never moved. */
void **map_slot(Arena *arena, Map *map, Str key);

/* For a map that serves as a set. False when the key was there already. */
bool map_add(Arena *arena, Map *map, Str key);

/* FNV-1a. Quick, and no defence against chosen input. */
uint64_t hash_text(Str text);
