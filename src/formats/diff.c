/* The search is Myers's in linear space: "An O(ND) Difference Algorithm and Its Variations", 4b. */
#include "formats/diff.h"

#include "base/map.h"

enum { CONTEXT_LINES = 3, STEPS_PER_LINE = 200 };

/* One for each different line. */
typedef struct Wording {
    bool is_in[2];
} Wording;

typedef struct Line {
    Str text; /* with its line break, if it has one */
    const Wording *wording;
    bool is_kept;
} Line;

typedef LIST(Line) LineList;

/* Of the lines that the other text has too, since no other can be kept. */
typedef struct Span {
    Line **lines;
    ptrdiff_t count;
} Span;

typedef struct Search {
    ptrdiff_t *reach[2]; /* from the start and from the end: how far each diagonal has got */
    int64_t steps_left;
} Search;

static LineList read_lines(Arena *arena, Map *wordings, Str text, int side)
{
    LineList lines = {0};
    while (text.length) {
        Str line = str_slice(text, 0, str_length_through(text, 0, "\n"));
        void **slot = map_slot(arena, wordings, line);
        Wording *wording = *slot ? *slot : (*slot = ARENA_NEW(arena, Wording));
        wording->is_in[side] = true;
        LIST_PUSH(arena, &lines, (Line){line, wording});
        text = str_skip(text, line.length);
    }
    return lines;
}

static Span shared_lines(Arena *arena, LineList lines)
{
    Span span = {ARENA_ARRAY(arena, Line *, lines.count)};
    FOR_EACH (Line, line, lines) {
        if (line->wording->is_in[0] && line->wording->is_in[1])
            span.lines[span.count++] = line;
    }
    return span;
}

static Line *line_at(Span span, ptrdiff_t index, bool from_end)
{
    return span.lines[from_end ? span.count - 1 - index : index];
}

static void keep_equal_end(Span *before, Span *after, bool from_end)
{
    for (; before->count && after->count; before->count--, after->count--) {
        Line *left = line_at(*before, 0, from_end);
        Line *right = line_at(*after, 0, from_end);
        if (left->wording != right->wording)
            return;
        left->is_kept = right->is_kept = true;
        before->lines += !from_end;
        after->lines += !from_end;
    }
}

typedef struct Point {
    ptrdiff_t x; /* lines of `before` */
    ptrdiff_t y;
} Point;

/* Takes one more edit to the diagonal x - y, and then every equal line. */
static Point advance(Search *search, Span before, Span after, ptrdiff_t edits, ptrdiff_t diagonal,
                     bool from_end)
{
    ptrdiff_t *reach = search->reach[from_end] + diagonal;
    bool inserts = diagonal == -edits || (diagonal != edits && reach[-1] < reach[1]);
    ptrdiff_t x = inserts ? reach[1] : reach[-1] + 1;
    for (search->steps_left--;
         x < before.count && x - diagonal < after.count &&
         line_at(before, x, from_end)->wording == line_at(after, x - diagonal, from_end)->wording;
         search->steps_left--)
        x++;
    *reach = x;
    return (Point){x, x - diagonal};
}

/* A point halfway along a shortest diff. False when the steps have run out. */
static bool find_middle(Search *search, Span before, Span after, Point *middle)
{
    ptrdiff_t excess = before.count - after.count;
    search->reach[0][1] = search->reach[1][1] = 0;
    for (ptrdiff_t turn = 0; search->steps_left > 0; turn++) {
        bool from_end = turn % 2;
        ptrdiff_t edits = turn / 2;
        ptrdiff_t others_edits = edits - !from_end;
        for (ptrdiff_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
            Point point = advance(search, before, after, edits, diagonal, from_end);
            ptrdiff_t facing = excess - diagonal;
            if ((facing + others_edits) % 2 || facing < -others_edits || facing > others_edits ||
                point.x + search->reach[!from_end][facing] < before.count)
                continue;
            *middle = from_end ? (Point){before.count - point.x, after.count - point.y} : point;
            return true;
        }
    }
    return false;
}

/* Each level halves the number of edits. */
static void keep_common(Search *search, Span before, Span after)
{
    keep_equal_end(&before, &after, false);
    keep_equal_end(&before, &after, true);
    Point middle;
    if (!before.count || !after.count || !find_middle(search, before, after, &middle))
        return;
    keep_common(search, (Span){before.lines, middle.x}, (Span){after.lines, middle.y});
    keep_common(search, (Span){before.lines + middle.x, before.count - middle.x},
                (Span){after.lines + middle.y, after.count - middle.y});
}

/* The lines of one text that are still to be written. */
typedef struct Cursor {
    LineList lines;
    size_t at;
} Cursor;

static bool is_at_change(Cursor cursor)
{
    return cursor.at < cursor.lines.count && !cursor.lines.items[cursor.at].is_kept;
}

/* How many kept lines come before the next change, or the end. */
static size_t count_kept(Cursor before, Cursor after)
{
    size_t start = before.at;
    for (; before.at < before.lines.count && !is_at_change(before) && !is_at_change(after);
         after.at++)
        before.at++;
    return before.at - start;
}

static void add_line(Buffer *out, char sign, Cursor *cursor)
{
    Str text = cursor->lines.items[cursor->at++].text;
    buffer_add_char(out, sign);
    buffer_add(out, text);
    if (!str_ends_with(text, "\n"))
        buffer_add_c(out, "\n\\ No newline at end of file\n");
}

static void add_context(Buffer *out, Cursor *before, Cursor *after, size_t count)
{
    for (after->at += count; count; count--)
        add_line(out, ' ', before);
}

static bool has_change_after(Cursor before, Cursor after, size_t kept)
{
    return before.at + kept < before.lines.count || after.at + kept < after.lines.count;
}

static void add_range(Buffer *out, char sign, size_t start, size_t end)
{
    buffer_format(out, " %c%zu", sign, start + (end > start));
    if (end - start != 1)
        buffer_format(out, ",%zu", end - start);
}

static void add_hunks(Buffer *out, Arena *scratch, Cursor before, Cursor after)
{
    Buffer body = {.arena = scratch};
    for (size_t kept; has_change_after(before, after, kept = count_kept(before, after));) {
        size_t skipped = kept > CONTEXT_LINES ? kept - CONTEXT_LINES : 0;
        size_t old_start = before.at += skipped;
        size_t new_start = after.at += skipped;
        kept -= skipped;
        body.length = 0;
        do {
            add_context(&body, &before, &after, kept);
            while (is_at_change(before))
                add_line(&body, '-', &before);
            while (is_at_change(after))
                add_line(&body, '+', &after);
            kept = count_kept(before, after);
        } while (kept <= (size_t)2 * CONTEXT_LINES && has_change_after(before, after, kept));
        add_context(&body, &before, &after, kept < CONTEXT_LINES ? kept : CONTEXT_LINES);
        buffer_add_c(out, "@@");
        add_range(out, '-', old_start, before.at);
        add_range(out, '+', new_start, after.at);
        buffer_add_c(out, " @@\n");
        buffer_add(out, buffer_text(&body));
    }
}

void diff_add_hunks(Buffer *out, Arena *scratch, Str before, Str after)
{
    Map wordings = {0};
    LineList old_lines = read_lines(scratch, &wordings, before, 0);
    LineList new_lines = read_lines(scratch, &wordings, after, 1);
    size_t count = old_lines.count + new_lines.count;
    Search search = {.steps_left = (int64_t)count * STEPS_PER_LINE};
    for (int side = 0; side < 2; side++) /* neither goes further than half of all the edits */
        search.reach[side] = ARENA_ARRAY(scratch, ptrdiff_t, count + 5) + count / 2 + 2;
    keep_common(&search, shared_lines(scratch, old_lines), shared_lines(scratch, new_lines));
    add_hunks(out, scratch, (Cursor){old_lines}, (Cursor){new_lines});
}
