/* The libraries that the sources show a need of, whatever the build files say. */
#include "base/ascii.h"
#include "check/runtimes/c/c.h"
#include "check/runtimes/c/sources.h"
#include "platform/path.h"

enum {
    FILE_LIMIT = 1000,
    CHAIN_LIMIT = 8,
    BUNDLE_DEPTH = 5,
    FOLDER_LIMIT = 2000,
    FEW = 3,
    MENTION_LIMIT = 32
};

typedef struct Use {
    const Library *row;
    Include include;
    size_t sources; /* that lead to it */
    bool is_in_main;
} Use;

typedef LIST(Use) UseList;

typedef struct Survey {
    Build *build;
    Arena *arena;
    Map files; /* to the UseList of each */
    size_t file_count;
    UseList uses;
    size_t sources;
} Survey;

static Use *add_once(Arena *arena, UseList *uses, Use use)
{
    FOR_EACH (Use, other, *uses)
        if (other->row == use.row)
            return other;
    LIST_PUSH(arena, uses, use);
    return &uses->items[uses->count - 1];
}

/* The project's own file that it names, or the empty string. */
static Str own_header(Build *build, Include include)
{
    Str folders[] = {path_parent(include.source.file), STR_EMPTY, STR("include"), STR("src")};
    for (size_t i = !include.is_quoted; i < COUNT_OF(folders); i++) {
        Str path = build_path(build, folders[i], include.header);
        if (reader_kind(build->reader, path) == FILE_REGULAR)
            return path;
    }
    return STR_EMPTY;
}

/* A build that looks for a library may put its folder on the search path: <json.h> for json-c's. */
static const Library *library_of(Build *build, Include include)
{
    const Library *row = build_row(build, include.header, LIBRARY_BY_HEADER);
    if (row || include.is_quoted || library_is_standard(include.header, LIBRARY_BY_HEADER))
        return row;
    for (size_t i = 0; i < build->mentioned.count && i < MENTION_LIMIT; i++) {
        row = build_row(build, build->mentioned.items[i], LIBRARY_BY_NAME);
        Str header;
        Str rest = str_from(row ? row->headers : NULL);
        if (str_next_word(&rest, &header) && str_cut(header, "/", NULL, &header) &&
            str_equal(header, include.header))
            return row;
    }
    return NULL;
}

static UseList uses_of(Survey *survey, Str file, int depth)
{
    UseList *uses = map_get(&survey->files, file);
    if (uses || depth > CHAIN_LIMIT || survey->file_count++ >= FILE_LIMIT)
        return uses ? *uses : (UseList){0};
    uses = ARENA_NEW(survey->arena, UseList);
    *map_slot(survey->arena, &survey->files, file) = uses;
    IncludeList includes = source_includes(survey->build, file);
    FOR_EACH (const Include, include, includes) {
        Str own = own_header(survey->build, *include);
        UseList inner = own.length ? uses_of(survey, own, depth + 1) : (UseList){0};
        FOR_EACH (const Use, use, inner)
            add_once(survey->arena, uses, *use);
        const Library *row = own.length ? NULL : library_of(survey->build, *include);
        if (row)
            add_once(survey->arena, uses, (Use){row, *include});
    }
    return *uses;
}

static void survey_file(Survey *survey, Str file)
{
    UseList uses = uses_of(survey, file, 0);
    survey->sources += survey->file_count <= FILE_LIMIT;
    FOR_EACH (const Use, use, uses) {
        Use *total = add_once(survey->arena, &survey->uses, *use);
        total->sources++;
        total->is_in_main |= str_starts_with(path_name(file), "main.");
    }
}

static Survey survey_folders(Build *build, StrList folders, const char *extensions)
{
    Survey survey = {build, build->logic.arena};
    FOR_EACH (const Str, folder, folders) {
        FolderEntryList entries = reader_list(build->reader, *folder);
        FOR_EACH (const FolderEntry, entry, entries)
            if (str_is_one_of(path_extension(entry->name), extensions))
                survey_file(&survey, path_join(survey.arena, *folder, entry->name));
    }
    return survey;
}

/* The header, what it is made from, or an archive of its library. */
static bool could_supply(const FolderEntry *entry, const Use *use)
{
    Str top = use->include.header;
    Str name = str_from(use->row->name);
    Str extension = path_extension(entry->name);
    str_take_prefix(&name, "lib");
    if (str_is_one_of(extension, "gz tgz bz2 xz zip"))
        return str_find(entry->name, name) != STR_NOT_FOUND;
    if (str_cut(top, "/", &top, NULL))
        return entry->kind == FILE_FOLDER && str_equal(entry->name, top);
    if (use->include.is_quoted && entry->kind != FILE_FOLDER)
        str_take_suffix(&top, "h");
    return str_has_prefix(entry->name, top);
}

/* A tree too large to search may hold anything. */
static bool is_bundled(Build *build, Str folder, const Use *use, int levels, size_t *folders)
{
    if (++*folders > FOLDER_LIMIT)
        return true;
    FolderEntryList entries = reader_list(build->reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (str_starts_with(entry->name, ".") ||
            str_is_one_of(entry->name, "test tests doc docs node_modules"))
            continue;
        if (could_supply(entry, use) ||
            (levels && entry->kind == FILE_FOLDER &&
             is_bundled(build, path_join(build->logic.arena, folder, entry->name), use, levels - 1,
                        folders)))
            return true;
    }
    return false;
}

/* The other libraries whose headers have the same names. */
static StrList other_versions(Arena *arena, Str name)
{
    static const char *const versions[][2] = {
        {"gtk+-3.0", "gtk+-2.0 gtk4"},
        {"fuse", "fuse3"},
        {"lua5.4", "lua5.3 lua5.2 lua5.1 luajit"},
        {"sdl2", "sdl"},
    };
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (str_is(name, versions[i][0]))
            return str_words(arena, str_from(versions[i][1]));
    return (StrList){0};
}

static Str bare_name(Str name)
{
    str_take_prefix(&name, "lib");
    while (ascii_is_digit(str_at(name, name.length - 1)))
        name.length--;
    return name;
}

static void declare(Build *build, const Use *use, bool is_sure)
{
    Str name = str_from(use->row->name);
    Str nearby = path_parent(path_parent(use->include.source.file));
    size_t folders = 0;
    StrList others = other_versions(build->logic.arena, name);
    FOR_EACH (const Str, other, others)
        if (str_list_contains(build->mentioned, *other))
            return;
    bool is_itself = str_equal_ignoring_case(bare_name(name),
                                             bare_name(path_name(build->reader->project->root)));
    if (is_itself || str_list_contains(build->required, name) ||
        (!is_sure && str_list_contains(build->mentioned, name)) ||
        is_bundled(build, STR_EMPTY, use, BUNDLE_DEPTH, &folders) ||
        is_bundled(build, nearby, use, 2, &folders))
        return;
    Need need = need_library(name, LIBRARY_BY_NAME, ORIGIN_BUILD_FILE, use->include.source);
    need.is_optional = !is_sure;
    need.alternatives = others;
    part_declare(build->part, need);
    LIST_PUSH(build->logic.arena, is_sure ? &build->required : &build->mentioned, name);
}

static bool has_empty_submodule(const Build *build)
{
    FOR_EACH (const Submodule, submodule, build->reader->project->submodules)
        if (!reader_list(build->reader, submodule->folder).count)
            return true;
    return false;
}

void includes_read(Build *build, bool may_doubt)
{
    if (build->is_cut_short)
        return;
    build->logic.steps = 0; /* the files are limited by their number */
    bool may_block = !build->downloads && !build->may_get_libraries && !has_empty_submodule(build);
    if (!may_block && !may_doubt)
        return;
    Survey compiled = {build, build->logic.arena};
    FOR_EACH (const Str, file, build->compiled)
        survey_file(&compiled, *file);
    FOR_EACH (const Use, use, compiled.uses)
        declare(build, use, may_block);

    Str folders[] = {STR_EMPTY, STR("src")};
    if ((compiled.sources >= FEW && !build->compiles_more) || (compiled.sources && !may_doubt))
        return;
    Survey top = survey_folders(build, (StrList){folders, COUNT_OF(folders)}, C_SOURCES);
    FOR_EACH (const Use, use, top.uses) {
        bool is_everywhere = use->sources >= FEW && use->sources * 2 > top.sources;
        bool is_agreed = use->is_in_main && may_doubt &&
                         str_list_contains(build->mentioned, str_from(use->row->name));
        bool is_sure = may_block && (is_everywhere || is_agreed);
        if (is_sure || may_doubt)
            declare(build, use, is_sure);
    }
}

void c_read_includes(const ProjectPart *part, StrList folders)
{
    Build build = build_start(part, STR_EMPTY);
    Survey survey = survey_folders(&build, folders, C_SOURCES " h hpp pyx pxd pxi");
    FOR_EACH (const Use, use, survey.uses)
        declare(&build, use, false);
}
