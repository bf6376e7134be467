#include "check/machine/installers.h"

#include "check/machine/metadata.h"
#include "platform/path.h"
#include "programs/places.h"

enum { OS_RELEASE_LIMIT = 16 * 1024 };

Str installers_manager(const Installers *installers, const Manager *manager)
{
    return manager ? installers->managers[manager - managers.items] : STR_EMPTY;
}

bool installers_is_system_file(const Host *host, Str path)
{
    return host->os == OS_LINUX &&
           (path_is_within(STR("/usr"), path) || path_is_within(STR("/bin"), path));
}

Installer installers_owner(const Host *host, const Installers *installers, Str path)
{
    if (str_contains(path, "/Cellar/"))
        return INSTALLER_BREW;
    bool is_added_by_hand =
        path_is_within(STR("/usr/local"), path) || str_contains(path, "/node_modules/");
    return installers_is_system_file(host, path) && !is_added_by_hand ? installers->system
                                                                      : INSTALLER_COUNT;
}

static const Copy *usable_on_path(Locator *locator, const char *name)
{
    const Copy *copy = locate(locator, str_from(name))->on_path;
    return copy && !copy->hazard ? copy : NULL;
}

/* A Linux package manager may be off a user's PATH, and is run through sudo anyway. */
static Installer linux_installer(Arena *arena, const Installers *installers)
{
    static const char *const folders[] = {"/usr/bin", "/sbin"};
    for (Installer installer = INSTALLER_APT; installer <= INSTALLER_APK; installer++)
        if (installers->has[installer])
            return installer;
    for (Installer installer = INSTALLER_APT; installer <= INSTALLER_APK; installer++)
        for (size_t i = 0; i < COUNT_OF(folders); i++)
            if (file_is_regular(arena, str_format(arena, "%s/%s", folders[i],
                                                  installer_commands[installer].program)))
                return installer;
    return INSTALLER_COUNT;
}

static void describe_linux(Arena *arena, Installers *installers)
{
    installers->system = linux_installer(arena, installers);
    Str text = STR_EMPTY;
    file_read(arena, STR("/etc/os-release"), OS_RELEASE_LIMIT, &text, NULL);
    Str name = metadata_field(text, "ID");
    Str version = metadata_field(text, "VERSION_ID");
    installers->distribution = str_format(arena, "%.*s %.*s", STR_ARG(name), STR_ARG(version));

    for (const PackageVariant *variant = package_variants; variant->tool; variant++)
        if (variant->file ? file_is_regular(arena, str_from(variant->file))
                          : str_is(name, variant->distribution))
            LIST_PUSH(arena, &installers->variants, variant);
}

static Str find_manager(Arena *arena, const Host *host, Locator *locator, const Manager *manager)
{
    Str home = manager_home(arena, host, manager);
    if (manager->script) {
        Str script = path_join(arena, home, str_from(manager->script));
        if (!home.length || !file_is_regular(arena, script))
            return STR_EMPTY;
        bool is_loaded = environment_get(&host->environment, manager->loaded_variable).length;
        return is_loaded ? str_from(manager->function) : script;
    }

    Str name = str_from(manager->name);
    if (usable_on_path(locator, name.data))
        return name;
    Str beside_home = path_join(arena, home, str_concat(arena, STR("bin/"), name));
    return home.length && file_is_executable(arena, beside_home) ? beside_home
                                                                 : locate_program(locator, name);
}

Installers installers_find(Arena *arena, const Host *host, Locator *locator)
{
    Installers installers = {0};
    for (Installer installer = 0; installer < INSTALLER_COUNT; installer++)
        installers.has[installer] = usable_on_path(locator, installer_commands[installer].program);
    installers.has[INSTALLER_BREW_CASK] &= host->os == OS_MACOS;

    if (host->os == OS_LINUX)
        describe_linux(arena, &installers);
    else if (host->os == OS_MACOS)
        installers.system = INSTALLER_BREW;
    else
        installers.system = installers.has[INSTALLER_CHOCO] && !installers.has[INSTALLER_WINGET]
                                ? INSTALLER_CHOCO
                                : INSTALLER_WINGET;
    if (installers.system < INSTALLER_COUNT && host->os != OS_MACOS)
        installers.has[installers.system] = true;

    const Copy *node = usable_on_path(locator, "node");
    installers.is_npm_shared = host->os == OS_LINUX && !places_npm_prefix(arena, host).length &&
                               (!node || installers_is_system_file(host, node->real_path));
    installers.has_curl = usable_on_path(locator, "curl");
    installers.managers = ARENA_ARRAY(arena, Str, managers.count);
    for (size_t i = 0; i < managers.count; i++)
        if (managers.items[i].home)
            installers.managers[i] = find_manager(arena, host, locator, &managers.items[i]);
    return installers;
}
