#include "check/project/services/env_example.h"

#include "base/ascii.h"

enum { SHORT_HEADING_WORDS = 4 };

static const char other_stages[] = "test tests testing e2e ci prod production staging stage";

/* Code and data about the environment: "env.example.ts". */
static const char other_formats[] =
    "bak cjs go ini js json md mjs old orig php ps1 py rb rs sh swp toml ts xml yaml yml";

static const char *const optional_phrases[] = {
    "optional",    "not required", "not needed",     "leave blank",    "leave empty",
    "left blank",  "left empty",   "only needed",    "only required",  "only necessary",
    "can be omit", "may be omit",  "leave it blank", "leave it empty", "leave this blank",
};

static const char *const conditional_phrases[] = {
    "required if",      "required when",    "needed if",      "needed when", "if you use",
    "if you're using",  "if you are using", "if using",       "when using",  "if you want",
    "if you wish",      "only if",          "only for",       "only used",   "only when",
    "to enable",        "if not set",       "if unset",       "if empty",    "defaults to",
    "leave this empty", "in production",    "for production",
};

static const char *const insisting_phrases[] = {"not optional", "non-optional"};

ExampleName env_example_name(Str file_name)
{
    Str rest = file_name;
    if (str_take_prefix(&rest, ".dev.vars."))
        return (ExampleName){str_is_one_of(rest, DOTENV_TEMPLATE_WORDS) ? ".dev.vars" : NULL};

    bool has_env = false, is_example = false, is_local = false, is_development = false;
    bool is_variant = false;
    for (Str token; str_next_run(&rest, ascii_is_alphanumeric, &token);) {
        if (str_is_one_of(token, "env dotenv"))
            has_env = true;
        else if (str_is_one_of(token, DOTENV_TEMPLATE_WORDS))
            is_example = true;
        else if (str_is(token, "local"))
            is_local = true;
        else if (str_is_one_of(token, "dev development"))
            is_development = true;
        else if (str_is_one_of(token, other_stages) || str_is_one_of(token, other_formats) ||
                 !is_example)
            return (ExampleName){0}; /* ".env.docker.example" is for a file that we do not read */
        else
            is_variant = !str_is(token, "txt");
    }
    if (!has_env || !is_example || str_ends_with(file_name, "~"))
        return (ExampleName){0};
    if (is_development && str_contains(file_name, "development"))
        return (ExampleName){is_local ? ".env.development.local" : ".env.development", is_variant};
    return (ExampleName){is_local ? ".env.local" : ".env", is_variant};
}

static bool has_phrase(Str text, const char *const *phrases, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (str_contains(text, phrases[index]))
            return true;
    return false;
}

/* What a comment says about the keys that it covers. */
typedef struct KeyComment {
    bool is_optional;
    bool is_required;
    bool is_conditional;
    bool is_title; /* short enough to head a section rather than describe one key */
} KeyComment;

static KeyComment read_remark(Arena *arena, Str comment)
{
    /* A commented-out assignment takes the lines above it for its own description. */
    Str prose = comment;
    Str line;
    for (Str rest = comment; str_next_line(&rest, &line);) {
        str_take_until(&line, ascii_is_alphanumeric);
        if (str_take_while(&line, ascii_is_identifier).length && str_starts_with(line, "="))
            prose = rest;
    }
    Str text = str_lower(arena, prose);
    size_t words = 0;
    for (Str rest = text, token; str_next_run(&rest, ascii_is_alphanumeric, &token);)
        words++;
    bool is_optional = has_phrase(text, optional_phrases, COUNT_OF(optional_phrases)) &&
                       !has_phrase(text, insisting_phrases, COUNT_OF(insisting_phrases));
    return (KeyComment){.is_optional = is_optional,
                        .is_required = !is_optional && str_contains(text, "required") &&
                                       !str_contains(text, " if ") && !str_contains(text, " when "),
                        .is_conditional =
                            has_phrase(text, conditional_phrases, COUNT_OF(conditional_phrases)),
                        .is_title = words <= SHORT_HEADING_WORDS};
}

static Str family(Str key)
{
    Str prefix;
    str_cut(key, "_", &prefix, NULL);
    return prefix;
}

/* Among variants, only what all of them list is certain to be needed. */
static bool is_in_every_variant(const EnvFolder *folder, Str key)
{
    FOR_EACH (const EnvFile, example, folder->examples)
        if (example->is_variant && !dotenv_find(&example->dotenv, key))
            return false;
    return true;
}

/* Follows the banners that head whole parts of an example, which are comments with a rule in them.
 */
typedef struct Parts {
    Str rest;
    int line;
    bool is_optional;
} Parts;

static bool is_in_optional_part(Arena *arena, Parts *parts, int line_number)
{
    enum { LONGEST_BANNER = 400 };
    Str banner = STR_EMPTY, line;
    for (; parts->line < line_number && str_next_line(&parts->rest, &line); parts->line++) {
        if (str_starts_with(line, "#")) {
            banner.data = banner.data ? banner.data : line.data;
            banner.length = (size_t)(line.data + line.length - banner.data);
            continue;
        }
        if (banner.length < LONGEST_BANNER && str_contains_any(banner, "#### ==== ----")) {
            KeyComment remark = read_remark(arena, banner);
            parts->is_optional = remark.is_optional && remark.is_title;
        }
        banner = STR_EMPTY;
    }
    return parts->is_optional;
}

static void add_example(const Reader *reader, const EnvFolder *folder, const EnvFile *example,
                        Map *seen)
{
    Arena *arena = reader->arena;
    KeyComment heading = {0};
    Str first_key = STR_EMPTY;
    Parts parts = {example->text};
    FOR_EACH (const DotenvEntry, entry, example->dotenv.entries) {
        if (!entry->position || !entry->heading.length) {
            heading = read_remark(arena, entry->heading);
            first_key = entry->key;
        }
        if (entry->is_doubtful || map_get(seen, entry->key) ||
            !is_in_every_variant(folder, entry->key))
            continue;
        *map_slot(arena, seen, entry->key) = seen;

        KeyComment remark = read_remark(arena, entry->comment);
        bool is_conditional =
            is_in_optional_part(arena, &parts, entry->line) || remark.is_conditional;
        if (!remark.is_optional && !remark.is_required &&
            (heading.is_title || str_equal(family(entry->key), family(first_key))))
            remark = heading;
        const DotenvEntry *last = dotenv_find(&example->dotenv, entry->key);
        bool shows_nothing = !last->value.length || str_is_one_of(last->value, "null none None");
        Need need = {
            .kind = NEED_ENV,
            .subject = entry->key,
            .source = {example->path, entry->line},
            .folder = folder->path,
            .is_optional = remark.is_optional,
            .variable = {.may_be_empty =
                             remark.is_optional || (shows_nothing && !remark.is_required),
                         .may_be_unset = remark.is_optional,
                         .is_conditional = is_conditional || remark.is_conditional,
                         .is_called_required = remark.is_required,
                         .example = example},
        };
        LIST_PUSH(arena, &reader->project->needs, need);
    }
}

void env_example_add_needs(const Reader *reader, const EnvFolder *folder)
{
    Map seen = {0};
    FOR_EACH (const EnvFile, example, folder->examples)
        add_example(reader, folder, example, &seen);
}
