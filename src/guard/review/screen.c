#include "guard/review/screen.h"

#include "base/calendar.h"
#include "base/utf8.h"
#include "formats/abridge.h"
#include "formats/markdown.h"
#include "guard/review/files.h"
#include "guard/review/undo_report.h"
#include "platform/path.h"

#define RUN_LAYOUT "%-9s %-21s %-5s %-6s %s\n"

enum {
    FEWEST_COMMAND_ROWS = 6, /* that the files must leave room for */
    MOST_RULE_ROWS = 5,
    MOST_NAME_ROWS = 2,
    LAST_COLUMN_WIDTH = 55,
};

typedef struct Screen {
    Arena *arena;
    const Review *review;
    bool is_whole;
} Screen;

static const char *short_id(Arena *arena, Str id)
{
    return str_to_c(arena, utf8_printable(arena, str_slice(id, 0, UNDO_SHORT_ID)));
}

static Str start_of(Arena *arena, const AuditRun *run)
{
    return calendar_format_us(arena, run->started_us, 0);
}

static Str length_of(Arena *arena, const AuditRun *run)
{
    enum { SIXTY = 60 };
    double seconds = ((double)run->ended_us - (double)run->started_us) / MICROSECONDS_PER_SECOND;
    long long minutes = (long long)seconds / SIXTY;
    if (minutes < 1)
        return str_format(arena, "%.1fs", seconds);
    if (minutes < SIXTY)
        return str_format(arena, "%lldm %llds", minutes, (long long)seconds % SIXTY);
    return str_format(arena, "%lldh %lldm", minutes / SIXTY, minutes % SIXTY);
}

static Str end_of(Arena *arena, const PastRun *past)
{
    if (past->run.ended_us)
        return str_format(arena, "exit status %d after %s", past->run.exit_status,
                          length_of(arena, &past->run).data);
    if (past->is_live)
        return STR("still running");
    if (past->undone_id.length)
        return str_format(arena, "the undo of run %s", short_id(arena, past->undone_id));
    return STR("its end was not recorded");
}

static Str fit(const Screen *screen, Str text)
{
    return screen->is_whole ? text : abridge_text(screen->arena, text, ROW_WIDTH);
}

static Section heading(const Screen *screen)
{
    Arena *arena = screen->arena;
    const PastRun *past = &screen->review->past;
    Bearings from_home = {.home = screen->review->bearings.home};
    Section section = {str_format(arena, "Run %s at %s: %s", short_id(arena, past->run.agent_id),
                                  start_of(arena, &past->run).data, end_of(arena, past).data)};
    LIST_PUSH(arena, &section.rows, (Row){"command", fit(screen, past->run.command)});
    LIST_PUSH(arena, &section.rows,
              (Row){"in", fit(screen, bearings_show(arena, from_home, past->run.folder))});
    return section;
}

static void add_names(const Screen *screen, SectionList *sections, const char *title,
                      const Tally *tally)
{
    Arena *arena = screen->arena;
    StrList rest = tally_texts(arena, tally);
    Section section = {str_format(arena, "%s: %zu", title, rest.count)};
    while (rest.count) {
        bool is_last = !screen->is_whole && section.rows.count + 1 == MOST_NAME_ROWS;
        StrList row = {rest.items, is_last ? rest.count : 1};
        for (size_t width = row.items[0].length;
             !screen->is_whole && row.count < rest.count &&
             (width += strlen(", ") + rest.items[row.count].length) <= ROW_WIDTH;)
            row.count++;
        LIST_PUSH(arena, &section.rows,
                  (Row){NULL, is_last ? abridge_list(arena, row, 1, ROW_WIDTH)
                                      : fit(screen, str_join(arena, row, ", "))});
        rest = (StrList){rest.items + row.count, rest.count - row.count};
    }
    if (section.rows.count)
        LIST_PUSH(arena, sections, section);
}

static Row row_of_objection(const Screen *screen, Verdict verdict, const Objection *objection)
{
    Arena *arena = screen->arena;
    StrList targets = tally_texts(arena, &objection->targets);
    FOR_EACH (Str, target, targets) {
        if (path_is_absolute(*target))
            *target = bearings_show(arena, screen->review->bearings, *target);
    }
    StrList notes = tally_texts(arena, &objection->answers);
    if (objection->count > 1)
        LIST_PUSH(arena, &notes, counted(arena, objection->count, "time"));
    Str note = str_join(arena, notes, ", ");
    Str rule = fit(screen, objection->rule.length ? objection->rule : STR("no rule"));
    size_t used = rule.length + note.length;
    Str list = screen->is_whole
                   ? str_join(arena, targets, ", ")
                   : abridge_list(arena, targets, 1, used < ROW_WIDTH ? ROW_WIDTH - used : 0);
    return (Row){verdict_name(verdict),
                 str_format(arena, "%.*s: %.*s", STR_ARG(rule), STR_ARG(list)), note};
}

/* Each verdict has a row before any has a second. */
static void add_rules(const Screen *screen, SectionList *sections)
{
    Arena *arena = screen->arena;
    const ObjectionList *objections = screen->review->activity.objections;
    size_t room = screen->is_whole ? ALL_LINES : MOST_RULE_ROWS;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        room -= objections[verdict].count > 0;
    Section section = {0};
    StrList totals = {0};
    size_t unshown = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t total = 0;
        FOR_EACH (const Objection, objection, objections[verdict]) {
            bool is_shown = !total || room;
            room -= total && room;
            total += objection->count;
            unshown += !is_shown;
            if (is_shown)
                LIST_PUSH(arena, &section.rows, row_of_objection(screen, verdict, objection));
        }
        if (total)
            LIST_PUSH(arena, &totals, str_format(arena, "%zu %s", total, verdict_name(verdict)));
    }
    section.title = str_format(
        arena, "Rules: %s%s", totals.count ? str_join(arena, totals, ", ").data : "none objected",
        unshown ? str_format(arena, "; %s not shown", counted(arena, unshown, "rule").data).data
                : "");
    LIST_PUSH(arena, sections, section);
}

static StrList closing_words(const Screen *screen)
{
    Arena *arena = screen->arena;
    const Review *review = screen->review;
    const char *id = short_id(arena, review->past.run.agent_id);
    bool has_files = review->changes.count && !review->lack.length;
    StrList words = {0};
    FOR_EACH (const Str, caveat, review->caveats)
        LIST_PUSH(arena, &words, *caveat);
    if (review->undo_id.length)
        LIST_PUSH(arena, &words,
                  str_format(arena, "Run %s has undone it, or a part of it.",
                             short_id(arena, review->undo_id)));
    if (has_files && !review->past.is_live)
        LIST_PUSH(
            arena, &words,
            str_format(
                arena,
                "'sentinel-env undo %s' takes it back: files only, not pushes or database servers.",
                id));
    if (!screen->is_whole)
        LIST_PUSH(arena, &words,
                  str_format(arena, "'sentinel-env review %s --all' lists everything%s.", id,
                             has_files ? ", and --diff shows the edits" : ""));
    return words;
}

static size_t lines_left(const Screen *screen, size_t most_lines, size_t used)
{
    if (screen->is_whole)
        return ALL_LINES;
    return used < most_lines ? most_lines - used : 0;
}

static void add_sections(Buffer *out, SectionList sections, Markup markup)
{
    (markup == MARKUP_TEXT ? sections_write_text : sections_write_markdown)(out, sections);
}

static void add_sentences(Buffer *out, StrList sentences, Markup markup)
{
    FOR_EACH (const Str, sentence, sentences) {
        buffer_add_c(out, markup == MARKUP_MARKDOWN || sentence == sentences.items ? "\n" : "");
        if (markup == MARKUP_MARKDOWN)
            markdown_add_prose(out, *sentence);
        else
            buffer_add(out, utf8_printable(out->arena, *sentence));
        buffer_add_char(out, '\n');
    }
}

Str screen_of_review(Arena *arena, const Review *review, Markup markup, size_t most_lines)
{
    const Screen screen = {arena, review, most_lines == ALL_LINES};
    const Activity *activity = &review->activity;
    Section head = heading(&screen);
    StrList closing = closing_words(&screen);
    SectionList tail = {0};
    add_names(&screen, &tail, "Other tools", &activity->tools);
    add_names(&screen, &tail, "Hosts", &activity->hosts);
    if (!review->past.undone_id.length)
        add_rules(&screen, &tail);
    size_t titles_and_blanks = 4;
    size_t used = titles_and_blanks + head.rows.count + sections_count_lines(tail) + closing.count;

    size_t command_rows =
        commands_section(arena, &activity->commands, FEWEST_COMMAND_ROWS).rows.count;
    SectionList body =
        files_sections(arena, review->changes, review->bearings,
                       lines_left(&screen, most_lines, used + command_rows), TENSE_DONE);
    if (!body.count)
        LIST_PUSH(arena, &body,
                  (Section){review->lack.length ? STR("Files: no change was logged")
                                                : STR("Files: none changed")});
    used += sections_count_lines(body);
    if (activity->commands.all.count)
        LIST_PUSH(
            arena, &body,
            commands_section(arena, &activity->commands, lines_left(&screen, most_lines, used)));

    Buffer out = {.arena = arena};
    add_sections(&out, (SectionList){&head, 1}, markup);
    buffer_add_c(&out, markup == MARKUP_TEXT ? "\n" : "");
    add_sections(&out, body, markup);
    add_sections(&out, tail, markup);
    add_sentences(&out, closing, markup);
    return str_trim_start(buffer_text(&out));
}

static Str exit_cell(Arena *arena, const PastRun *past)
{
    if (past->run.ended_us)
        return str_format(arena, "%d", past->run.exit_status);
    return past->is_live ? STR("live") : STR("-");
}

static Str files_cell(Arena *arena, const PastRun *past)
{
    bool is_known = past->run.ended_us && !past_run_lack(arena, past).length;
    return is_known ? str_format(arena, "%lld", (long long)past->run.changed_files) : STR("-");
}

Str screen_of_runs(Arena *arena, PastRunList runs, Markup markup, size_t most_lines)
{
    if (!runs.count)
        return STR("No runs\n");
    Buffer table = {.arena = arena};
    buffer_format(&table, RUN_LAYOUT, "RUN", "STARTED", "EXIT", "FILES", "FOLDER AND COMMAND");
    bool is_whole = most_lines == ALL_LINES;
    size_t room = most_lines - 2;
    size_t earlier = runs.count > room ? runs.count - room : 0;
    for (const PastRun *past = runs.items + earlier; past < runs.items + runs.count; past++) {
        Str folder = is_whole ? past->run.folder : path_name(past->run.folder);
        Str what = str_format(arena, "%.*s: %.*s", STR_ARG(folder), STR_ARG(past->run.command));
        buffer_format(&table, RUN_LAYOUT, short_id(arena, past->run.agent_id),
                      start_of(arena, &past->run).data, exit_cell(arena, past).data,
                      files_cell(arena, past).data,
                      abridge_text(arena, what, is_whole ? SIZE_MAX : LAST_COLUMN_WIDTH).data);
    }
    if (earlier)
        buffer_format(&table, "--all adds %s.\n", counted(arena, earlier, "earlier run").data);
    if (markup == MARKUP_TEXT)
        return buffer_text(&table);
    Buffer out = {.arena = arena};
    markdown_add_block(&out, "", buffer_text(&table));
    return buffer_text(&out);
}
