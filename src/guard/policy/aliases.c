#include "guard/policy/aliases.h"

#include "base/buffer.h"
#include "guard/policy/kernel.h"
#include "platform/file.h"
#include "platform/path.h"

enum { DEPTH_LIMIT = 8 };

typedef enum Mention { NOT_NAMED, ON_THE_WAY, NAMED } Mention;

typedef struct Survey {
    Arena *arena;
    Arena scratch;
    const RunContext *run_context;
    Str conditions;
    Str top;
    AliasList found;
} Survey;

/* `tail` starts with a slash. A folder that ends a literal is named with or without its own. */
static Mention mention_of(const Survey *survey, Str tail)
{
    Mention mention = NOT_NAMED;
    Str rest = survey->conditions;
    for (size_t at; (at = str_find(rest, tail)) != STR_NOT_FOUND;) {
        bool starts_literal = at > 0 && strchr("\"'", rest.data[at - 1]);
        rest = str_skip(rest, at + tail.length);
        if (survey->top.length == 1 && !starts_literal)
            continue;
        bool goes_on = str_at(rest, 0) == '/';
        Str after = str_skip(rest, goes_on);
        bool ends = after.length && strchr("\"'*", after.data[0]);
        /* As in `startsWith("/etc/")`, which only narrows what a rule says next. */
        if (ends && !(goes_on && survey->top.length == 1))
            return NAMED;
        mention = goes_on ? ON_THE_WAY : mention;
    }
    return mention;
}

/* One that leads to /dev/null, or to all of the home, says nothing of what is there. */
static void add_link(Survey *survey, Str link)
{
    Str real = file_real_path(&survey->scratch, link);
    FileKind kind = file_status(&survey->scratch, real).kind;
    if ((kind != FILE_REGULAR && kind != FILE_FOLDER) ||
        path_is_within(real, survey->run_context->home.resolved))
        return;
    Arena *arena = survey->arena;
    LIST_PUSH(arena, &survey->found,
              (Alias){str_copy(arena, link), str_copy(arena, real),
                      path_join(arena, survey->top, STR("?"))});
}

static void survey_folder(Survey *survey, Str tail, bool is_named, int depth)
{
    Arena *scratch = &survey->scratch;
    Str folder = path_join(scratch, survey->top, str_skip(tail, 1));
    FolderEntryList entries = {0};
    folder_list(scratch, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (entry->kind == FILE_REGULAR)
            continue;
        Str below = str_concat(scratch, str_concat(scratch, tail, STR("/")), entry->name);
        Mention mention = mention_of(survey, below);
        if (entry->kind == FILE_LINK && (mention || is_named))
            add_link(survey, path_join(scratch, folder, entry->name));
        if (mention && depth < DEPTH_LIMIT)
            survey_folder(survey, below, mention == NAMED, depth + 1);
    }
}

Aliases aliases_find(Arena *arena, const RunContext *run_context, RuleSetList sets)
{
    Survey survey = {arena, .run_context = run_context};
    Buffer conditions = {.arena = arena};
    FOR_EACH (const RuleSet, set, sets) {
        FOR_EACH (const Rule, rule, set->rules) {
            if (rule->ruling != RULING_ALLOW && (rule->exact_kinds & KIND_FILES))
                buffer_add(&conditions, rule->condition);
        }
    }
    survey.conditions = buffer_text(&conditions);
    Str tops[] = {run_context->home.resolved, run_context->project.resolved, STR("/")};
    for (size_t i = 0; i < COUNT_OF(tops); i++) {
        survey.top = tops[i];
        if (survey.top.length && survey.conditions.length)
            survey_folder(&survey, STR_EMPTY, false, 0);
    }
    arena_free(&survey.scratch);
    return (Aliases){survey.conditions, survey.found};
}

static bool ends_plain_path(char byte)
{
    return strchr("\"'*?[(\\", byte) != NULL;
}

StrList aliases_spelt_below(Arena *arena, const Aliases *aliases, Str path)
{
    StrList paths = {0};
    Str name = str_format(arena, "/%.*s/", STR_ARG(path_name(path)));
    Str rest = aliases->conditions;
    for (size_t at; (at = str_find(rest, name)) != STR_NOT_FOUND;) {
        rest = str_skip(rest, at + name.length);
        Str below = str_take_until(&rest, ends_plain_path);
        bool is_open = !below.length || str_ends_with(below, "/");
        str_list_add_once(
            arena, &paths,
            str_format(arena, "%.*s/%.*s%s", STR_ARG(path), STR_ARG(below), is_open ? "..." : ""));
    }
    return paths;
}
