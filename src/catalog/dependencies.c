#include "catalog/dependencies.h"

Map dependencies_index(Arena *arena, const KnownDependency *table)
{
    Map index = {0};
    for (const KnownDependency *row = table; row->names; row++) {
        for (Str rest = str_from(row->names), name; str_next_word(&rest, &name);) {
            void **slot = map_slot(arena, &index, name);
            if (!*slot)
                *slot = ARENA_NEW(arena, KnownDependencyList);
            LIST_PUSH(arena, (KnownDependencyList *)*slot, row);
        }
    }
    return index;
}
