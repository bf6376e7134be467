#include "check/remedies/install.h"

#include "catalog/releases.h"
#include "platform/path.h"
#include "programs/places.h"

static Str package_name(Arena *arena, const Tool *tool, Installer installer)
{
    Str package = releases_expand(arena, str_from(tool->name), tool->packages[installer]);
    if (installer == INSTALLER_PIPX && package.length) /* it may name an extra */
        return quote_word(arena, SHELL_POSIX, package);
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

/* Puts a folder first on PATH, unless it is on it already. */
static void install_add_to_path(const CheckContext *check, Stage stage, Str folder, RemedyList *fix)
{
    if (folder.length && !str_list_contains(places_on_path(check->arena, check->host), folder))
        LIST_PUSH(check->arena, fix, remedy_prepend(stage, "PATH", folder));
}

static void add_package(const CheckContext *check, const Installers *installers, Remedy remedy,
                        RemedyList *fix)
{
    Arena *arena = check->arena;
    const Host *host = check->host;
    const InstallerCommands *commands = &installer_commands[remedy.installer];
    remedy.kind = REMEDY_INSTALL;
    remedy.stage = commands->is_for_language ? STAGE_TOOLS : STAGE_SYSTEM;
    remedy.needs_administrator = commands->needs_administrator;
    remedy.program = str_from(commands->program);
    if (commands->is_for_language && !installers->has[remedy.installer])
        install_add_commands(check, installers, remedy.program, fix);
    else if (commands->home_page && !installers->has[remedy.installer])
        LIST_PUSH(arena, fix,
                  remedy_tell(STAGE_PERSON, str_format(arena, "Install %s from %s",
                                                       commands->program, commands->home_page)));

    Str programs = commands->programs ? place_expand(arena, host, commands->programs) : STR_EMPTY;
    if (remedy.installer == INSTALLER_NPM && installers->is_npm_shared && !host->is_administrator) {
        remedy.text = str_concat(arena, STR("--prefix ~/.local "), remedy.text);
        programs = place_expand(arena, host, "~/.local/bin");
    }
    LIST_PUSH(arena, fix, remedy);
    install_add_to_path(check, STAGE_TOOLS, programs, fix);
    /* An installer there changes PATH for new shells only. */
    if (host->os == OS_WINDOWS && !commands->is_for_language)
        LIST_PUSH(
            arena, fix,
            remedy_run(
                STAGE_RUNTIMES,
                STR("$env:Path = [Environment]::GetEnvironmentVariable('Path', 'Machine'), "
                    "[Environment]::GetEnvironmentVariable('Path', 'User'), $env:Path -join ';'")));
}

void install_add_package(const CheckContext *check, const Installers *installers,
                         Installer installer, Str package, RemedyList *fix)
{
    add_package(check, installers, (Remedy){.text = package, .installer = installer}, fix);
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
                          RemedyList *fix)
{
    const Tool *tool = catalog_find(name);
    Installer installer = tool ? choose_installer(installers, tool) : INSTALLER_COUNT;
    if (installer == INSTALLER_COUNT)
        return false;
    Str package = package_here(check->arena, installers, tool, installer);
    add_package(check, installers,
                (Remedy){.text = package, .installer = installer, .provides = name}, fix);
    return true;
}

void install_add_curl(const CheckContext *check, const Installers *installers, RemedyList *fix)
{
    /* Debian's curl only recommends them, and a container's apt may be set to pass that over. */
    static const char *const roots[INSTALLER_COUNT] = {[INSTALLER_APT] = "ca-certificates"};
    if (installers->has_curl)
        return;
    install_add_commands(check, installers, STR("curl"), fix);
    install_add_system_package(check, installers, roots, fix);
}

void install_add_download(const CheckContext *check, const Installers *installers, Str address,
                          Str file, RemedyList *fix)
{
    Arena *arena = check->arena;
    install_add_curl(check, installers, fix);
    Remedy download =
        remedy_run(STAGE_TOOLS, str_format(arena, "curl -fsSL --create-dirs -o %.*s %.*s",
                                           STR_ARG(file), STR_ARG(address)));
    download.runs_download = true;
    LIST_PUSH(arena, fix, download);
    LIST_PUSH(arena, fix, remedy_run(STAGE_TOOLS, str_concat(arena, STR("chmod +x "), file)));
}

bool install_add_system_package(const CheckContext *check, const Installers *installers,
                                const char *const packages[INSTALLER_COUNT], RemedyList *fix)
{
    Installer system = installers->system;
    if (system == INSTALLER_COUNT || !installers->has[system] || !packages[system])
        return false;
    install_add_package(check, installers, system, str_from(packages[system]), fix);
    return true;
}

bool install_add_repair(const CheckContext *check, const Installers *installers, Str name, Str file,
                        RemedyList *fix)
{
    const Tool *tool = catalog_find(name);
    Installer owner = installers_owner(check->host, installers, file);
    if (!tool || owner == INSTALLER_COUNT || !tool->packages[owner])
        return false;
    Str package = package_name(check->arena, tool, owner);
    Remedy remedy =
        remedy_run(STAGE_SYSTEM, str_format(check->arena, "%s %.*s",
                                            installer_commands[owner].repair, STR_ARG(package)));
    remedy.needs_administrator = installer_commands[owner].needs_administrator;
    LIST_PUSH(check->arena, fix, remedy);
    return true;
}

void install_add_guidance(const CheckContext *check, Str name, Installer unsuitable,
                          Finding *finding)
{
    static const Installer listed[] = {
        INSTALLER_APT, INSTALLER_BREW, INSTALLER_BREW_CASK, INSTALLER_WINGET, INSTALLER_CHOCO,
        INSTALLER_NPM, INSTALLER_PIPX, INSTALLER_CARGO,     INSTALLER_GO,
    };
    Arena *arena = check->arena;
    const Tool *tool = catalog_find(name);
    Str fix = str_join(arena, writer_commands(check->writer, finding->fix), "\n");
    for (size_t i = 0; tool && i < COUNT_OF(listed); i++) {
        const InstallerCommands *commands = &installer_commands[listed[i]];
        Str package = package_name(arena, tool, listed[i]);
        Str command = str_format(arena, "%s %.*s", commands->install, STR_ARG(package));
        if (package.length && listed[i] != unsuitable && !str_contains(fix, command.data))
            LIST_PUSH(arena, &finding->guidance,
                      str_format(arena, "%s: %s%s", commands->system,
                                 commands->needs_administrator ? "sudo " : "", command.data));
    }
    if (tool && tool->download_page)
        LIST_PUSH(arena, &finding->guidance,
                  str_format(arena, "Download: %s", tool->download_page));
    LIST_PUSH(arena, &finding->guidance,
              str_format(arena,
                         host_shell(check->host) == SHELL_POSIX
                             ? "Already installed? export %s_BIN=/path/to/%.*s"
                             : "Already installed? $env:%s_BIN = 'C:\\path\\to\\%.*s.exe'",
                         locate_variable_stem(arena, name).data, STR_ARG(name)));
}

/* A server or a container has no browser to open, so the address is only shown. */
static Remedy by_hand(const CheckContext *check, Str name)
{
    const Tool *tool = catalog_find(name);
    Str word = quote_word(check->arena, host_shell(check->host), name);
    if (tool && tool->download_page)
        return remedy_tell(STAGE_PERSON, str_format(check->arena, "Install %.*s from %s",
                                                    STR_ARG(word), tool->download_page));
    return remedy_tell(
        STAGE_PERSON,
        str_format(check->arena,
                   "Install %.*s by hand, on PATH: no package of it is known for this system",
                   STR_ARG(word)));
}

void install_advise(const CheckContext *check, const Installers *installers, Str name,
                    Finding *finding)
{
    if (!install_add_commands(check, installers, name, &finding->fix))
        LIST_PUSH(check->arena, &finding->fix, by_hand(check, name));
    install_add_guidance(check, name, INSTALLER_COUNT, finding);
}
