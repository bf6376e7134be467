#include "check/topics/variables/judge.h"

#include "base/buffer.h"
#include "formats/abridge.h"
#include "platform/path.h"

enum { MOST_TO_FILL_IN = 64, MOST_EXPLAINED = 8, MOST_CHOICES_NAMED = 4 };

Str variables_explain(const Judge *judge, StrList names)
{
    Buffer hint = {.arena = judge->arena};
    Str last = STR_EMPTY;
    for (size_t index = 0; index < names.count && index < MOST_EXPLAINED; index++) {
        Str reason = essentials_weigh(&judge->essentials, names.items[index]).reason;
        if (index && !str_equal(reason, last))
            buffer_format(&hint, " (%.*s)", STR_ARG(last));
        buffer_format(&hint, "%s%.*s", index ? ", " : "Essential: ", STR_ARG(names.items[index]));
        last = reason;
    }
    buffer_format(&hint, " (%.*s)%s", STR_ARG(last), names.count > MOST_EXPLAINED ? "..." : ".");
    return buffer_text(&hint);
}

Remedy variables_tell(const Judge *judge, const char *action, StrList names, Str file)
{
    Str list = abridge_count(judge->arena, names, MOST_TO_FILL_IN);
    Str place = check_quote_file(judge->check, file);
    return remedy_tell(STAGE_PERSON, str_format(judge->arena, "%s %.*s in %.*s", action,
                                                STR_ARG(list), STR_ARG(place)));
}

/* Whether a person has to give it a value once the example's line is in place. */
static bool is_left_to_fill(const Judge *judge, const Need *need, Importance importance)
{
    const EnvFile *example = need->variable.example;
    if (!importance.reason.length || !example)
        return !example;
    Str value = dotenv_find(&example->dotenv, need->subject)->value;
    return value.length ? essentials_is_unfilled(judge->arena, need->subject, value)
                        : !importance.takes_blank;
}

static bool bring_over(Judge *judge, NeedSelection missing, Str destination, Remedy *remedy)
{
    const EnvFolder *folder = judge->scope.folder;
    const EnvFile *example = missing.items[0]->variable.example;
    if (!example || env_exposure_may_be_tracked(judge->exposure, destination))
        return false;
    /* A whole copy beside or below another file could hide the values in that one. */
    void **created = map_slot(judge->arena, &judge->created, destination);
    if (!folder->files.count && !(folder->outer && folder->outer->files.count) && !*created) {
        *remedy = env_fix_copy(judge->check, example->path, destination,
                               example->is_link ? STAGE_PERSON : STAGE_VARIABLES);
        *created = judge;
    } else if (!env_fix_append(judge->check, folder, missing, destination, remedy)) {
        return false;
    }
    Remedy *kept = ARENA_NEW(judge->arena, Remedy);
    *kept = *remedy;
    *map_slot(judge->arena, &judge->copies, example->path) = kept;
    return true;
}

static void advise(Judge *judge, NeedSelection missing, Str destination, Finding *finding)
{
    Arena *arena = judge->arena;
    const EnvFile *example = missing.items[0]->variable.example;
    Remedy copy;
    if (bring_over(judge, missing, destination, &copy)) {
        LIST_PUSH(arena, &finding->fix, copy);
    } else if (example) {
        LIST_PUSH(arena, &finding->fix, check_edit(judge->check, STAGE_PERSON, destination, 0));
        LIST_PUSH(arena, &finding->hints,
                  env_exposure_may_be_tracked(judge->exposure, destination)
                      ? STR("Git may track that file: set any secret in your environment instead.")
                      : STR("Add a NAME=value line for each missing variable."));
    }
    if (example && example->is_variant && judge->scope.folder->examples.count > 1)
        LIST_PUSH(arena, &finding->hints,
                  STR("The project has several examples: start from the one that suits you."));
}

/* Compose reads .env alone, so what brings a key there is its fix too. */
static void share_with_compose(const Judge *judge, const Finding *missing, Str destination)
{
    if (!str_is(path_name(destination), ".env") ||
        !map_get(&judge->essentials.insisted, missing->subject))
        return;
    FOR_EACH (Finding, finding, *judge->findings) {
        if (finding->kind != FINDING_COMPOSE_VARIABLE ||
            !str_equal(finding->subject, missing->subject))
            continue;
        finding->fix = missing->fix;
        finding->alternative = STR_EMPTY;
    }
}

void variables_report_missing(Judge *judge, NeedSelection missing)
{
    Arena *arena = judge->arena;
    const EnvFile *example = missing.items[0]->variable.example;
    Importance *importances = ARENA_ARRAY(arena, Importance, missing.count);
    StrList essential = {0}, to_fill = {0};
    for (size_t index = 0; index < missing.count; index++) {
        const Need *need = missing.items[index];
        importances[index] = essentials_weigh(&judge->essentials, need->subject);
        if (importances[index].reason.length)
            LIST_PUSH(arena, &essential, need->subject);
        if (is_left_to_fill(judge, need, importances[index]))
            LIST_PUSH(arena, &to_fill, need->subject);
    }

    Str destination = env_fix_destination(arena, judge->scope.folder, example);
    Finding plain = {.kind = FINDING_ENV_MISSING, .status = STATUS_WARN};
    advise(judge, missing, destination, &plain);
    RemedyList filling = {0};
    remedies_add(arena, &filling, plain.fix);
    LIST_PUSH(
        arena, &filling,
        variables_tell(judge, example ? "Fill in" : "Export, or else set,", to_fill, destination));
    StrList explained = {0};
    if (essential.count && example)
        LIST_PUSH(arena, &explained, variables_explain(judge, essential));
    FOR_EACH (const Str, hint, plain.hints)
        LIST_PUSH(arena, &explained, *hint);

    for (size_t index = 0; index < missing.count; index++) {
        const Need *need = missing.items[index];
        Finding finding = plain;
        finding.subject = need->subject;
        finding.source = need->source;
        finding.message = str_concat(arena, STR("Missing env var: "), need->subject);
        finding.note = str_concat(arena, STR("required by "), need->source.file);
        finding.is_essential = importances[index].reason.length;
        finding.hints = finding.is_essential ? explained : plain.hints;
        finding.fix = is_left_to_fill(judge, need, importances[index]) ? filling : plain.fix;
        share_with_compose(judge, &finding, destination);
        LIST_PUSH(arena, judge->findings, finding);
    }
}

void variables_report_choice(const Judge *judge, const Choice *choice, const Need *first)
{
    Arena *arena = judge->arena;
    const EnvFile *example = first->variable.example;
    const char *title = provider_kinds[choice - judge->essentials.choices].title;
    Finding finding = {.kind = FINDING_ENV_CHOICE,
                       .status = STATUS_WARN,
                       .subject = first->subject,
                       .source = first->source,
                       .is_essential = true};
    finding.message = str_format(arena, "No %s has a key: set at least one of %s", title,
                                 abridge_count(arena, choice->names, MOST_CHOICES_NAMED).data);
    EnvValue value;
    env_scope_find(&judge->scope, first->subject, &value);
    const Remedy *copy = example ? map_get(&judge->copies, example->path) : NULL;
    if (value.file)
        finding.source = (Source){value.file->path, value.entry->line};
    else if (copy)
        LIST_PUSH(arena, &finding.fix, *copy);
    Str file =
        value.file ? value.file->path : env_fix_destination(arena, judge->scope.folder, example);
    LIST_PUSH(arena, &finding.fix,
              variables_tell(judge, "Fill in at least one of", choice->names, file));
    LIST_PUSH(arena, judge->findings, finding);
}
