#include "base/map.h"

/* A trie over the key's hash, two bits a level: it never rehashes, which suits an arena. */
typedef struct MapNode {
    struct MapNode *children[4];
    Str key;
    void *value;
} MapNode;

uint64_t hash_text(Str text)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (uint8_t)text.data[i]) * 0x100000001B3U;
    return hash;
}

/* FNV leaves the top bits alike for keys that differ in their last byte. */
static uint64_t route(Str key)
{
    return hash_text(key) * 0x9E3779B97F4A7C15U;
}

void *map_get(const Map *map, Str key)
{
    const MapNode *node = map->root;
    for (uint64_t hash = route(key); node && !str_equal(node->key, key); hash <<= 2)
        node = node->children[hash >> 62];
    return node ? node->value : NULL;
}

void **map_slot(Arena *arena, Map *map, Str key)
{
    MapNode **link = &map->root;
    for (uint64_t hash = route(key); *link && !str_equal((*link)->key, key); hash <<= 2)
        link = &(*link)->children[hash >> 62];
    if (!*link) {
        *link = ARENA_NEW(arena, MapNode);
        (*link)->key = key;
    }
    return &(*link)->value;
}

bool map_add(Arena *arena, Map *map, Str key)
{
    void **slot = map_slot(arena, map, key);
    bool is_new = !*slot;
    *slot = map;
    return is_new;
}
