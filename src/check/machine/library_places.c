#include "check/machine/library_places.h"

#include "platform/path.h"

#define FLAG_VARIABLES \
    "CPPFLAGS CFLAGS CXXFLAGS LDFLAGS CGO_CFLAGS CGO_LDFLAGS NIX_CFLAGS_COMPILE NIX_LDFLAGS"
#define MANAGED_PREFIXES                                                                 \
    "$CMAKE_PREFIX_PATH $NIXPKGS_CMAKE_PREFIX_PATH $CONDA_PREFIX $CONDA_PREFIX/Library " \
    "$HOMEBREW_PREFIX $VCPKG_ROOT/installed/* $VCPKG_INSTALLED_DIR/*"

enum { LOADER_SETTINGS_LIMIT = 64 * 1024 };

FolderEntryList library_list(LibraryPlaces *places, Str folder)
{
    void **slot = map_slot(places->arena, &places->listings, folder);
    if (!*slot) {
        *slot = ARENA_NEW(places->arena, FolderEntryList);
        folder_list(places->arena, folder, *slot, NULL);
    }
    return *(FolderEntryList *)*slot;
}

Str library_file_in(Arena *arena, StrList folders, Str name)
{
    FOR_EACH (const Str, folder, folders) {
        Str path = path_join(arena, *folder, name);
        if (file_is_regular(arena, path))
            return path;
    }
    return STR_EMPTY;
}

/* A relative folder depends on where the build will run, which we do not know. */
static void add_folder(LibraryPlaces *places, StrList *folders, Str path)
{
    Arena *arena = places->arena;
    path = path_normalize(arena, path_from_native(arena, path));
    if (path_is_absolute(path) && !str_list_contains(*folders, path) && file_is_folder(arena, path))
        LIST_PUSH(arena, folders, path);
}

static void add_matches(LibraryPlaces *places, StrList *folders, Str base, Str pattern)
{
    Arena *arena = places->arena;
    Str start;
    Str rest;
    if (!str_cut(pattern, "*", &start, &rest)) {
        add_folder(places, folders, str_concat(arena, base, pattern));
        return;
    }
    size_t name_at = str_find_last_char(start, '/') + 1;
    Str folder = str_concat(arena, base, str_slice(start, 0, name_at));
    FolderEntryList entries = library_list(places, folder);
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_has_prefix(entry->name, str_skip(start, name_at)))
            add_matches(places, folders, str_concat(arena, folder, entry->name), rest);
}

static void add_patterns(LibraryPlaces *places, StrList *folders, Str patterns)
{
    const Host *host = places->host;
    for (Str pattern; str_next_word(&patterns, &pattern);) {
        if (!str_take_prefix(&pattern, "$")) {
            add_matches(places, folders, places->sysroot, pattern);
            continue;
        }
        Str name = str_slice(pattern, 0, str_find_char(pattern, '/'));
        Str entries = STR_EMPTY;
        environment_find(&host->environment, name, &entries);
        for (Str entry; str_next_field(&entries, host_path_separator(host), &entry);)
            if (entry.length)
                add_matches(places, folders, entry, str_skip(pattern, name.length));
    }
}

/* Debian's multiarch folders end as "-linux-gnu" does, and start with the processor's family. */
static Str multiarch_pattern(const LibraryPlaces *places, const char *parent)
{
    Str family = places->host->architecture;
    if (str_starts_with(family, "arm"))
        family = STR("arm");
    else if (str_is_one_of(family, "i586 i686"))
        family = STR("i386");
    else if (str_is(family, "ppc64le"))
        family = STR("powerpc64le");
    return str_format(places->arena, "/%s/%.*s-linux-*", parent, STR_ARG(family));
}

void library_add_prefix(LibraryPlaces *places, LibraryFolders *folders, Str prefix)
{
    add_folder(places, &folders->prefixes, prefix);
    add_matches(places, &folders->headers, prefix, multiarch_pattern(places, "include"));
    add_matches(places, &folders->headers, prefix, STR("/include"));

    StrList binaries = {0};
    add_matches(places, &binaries, prefix, multiarch_pattern(places, "lib"));
    add_matches(places, &binaries, prefix, STR("/lib64"));
    add_matches(places, &binaries, prefix, STR("/lib"));
    FOR_EACH (const Str, folder, binaries) {
        str_list_add_once(places->arena, &folders->binaries, *folder);
        add_matches(places, &folders->modules, *folder, STR("/pkgconfig"));
    }
    add_matches(places, &folders->modules, prefix, STR("/share/pkgconfig"));
}

/* A variable such as OPENSSL_LIB_DIR names the folder itself, rather than a prefix. */
void library_add_prefixes(LibraryPlaces *places, LibraryFolders *folders, Str patterns)
{
    StrList prefixes = {0};
    add_patterns(places, &prefixes, patterns);
    FOR_EACH (const Str, prefix, prefixes) {
        library_add_prefix(places, folders, *prefix);
        str_list_add_once(places->arena, &folders->headers, *prefix);
        str_list_add_once(places->arena, &folders->binaries, *prefix);
    }
}

/* What follows `flag` in the compiler's flags, joined to it or as the next word. */
static StrList flag_values(const LibraryPlaces *places, const char *flag)
{
    StrList values = {0};
    for (Str names = STR(FLAG_VARIABLES), name; str_next_word(&names, &name);) {
        Str words = STR_EMPTY;
        environment_find(&places->host->environment, name, &words);
        for (Str word; str_next_word(&words, &word);) {
            if (!str_take_prefix(&word, flag))
                continue;
            str_take_prefix(&word, "=");
            if (word.length || str_next_word(&words, &word))
                LIST_PUSH(places->arena, &values, word);
        }
    }
    return values;
}

static void add_flag_values(LibraryPlaces *places, StrList *folders, const char *flag)
{
    StrList values = flag_values(places, flag);
    FOR_EACH (const Str, value, values)
        add_folder(places, folders, *value);
}

static void add_settings(LibraryPlaces *places)
{
    LibraryFolders *usual = &places->usual;
    add_patterns(places, &usual->modules, STR("$PKG_CONFIG_PATH $PKG_CONFIG_PATH_FOR_TARGET"));
    add_flag_values(places, &usual->headers, "-I");
    add_flag_values(places, &usual->headers, "-isystem");
    add_flag_values(places, &usual->headers, "-idirafter");
    add_patterns(places, &usual->headers,
                 STR("$CPATH $C_INCLUDE_PATH $CPLUS_INCLUDE_PATH $CMAKE_INCLUDE_PATH $INCLUDE"));
    add_flag_values(places, &usual->binaries, "-L");
    add_patterns(places, &usual->binaries, STR("$LIBRARY_PATH $CMAKE_LIBRARY_PATH $LIB"));
}

/* A pkg-config from Homebrew or conda looks below its own prefix. PKG_CONFIG_LIBDIR replaces that
 * and the system's folders. */
static void add_system(LibraryPlaces *places)
{
    Arena *arena = places->arena;
    LibraryFolders *usual = &places->usual;
    StrList *modules = &usual->modules;
    size_t chosen_count = modules->count;

    const Copy *program = locate(places->locator, STR("pkg-config"))->on_path;
    Str prefix = program ? path_parent(path_parent(program->path)) : STR_EMPTY;
    if (program && !str_is_one_of(prefix, "/ /usr")) {
        add_matches(places, modules, prefix, STR("/lib/pkgconfig"));
        add_matches(places, modules, prefix, STR("/share/pkgconfig"));
    }
    library_add_prefix(places, usual, str_concat(arena, places->sysroot, STR("/usr/local")));
    library_add_prefix(places, usual, str_concat(arena, places->sysroot, STR("/usr")));
    add_patterns(places, &usual->headers, STR("/usr/lib/gcc/*/*/include /usr/include/c++/*"));
    add_patterns(places, &usual->binaries, STR("/usr/lib/gcc/*/* /lib64 /lib"));
    add_matches(places, &usual->binaries, places->sysroot, multiarch_pattern(places, "lib"));

    if (environment_find(&places->host->environment, STR("PKG_CONFIG_LIBDIR"), NULL)) {
        modules->count = chosen_count;
        add_patterns(places, modules, STR("$PKG_CONFIG_LIBDIR"));
    }
}

static void add_macos(LibraryPlaces *places)
{
    StrList kits = {0};
    add_patterns(places, &kits,
                 STR("$SDKROOT/usr /Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr "
                     "/Applications/Xcode.app/Contents/Developer/Platforms/MacOSX.platform/"
                     "Developer/SDKs/MacOSX.sdk/usr"));
    if (kits.count)
        library_add_prefix(places, &places->usual, kits.items[0]);
    library_add_prefixes(places, &places->managed, STR("/opt/homebrew /opt/local /opt/X11"));
}

static void add_loader(LibraryPlaces *places)
{
    Arena *arena = places->arena;
    add_patterns(places, &places->loaded,
                 STR("$LD_LIBRARY_PATH $DYLD_LIBRARY_PATH $DYLD_FALLBACK_LIBRARY_PATH "
                     "$NIX_LD_LIBRARY_PATH"));
    Str folder = str_concat(arena, places->sysroot, STR("/etc/ld.so.conf.d"));
    FolderEntryList files = library_list(places, folder);
    FOR_EACH (const FolderEntry, file, files) {
        Str text = STR_EMPTY;
        file_read(arena, path_join(arena, folder, file->name), LOADER_SETTINGS_LIMIT, &text, NULL);
        for (Str line; str_next_line(&text, &line);)
            if (str_starts_with(line, "/"))
                add_folder(places, &places->loaded,
                           str_concat(arena, places->sysroot, str_trim(line)));
    }
}

LibraryPlaces *library_places(Arena *arena, const Host *host, Locator *locator)
{
    LibraryPlaces *places = ARENA_NEW(arena, LibraryPlaces);
    *places = (LibraryPlaces){.arena = arena, .host = host, .locator = locator};
    StrList sysroots = flag_values(places, "--sysroot");
    if (sysroots.count)
        places->sysroot = path_from_native(arena, sysroots.items[sysroots.count - 1]);

    add_settings(places);
    add_system(places);
    library_add_prefixes(places, &places->managed, STR(MANAGED_PREFIXES));
    if (host->os == OS_MACOS)
        add_macos(places);
    add_loader(places);
    return places;
}
