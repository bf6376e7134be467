#include "check/remedies/fix_library.h"

#include "base/ascii.h"
#include "platform/path.h"

static bool is_version_byte(char byte)
{
    return ascii_is_digit(byte) || byte == '.' || byte == '-';
}

/* To apt-get, a dot may stand for any byte. In a library's real name, it is part of a version. */
static bool may_be_pattern(Str package)
{
    while (str_cut(package, ".", NULL, &package))
        if (!ascii_is_digit(str_at(package, 0)))
            return true;
    return false;
}

/* Debian calls Foo's headers libfoo-dev or libfoo2-dev. */
static bool is_named_after(Str package, Str name)
{
    str_take_prefix(&name, "lib");
    str_take_prefix(&package, "lib");
    if (may_be_pattern(package) || !str_take_suffix(&package, "-dev") ||
        !str_has_prefix(package, name))
        return false;
    package = str_skip(package, name.length);
    str_take_while(&package, is_version_byte);
    return !package.length;
}

Str fix_library_evidence(const CheckContext *check, const Need *need)
{
    const Library *row = library_find(need->subject, need->library.spelling);
    Str name = need->subject;
    if (need->library.spelling == LIBRARY_BY_HEADER && !str_cut(name, "/", &name, NULL))
        str_take_suffix(&name, ".h");
    name = str_replace(check->arena, str_lower(check->arena, name), "_", STR("-"));
    FOR_EACH (const Str, package, check->project->system_packages)
        if (row ? str_is_one_of(*package, row->apt) : is_named_after(*package, name))
            return *package;
    return STR_EMPTY;
}

StrList fix_library_packages(const CheckContext *check, const Installers *installers,
                             const Need *need)
{
    Arena *arena = check->arena;
    Installer system = installers->system;
    const Library *row = library_find(need->subject, need->library.spelling);
    StrList packages = {0};
    if (row && row->loaded && need->library.is_only_loaded && system == INSTALLER_APT)
        packages = str_words(arena, str_from(row->loaded));
    else if (row)
        packages = library_packages(arena, row, system);
    FOR_EACH (Str, package, packages)
        *package = quote_word(arena, host_shell(check->host), *package);
    return packages;
}

static Str file_name_of(Arena *arena, const Need *need)
{
    switch (need->library.spelling) {
    case LIBRARY_BY_CMAKE:
        return str_concat(arena, need->subject, STR("Config.cmake"));
    case LIBRARY_BY_HEADER:
        return need->subject;
    case LIBRARY_BY_LINK:
        return str_format(arena, "lib%.*s.so", STR_ARG(need->subject));
    default:
        return str_concat(arena, need->subject, STR(".pc"));
    }
}

void fix_library_by_hand(const CheckContext *check, const Installers *installers, const Need *need,
                         Finding *finding)
{
    Arena *arena = check->arena;
    Shell shell = host_shell(check->host);
    Installer system = installers->system;
    const Library *row = library_find(need->subject, need->library.spelling);
    StrList guesses = {0};
    if (!row && system == INSTALLER_APT)
        guesses = str_words(arena, fix_library_evidence(check, need));
    else if (!row && need->library.spelling == LIBRARY_BY_PKG_CONFIG)
        guesses = library_module_packages(arena, need->subject, system);
    if (guesses.count) {
        install_add_package(check, installers, system, quote_command(arena, shell, guesses),
                            &finding->fix);
        FOR_EACH (Remedy, remedy, finding->fix)
            remedy->stage = STAGE_PERSON;
        return;
    }
    Str file = quote_word(arena, shell, file_name_of(arena, need));
    LIST_PUSH(
        arena, &finding->fix,
        remedy_tell(STAGE_PERSON, str_concat(arena, STR("Install the package that holds "), file)));
    if (row)
        LIST_PUSH(arena, &finding->hints,
                  str_format(arena, "No package of it is known for this system. Debian's is %s.",
                             row->apt));
}

static void prepend(const CheckContext *check, const char *variable, Str folder, RemedyList *fix)
{
    LIST_PUSH(check->arena, fix, remedy_prepend(STAGE_OBSTACLES, variable, folder));
}

void fix_library_aside(const CheckContext *check, const Need *need, const LibraryCopy *copy,
                       Finding *finding)
{
    Arena *arena = check->arena;
    RemedyList *fix = &finding->fix;
    LibrarySpelling spelling = need->library.spelling;
    if (need->library.is_only_loaded) {
        prepend(check,
                check->host->os == OS_MACOS ? "DYLD_FALLBACK_LIBRARY_PATH" : "LD_LIBRARY_PATH",
                path_parent(copy->path), fix);
        return;
    }
    if (need->library.asks_config) {
        prepend(check, "PATH", path_join(arena, copy->prefix, STR("bin")), fix);
        return;
    }
    if (spelling == LIBRARY_BY_CMAKE) {
        prepend(check, "CMAKE_PREFIX_PATH", copy->prefix, fix);
        return;
    }
    if (str_ends_with(copy->path, ".pc"))
        prepend(check, "PKG_CONFIG_PATH", path_parent(copy->path), fix);
    if (spelling != LIBRARY_BY_PKG_CONFIG || !fix->count) {
        prepend(check, "CPATH", path_join(arena, copy->prefix, STR("include")), fix);
        prepend(check, "LIBRARY_PATH", path_join(arena, copy->prefix, STR("lib")), fix);
    }
}
