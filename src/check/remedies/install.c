#include "check/remedies/install.h"

#include "catalog/releases.h"
#include "platform/path.h"
#include "programs/places.h"

static Str package_name(Arena *arena, const Tool *tool, Installer installer)
{
    Str package = releases_expand(arena, str_from(tool->name), tool->packages[installer]);
    return installer == INSTALLER_GO && package.length && !str_contains(package, "@")
               ? str_concat(arena, package, STR("@latest"))
               : package;
}

static Str package_here(Arena *arena, const Installers *installers, const Tool *tool,
                        Installer installer)
{
    FOR_EACH (const PackageVariant *const, variant, installers->variants)
        if ((*variant)->installer == installer && strcmp((*variant)->tool, tool->name) == 0)
            return str_from((*variant)->package);
    return package_name(arena, tool, installer);
}

void install_add_package(const CheckContext *check, const Installers *installers,
                         Installer installer, Str package, StrList *fix)
{
    Arena *arena = check->arena;
    const Host *host = check->host;
    if (!installers->has[installer] && (installer == INSTALLER_NPM || installer == INSTALLER_PIPX))
        install_add_commands(check, installers, str_from(installer_commands[installer].program),
                             fix);
    if (installer == INSTALLER_APT && installers->has_no_apt_lists)
        str_list_add_once(arena, fix, check_as_administrator(check, STR("apt-get update")));

    Str command =
        str_format(arena, "%s %.*s", installer_commands[installer].install, STR_ARG(package));
    if (installer_commands[installer].needs_administrator ||
        (installer == INSTALLER_NPM && installers->is_npm_shared))
        command = check_as_administrator(check, command);
    LIST_PUSH(arena, fix, command);

    if (installer == INSTALLER_PIPX) {
        Str folder = place_expand(arena, host, "$PIPX_BIN_DIR|~/.local/bin");
        if (folder.length && !str_list_contains(places_on_path(arena, host), folder))
            LIST_PUSH(arena, fix, locate_path_command(arena, host, folder));
    }
}

static Installer choose_installer(const Installers *installers, const Tool *tool)
{
    static const Installer others[] = {
        INSTALLER_BREW, INSTALLER_BREW_CASK, INSTALLER_WINGET, INSTALLER_CHOCO,
        INSTALLER_NPM,  INSTALLER_PIPX,      INSTALLER_CARGO,  INSTALLER_GO,
    };
    Installer system = installers->system;
    bool has_system = system < INSTALLER_COUNT && installers->has[system];
    if (has_system && tool->packages[system])
        return system;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (installers->has[others[i]] && tool->packages[others[i]])
            return others[i];

    static const Installer obtainable[] = {INSTALLER_PIPX, INSTALLER_NPM};
    for (size_t i = 0; has_system && i < COUNT_OF(obtainable); i++)
        if (tool->packages[obtainable[i]] &&
            catalog_find(str_from(installer_commands[obtainable[i]].program))->packages[system])
            return obtainable[i];
    return INSTALLER_COUNT;
}

bool install_add_commands(const CheckContext *check, const Installers *installers, Str name,
                          StrList *fix)
{
    const Tool *tool = catalog_find(name);
    Installer installer = tool ? choose_installer(installers, tool) : INSTALLER_COUNT;
    if (installer == INSTALLER_COUNT)
        return false;
    Str package = package_here(check->arena, installers, tool, installer);
    install_add_package(check, installers, installer, package, fix);
    return true;
}

bool install_add_system_package(const CheckContext *check, const Installers *installers,
                                const char *const packages[INSTALLER_COUNT], StrList *fix)
{
    Installer system = installers->system;
    if (system == INSTALLER_COUNT || !installers->has[system] || !packages[system])
        return false;
    install_add_package(check, installers, system, str_from(packages[system]), fix);
    return true;
}

bool install_add_repair(const CheckContext *check, const Installers *installers, Str name, Str file,
                        StrList *fix)
{
    const Tool *tool = catalog_find(name);
    Installer owner = installers_owner(check->host, installers, file);
    if (!tool || owner == INSTALLER_COUNT || !tool->packages[owner])
        return false;
    Str package = package_name(check->arena, tool, owner);
    Str command =
        str_format(check->arena, "%s %.*s", installer_commands[owner].repair, STR_ARG(package));
    LIST_PUSH(check->arena, fix,
              installer_commands[owner].needs_administrator ? check_as_administrator(check, command)
                                                            : command);
    return true;
}

void install_add_hints(const CheckContext *check, Str name, Installer unsuitable, Finding *finding)
{
    static const Installer listed[] = {
        INSTALLER_APT, INSTALLER_BREW, INSTALLER_BREW_CASK, INSTALLER_WINGET, INSTALLER_CHOCO,
        INSTALLER_NPM, INSTALLER_PIPX, INSTALLER_CARGO,     INSTALLER_GO,
    };
    Arena *arena = check->arena;
    const Tool *tool = catalog_find(name);
    Str fix = str_join(arena, finding->fix, "\n");
    for (size_t i = 0; tool && i < COUNT_OF(listed); i++) {
        const InstallerCommands *commands = &installer_commands[listed[i]];
        Str package = package_name(arena, tool, listed[i]);
        Str command = str_format(arena, "%s %.*s", commands->install, STR_ARG(package));
        if (package.length && listed[i] != unsuitable && !str_contains(fix, command.data))
            LIST_PUSH(arena, &finding->hints,
                      str_format(arena, "%s: %s%s", commands->system,
                                 commands->needs_administrator ? "sudo " : "", command.data));
    }
    if (tool && tool->download_page)
        LIST_PUSH(arena, &finding->hints, str_format(arena, "Download: %s", tool->download_page));
    LIST_PUSH(arena, &finding->hints,
              str_format(arena,
                         host_shell(check->host) == SHELL_POSIX
                             ? "Already installed? export %s_BIN=/path/to/%.*s"
                             : "Already installed? $env:%s_BIN = 'C:\\path\\to\\%.*s.exe'",
                         locate_variable_stem(arena, name).data, STR_ARG(name)));
}

static const char *page_opener(const CheckContext *check)
{
    static const char *const openers[] = {
        [OS_LINUX] = "xdg-open",
        [OS_MACOS] = "open",
        [OS_WINDOWS] = "Start-Process",
    };
    /* A server or a container has no browser to open, so there the address is only shown. */
    if (check->host->os == OS_LINUX && !locate(check->locator, STR("xdg-open"))->on_path)
        return "echo Download it from";
    return openers[check->host->os];
}

/* Without a package to name, the fix takes the user to where one can be found. */
static Str command_to_look(const CheckContext *check, const Installers *installers, Str name)
{
    const Tool *tool = catalog_find(name);
    bool has_page = tool && tool->download_page;
    Installer system = installers->system;
    const char *command = "command -v";
    if (has_page)
        command = page_opener(check);
    else if (system < INSTALLER_COUNT && installers->has[system])
        command = installer_commands[system].search;
    Str word = quote_word(check->arena, host_shell(check->host),
                          has_page ? str_from(tool->download_page) : name);
    return str_format(check->arena, "%s %.*s", command, STR_ARG(word));
}

void install_advise(const CheckContext *check, const Installers *installers, Str name,
                    Finding *finding)
{
    Arena *arena = check->arena;
    if (!install_add_commands(check, installers, name, &finding->fix)) {
        LIST_PUSH(arena, &finding->fix, command_to_look(check, installers, name));
        LIST_PUSH(arena, &finding->hints,
                  STR("No package of it is known for this system: install it by hand, on PATH."));
    }
    install_add_hints(check, name, INSTALLER_COUNT, finding);
}
