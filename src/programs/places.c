#include "programs/places.h"

#include "base/ascii.h"
#include "formats/ini.h"
#include "platform/file.h"
#include "platform/path.h"

enum {
    SETTINGS_LIMIT = 256 * 1024,
    LINUX = 1 << OS_LINUX,
    MACOS = 1 << OS_MACOS,
    WINDOWS = 1 << OS_WINDOWS,
    UNIX = LINUX | MACOS,
    EVERYWHERE = UNIX | WINDOWS,
};

typedef struct SystemFolder {
    unsigned systems;
    const char *pattern;
} SystemFolder;

static const SystemFolder bundle_homes[] = {
    {LINUX, "/opt"},
    {MACOS, "/Applications"},
    {MACOS, "~/Applications"},
    {WINDOWS, "$LOCALAPPDATA/Programs"},
    {0},
};

static const SystemFolder bundle_insides[] = {
    {MACOS, "Contents/Resources"},
    {MACOS, "Contents/Resources/bin"},
    {MACOS, "Contents/Resources/app/bin"},
    {LINUX | WINDOWS, "bin"},
    {LINUX | WINDOWS, "resources"},
    {LINUX | WINDOWS, "resources/bin"},
    {LINUX | WINDOWS, "resources/app/bin"},
    {LINUX | WINDOWS, ""}, /* last: the program here tends to be the one with the window */
    {0},
};

static const SystemFolder global_installs[] = {
    {LINUX, "$PNPM_HOME|$XDG_DATA_HOME/pnpm|~/.local/share/pnpm"},
    {MACOS, "$PNPM_HOME|$XDG_DATA_HOME/pnpm|~/Library/pnpm"},
    {WINDOWS, "$PNPM_HOME|$LOCALAPPDATA/pnpm"},
    {EVERYWHERE, "$PNPM_HOME/bin"},
    {EVERYWHERE, "$PIPX_BIN_DIR"},
    {EVERYWHERE, "$CARGO_INSTALL_ROOT/bin"},
    {EVERYWHERE, "$CARGO_HOME/bin"},
    {0},
};

static const SystemFolder usual_folders[] = {
    {EVERYWHERE, "~/.local/bin"},
    {UNIX, "~/.npm-global/bin"},
    {WINDOWS, "$APPDATA/npm"},
    {EVERYWHERE, "~/.bun/bin"},
    {EVERYWHERE, "~/.cargo/bin"},
    {EVERYWHERE, "~/.deno/bin"},
    {UNIX, "~/.volta/bin"},
    {UNIX, "~/.asdf/shims"},
    {EVERYWHERE, "~/.proto/bin"},
    {UNIX, "/opt/homebrew/bin"},
    {UNIX, "/usr/local/bin"},
    {UNIX, "/usr/sbin"},
    {UNIX, "/sbin"},
    {WINDOWS, "$LOCALAPPDATA/Microsoft/WindowsApps"},
    {WINDOWS, "$ProgramFiles/nodejs"},
    {0},
};

static bool applies(const SystemFolder *place, const Host *host)
{
    return place->systems & (1U << host->os);
}

static Str expand_one(Arena *arena, const Host *host, Str pattern)
{
    Str base = STR("/");
    if (str_take_prefix(&pattern, "~")) {
        base = host->home;
    } else if (str_take_prefix(&pattern, "$")) {
        base = STR_EMPTY;
        environment_find(&host->environment, str_take_while(&pattern, ascii_is_identifier), &base);
        base = path_from_native(arena, base);
    }
    str_take_prefix(&pattern, "/");
    return path_is_absolute(base) ? path_absolute(arena, base, pattern) : STR_EMPTY;
}

Str place_expand(Arena *arena, const Host *host, const char *pattern)
{
    Str rest = str_from(pattern);
    Str path = STR_EMPTY;
    for (Str alternative; !path.length && str_next_field(&rest, '|', &alternative);)
        path = expand_one(arena, host, alternative);
    return path;
}

static void add_folder(Arena *arena, StrList *folders, Str folder)
{
    if (folder.length)
        str_list_add_once(arena, folders, folder);
}

static StrList expand_table(Arena *arena, const Host *host, const SystemFolder *table,
                            StrList folders)
{
    for (const SystemFolder *place = table; place->pattern; place++)
        if (applies(place, host))
            add_folder(arena, &folders, place_expand(arena, host, place->pattern));
    return folders;
}

StrList places_on_path(Arena *arena, const Host *host)
{
    StrList folders = {0};
    Str rest = environment_get(&host->environment, "PATH");
    bool ends_with_empty = host->os != OS_WINDOWS && str_ends_with(rest, ":");
    for (Str entry; str_next_field(&rest, host_path_separator(host), &entry);) {
        if (host->os == OS_WINDOWS && str_take_prefix(&entry, "\""))
            str_take_suffix(&entry, "\"");
        if (entry.length || host->os != OS_WINDOWS)
            add_folder(arena, &folders, path_normalize(arena, path_from_native(arena, entry)));
    }
    if (ends_with_empty)
        add_folder(arena, &folders, STR("."));
    return folders;
}

StrList places_of_bundles(Arena *arena, const Host *host)
{
    return expand_table(arena, host, bundle_homes, (StrList){0});
}

/* "Docker.app", "docker-desktop" and "Visual Studio Code.app" are named after their programs. */
static bool is_named_after(Str bundle, Str name)
{
    str_take_suffix(&bundle, ".app");
    str_take_suffix(&bundle, "-desktop");
    for (Str word; str_next_word(&bundle, &word);)
        if (str_equal_ignoring_case(word, name))
            return true;
    return false;
}

StrList places_in_bundle(Arena *arena, const Host *host, Str bundle, Str name)
{
    StrList folders = {0};
    if (is_named_after(path_name(bundle), name))
        for (const SystemFolder *place = bundle_insides; place->pattern; place++)
            if (applies(place, host))
                LIST_PUSH(arena, &folders, path_join(arena, bundle, str_from(place->pattern)));
    return folders;
}

/* The folder that a setting names. The one line we want from Cargo's TOML reads as INI too. */
static Str folder_setting(Arena *arena, const Host *host, const char *file, const char *key)
{
    Str path = place_expand(arena, host, file);
    Str text = STR_EMPTY;
    if (!file_is_regular(arena, path) || !file_read(arena, path, SETTINGS_LIMIT, &text, NULL))
        return STR_EMPTY;

    Str found = value_text(value_at(ini_parse(arena, text), key));
    if (str_take_prefix(&found, "\""))
        str_cut(found, "\"", &found, NULL);
    else if (str_take_prefix(&found, "'"))
        str_cut(found, "'", &found, NULL);

    Str variable;
    if (str_take_prefix(&found, "${") && str_cut(found, "}", &variable, &found))
        found = str_format(arena, "$%.*s%.*s", STR_ARG(variable), STR_ARG(found));
    found = path_from_native(arena, found);
    if (path_is_absolute(found))
        return path_normalize(arena, found);
    return str_starts_with(found, "~") || str_starts_with(found, "$")
               ? expand_one(arena, host, found)
               : STR_EMPTY;
}

Str places_npm_prefix(Arena *arena, const Host *host)
{
    Str prefix = place_expand(arena, host, "$npm_config_prefix|$NPM_CONFIG_PREFIX");
    if (!prefix.length)
        prefix = folder_setting(arena, host,
                                "$npm_config_userconfig|$NPM_CONFIG_USERCONFIG|~/.npmrc", "prefix");
    return prefix;
}

static Str npm_global_folder(Arena *arena, const Host *host, Str node)
{
    Str prefix = places_npm_prefix(arena, host);
    if (prefix.length)
        return host->os == OS_WINDOWS ? prefix : path_join(arena, prefix, STR("bin"));
    if (host->os == OS_WINDOWS)
        return place_expand(arena, host, "$APPDATA/npm");
    /* A system's Node.js shares its folder with everything else, which npm did not put there. */
    Str folder = path_parent(node);
    return str_is(path_name(folder), "bin") && !str_is_one_of(folder, "/usr/bin /usr/local/bin")
               ? folder
               : STR_EMPTY;
}

StrList places_of_global_installs(Arena *arena, const Host *host, Str node)
{
    StrList folders = {0};
    add_folder(arena, &folders, npm_global_folder(arena, host, node));
    add_folder(arena, &folders,
               folder_setting(arena, host, "$XDG_CONFIG_HOME/pnpm/rc|~/.config/pnpm/rc",
                              "global-bin-dir"));
    Str cargo_root =
        folder_setting(arena, host, "$CARGO_HOME/config.toml|~/.cargo/config.toml", "install.root");
    if (cargo_root.length)
        add_folder(arena, &folders, path_join(arena, cargo_root, STR("bin")));
    return expand_table(arena, host, global_installs, folders);
}

StrList places_usually_used(Arena *arena, const Host *host)
{
    return expand_table(arena, host, usual_folders, (StrList){0});
}

StrList places_program_endings(Arena *arena, const Host *host)
{
    StrList endings = {0};
    if (host->os != OS_WINDOWS) {
        LIST_PUSH(arena, &endings, STR_EMPTY);
        return endings;
    }
    Str rest = environment_get(&host->environment, "PATHEXT");
    rest = str_lower(arena, rest.length ? rest : STR(".COM;.EXE;.BAT;.CMD"));
    for (Str ending; str_next_field(&rest, ';', &ending);)
        if (str_starts_with(ending, "."))
            str_list_add_once(arena, &endings, ending);
    return endings;
}

static bool is_version_word(Str word)
{
    str_take_prefix(&word, "v");
    return word.length && str_take_while(&word, ascii_is_digit).length && !word.length;
}

bool places_is_release_name(const Host *host, Str file, Str name)
{
    static const char *const system_words[] = {
        [OS_LINUX] = "linux Linux",
        [OS_MACOS] = "darwin Darwin macos osx",
        [OS_WINDOWS] = "windows Windows win32",
    };
    /* "x86_64" falls into two words, of which the second reads as a version. */
    const char *processor_words = str_is(host->architecture, "x86_64")    ? "x86 amd64 x64"
                                  : str_is(host->architecture, "aarch64") ? "aarch64 arm64"
                                                                          : "";
    if (!str_has_prefix(file, name) || ascii_is_alphanumeric(str_at(file, name.length)))
        return false;

    bool names_system = false;
    bool names_processor = false;
    for (Str rest = str_skip(file, name.length); rest.length;) {
        rest = str_skip(rest, 1);
        Str word = str_take_while(&rest, ascii_is_alphanumeric);
        if (str_is_one_of(word, system_words[host->os]))
            names_system = true;
        else if (str_is_one_of(word, processor_words) || str_equal(word, host->architecture) ||
                 str_is(word, "universal"))
            names_processor = true;
        else if (!is_version_word(word) &&
                 !str_is_one_of(word, "unknown pc apple gnu musl msvc static exe"))
            return false;
    }
    return names_system && names_processor;
}

bool places_is_on_windows_drive(const Host *host, Str path)
{
    return host->is_wsl && str_take_prefix(&path, "/mnt/") && ascii_is_letter(str_at(path, 0)) &&
           (path.length == 1 || str_at(path, 1) == '/');
}
