#include "check/runtimes/node/install_command.h"

#include "check/runtimes/node/node_set.h"
#include "platform/path.h"

typedef struct Commands {
    const char *manager;
    const char *locked;   /* refuses a lockfile that does not match the manifests */
    const char *stale;    /* takes such a one */
    const char *unlocked; /* where there is none, if `stale` will not do */
    const char *rebuild;
    const char *runner;
} Commands;

/* Yarn 2 and later cannot install without a lockfile that matches: they write one, or refuse. Yarn
 * 1 has no command to rebuild, and npm's works on any node_modules. */
static const Commands rows[] = {
    {"npm", "npm ci", "npm install --no-save", NULL, "npm rebuild", "npx"},
    {"pnpm", "pnpm install --frozen-lockfile", "pnpm install --no-lockfile", NULL, "pnpm rebuild",
     "pnpm exec"},
    {"yarn-1", "yarn install --frozen-lockfile", "yarn install --pure-lockfile --non-interactive",
     NULL, "npm rebuild", "yarn"},
    {"yarn", "yarn install --immutable", "yarn install --immutable", "yarn install --no-immutable",
     "yarn rebuild", "yarn"},
    {"bun", "bun install --frozen-lockfile", "bun install --no-save", NULL, "npm rebuild", "bunx"},
    {"deno", "deno install --frozen", "deno install --frozen", "deno install --no-lock",
     "npm rebuild", "deno x"},
    {"aube", "aube install --frozen-lockfile", "aube install --frozen-lockfile", "aube install",
     "npm rebuild", "npx"},
};

/* A project that does not choose gets the Yarn on PATH, and a later one refuses Yarn 1's flags. */
static bool runs_yarn_1(const CheckContext *check, const NodeSet *node)
{
    if (!node->settings.is_yarn_1)
        return false;
    const Copy *copy = locate(check->locator, STR("yarn"))->on_path;
    return node->has_lockfile || value_get(node->manifests.items[0].value, "packageManager") ||
           !copy || !str_contains(copy->real_path, "/@yarnpkg/");
}

static const Commands *commands_of(const PackageSet *set, bool is_yarn_1)
{
    Str name = is_yarn_1 ? STR("yarn-1") : set->manager;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (str_is(name, rows[i].manager))
            return &rows[i];
    return &rows[0];
}

static bool is_locked(Arena *arena, const Lockfile *lockfile, const Dependency *dependency)
{
    return node_first_allowed(arena, dependency, lockfile_find(lockfile, dependency->name)) != NULL;
}

static bool lockfile_matches(Arena *arena, const PackageSet *set)
{
    const NodeSet *node = node_set(set);
    Map members = {0};
    FOR_EACH (NodeManifest, manifest, node->manifests)
        *map_slot(arena, &members, value_text(value_get(manifest->value, "name"))) = manifest;
    FOR_EACH (const Dependency, dependency, set->dependencies)
        if (!map_get(&node->from_elsewhere, dependency->name) &&
            !map_get(&members, dependency->name) && !is_locked(arena, &node->lockfile, dependency))
            return node->lockfile.is_partial;
    return true;
}

static StrList install_words(const CheckContext *check, const PackageSet *set)
{
    Arena *arena = check->arena;
    const NodeSet *node = node_set(set);
    const Commands *commands = commands_of(set, runs_yarn_1(check, node));
    const char *command = commands->stale;
    if (node->has_lockfile && lockfile_matches(arena, set))
        command = commands->locked;
    else if (!node->has_lockfile && commands->unlocked)
        command = commands->unlocked;
    StrList words = str_words(arena, str_from(command));
    /* npm 6 locked no peers, so a later one finds them missing or in conflict. */
    if (node->lockfile.lacks_peers)
        LIST_PUSH(arena, &words, STR("--legacy-peer-deps"));
    if (!str_is(set->manager, "pnpm"))
        return words;
    /* Otherwise it may ask before it starts anew, or take its last install to be whole. */
    if (node->has_modules)
        LIST_PUSH(arena, &words,
                  STR("--config.confirmModulesPurge=false --config.optimisticRepeatInstall=false"));
    /* pnpm 11 fails at a build script that a project made with an earlier one says nothing of, and
     * outside CI notes it in pnpm-workspace.yaml. */
    if (locate(check->locator, set->manager)->on_path &&
        !value_get(node->manifests.items[0].value, "packageManager") &&
        !value_get(node->settings.pnpm_workspace, "allowBuilds"))
        LIST_PUSH(arena, &words, STR("--config.strictDepBuilds=false --config.ci=true"));
    return words;
}

static void add_variables(const CheckContext *check, const PackageSet *set, RemedyList *fix)
{
    const NodeSet *node = node_set(set);
    Str named = value_text(value_get(node->manifests.items[0].value, "packageManager"));
    const Copy *copy = locate(check->locator, set->manager)->on_path;
    /* Corepack before 0.33 writes the field where there is none. */
    if (!named.length && copy && str_ends_with(path_parent(copy->real_path), "/corepack/dist"))
        LIST_PUSH(check->arena, fix,
                  remedy_set(STAGE_DEPENDENCIES, STR("COREPACK_ENABLE_AUTO_PIN"), STR("0")));
    /* Yarn 1.22.22 takes "yarn@1" and "yarn@^1.22.0" for later releases, and refuses them. */
    if (node->settings.is_yarn_1 && named.length && !str_starts_with(named, "yarn@1.") &&
        !str_starts_with(named, "yarn@0."))
        LIST_PUSH(check->arena, fix,
                  remedy_set(STAGE_DEPENDENCIES, STR("SKIP_YARN_COREPACK_CHECK"), STR("1")));
}

RemedyList node_install_commands(const CheckContext *check, const PackageSet *set)
{
    RemedyList fix = {0};
    add_variables(check, set, &fix);
    Str line = str_join(check->arena, install_words(check, set), " ");
    LIST_PUSH(check->arena, &fix, remedy_run_in(STAGE_DEPENDENCIES, set->folder, line));
    return fix;
}

Remedy node_rebuild_command(const PackageSet *set)
{
    const char *command = commands_of(set, node_set(set)->settings.is_yarn_1)->rebuild;
    return remedy_run_in(STAGE_DEPENDENCIES, set->folder, str_from(command));
}

const char *node_package_runner(const PackageSet *set)
{
    return commands_of(set, node_set(set)->settings.is_yarn_1)->runner;
}
