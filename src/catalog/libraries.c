#include "catalog/libraries/tables.h"

/* Folders that hold the headers of many packages. */
#define SHARED_FOLDERS "sys linux net netinet arpa GL X11 xcb security rpc google gtk"

const Library *library_at(size_t index)
{
    static const LibraryTable *const tables[] = {
        &system_libraries, &network_libraries, &data_libraries,
        &media_libraries,  &desktop_libraries, &development_libraries,
    };
    for (size_t i = 0; i < COUNT_OF(tables); index -= tables[i++]->count)
        if (index < tables[i]->count)
            return &tables[i]->rows[index];
    return NULL;
}

static bool has_any_case(const char *words, Str name)
{
    for (Str rest = str_from(words), word; str_next_word(&rest, &word);)
        if (str_equal_ignoring_case(word, name))
            return true;
    return false;
}

/* With `is_folder`, whether one of its headers is in the folder `name`. */
static bool has_header(const Library *library, Str name, bool is_folder)
{
    for (Str rest = str_from(library->headers), header; str_next_word(&rest, &header);) {
        Str included;
        if (str_cut(header, ":", NULL, &included))
            header = included;
        if ((!is_folder || str_cut(header, "/", &header, NULL)) && str_equal(header, name))
            return true;
    }
    return false;
}

static bool is_called(const Library *library, Str name, LibrarySpelling spelling)
{
    switch (spelling) {
    case LIBRARY_BY_CMAKE:
        return has_any_case(library->cmake, name);
    case LIBRARY_BY_HEADER:
        return has_header(library, name, false);
    case LIBRARY_BY_LINK:
        return str_is_one_of(name, library->links);
    default:
        return str_is(name, library->name) || str_is_one_of(name, library->modules);
    }
}

static const Library *owner_of_folder(Str header)
{
    Str folder;
    if (!str_cut(header, "/", &folder, NULL) || str_is_one_of(folder, SHARED_FOLDERS))
        return NULL;
    const Library *owner = NULL;
    const Library *row;
    for (size_t i = 0; (row = library_at(i)); i++) {
        if (!has_header(row, folder, true))
            continue;
        if (owner)
            return NULL;
        owner = row;
    }
    return owner;
}

const Library *library_find(Str name, LibrarySpelling spelling)
{
    const Library *row;
    for (size_t i = 0; (row = library_at(i)); i++)
        if (is_called(row, name, spelling))
            return row;
    return spelling == LIBRARY_BY_HEADER ? owner_of_folder(name) : NULL;
}

static bool is_first_word(Str word, const char *words)
{
    Str rest = str_from(words);
    Str first;
    return str_next_word(&rest, &first) && str_equal(first, word);
}

const Library *library_from_apt(Str package)
{
    const Library *row;
    for (size_t i = 0; (row = library_at(i)); i++)
        if (is_first_word(package, row->apt))
            return row;
    return NULL;
}

bool library_is_standard(Str name, LibrarySpelling spelling)
{
    static const char *const standard[] = {
        [LIBRARY_BY_NAME] = "libm libpthread libdl librt libiconv libintl",
        [LIBRARY_BY_PKG_CONFIG] = "threads dl iconv intl openmp", /* as Meson has them */
        [LIBRARY_BY_CMAKE] = "threads iconv intl openmp backtrace",
        [LIBRARY_BY_HEADER] = "iconv.h libintl.h pthread.h dlfcn.h math.h omp.h string.h",
        [LIBRARY_BY_LINK] = ("c m pthread pthreads dl rt util resolv anl nsl socket iconv intl "
                             "execinfo gcc gcc_s gcc_eh stdc++ stdc++fs c++ c++abi supc++ atomic "
                             "gomp quadmath ssp gcov asan ubsan tsan objc system"),
    };
    return has_any_case(standard[spelling], name);
}

StrList library_module_packages(Arena *arena, Str module, Installer installer)
{
    StrList packages = {0};
    if (installer == INSTALLER_DNF)
        LIST_PUSH(arena, &packages, str_format(arena, "pkgconfig(%.*s)", STR_ARG(module)));
    if (installer == INSTALLER_APK)
        LIST_PUSH(arena, &packages, str_concat(arena, STR("pc:"), module));
    return packages;
}

StrList library_packages(Arena *arena, const Library *library, Installer installer)
{
    const char *named[INSTALLER_COUNT + 1] = {library->apt, library->dnf, library->pacman,
                                              library->apk, library->brew};
    if (named[installer] || library->has_no_module)
        return str_words(arena, str_from(named[installer]));
    return library_module_packages(arena, str_from(library->name), installer);
}
