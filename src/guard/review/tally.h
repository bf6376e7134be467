/* Texts in the order that they first came, each with how often it did. A zeroed Tally is empty. */
#pragma once

#include "base/map.h"

typedef struct Tallied {
    Str text;
    size_t count;
} Tallied;

typedef struct Tally {
    Map by_text;
    LIST(Tallied *) entries;
} Tally;

/* Copies the text. */
static inline void tally_add(Arena *arena, Tally *tally, Str text)
{
    Tallied *entry = map_get(&tally->by_text, text);
    if (!entry) {
        entry = ARENA_NEW(arena, Tallied);
        entry->text = str_copy(arena, text);
        *map_slot(arena, &tally->by_text, entry->text) = entry;
        LIST_PUSH(arena, &tally->entries, entry);
    }
    entry->count++;
}

static inline StrList tally_texts(Arena *arena, const Tally *tally)
{
    StrList texts = {0};
    FOR_EACH (Tallied *const, entry, tally->entries)
        LIST_PUSH(arena, &texts, (*entry)->text);
    return texts;
}
