#include "check/topics/variables/providers.h"

#include "base/ascii.h"
#include "check/topics/placeholder.h"
#include "formats/dotenv.h"

/* Keeps the lists, which are searched, short. */
enum { MOST_NAMES = 64 };

static bool holds_word(Str name, Str wanted)
{
    for (Str word; str_next_field(&name, '_', &word);)
        if (str_equal(word, wanted))
            return true;
    return false;
}

static bool names_provider(Str name, Str row)
{
    for (Str spelling; str_next_field(&row, '|', &spelling);) {
        bool has_all = true;
        for (Str word; has_all && str_next_field(&spelling, '+', &word);)
            has_all = holds_word(name, word);
        if (has_all)
            return true;
    }
    return false;
}

static bool ends_with_any(Str name, const char *endings)
{
    for (Str rest = str_from(endings), ending; str_next_word(&rest, &ending);)
        if (str_has_suffix(name, ending))
            return true;
    return false;
}

/* Goes by the name's words, of which there are far fewer than providers. */
static Str find_row(Str providers, Str name)
{
    for (Str words = name, word; str_next_field(&words, '_', &word);) {
        for (size_t start = 0, gap;
             word.length && (gap = str_find(str_skip(providers, start), word)) != STR_NOT_FOUND;) {
            start = str_find_last_char(str_slice(providers, 0, start + gap), ' ') + 1;
            Str row;
            str_cut(str_skip(providers, start), " ", &row, NULL);
            if (names_provider(name, row))
                return row;
            start += row.length;
        }
    }
    return STR_EMPTY;
}

Provider provider_of(Arena *arena, Str name)
{
    bool is_secret = is_name_of_secret(arena, name);
    if (!is_secret && !is_name_of_address(arena, name))
        return (Provider){0};
    for (size_t index = 0; index < provider_kind_count; index++) {
        const ProviderKind *kind = &provider_kinds[index];
        if (kind->endings && !ends_with_any(name, kind->endings))
            continue;
        Str row = find_row(str_from(kind->providers), name);
        if (row.length)
            return (Provider){kind, row, is_secret || dotenv_name_has_word(name, kind->keyless)};
    }
    return (Provider){0};
}

static void add_name(Arena *arena, Choice *choices, Str name)
{
    Provider provider = provider_of(arena, name);
    Choice *choice = provider.is_credential ? &choices[provider.kind - provider_kinds] : NULL;
    if (!choice || choice->names.count == MOST_NAMES)
        return;
    str_list_add_once(arena, &choice->rows, provider.row);
    str_list_add_once(arena, &choice->names, name);
}

/* `# NAME=`, unless its paragraph calls it optional, and so no substitute. */
static void add_commented(Arena *arena, Choice *choices, Str text)
{
    bool is_optional = false;
    for (Str line; str_next_line(&text, &line);) {
        bool is_comment = str_take_prefix(&line, "#");
        is_optional = is_comment && (is_optional || str_contains_any(line, "Optional optional"));
        line = str_trim_start(line);
        Str name = str_take_while(&line, ascii_is_identifier);
        if (is_comment && !is_optional && str_starts_with(line, "="))
            add_name(arena, choices, name);
    }
}

Choice *providers_find_choices(Arena *arena, const EnvFolder *folder)
{
    Choice *choices = ARENA_ARRAY(arena, Choice, provider_kind_count);
    FOR_EACH (const EnvFile, example, folder->examples) {
        FOR_EACH (const DotenvEntry, entry, example->dotenv.entries)
            if (!entry->is_doubtful)
                add_name(arena, choices, entry->key);
        if (example->dotenv.is_plain)
            add_commented(arena, choices, example->text);
    }
    return choices;
}
