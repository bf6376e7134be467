#include "check/machine/library_search.h"

#include "base/ascii.h"
#include "formats/pkg_config.h"
#include "platform/path.h"

enum { DESCRIPTION_LIMIT = 64 * 1024, REQUIRED_MODULE_LIMIT = 500, PREFIX_DEPTH = 4 };

/* One library being looked for. */
typedef struct Search {
    Arena *arena;
    LibraryPlaces *places;
    Str name;
    LibraryUse use;
    const Library *row; /* NULL outside the catalog */
} Search;

static Str read_description(Arena *arena, Str path)
{
    Str text = STR_EMPTY;
    file_read_start(arena, path, DESCRIPTION_LIMIT, &text, NULL);
    return text;
}

static Str module_path(Arena *arena, StrList folders, Str name)
{
    return library_file_in(arena, folders, str_concat(arena, name, STR(".pc")));
}

/* pkg-config refuses a module unless all that it requires is there too. macOS has libraries
 * without .pc files, for which Homebrew's pkg-config brings its own. */
static Str first_lacking(const Search *search, StrList folders, StrList required)
{
    Arena *arena = search->arena;
    for (size_t i = 0; i < required.count && i < REQUIRED_MODULE_LIMIT; i++) {
        Str path = module_path(arena, folders, required.items[i]);
        if (!path.length && search->places->host->os != OS_MACOS)
            return required.items[i];
        PkgConfigModule module = pkg_config_parse(arena, read_description(arena, path));
        FOR_EACH (const Str, further, module.required)
            str_list_add_once(arena, &required, *further);
    }
    return STR_EMPTY;
}

static LibraryCopy find_module(const Search *search, const LibraryFolders *folders, Str name)
{
    Arena *arena = search->arena;
    LibraryCopy copy = {.path = module_path(arena, folders->modules, name)};
    if (!copy.path.length)
        return copy;
    PkgConfigModule module = pkg_config_parse(arena, read_description(arena, copy.path));
    copy.version = module.version;
    if (search->use.spelling == LIBRARY_BY_PKG_CONFIG)
        copy.lacking = first_lacking(search, folders->modules, module.required);
    return copy;
}

/* `headers` is as a row has them. */
static Str find_header(const Search *search, const LibraryFolders *folders, Str headers)
{
    Arena *arena = search->arena;
    Str path = STR_EMPTY;
    for (Str header; !path.length && str_next_word(&headers, &header);) {
        path = library_file_in(arena, folders->headers, str_replace(arena, header, ":", STR("/")));
        Str included;
        if (!path.length && str_cut(header, ":", NULL, &included) && !str_contains(included, "/"))
            path = library_file_in(arena, folders->headers, included);
    }
    return path;
}

static Str find_linkable(const Search *search, const LibraryFolders *folders, Str link)
{
    Arena *arena = search->arena;
    Str path = STR_EMPTY;
    for (Str endings = STR("so a dylib tbd"), ending;
         !path.length && str_next_word(&endings, &ending);)
        path = library_file_in(arena, folders->binaries,
                               str_format(arena, "lib%.*s.%.*s", STR_ARG(link), STR_ARG(ending)));
    return path;
}

/* libz.so.1, libz.1.dylib and libclang-14.so.1, but neither libzstd.so nor libclang-cpp.so. */
static bool is_shared_library(Str file, Str link)
{
    if (!str_take_prefix(&file, "lib") || !str_has_prefix(file, link))
        return false;
    Str rest = str_skip(file, link.length);
    bool is_named =
        str_at(rest, 0) == '.' || (str_at(rest, 0) == '-' && ascii_is_digit(str_at(rest, 1)));
    return is_named && (str_contains(rest, ".so") || str_ends_with(rest, ".dylib"));
}

static Str find_shared(const Search *search, StrList folders, Str link)
{
    FOR_EACH (const Str, folder, folders) {
        FolderEntryList entries = library_list(search->places, *folder);
        FOR_EACH (const FolderEntry, entry, entries) {
            if (!is_shared_library(entry->name, link))
                continue;
            Str path = path_join(search->arena, *folder, entry->name);
            if (file_is_regular(search->arena, path))
                return path;
        }
    }
    return STR_EMPTY;
}

static Str find_loadable(const Search *search, const LibraryFolders *folders)
{
    Str links = search->row ? str_from(search->row->links) : search->name;
    if (!search->row && search->use.spelling != LIBRARY_BY_LINK)
        str_take_prefix(&links, "lib");
    Str path = STR_EMPTY;
    for (Str link; !path.length && str_next_word(&links, &link);) {
        path = find_shared(search, search->places->loaded, link);
        if (!path.length)
            path = find_shared(search, folders->binaries, link);
    }
    return path;
}

/* From the `set(PACKAGE_VERSION "1.2.3")` of the file beside a package's configuration. */
static Str cmake_version(Arena *arena, Str configuration)
{
    bool is_lower_case = str_ends_with(configuration, "-config.cmake");
    str_take_suffix(&configuration, ".cmake");
    Str text = read_description(
        arena, str_concat(arena, configuration,
                          is_lower_case ? STR("-version.cmake") : STR("Version.cmake")));
    Str version = STR_EMPTY;
    str_cut(text, "set(PACKAGE_VERSION ", NULL, &text);
    str_take_prefix(&text, "\"");
    if (ascii_is_digit(str_at(text, 0)))
        version = str_slice(text, 0, strcspn(text.data, "\") \r\n"));
    return version;
}

/* Adds the folders in `parent` whose names start with the package's, in any case. */
static void add_package_folders(const Search *search, Str parent, StrList *found)
{
    Arena *arena = search->arena;
    FolderEntryList entries = library_list(search->places, parent);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (!str_equal_ignoring_case(str_slice(entry->name, 0, search->name.length), search->name))
            continue;
        Str folder = path_join(arena, parent, entry->name);
        LIST_PUSH(arena, found, folder);
        LIST_PUSH(arena, found, path_join(arena, folder, STR("cmake")));
    }
}

/* https://cmake.org/cmake/help/latest/command/find_package.html#config-mode-search-procedure */
static LibraryCopy find_cmake_package(const Search *search, const LibraryFolders *folders)
{
    Arena *arena = search->arena;
    StrList parents = {0};
    StrList homes = {0};
    FOR_EACH (const Str, folder, folders->binaries)
        LIST_PUSH(arena, &parents, *folder);
    FOR_EACH (const Str, prefix, folders->prefixes) {
        LIST_PUSH(arena, &homes, *prefix);
        LIST_PUSH(arena, &parents, path_join(arena, *prefix, STR("share")));
    }
    FOR_EACH (const Str, parent, parents) {
        add_package_folders(search, path_join(arena, *parent, STR("cmake")), &homes);
        add_package_folders(search, *parent, &homes);
    }
    Str path = library_file_in(arena, homes, str_concat(arena, search->name, STR("Config.cmake")));
    if (!path.length)
        path = library_file_in(
            arena, homes, str_concat(arena, str_lower(arena, search->name), STR("-config.cmake")));
    return (LibraryCopy){path, path.length ? cmake_version(arena, path) : STR_EMPTY};
}

static LibraryCopy find_by_row(const Search *search, const LibraryFolders *folders)
{
    const Library *row = search->row;
    LibraryCopy copy = find_module(search, folders, str_from(row->name));
    Str links = str_from(row->links);
    Str link;
    if (!copy.path.length && row->headers)
        copy.path = find_header(search, folders, str_from(row->headers));
    else if (!copy.path.length && str_next_word(&links, &link))
        copy.path = find_linkable(search, folders, link);
    return copy;
}

static LibraryCopy find_as_spelled(const Search *search, const LibraryFolders *folders)
{
    switch (search->use.spelling) {
    case LIBRARY_BY_CMAKE:
        return find_cmake_package(search, folders);
    case LIBRARY_BY_HEADER:
        return (LibraryCopy){library_file_in(search->arena, folders->headers, search->name)};
    case LIBRARY_BY_LINK:
        return (LibraryCopy){find_linkable(search, folders, search->name)};
    default:
        return find_module(search, folders, search->name);
    }
}

/* Only pkg-config has just one way to look: a Find module or a configure script has several. */
static LibraryCopy find_in(const Search *search, const LibraryFolders *folders)
{
    const Library *row = search->row;
    LibrarySpelling spelling = search->use.spelling;
    if (search->use.is_only_loaded || (row && row->is_only_loaded && spelling == LIBRARY_BY_NAME))
        return (LibraryCopy){find_loadable(search, folders)};
    LibraryCopy copy = find_as_spelled(search, folders);
    if (!copy.path.length && row && (spelling != LIBRARY_BY_PKG_CONFIG || row->has_no_module))
        return find_by_row(search, folders);
    return copy;
}

/* Where the user or the library itself says that it is. A program in /usr/bin says nothing:
 * Debian has a pg_config there without the headers. */
static LibraryFolders own_folders(const Search *search)
{
    Arena *arena = search->arena;
    LibraryPlaces *places = search->places;
    LibraryFolders folders = {0};
    if (search->use.spelling == LIBRARY_BY_CMAKE) {
        Str name = search->name;
        library_add_prefixes(places, &folders,
                             str_format(arena, "$%.*s_ROOT $%s_ROOT $%.*s_DIR", STR_ARG(name),
                                        str_upper(arena, name).data, STR_ARG(name)));
    }
    if (!search->row)
        return folders;
    library_add_prefixes(places, &folders, str_from(search->row->prefixes));
    for (Str rest = str_from(search->row->config), name; str_next_word(&rest, &name);) {
        const Copy *program = locate(places->locator, name)->on_path;
        Str prefix = program ? path_parent(path_parent(program->real_path)) : STR_EMPTY;
        if (program && !str_is(prefix, "/usr"))
            library_add_prefix(places, &folders, prefix);
    }
    return folders;
}

/* CMake takes each folder of PATH for the bin/ of a prefix. */
static LibraryFolders folders_beside_path(LibraryPlaces *places)
{
    LibraryFolders folders = {0};
    StrList path = locator_safe_path(places->locator);
    FOR_EACH (const Str, folder, path)
        if (!str_is_one_of(path_parent(*folder), "/ /usr /usr/local"))
            library_add_prefix(places, &folders, path_parent(*folder));
    return folders;
}

/* Homebrew leaves a keg-only formula out of its prefix, and Nix shows a profile to no build. */
static LibraryCopy find_aside(const Search *search)
{
    Arena *arena = search->arena;
    LibraryPlaces *places = search->places;
    LibraryFolders aside = {0};
    FOR_EACH (const Str, prefix, places->managed.prefixes)
        LIST_PUSH(arena, &aside.prefixes, *prefix);
    const char *formula = search->row ? search->row->brew : NULL;
    if (formula)
        library_add_prefixes(places, &aside,
                             str_format(arena,
                                        "$HOMEBREW_PREFIX/opt/%s /opt/homebrew/opt/%s "
                                        "/usr/local/opt/%s",
                                        formula, formula, formula));
    library_add_prefixes(places, &aside, STR("$HOME/.local $HOME/.nix-profile"));

    FOR_EACH (const Str, prefix, aside.prefixes) {
        LibraryFolders folders = {0};
        library_add_prefix(places, &folders, *prefix);
        LibraryCopy copy = find_in(search, &folders);
        if (copy.path.length)
            return (LibraryCopy){copy.path, copy.version, .prefix = *prefix};
    }
    return (LibraryCopy){0};
}

/* To a build that asks pg_config, a library without it is missing, and one whose own is off PATH
 * is aside. */
static LibraryCopy as_config_shows(const Search *search, LibraryCopy copy)
{
    Arena *arena = search->arena;
    StrList names = str_words(arena, str_from(search->row->config));
    FOR_EACH (const Str, name, names)
        if (locate(search->places->locator, *name)->on_path)
            return copy;
    copy.prefix = copy.path;
    for (int depth = 0; copy.path.length && depth < PREFIX_DEPTH; depth++) {
        copy.prefix = path_parent(copy.prefix);
        Str programs = path_join(arena, copy.prefix, STR("bin"));
        FOR_EACH (const Str, name, names)
            if (file_is_regular(arena, path_join(arena, programs, *name)))
                return copy;
    }
    return (LibraryCopy){0};
}

LibraryCopy library_search(LibraryPlaces *places, Str name, LibraryUse use)
{
    Search search = {places->arena, places, name, use, library_find(name, use.spelling)};
    bool is_by_module = use.spelling == LIBRARY_BY_PKG_CONFIG;
    LibraryCopy copy = {0};
    if (!is_by_module) {
        LibraryFolders own = own_folders(&search);
        copy = find_in(&search, &own);
    }
    if (!copy.path.length && (use.spelling == LIBRARY_BY_NAME || use.spelling == LIBRARY_BY_CMAKE))
        copy = find_in(&search, &places->managed);
    if (!copy.path.length)
        copy = find_in(&search, &places->usual);
    if (!copy.path.length && use.spelling == LIBRARY_BY_CMAKE) {
        LibraryFolders beside = folders_beside_path(places);
        copy = find_in(&search, &beside);
    }
    if (!copy.path.length)
        copy = find_aside(&search);
    return use.asks_config && search.row && search.row->config ? as_config_shows(&search, copy)
                                                               : copy;
}
