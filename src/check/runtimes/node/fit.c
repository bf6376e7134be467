#include "check/runtimes/node/fit.h"

#include "base/ascii.h"
#include "check/runtimes/node/install_command.h"
#include "check/runtimes/node/node_set.h"
#include "check/runtimes/node/platform.h"
#include "platform/path.h"

enum { ADDON_LIMIT = 4 * 1024 * 1024, INSTALL_SECONDS = 5 };

static Str package_name(Str folder)
{
    Str scope = path_name(path_parent(folder));
    return str_starts_with(scope, "@") ? str_skip(folder, (size_t)(scope.data - folder.data))
                                       : path_name(folder);
}

/* A plain install takes what is there for good. */
static RemedyList reinstall_commands(const CheckContext *check, const Installation *installation)
{
    Arena *arena = check->arena;
    RemedyList commands = {0};
    const char *remove = host_shell(check->host) == SHELL_POSIX
                             ? "rm -rf"
                             : "Remove-Item -Recurse -Force -LiteralPath";
    LIST_PUSH(arena, &commands,
              remedy_run(STAGE_ENVIRONMENTS,
                         str_format(arena, "%s %s", remove,
                                    check_quote_file(check, installation->place).data)));
    remedies_add(arena, &commands, installation->install);
    return commands;
}

static void mark_foreign(const CheckContext *check, Installation *installation, Str evidence)
{
    installation->misfit =
        str_concat(check->arena, STR("was installed on another system: it has "), evidence);
    installation->is_foreign = true;
    installation->rebuild = reinstall_commands(check, installation);
}

/* What the builds of one package for each system share: "@rollup/rollup-" of
 * "@rollup/rollup-linux-x64-gnu". Empty for any other package. */
static Str family_of(Str name)
{
    for (Str rest = STR("linux darwin win32 windows"), system; str_next_word(&rest, &system);) {
        size_t at = str_find(name, system);
        if (at != STR_NOT_FOUND && at > 0 && !ascii_is_alphanumeric(name.data[at - 1]))
            return str_slice(name, 0, at);
    }
    return STR_EMPTY;
}

static bool is_for_this_machine(const CheckContext *check, const Value *manifest)
{
    Arena *arena = check->arena;
    const Host *host = check->host;
    const Value *libc = value_get(manifest, "libc");
    return node_platform_allows(node_platform_words(arena, value_get(manifest, "os")),
                                node_os(host)) &&
           node_platform_allows(node_platform_words(arena, value_get(manifest, "cpu")),
                                node_cpu(host)) &&
           (!libc ||
            node_platform_allows(node_platform_words(arena, libc),
                                 node_uses_musl(arena, host) ? STR("musl") : STR("glibc")));
}

/* A project may install for several systems, so it takes a family without a member for this one. */
static Str find_foreign_package(const CheckContext *check, StrList packages)
{
    StrList foreign = {0};
    Map served = {0};
    FOR_EACH (const Str, folder, packages) {
        Str name = package_name(*folder);
        if (!family_of(name).length)
            continue;
        if (is_for_this_machine(check, node_modules_read(check->arena, *folder).manifest))
            *map_slot(check->arena, &served, family_of(name)) = &served;
        else
            LIST_PUSH(check->arena, &foreign, name);
    }
    FOR_EACH (const Str, name, foreign)
        if (!map_get(&served, family_of(*name)))
            return *name;
    return STR_EMPTY;
}

/* The name of the system that a binary is for, if that is not this one; otherwise NULL. */
static const char *foreign_system(Str bytes, Os os)
{
    static const struct {
        const char *start;
        Os os;
        const char *name;
    } formats[] = {
        {"\177ELF", OS_LINUX, "Linux"},
        {"\xCF\xFA\xED\xFE", OS_MACOS, "macOS"},
        {"\xCA\xFE\xBA\xBE", OS_MACOS, "macOS"},
        {"MZ", OS_WINDOWS, "Windows"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (str_starts_with(bytes, formats[i].start) && formats[i].os != os)
            return formats[i].name;
    return NULL;
}

/* An addon that is tied to one ABI names it in its entry point, or else node-gyp noted it.
 * Node-API addons work with any. */
static Str addon_abi(Arena *arena, Str package, Str bytes)
{
    Str rest = STR_EMPTY;
    if (!str_cut(bytes, "node_register_module_v", NULL, &rest) &&
        str_contains(bytes, "node_module_register") && !str_contains(bytes, "napi_") &&
        file_read(arena, path_join(arena, package, STR("build/config.gypi")), ADDON_LIMIT, &bytes,
                  NULL))
        str_cut(bytes, "\"node_module_version\": ", NULL, &rest);
    return str_take_while(&rest, ascii_is_digit);
}

static void check_addon(const CheckContext *check, Installation *installation, Str package)
{
    Arena *arena = check->arena;
    const PackageSet *set = installation->set;
    Str binary = node_modules_built_binary(arena, package);
    Str bytes;
    if (!binary.length || !file_read_start(arena, binary, ADDON_LIMIT, &bytes, NULL))
        return;
    Str name = package_name(package);
    const char *system = foreign_system(bytes, check->host->os);
    if (system) {
        mark_foreign(check, installation,
                     str_format(arena, "%.*s built for %s", STR_ARG(name), system));
        return;
    }
    Str built_for = addon_abi(arena, package, bytes);
    Str node = built_for.length ? locate_program(check->locator, STR("node")) : STR_EMPTY;
    Str abi = node.length ? node_modules_abi(arena, node) : STR_EMPTY;
    if (!built_for.length || str_is_one_of(set->manager, "bun deno") ||
        node_is_supplied(check, set) ||
        node_set_find(check, set, set->folder, STR("electron")).is_present)
        return;
    node_set(set)->has_abi_addon = true;
    if (!abi.length || str_equal(abi, built_for))
        return;
    installation->misfit =
        str_format(arena, "has %.*s built for another Node.js: ABI %.*s, not %.*s", STR_ARG(name),
                   STR_ARG(built_for), STR_ARG(abi));
    LIST_PUSH(arena, &installation->rebuild, node_rebuild_command(set));
}

void node_find_misfit(const CheckContext *check, StrList packages, Installation *installation)
{
    Str foreign = find_foreign_package(check, packages);
    if (foreign.length)
        mark_foreign(check, installation, foreign);
    FOR_EACH (const Str, package, packages)
        if (!installation->misfit.length)
            check_addon(check, installation, *package);
}

static bool has_changed_since_install(const CheckContext *check, const Installation *installation,
                                      Str lockfile)
{
    Arena *arena = check->arena;
    Str modules = path_join(arena, check->project->root, installation->place);
    int64_t changed = file_status(arena, path_join(arena, check->project->root, lockfile)).modified;
    Str receipts = STR(".package-lock.json .modules.yaml .yarn-integrity .yarn-state.yml .");
    for (Str name; str_next_word(&receipts, &name);) {
        FileStatus receipt = file_status(arena, path_join(arena, modules, name));
        if (receipt.kind != FILE_MISSING)
            return changed > receipt.modified + INSTALL_SECONDS;
    }
    return false;
}

static void compare(Arena *arena, const Lockfile *lockfile, NodePackage package, Str name,
                    Installation *installation)
{
    const LockedPackage *first = lockfile_find(lockfile, package.name.length ? package.name : name);
    if (!first || !package.version.length)
        return;
    for (const LockedPackage *locked = first; locked; locked = locked->other_version)
        if (str_equal(locked->version, package.version) ||
            !ascii_is_digit(str_at(locked->version, 0))) /* from an address */
            return;
    if (!str_contains(file_real_path(arena, package.folder), "/node_modules/")) /* a link */
        return;
    if (!installation->stale.count)
        installation->lockfile = (Source){lockfile->file, first->line};
    str_list_add_once(arena, &installation->stale,
                      str_format(arena, "%.*s %.*s", STR_ARG(name), STR_ARG(package.version)));
}

void node_find_stale(const CheckContext *check, StrList packages, Installation *installation)
{
    Arena *arena = check->arena;
    const PackageSet *set = installation->set;
    const NodeSet *node = node_set(set);
    const Lockfile *lockfile = &node->lockfile;
    if (!lockfile->packages.count || lockfile->is_partial)
        return;
    FOR_EACH (const Dependency, dependency, set->dependencies)
        if (!map_get(&node->from_elsewhere, dependency->name))
            compare(arena, lockfile,
                    node_set_find(check, set, dependency->folder, dependency->name),
                    dependency->name, installation);
    if (installation->stale.count ||
        !has_changed_since_install(check, installation, lockfile->file))
        return;
    FOR_EACH (const Str, folder, packages)
        if (!map_get(&node->from_elsewhere, package_name(*folder)))
            compare(arena, lockfile, node_modules_read(arena, *folder), package_name(*folder),
                    installation);
}
