#include "guard/audit/secret_expansions.h"

#include "base/ascii.h"
#include "guard/audit/plain_words.h"

#include <uv.h>

/* Each whole value costs a pass over the text, while pieces cost one pass for all. */
enum { MOST_WHOLE_VALUES = 32, SHORTEST_WHOLE_VALUE = 4, SHORTEST_PIECE = 3, SHORTEST_LASTING = 6 };

static Secrets *copy_of(Arena *arena, const Secrets *secrets)
{
    Secrets *copy = ARENA_NEW(arena, Secrets);
    copy->recent = secrets ? secrets->recent : NULL;
    FOR_EACH (const Str, value, secrets ? secrets->values : (StrList){0})
        LIST_PUSH(arena, &copy->values, *value);
    return copy;
}

const Secrets *secrets_with_line(Arena *arena, const Secrets *secrets, const LineSecrets *line,
                                 Str folder, bool with_guesses)
{
    if (!line->dropped.count)
        return secrets;
    Str shown = str_lower(
        arena, str_format(arena, "%.*s %.*s " REDACTED, STR_ARG(line->shown), STR_ARG(folder)));
    Map seen = {0};
    for (Str rest = shown, run; str_next_run(&rest, ascii_is_alphanumeric, &run);)
        map_add(arena, &seen, run);

    Secrets *all = copy_of(arena, secrets);
    size_t tried = 0;
    FOR_EACH (const Dropped, dropped, line->dropped) {
        Str value = dropped->value;
        /* A variable's name or a key's file is no secret, and the log is there to show files. */
        if (word_is_reference(value) ||
            (dropped->cause == DROP_GUESSED && !with_guesses && !word_is_odd(value)))
            continue;
        Str lower = str_lower(arena, value);
        if (value.length >= SHORTEST_WHOLE_VALUE && tried++ < MOST_WHOLE_VALUES &&
            str_find(shown, lower) == STR_NOT_FOUND)
            LIST_PUSH(arena, &all->values, value);
        for (Str run; str_next_run(&lower, ascii_is_alphanumeric, &run);) {
            if ((run.length >= SHORTEST_PIECE || run.length == value.length) &&
                map_add(arena, &seen, run))
                map_add(arena, &all->pieces, run);
        }
    }
    return all;
}

static bool is_lasting(const Dropped *dropped)
{
    Str value = dropped->value;
    return dropped->cause == DROP_ASSIGNED && value.length >= SHORTEST_LASTING &&
           !word_is_common(value) && !word_is_reference(value) && !word_is_place(value) &&
           !str_contains(value, REDACTED);
}

void secrets_add_assigned(Arena *arena, Secrets *secrets, DroppedList list)
{
    FOR_EACH (const Dropped, dropped, list) {
        if (is_lasting(dropped))
            str_list_add_once(arena, &secrets->values, dropped->value);
    }
}

static uv_once_t recent_once = UV_ONCE_INIT;
static uv_mutex_t recent_mutex;

static void create_recent_mutex(void)
{
    uv_mutex_init(&recent_mutex);
}

static void remember(RecentSecrets *recent, Str value)
{
    for (size_t i = 0; i < RECENT_SECRETS; i++) {
        if (str_equal(value, (Str){recent->values[i], recent->lengths[i]}))
            return;
    }
    size_t slot = recent->count++ % RECENT_SECRETS;
    memcpy(recent->values[slot], value.data, value.length);
    recent->lengths[slot] = value.length;
}

const Secrets *secrets_with_recent(Arena *arena, const Secrets *secrets, const LineSecrets *line)
{
    RecentSecrets *recent = secrets ? secrets->recent : NULL;
    if (!recent)
        return secrets;
    /* Allocating may jump away, so the lock is held only for a copy. */
    RecentSecrets latest;
    latest.count = 0;
    uv_once(&recent_once, create_recent_mutex);
    uv_mutex_lock(&recent_mutex);
    FOR_EACH (const Dropped, dropped, line->dropped) {
        if (dropped->value.length <= LONGEST_RECENT_SECRET && is_lasting(dropped))
            remember(recent, dropped->value);
    }
    if (recent->count)
        latest = *recent;
    uv_mutex_unlock(&recent_mutex);
    if (!latest.count)
        return secrets;
    Secrets *all = copy_of(arena, secrets);
    for (size_t i = 0; i < latest.count && i < RECENT_SECRETS; i++)
        LIST_PUSH(arena, &all->values, str_copy(arena, (Str){latest.values[i], latest.lengths[i]}));
    return all;
}
