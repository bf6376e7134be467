/* The input is two texts with a `|` between. The hunks lead from one to the other, and for texts
 * this short no diff has fewer edits. */
#include "fuzz/target.h"

#include "base/ascii.h"
#include "formats/diff.h"

enum { LONGEST_MEASURED = 100 };

static StrList lines_of(Arena *arena, Str text)
{
    StrList lines = {0};
    for (size_t length; (length = str_length_through(text, 0, "\n")); text = str_skip(text, length))
        LIST_PUSH(arena, &lines, str_slice(text, 0, length));
    return lines;
}

static size_t fewest_edits(Arena *arena, StrList before, StrList after)
{
    size_t *common = ARENA_ARRAY(arena, size_t, after.count + 1);
    FOR_EACH (const Str, line, before) {
        for (size_t i = 0, diagonal = 0; i < after.count; i++) {
            size_t above = common[i + 1];
            size_t without = above > common[i] ? above : common[i];
            common[i + 1] = str_equal(*line, after.items[i]) ? diagonal + 1 : without;
            diagonal = above;
        }
    }
    return before.count + after.count - 2 * common[after.count];
}

/* The index of the first old line of "@@ -START,COUNT ...". */
static size_t start_of(Str head)
{
    uint64_t start = 0;
    REQUIRE(str_take_prefix(&head, "@@ -"));
    REQUIRE(str_to_number(str_take_while(&head, ascii_is_digit), &start));
    return (size_t)start - !str_starts_with(head, ",0 ");
}

static size_t apply(Buffer *out, StrList old, StrList hunks)
{
    size_t at = 0;
    size_t edits = 0;
    for (size_t i = 0; i < hunks.count; i++) {
        char sign = hunks.items[i].data[0];
        Str text = str_skip(hunks.items[i], 1);
        if (sign == '@') {
            for (size_t start = start_of(hunks.items[i]); at < start; at++)
                buffer_add(out, old.items[at]);
            continue;
        }
        if (i + 1 < hunks.count && hunks.items[i + 1].data[0] == '\\') {
            text.length--;
            i++;
        }
        REQUIRE(sign == '+' || (at < old.count && str_equal(old.items[at++], text)));
        buffer_add(out, sign == '-' ? STR_EMPTY : text);
        edits += sign != ' ';
    }
    for (; at < old.count; at++)
        buffer_add(out, old.items[at]);
    return edits;
}

static void fuzz_one(Arena *arena, Str input)
{
    Str before;
    Str after = STR_EMPTY;
    str_cut(input, "|", &before, &after);
    Buffer hunks = {.arena = arena};
    diff_add_hunks(&hunks, arena, before, after);

    StrList old = lines_of(arena, before);
    StrList new = lines_of(arena, after);
    Buffer result = {.arena = arena};
    size_t edits = apply(&result, old, lines_of(arena, buffer_text(&hunks)));
    REQUIRE(str_equal(buffer_text(&result), after));
    REQUIRE(old.count + new.count > LONGEST_MEASURED || edits == fewest_edits(arena, old, new));
}
