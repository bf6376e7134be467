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
    else if (system == INSTALLER_APT)
        packages = str_words(arena, fix_library_evidence(check, need));
    else if (need->library.spelling == LIBRARY_BY_PKG_CONFIG)
        packages = library_module_packages(arena, need->subject, system);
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

/* Only a .pc file is sure to name one library. For the rest, the user chooses from the answer. */
static void ask_apt_file(const CheckContext *check, const Installers *installers, const Need *need,
                         StrList *fix)
{
    Arena *arena = check->arena;
    bool is_module = need->library.spelling == LIBRARY_BY_PKG_CONFIG;
    Str file =
        str_concat(arena, is_module ? STR("/pkgconfig/") : STR("/"), file_name_of(arena, need));
    const char *word = str_to_c(arena, quote_word(arena, SHELL_POSIX, file));
    install_add_package(check, installers, INSTALLER_APT, STR("apt-file"), fix);
    LIST_PUSH(arena, fix, check_as_administrator(check, STR("apt-file update")));
    if (is_module)
        install_add_package(check, installers, INSTALLER_APT,
                            str_format(arena, "\"$(apt-file search -l %s | head -n 1)\"", word),
                            fix);
    else
        LIST_PUSH(arena, fix, str_format(arena, "apt-file search -i %s", word));
}

void fix_library_by_index(const CheckContext *check, const Installers *installers, const Need *need,
                          Finding *finding)
{
    Arena *arena = check->arena;
    Shell shell = host_shell(check->host);
    Installer system = installers->system;
    const Library *row = library_find(need->subject, need->library.spelling);
    if (row)
        LIST_PUSH(arena, &finding->hints,
                  str_format(arena, "No package of it is known for this system. Debian's is %s.",
                             row->apt));
    if (system == INSTALLER_APT) {
        ask_apt_file(check, installers, need, &finding->fix);
    } else if (system == INSTALLER_DNF) {
        Str pattern = str_concat(arena, STR("*/"), file_name_of(arena, need));
        LIST_PUSH(arena, &finding->fix,
                  str_concat(arena, STR("dnf provides "), quote_word(arena, shell, pattern)));
    } else {
        bool can_search = system < INSTALLER_COUNT && check->host->os != OS_WINDOWS;
        const char *search = can_search ? installer_commands[system].search : NULL;
        if (!search)
            search = check->host->os == OS_WINDOWS ? "vcpkg search" : "pkg-config --modversion";
        Str word = quote_word(arena, shell, need->subject);
        LIST_PUSH(arena, &finding->fix, str_format(arena, "%s %.*s", search, STR_ARG(word)));
    }
}

static void prepend(const CheckContext *check, const char *variable, Str folder, StrList *fix)
{
    Arena *arena = check->arena;
    Shell shell = host_shell(check->host);
    const char *word = str_to_c(arena, quote_word(arena, shell, path_to_native(arena, folder)));
    LIST_PUSH(
        arena, fix,
        shell == SHELL_POSIX
            ? str_format(arena, "export %s=%s\"${%s:+:$%s}\"", variable, word, variable, variable)
            : str_format(arena, "$env:%s = (%s, $env:%s) -join ';'", variable, word, variable));
}

void fix_library_aside(const CheckContext *check, const Need *need, const LibraryCopy *copy,
                       Finding *finding)
{
    Arena *arena = check->arena;
    StrList *fix = &finding->fix;
    LibrarySpelling spelling = need->library.spelling;
    if (need->library.is_only_loaded) {
        prepend(check,
                check->host->os == OS_MACOS ? "DYLD_FALLBACK_LIBRARY_PATH" : "LD_LIBRARY_PATH",
                path_parent(copy->path), fix);
        return;
    }
    if (need->library.asks_config) {
        Str programs = path_join(arena, copy->prefix, STR("bin"));
        LIST_PUSH(arena, fix, locate_path_command(arena, check->host, programs));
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
