#include "check/runtimes/node/settings.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "check/runtimes/node/node.h"
#include "check/runtimes/node/node_set.h"
#include "formats/ini.h"
#include "platform/path.h"

enum { SETTINGS_LIMIT = 1024 * 1024, FIRST_PNPM_TO_SKIP_SCRIPTS = 10, LOCKFILE_HEADER_SIZE = 512 };

static bool is_later_yarn(const ProjectPart *part)
{
    Str named = value_text(value_get(node_manifest(part), "packageManager"));
    Release release;
    if (str_take_prefix(&named, "yarn@") && release_parse(named, &release))
        return release.parts[0] > 1;
    Str header = reader_start(&part->reader, part_path(part, "yarn.lock"), LOCKFILE_HEADER_SIZE);
    return !str_contains(header, "yarn lockfile v1") &&
           (str_contains(header, "__metadata:") || part_has(part, ".yarnrc.yml"));
}

NodeSettings node_settings_read(const ProjectPart *part, Str manager)
{
    const Reader *reader = &part->reader;
    NodeSettings settings = {
        .pnpm_workspace = reader_parse(reader, part_path(part, "pnpm-workspace.yaml"), SYNTAX_YAML),
    };
    Str text;
    if (reader_text(reader, part_path(part, ".npmrc"), &text))
        settings.npmrc = ini_parse(reader->arena, text);
    if (str_is(manager, "yarn")) {
        settings.is_yarn_1 = !is_later_yarn(part);
        reader_text(reader, part_path(part, settings.is_yarn_1 ? ".yarnrc" : ".yarnrc.yml"),
                    &settings.yarnrc);
    }
    return settings;
}

static Str camel_case(Arena *arena, Str name)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] != '-')
            buffer_add_char(&out, i && name.data[i - 1] == '-' ? ascii_upper(name.data[i])
                                                               : name.data[i]);
    return buffer_text(&out);
}

static bool is_of_bare_value(char byte)
{
    return byte != '#' && byte != ';' && !ascii_is_quote(byte);
}

/* Without its quotes, or a comment after it. */
static Str bare(Str value)
{
    value = str_trim(value);
    str_take_while(&value, ascii_is_quote);
    return str_trim(str_take_while(&value, is_of_bare_value));
}

/* Yarn 1 has `name value`, `--name value` and `--install.name value`; later ones `name: value`. */
static Str yarn_setting(Str text, Str name)
{
    for (Str line, key; str_next_line(&text, &line);) {
        if (!str_next_word(&line, &key))
            continue;
        str_take_suffix(&key, ":");
        key = bare(key);
        if (str_take_prefix(&key, "--") && !str_take_prefix(&key, "install."))
            str_take_prefix(&key, "*.");
        if (str_equal(key, name))
            return bare(line);
    }
    return STR_EMPTY;
}

static Str variable_setting(const CheckContext *check, Str manager, Str name)
{
    Arena *arena = check->arena;
    const Environment *environment = &check->host->environment;
    Str word = str_replace(arena, name, "-", STR("_"));
    Str variable = str_concat(arena, STR("npm_config_"), word);
    Str value = STR_EMPTY;
    if (!environment_find(environment, variable, &value) &&
        !environment_find(environment, str_upper(arena, variable), &value) &&
        str_is(manager, "yarn"))
        environment_find(environment, str_upper(arena, str_concat(arena, STR("yarn_"), word)),
                         &value);
    return value;
}

static const Value *user_npmrc(const CheckContext *check, NodeSettings *settings)
{
    Arena *arena = check->arena;
    Str text = STR_EMPTY;
    if (!settings->user_npmrc) {
        if (check->host->home.length)
            file_read(arena, path_join(arena, check->host->home, STR(".npmrc")), SETTINGS_LIMIT,
                      &text, NULL);
        settings->user_npmrc = ini_parse(arena, text);
    }
    return settings->user_npmrc;
}

static Str find_setting(const CheckContext *check, const PackageSet *set, const char *name)
{
    NodeSettings *settings = &node_set(set)->settings;
    Str in_yaml = camel_case(check->arena, str_from(name));
    const Str values[] = {
        variable_setting(check, set->manager, str_from(name)),
        value_text(value_get(settings->pnpm_workspace, in_yaml.data)),
        yarn_setting(settings->yarnrc, settings->is_yarn_1 ? str_from(name) : in_yaml),
        bare(value_text(value_get(settings->npmrc, name))),
        bare(value_text(value_get(user_npmrc(check, settings), name))),
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i].length)
            return values[i];
    return STR_EMPTY;
}

Str node_setting(const CheckContext *check, const PackageSet *set, const char *name)
{
    void **slot = map_slot(check->arena, &node_set(set)->settings.answers, str_from(name));
    if (!*slot) {
        Str *answer = *slot = ARENA_NEW(check->arena, Str);
        *answer = find_setting(check, set, name);
    }
    return *(Str *)*slot;
}

static bool is_on(const CheckContext *check, const PackageSet *set, const char *name)
{
    return str_is(node_setting(check, set, name), "true");
}

bool node_enforces_engines(const CheckContext *check, const PackageSet *set)
{
    if (node_set(set)->settings.is_yarn_1)
        return !is_on(check, set, "ignore-engines");
    return str_is_one_of(set->manager, "npm pnpm") && is_on(check, set, "engine-strict");
}

bool node_omits_development(const CheckContext *check, const PackageSet *set)
{
    if (str_is(node_setting(check, set, "include"), "dev"))
        return false;
    return str_is(environment_get(&check->host->environment, "NODE_ENV"), "production") ||
           str_contains(node_setting(check, set, "omit"), "dev") ||
           str_is(node_setting(check, set, "omit[]"), "dev") || is_on(check, set, "production") ||
           str_starts_with(node_setting(check, set, "only"), "prod");
}

bool node_is_supplied(const CheckContext *check, const PackageSet *set)
{
    if (!str_is(set->manager, "pnpm"))
        return false;
    const Value *manifest = node_set(set)->manifests.items[0].value;
    MemberList entries = node_dev_engines(check->arena, manifest, "runtime");
    FOR_EACH (const Member, runtime, entries)
        if (str_is(value_text(value_get(runtime->value, "name")), "node") &&
            str_is(value_text(value_get(runtime->value, "onFail")), "download"))
            return true;
    return node_setting(check, set, "use-node-version").length ||
           value_at(manifest, "pnpm.executionEnv.nodeVersion");
}

static bool lists(const Value *list, Str name)
{
    MemberList items = limited_members(list);
    FOR_EACH (const Member, item, items)
        if (str_equal(value_text(item->value), name))
            return true;
    return false;
}

static const Value *pnpm_field(const NodeSet *node, const char *name)
{
    const Value *value = value_get(node->settings.pnpm_workspace, name);
    return value ? value : value_get(value_get(node->manifests.items[0].value, "pnpm"), name);
}

static bool pnpm_runs_scripts(const NodeSet *node, Str package)
{
    const Member *allowed = value_member(pnpm_field(node, "allowBuilds"), package);
    const Value *only = pnpm_field(node, "onlyBuiltDependencies");
    const Value *never = pnpm_field(node, "neverBuiltDependencies");
    if (allowed)
        return value_is_true(allowed->value);
    if (only || never)
        return only ? lists(only, package) : !lists(never, package);
    Release release;
    return value_is_true(pnpm_field(node, "dangerouslyAllowAllBuilds")) ||
           (release_parse(node->manager_version, &release) &&
            release.parts[0] < FIRST_PNPM_TO_SKIP_SCRIPTS);
}

Certainty node_runs_scripts(const ToolchainFacts *facts, const PackageSet *set, Str package)
{
    const CheckContext *check = facts->check;
    const NodeSet *node = node_set(set);
    const Value *manifest = node->manifests.items[0].value;
    const Member *about = value_member(value_get(manifest, "dependenciesMeta"), package);
    Str is_built = value_text(about ? value_get(about->value, "built") : NULL);
    if (is_on(check, set, "ignore-scripts") || str_is(set->manager, "deno") ||
        str_is(is_built.length ? is_built : node_setting(check, set, "enable-scripts"), "false"))
        return SURELY_NOT;
    if (str_is(set->manager, "pnpm"))
        return pnpm_runs_scripts(node, package) ? SURELY : SURELY_NOT;
    if (!str_is(set->manager, "bun"))
        return SURELY;
    /* Bun has a list of its own, which the project's replaces. */
    const Value *trusted = value_get(manifest, "trustedDependencies");
    if (!trusted)
        return PERHAPS;
    return lists(trusted, package) ? SURELY : SURELY_NOT;
}
