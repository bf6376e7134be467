#include "check/project/readers.h"

#include "base/ascii.h"
#include "platform/path.h"

/* Empty submodules past this many only warn. */
enum { SOUGHT_LIMIT = 32 };

typedef struct BuildFile {
    const char *names;
    const char *markers; /* of which a line that uses a folder holds one; NULL where any line may */
    const char *escapes; /* of which any in the file shows a way to build without the folder */
} BuildFile;

static const BuildFile BUILD_FILES[] = {
    {"setup.py binding.gyp extconf.rb"},
    {"build.rs", NULL, "feature FEATURE pkg_config"},
    {"Cargo.toml pyproject.toml pubspec.yaml Gemfile mix.exs", "path"},
    {"go.mod", "=>"},
    {"package.json", "file: link:"},
    {"requirements.txt", "./"},
    {"settings.gradle settings.gradle.kts", "includeBuild projectDir"},
    {"pom.xml", "<module>"},
};

/* By the names in it, so that "vendor/libuv" and os.path.join("vendor", "libuv") both count. */
static bool names_folder(Str line, Str folder)
{
    while (line.length) {
        Str wanted = folder;
        Str rest = line;
        bool is_match = true;
        for (Str name; is_match && str_next_field(&wanted, '/', &name);) {
            is_match = str_equal(str_take_while(&rest, ascii_is_name), name);
            if (wanted.length)
                str_take_until(&rest, ascii_is_name);
        }
        if (is_match && ascii_is_among(str_at(rest, 0), "/'\"<"))
            return true;
        if (is_match && !str_trim(rest).length)
            return true;
        str_take_while(&line, ascii_is_name);
        str_take_until(&line, ascii_is_name);
    }
    return false;
}

/* As opposed to telling the user to. */
static bool runs_git_submodule(Str text)
{
    for (Str line; str_next_line(&text, &line);)
        if (str_contains_any(line, "\"submodule\" 'submodule'") ||
            (str_contains(line, "git submodule") &&
             str_contains_any(line, "system( call( run( install\":")))
            return true;
    return false;
}

static void read_uses(const ProjectPart *part, const BuildFile *kind, Str file)
{
    Str text;
    if (!reader_text(&part->reader, file, &text) || str_contains_any(text, kind->escapes) ||
        runs_git_submodule(text))
        return;
    size_t sought = 0;
    FOR_EACH (Submodule, submodule, part->reader.project->submodules) {
        Str folder = path_below(part->folder, submodule->folder);
        if (submodule->named_by.file.length || reader_list(&part->reader, submodule->folder).count)
            continue;
        if (sought++ == SOUGHT_LIMIT)
            return;
        if (!reader_spend(&part->reader, file, text.length / READER_TEXT_WORK) ||
            str_find(text, path_name(folder)) == STR_NOT_FOUND ||
            !reader_spend(&part->reader, file, text.length * (READER_TEXT_WORK + folder.length)))
            continue;
        Str rest = text;
        Source source = {file, 1};
        for (Str line; str_next_line(&rest, &line) && !submodule->named_by.file.length;
             source.line++) {
            line = str_trim(line);
            if (!str_starts_with(line, "#") && !str_starts_with(line, "//") &&
                !str_contains_any(line, "exclude ignore ://") &&
                (!kind->markers || str_contains_any(line, kind->markers)) &&
                names_folder(line, folder))
                submodule->named_by = source;
        }
    }
}

void submodule_uses_read(const ProjectPart *part)
{
    if (part->is_optional || !part->reader.project->submodules.count)
        return;
    for (const BuildFile *kind = BUILD_FILES; kind < BUILD_FILES + COUNT_OF(BUILD_FILES); kind++)
        for (Str rest = str_from(kind->names), name; str_next_word(&rest, &name);)
            read_uses(part, kind, path_join(part->reader.arena, part->folder, name));
}
