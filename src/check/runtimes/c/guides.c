#include "check/runtimes/c/guides.h"

#include "base/ascii.h"
#include "check/runtimes/c/compiler.h"

enum { GUIDE_LIMIT = 64 * 1024 };

static Str readme_file(const Reader *reader)
{
    return reader_find(reader, STR_EMPTY,
                       "README.md README.rst README.adoc README.markdown README readme.md "
                       "Readme.md ReadMe.md README.txt");
}

static Str guide_file(const Reader *reader)
{
    Str file = reader_find(reader, STR_EMPTY,
                           "BUILDING.md BUILD.md COMPILING.md INSTALL.md INSTALL.adoc INSTALL.rst "
                           "INSTALL.txt INSTALL");
    Str text = reader_start(reader, file, GUIDE_LIMIT);
    bool is_automakes = str_contains(text, "config.cache") || str_contains(text, "config.site");
    return is_automakes ? STR_EMPTY : file;
}

Str guides_text(const Reader *reader)
{
    return str_format(reader->arena, "%.*s\n%.*s",
                      STR_ARG(reader_start(reader, readme_file(reader), GUIDE_LIMIT)),
                      STR_ARG(reader_start(reader, guide_file(reader), GUIDE_LIMIT)));
}

/* Whether the word between them is a command that builds, as opposed to the verb. */
static bool runs_make(Str before, Str after)
{
    while (ascii_is_blank(str_at(before, before.length - 1)))
        before.length--;
    Str word = STR_EMPTY;
    str_cut(after, "\n", &after, NULL);
    bool is_apart = !after.length || ascii_is_space(after.data[0]) || after.data[0] == '`';
    str_next_word(&after, &word);
    return is_apart && (!before.length || strchr("\n$%>&`", before.data[before.length - 1])) &&
           (!word.length || strchr("-`#&", word.data[0]) || str_contains(word, "=") ||
            str_is_one_of(word, "all install"));
}

size_t guides_rank(Str text, const char *commands)
{
    size_t first = STR_NOT_FOUND;
    for (Str rest = str_from(commands), command; str_next_field(&rest, ',', &command);) {
        for (size_t start = 0, found;
             (found = str_find(str_skip(text, start), command)) != STR_NOT_FOUND;) {
            size_t offset = start + found;
            start = offset + command.length;
            if (!str_is(command, "make") ||
                runs_make(str_slice(text, 0, offset), str_slice(text, start, start + 200))) {
                first = offset < first ? offset : first;
                break;
            }
        }
    }
    return first;
}

static bool holds_any(Str line, const char *phrases)
{
    for (Str rest = str_from(phrases), phrase; str_next_field(&rest, ',', &phrase);)
        if (str_find(line, phrase) != STR_NOT_FOUND)
            return true;
    return false;
}

static bool is_before_version(char byte)
{
    return ascii_is_among(byte, " >=(*`v");
}

/* The lowest major version that follows a name of GCC in the line, or 0. */
static int gcc_named(Str line)
{
    uint64_t lowest = 0;
    for (; line.length; line = str_skip(line, 1)) {
        Str rest = line;
        uint64_t major;
        if (!str_take_prefix(&rest, "gcc") && !str_take_prefix(&rest, "g++"))
            continue;
        str_take_prefix(&rest, " version");
        str_take_while(&rest, is_before_version);
        if (str_to_number(str_take_while(&rest, ascii_is_digit), &major) && major < 100 &&
            (!lowest || major < lowest))
            lowest = major;
    }
    return (int)lowest;
}

void guides_read_compiler(Build *build, Str compiler)
{
    enum { OLDEST_IN_USE = 8 };
    const Reader *reader = build->reader;
    Str files[] = {reader_find(reader, STR_EMPTY, "GNUmakefile Makefile"), readme_file(reader),
                   guide_file(reader)};
    LanguageStandard *standard = ARENA_NEW(reader->arena, LanguageStandard);
    *standard = (LanguageStandard){STR("the project"), OLDEST_IN_USE};
    Source source = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Str rest = str_lower(reader->arena, reader_start(reader, files[i], GUIDE_LIMIT));
        int number = 1;
        for (Str line; str_next_line(&rest, &line); number++) {
            bool is_floor =
                (i || str_contains(line, "error")) &&
                holds_any(line, "require,need,at least,minimum,or later,or newer,or higher,>=") &&
                !holds_any(line, "recommend,optional,tested,if you,windows,mingw,macos");
            if (is_floor && gcc_named(line) > standard->gcc_since) {
                standard->gcc_since = gcc_named(line);
                source = (Source){files[i], number};
            }
        }
    }
    if (!source.line)
        return;
    Need need = need_presence(compiler, ORIGIN_BUILD_FILE, source);
    need.role = ROLE_PREFERENCE;
    need.details = standard;
    need.is_optional = true;
    part_declare(build->part, need);
}
