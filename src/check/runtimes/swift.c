#include "check/project/script_text.h"
#include "check/runtimes/quirks.h"
#include "platform/path.h"

/* What the "// swift-tools-version:5.9" at the top of a manifest names. */
static bool tools_version(const Reader *reader, Str file, Release *release, int *line)
{
    ScriptText script = {0};
    reader_text(reader, file, &script.rest);
    if (!script_find(&script, "\"", STR("swift-tools-version")))
        return false;
    *line = script.line;
    str_take_prefix(&script.after, ":");
    Str word;
    return str_next_word(&script.after, &word) && release_parse(word, release);
}

/* An older Swift takes the Package@swift-5.8.swift that suits it, so the oldest of them counts. */
static Need oldest_tools(const ProjectPart *part)
{
    Need need =
        need_presence(STR("swift"), ORIGIN_MANIFEST, (Source){part_path(part, "Package.swift")});
    Release oldest = {0};
    FolderEntryList entries = reader_list(&part->reader, part->folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Source source = {path_join(part->reader.arena, part->folder, entry->name)};
        Release release;
        if ((!str_is(entry->name, "Package.swift") &&
             !str_starts_with(entry->name, "Package@swift-")) ||
            !tools_version(&part->reader, source.file, &release, &source.line) ||
            (oldest.count && release_compare(&release, &oldest) >= 0))
            continue;
        oldest = release;
        need = need_range(need.subject, ORIGIN_MANIFEST, source, DIALECT_NPM,
                          str_format(part->reader.arena, ">=%llu.%llu",
                                     (unsigned long long)release.parts[0],
                                     (unsigned long long)release.parts[1]));
    }
    return need;
}

/* Whether a system library's target is built is up to code that we do not run. */
static void read_system_libraries(const ProjectPart *part)
{
    Str file = part_path(part, "Package.swift");
    ScriptText script = {0};
    reader_text(&part->reader, file, &script.rest);
    while (script_find(&script, "//", STR("pkgConfig"))) {
        Str name;
        str_take_prefix(&script.after, ":");
        script.after = str_trim_start(script.after);
        if (!script_take_string(&script.after, &name) || !need_is_program_name(name))
            continue;
        Need need =
            need_library(name, LIBRARY_BY_NAME, ORIGIN_MANIFEST, (Source){file, script.line});
        need.is_optional = true;
        part_declare(part, need);
    }
}

static void read_swift(const ProjectPart *part)
{
    part_declare(part, oldest_tools(part));
    read_system_libraries(part);
}

/* Libraries in other languages carry one so that Swift programs can use them. */
static bool is_swift_tooling(const ProjectPart *part)
{
    return !reader_has_folder(&part->reader, part->folder, "Sources");
}

const Ecosystem swift_ecosystem = {
    .manifests = "Package.swift",
    .read = read_swift,
    .is_tooling = is_swift_tooling,
};
