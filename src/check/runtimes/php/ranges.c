/* A lockfile has dozens of ranges for PHP, of which one or two decide. */
#include "check/runtimes/php/php.h"
#include "version/release.h"

static const char LINES[] = "5.6 7.0 7.1 7.2 7.3 7.4 8.0 8.1 8.2 8.3 8.4 8.5 8.6 8.7 9.0";

typedef struct Reach {
    Release lowest;
    unsigned lines; /* a bit for each of LINES whose late releases are allowed */
} Reach;

/* A range that cannot be read, or met, rules nothing out. */
static Reach reach_of(Arena *arena, Constraint range)
{
    Reach reach = {.lines = ~0U};
    Str lowest;
    if (!range.text.length || !constraint_is_valid(arena, range) ||
        !constraints_lowest_match(arena, (ConstraintList){&range, 1}, &lowest))
        return reach;
    release_parse(lowest, &reach.lowest);
    unsigned bit = 1;
    for (Str rest = str_from(LINES), line; str_next_word(&rest, &line); bit <<= 1)
        if (constraint_match(arena, range, str_concat(arena, line, STR(".99"))) == MATCH_NO)
            reach.lines &= ~bit;
    return reach;
}

static int count_bits(unsigned bits)
{
    int count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* Whether `left` narrows what is `allowed` more than `right` does. */
static bool is_narrower(const Reach *left, const Reach *right, const Reach *allowed)
{
    int order =
        count_bits(left->lines & allowed->lines) - count_bits(right->lines & allowed->lines);
    return order ? order < 0
                 : release_compare(&left->lowest, &right->lowest) > 0 &&
                       release_compare(&left->lowest, &allowed->lowest) > 0;
}

NeedList php_binding_ranges(Arena *arena, NeedList ranges, Str declared)
{
    Reach *reaches = ARENA_ARRAY(arena, Reach, ranges.count + 1);
    for (size_t i = 0; i < ranges.count; i++)
        reaches[i] = reach_of(arena, ranges.items[i].constraint);
    NeedList binding = {0};
    for (Reach allowed = reach_of(arena, (Constraint){DIALECT_COMPOSER, declared});;) {
        const Reach *best = &allowed;
        for (size_t i = 0; i < ranges.count; i++)
            if (is_narrower(&reaches[i], best, &allowed))
                best = &reaches[i];
        if (best == &allowed)
            return binding;
        LIST_PUSH(arena, &binding, ranges.items[best - reaches]);
        allowed.lines &= best->lines;
        if (release_compare(&best->lowest, &allowed.lowest) > 0)
            allowed.lowest = best->lowest;
    }
}
