/* The README and its kin. Prose says many things of versions, so only a requirement counts. */
#include "base/ascii.h"
#include "catalog/runtime_mentions.h"
#include "check/project/hints/evidence.h"

#define GUIDE_NAMES "readme install building"
#define GUIDE_ENDINGS "md markdown rst txt adoc"

/* Parts of words. */
#define REQUIRING "requir prerequisite need minimum least install depend"
#define REQUIRING_HEADINGS REQUIRING " setup start build develop"
#define QUALIFYING "optional longer drop deprecat legacy older previous unsupported recommend"

static bool is_name_byte(char byte)
{
    return ascii_is_alphanumeric(byte) || byte == '.';
}

static bool is_markup(char byte)
{
    return ascii_is_among(byte, " \t*_`:()[]|>=^");
}

static bool is_in_address(char byte)
{
    return byte != ')' && byte != ']' && !ascii_is_space(byte);
}

/* What follows a runtime's name, if that is a version: "** 3.12+", "](address) (>= v20)". */
static Str version_after(Str rest)
{
    if (str_take_prefix(&rest, "]("))
        str_take_while(&rest, is_in_address);
    str_take_while(&rest, is_markup);
    if (str_take_prefix(&rest, "version") || str_take_prefix(&rest, "≥"))
        str_take_while(&rest, is_markup);
    Str version = str_take_while(&rest, is_name_byte);
    Release release;
    bool is_version = release_parse(version, &release) &&
                      (!release.suffix.length || str_starts_with(release.suffix, "."));
    return is_version ? version : STR_EMPTY;
}

/* A guide names the oldest that works, or some that do, but seldom the newest. */
static void read_versions(Evidence *evidence, Str line, Source source)
{
    for (Str rest = line, word; str_next_run(&rest, is_name_byte, &word);) {
        Str version = version_after(rest);
        bool is_plain_english = word.length <= 2 && ascii_is_lower(str_at(word, 0)); /* a verb */
        if (version.length && !is_plain_english)
            evidence_add_version(evidence, runtime_mentioned(word), version, true, source);
    }
}

/* A line that opens with "Python 3.12+" needs no other words to be a requirement. */
static bool opens_with_floor(Str line)
{
    str_take_until(&line, ascii_is_letter);
    str_take_while(&line, is_name_byte);
    Str version = version_after(line);
    return version.length &&
           str_at(line, (size_t)(version.data - line.data) + version.length) == '+';
}

/* The line and those that continue it. */
static Str take_command(Str *rest, int *count)
{
    Str start = *rest;
    *count = 0;
    for (Str line; str_next_line(rest, &line);) {
        ++*count;
        if (!str_ends_with(str_trim(line), "\\"))
            break;
    }
    return str_slice(start, 0, start.length - rest->length);
}

static bool is_underline(Str line)
{
    return str_starts_with(line, "===") || str_starts_with(line, "---");
}

/* What a line says of itself, or a heading or an introduction of the lines below it. */
typedef struct Tone {
    bool is_requiring;
    bool is_optional;
} Tone;

static Tone tone_of(Arena *arena, Str line, const char *requiring)
{
    Str lower = str_lower(arena, line);
    return (Tone){str_contains_any(lower, requiring), str_contains(lower, "optional")};
}

static bool is_list_item(Str line)
{
    return str_starts_with(line, "- ") || str_starts_with(line, "* ") ||
           ascii_is_digit(str_at(line, 0));
}

static void read_guide(Evidence *evidence, Str file, Str text)
{
    Arena *arena = evidence->reader.arena;
    Recipe recipe = {.title = str_to_c(arena, file), .is_guide = true};
    Tone heading = {0};
    Tone lead = {0}; /* of the last line of prose, which introduces a list or a command */
    bool is_code = false;
    int count = 0;
    for (Source source = {file, 1}; text.length; source.line += count) {
        Str line = str_trim(take_command(&text, &count));
        bool is_fence = str_starts_with(line, "```") || str_starts_with(line, "~~~");
        is_code ^= is_fence;
        if (is_fence || !line.length)
            continue;
        if (!is_code && (str_starts_with(line, "#") || is_underline(text)))
            heading = tone_of(arena, line, REQUIRING_HEADINGS);
        Tone tone = tone_of(arena, line, REQUIRING);
        Str command = line;
        str_take_prefix(&command, "# "); /* the administrator's prompt */
        evidence_add_script(evidence, &recipe, command, source,
                            heading.is_optional || lead.is_optional || tone.is_optional);
        if (is_code)
            continue;
        bool is_requiring = opens_with_floor(line) || tone.is_requiring || heading.is_requiring ||
                            (is_list_item(line) && lead.is_requiring);
        if (is_requiring && !str_contains_any(str_lower(arena, line), QUALIFYING))
            read_versions(evidence, line, source);
        if (!is_list_item(line))
            lead = tone;
    }
    LIST_PUSH(arena, &evidence->recipes, recipe);
}

void evidence_read_guides(Evidence *evidence)
{
    FolderEntryList entries = reader_list(&evidence->reader, STR_EMPTY);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str stem;
        Str ending;
        if (!str_cut(entry->name, ".", &stem, &ending))
            ending = STR("txt");
        Str text;
        if (str_is_one_of_any_case(stem, GUIDE_NAMES) &&
            str_is_one_of_any_case(ending, GUIDE_ENDINGS) &&
            reader_kind(&evidence->reader, entry->name) == FILE_REGULAR &&
            reader_text(&evidence->reader, entry->name, &text))
            read_guide(evidence, entry->name, text);
    }
}
