#include "guard/gate/denials.h"

#include "base/utf8.h"
#include "platform/path.h"

enum { LONGEST_TARGET = 200 };

void denials_init(Denials *denials)
{
    *denials = (Denials){0};
    uv_mutex_init(&denials->mutex);
}

void denials_free(Denials *denials)
{
    arena_free(&denials->news.arena);
    arena_free(&denials->summary.arena);
    uv_mutex_destroy(&denials->mutex);
}

static void add_line(DenialLines *lines, Str key, Str text)
{
    for (size_t i = 0; i < lines->count; i++) {
        if (str_equal(lines->lines[i].key, key)) {
            lines->lines[i].repeats++;
            return;
        }
    }
    if (lines->count == DENIAL_LINES)
        lines->left_out++;
    else
        lines->lines[lines->count++] =
            (struct DenialLine){str_copy(&lines->arena, key), utf8_printable(&lines->arena, text)};
}

static Str verb_of(const AuditRecord *record)
{
    if (str_is(record->action_type, ACTION_COMMAND_EXEC))
        return STR("start");
    if (str_is_one_of(record->action_type, ACTION_NETWORK_CONNECT " " ACTION_HTTP_REQUEST))
        return STR("connect to");
    if (str_is_one_of(record->action_name, "rename link"))
        return record->action_name;
    return record->access.length ? record->access : STR("reach");
}

void denials_add(Denials *denials, Arena *scratch, const AuditRecord *record, Str program)
{
    Str name = program.length ? path_name(program) : STR("a program");
    Str verb = verb_of(record);
    Str target = str_slice(record->target, 0, LONGEST_TARGET);
    Str line =
        str_format(scratch, "%.*s %s %.*s %.*s%s (%.*s)", STR_ARG(name),
                   record->is_observed ? "would not be allowed to" : "was not allowed to",
                   STR_ARG(verb), STR_ARG(target),
                   target.length < record->target.length ? "..." : "", STR_ARG(record->reason));
    uv_mutex_lock(&denials->mutex);
    if (!record->is_observed)
        add_line(&denials->news, line, line);
    add_line(&denials->summary, str_concat(scratch, record->rule, name), line);
    uv_mutex_unlock(&denials->mutex);
}

void denials_add_remark(Denials *denials, Str line)
{
    uv_mutex_lock(&denials->mutex);
    add_line(&denials->news, line, line);
    add_line(&denials->summary, line, line);
    uv_mutex_unlock(&denials->mutex);
}

static StrList describe(Arena *arena, const DenialLines *lines, bool counts_repeats)
{
    StrList texts = {0};
    for (const struct DenialLine *line = lines->lines; line < lines->lines + lines->count; line++) {
        LIST_PUSH(arena, &texts,
                  counts_repeats && line->repeats
                      ? str_format(arena, "%.*s, and %llu more like it", STR_ARG(line->text),
                                   (unsigned long long)line->repeats)
                      : str_copy(arena, line->text));
    }
    if (lines->left_out)
        LIST_PUSH(arena, &texts,
                  str_format(arena, "and %llu more", (unsigned long long)lines->left_out));
    return texts;
}

Str denials_take_news(Denials *denials, Arena *arena)
{
    uv_mutex_lock(&denials->mutex);
    StrList lines = describe(arena, &denials->news, false);
    arena_free(&denials->news.arena);
    denials->news = (DenialLines){0};
    uv_mutex_unlock(&denials->mutex);
    return lines.count ? str_concat(arena, str_join(arena, lines, "\n"), STR("\n")) : STR_EMPTY;
}

StrList denials_summary(Denials *denials, Arena *arena)
{
    uv_mutex_lock(&denials->mutex);
    StrList lines = describe(arena, &denials->summary, true);
    uv_mutex_unlock(&denials->mutex);
    return lines;
}
