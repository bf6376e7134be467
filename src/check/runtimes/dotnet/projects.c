/* Solutions and project files, and the SDK that their target frameworks need. */
#include "check/runtimes/dotnet/dotnet.h"

#include "platform/path.h"

#define PROJECT_EXTENSIONS "csproj fsproj vbproj"
#define SOLUTION_EXTENSIONS "sln slnx"
#define SDKS_THAT_READ_SLNX ">=9.0.200"

static StrList files_in(const Reader *reader, Str folder, const char *extensions)
{
    StrList files = {0};
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries)
        if (entry->kind != FILE_FOLDER && files.count < LIST_LENGTH_LIMIT &&
            str_is_one_of(path_extension(entry->name), extensions))
            LIST_PUSH(reader->arena, &files, path_join(reader->arena, folder, entry->name));
    return files;
}

/* Both kinds of solution give each project's path in double quotes. */
static void add_listed(const Reader *reader, Str solution, StrList *projects)
{
    Arena *arena = reader->arena;
    Str text;
    reader_text(reader, solution, &text);
    for (Str line; str_next_line(&text, &line);) {
        for (Str path; str_cut(line, "\"", NULL, &line) && str_cut(line, "\"", &path, &line);) {
            if (projects->count == LIST_LENGTH_LIMIT ||
                !str_is_one_of(path_extension(path), PROJECT_EXTENSIONS))
                continue;
            path = path_absolute(arena, path_parent(solution),
                                 str_replace(arena, path, "\\", STR("/")));
            if (!path_is_absolute(path) && reader_is_in_checkout(reader, path))
                LIST_PUSH(arena, projects, path);
        }
    }
}

/* What `dotnet build` builds in a folder. */
typedef struct Build {
    Str manifest; /* empty when there is nothing, as beside a solution of only C++ */
    StrList projects;
} Build;

static Build build_in(const Reader *reader, Str folder)
{
    Build build = {0};
    StrList solutions = files_in(reader, folder, SOLUTION_EXTENSIONS);
    FOR_EACH (const Str, solution, solutions) {
        add_listed(reader, *solution, &build.projects);
        if (build.projects.count && !build.manifest.length)
            build.manifest = *solution;
    }
    if (build.projects.count)
        return build;
    build.projects = files_in(reader, folder, PROJECT_EXTENSIONS);
    build.manifest = build.projects.count ? build.projects.items[0] : STR_EMPTY;
    return build;
}

static Str find_manifest(const Reader *reader, Str folder)
{
    return build_in(reader, folder).manifest;
}

static StrList dotnet_workspace(const ProjectPart *part)
{
    StrList folders = build_in(&part->reader, part->folder).projects;
    FOR_EACH (Str, folder, folders)
        *folder = path_below(part->folder, path_parent(*folder));
    return folders;
}

/* The newest of "net8.0;net9.0-windows;netcoreapp3.1". Any SDK builds "net48" and "netstandard2.0".
 */
static Release newest_framework(Arena *arena, Str frameworks)
{
    Release newest = {0};
    frameworks = str_lower(arena, frameworks);
    for (Str name; str_next_field(&frameworks, ';', &name);) {
        Release release;
        name = str_trim(name);
        bool is_core = str_take_prefix(&name, "netcoreapp");
        if ((is_core || str_take_prefix(&name, "net")) && release_parse(name, &release) &&
            release.count == 2 && (is_core || release.parts[0] >= 5) &&
            release_compare(&release, &newest) > 0)
            newest = release;
    }
    return newest;
}

/* False for a project of the old kind, which only Visual Studio's MSBuild builds. */
static bool read_project(const ProjectPart *part, Str file)
{
    const Reader *reader = &part->reader;
    part_manifest(part, file, SYNTAX_XML);

    Property frameworks = dotnet_property(reader, file, "TargetFramework");
    if (!frameworks.text.length)
        frameworks = dotnet_property(reader, file, "TargetFrameworks");
    if (str_equal(dotnet_property(reader, file, "TargetFrameworkVersion").source.file, file))
        return false;
    Release newest = newest_framework(reader->arena, frameworks.text);
    if (newest.count) {
        Str range = str_format(reader->arena, ">=%llu.%llu.%d", (unsigned long long)newest.parts[0],
                               (unsigned long long)newest.parts[1], DOTNET_BAND_SIZE);
        Need need =
            need_range(STR("dotnet"), ORIGIN_MANIFEST, frameworks.source, DIALECT_NPM, range);
        need.is_optional = frameworks.is_uncertain;
        part_declare(part, need);
        if (!frameworks.is_uncertain)
            dotnet_read_frameworks(part, file, newest, frameworks.source);
    }
    return true;
}

/* Microsoft's builds abort without ICU, but others may carry their own. */
static void declare_globalization(const ProjectPart *part, Source source)
{
    Need icu = need_library(STR("icu-uc"), LIBRARY_BY_NAME, ORIGIN_IMPLIED, source);
    icu.library.is_only_loaded = true;
    icu.is_optional = true;
    icu.systems = "linux";
    icu.reason = STR(".NET");
    const Environment *environment = &part->reader.project->host->environment;
    if (!part->is_optional &&
        !environment_get(environment, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT").length)
        part_declare(part, icu);
}

/* A solution is built from its own folder with one SDK, so its members add nothing. */
static void read_dotnet(const ProjectPart *folder)
{
    if (folder->is_member)
        return;
    /* Where the project is written in another language, this is a binding for it. */
    ProjectPart part = *folder;
    part.is_optional |= project_has_unread_language(&part.reader);

    Build build = build_in(&part.reader, part.folder);
    bool has_only_slnx = !files_in(&part.reader, part.folder, "sln " PROJECT_EXTENSIONS).count;
    Need sdk = need_range(STR("dotnet"), ORIGIN_MANIFEST, (Source){build.manifest, 0}, DIALECT_NPM,
                          has_only_slnx ? STR(SDKS_THAT_READ_SLNX) : STR_EMPTY);
    sdk.is_optional = true;
    FOR_EACH (const Str, project, build.projects)
        if (read_project(&part, *project))
            sdk.is_optional = false;
    part_declare(&part, sdk);
    declare_globalization(&part, sdk.source);
    dotnet_read_global_json(&part, sdk.is_optional);
}

const Ecosystem dotnet_ecosystem = {
    .find_manifest = find_manifest,
    .read = read_dotnet,
    .workspace = dotnet_workspace,
    .quirks = dotnet_quirks,
    .ask_more = dotnet_pick_sdks,
    .judge = dotnet_judge_frameworks,
};
