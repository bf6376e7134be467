#include "check/runtimes/node/engines.h"
#include "check/runtimes/node/install_command.h"
#include "check/runtimes/node/known_packages.h"
#include "check/runtimes/node/manager_install.h"
#include "check/runtimes/node/node.h"
#include "check/runtimes/node/platform.h"
#include "check/topics/toolchain/gather.h"

/* Bun, unlike the others, allows comments and trailing commas. */
static Syntax manifest_syntax(const ProjectPart *part)
{
    bool uses_bun =
        reader_find(&part->reader, part->folder, "bun.lock bun.lockb bunfig.toml").length;
    return uses_bun ? SYNTAX_JSON_WITH_COMMENTS : SYNTAX_JSON_OF_ANY_BYTES;
}

const Value *node_manifest(const ProjectPart *part)
{
    return reader_parse(&part->reader, part_path(part, "package.json"), manifest_syntax(part));
}

const Value *node_dependency(const ProjectPart *part, const char *package)
{
    const Value *manifest = node_manifest(part);
    const Value *range = value_get(value_get(manifest, "dependencies"), package);
    return range ? range : value_get(value_get(manifest, "devDependencies"), package);
}

/* The package.json being read, and the program that installs from it. */
typedef struct Package {
    const ProjectPart *part;
    Str file;
    const Value *manifest;
    Str manager;
} Package;

/* A range for a package manager that the project does not use asks for nothing. */
static void declare_if_used(const Package *package, Need need)
{
    if (need.kind == NEED_RUNTIME || str_equal(need.subject, package->manager))
        part_declare(package->part, need);
    else if (node_is_manager(need.subject))
        part_declare_unchecked(package->part, need, "the project uses another package manager");
}

static void read_engines(const Package *package)
{
    MemberList engines = limited_members(value_get(package->manifest, "engines"));
    FOR_EACH (const Member, engine, engines)
        if (str_is(engine->key, "node") || node_is_manager(engine->key))
            declare_if_used(package, need_range(engine->key, ORIGIN_MANIFEST,
                                                (Source){package->file, engine->line}, DIALECT_NPM,
                                                value_text(engine->value)));

    MemberList pins = limited_members(value_get(package->manifest, "volta"));
    FOR_EACH (const Member, pin, pins)
        if ((str_is(pin->key, "node") || node_is_manager(pin->key)) &&
            value_text(pin->value).length)
            declare_if_used(package,
                            need_pin(pin->key, ORIGIN_MANIFEST, (Source){package->file, pin->line},
                                     value_text(pin->value)));
}

/* A field holds one entry, or a list of which any will do; then the last says what failing means.
 */
static void read_dev_engine(const Package *package, const char *field, Str usual)
{
    Arena *arena = package->part->reader.arena;
    MemberList entries = node_dev_engines(arena, package->manifest, field);
    StrList names = {0};
    FOR_EACH (const Member, entry, entries)
        if (need_is_program_name(value_text(value_get(entry->value, "name"))))
            str_list_add_once(arena, &names, value_text(value_get(entry->value, "name")));
    if (!names.count)
        return;

    Str subject = str_list_contains(names, usual) ? usual : names.items[0];
    StrList ranges = {0};
    Source source = {package->file, entries.items[0].value->line};
    FOR_EACH (const Member, entry, entries) {
        const Value *version = value_get(entry->value, "version");
        if (!str_equal(value_text(value_get(entry->value, "name")), subject))
            continue;
        if (version && !ranges.count)
            source.line = version->line;
        LIST_PUSH(arena, &ranges, version ? value_text(version) : STR("*"));
    }
    Str range = str_list_contains(ranges, STR("*")) ? STR_EMPTY : str_join(arena, ranges, " || ");
    Need need = need_range(subject, ORIGIN_DECLARATION, source, DIALECT_NPM, range);
    Str on_fail = value_text(value_get(entries.items[entries.count - 1].value, "onFail"));
    need.is_optional = str_is_one_of(on_fail, "warn download") || names.count > 1;
    if (str_is(on_fail, "ignore"))
        part_declare_unchecked(package->part, need, "its onFail is \"ignore\"");
    else
        part_declare(package->part, need);
}

static bool scripts_run_node(const Value *manifest)
{
    MemberList scripts = limited_members(value_get(manifest, "scripts"));
    FOR_EACH (const Member, script, scripts) {
        Str word;
        for (Str rest = value_text(script->value); str_next_word(&rest, &word);)
            if (str_is_one_of(word, "node npx"))
                return true;
    }
    return false;
}

static void read_node(const ProjectPart *part)
{
    Package package = {.part = part, .file = part_path(part, "package.json")};
    package.manifest = part_manifest(part, package.file, manifest_syntax(part));
    package.manager = node_manager_read(part, package.manifest);

    /* Bun and Deno run what they install. */
    Need node = need_presence(STR("node"), ORIGIN_MANIFEST, (Source){package.file, 0});
    node.is_optional = str_is_one_of(package.manager, "bun deno");
    if (!node.is_optional || scripts_run_node(package.manifest))
        part_declare(part, node);
    read_engines(&package);
    read_dev_engine(&package, "runtime", STR("node"));
    read_dev_engine(&package, "packageManager", package.manager);
    node_packages_read(part, package.manifest, package.manager);
    node_addon_read(part, package.manifest);
}

/* Where the system has no package of Bun, npm installs it. The Node.js that comes with npm is then
 * the one that `bun run` starts tools with, so it must suit them. */
static void imply_installer_of_bun(ToolchainFacts *facts, const PackageSet *set)
{
    const Subject *bun = str_is(set->manager, "bun") ? facts_subject(facts, "bun") : NULL;
    if (!bun || bun->inspection || node_subject(facts, set->folder) ||
        facts->installers->system == INSTALLER_COUNT ||
        bun->tool->packages[facts->installers->system] ||
        locate(facts->check->locator, STR("node"))->first)
        return;
    Need node = need_presence(STR("node"), ORIGIN_IMPLIED, subject_main_need(bun)->source);
    node.reason = STR("installing Bun");
    node.is_optional = true;
    gather_need(facts, &node);
}

static void imply_node(ToolchainFacts *facts, NeedList *needs)
{
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        if ((*set)->ecosystem != &node_ecosystem)
            continue;
        NodeUseList uses = node_uses(facts->check, *set);
        imply_installer_of_bun(facts, *set);
        node_engines_imply(facts, *set, uses, needs);
        node_known_packages_imply(facts, *set, uses, needs);
    }
}

static void judge_node(const ToolchainFacts *facts, FindingList *findings)
{
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        if ((*set)->ecosystem != &node_ecosystem)
            continue;
        node_platform_judge(facts->check, *set, findings);
        Finding *replacement = node_replacement(facts, (*set)->folder, *findings);
        if (replacement && node_set(*set)->has_abi_addon)
            LIST_PUSH(facts->check->arena, &replacement->fix, node_rebuild_command(*set));
    }
    node_headers_judge(facts, findings);
}

static StrList node_workspace(const ProjectPart *part)
{
    const Value *patterns =
        value_get(reader_parse(&part->reader, part_path(part, "pnpm-workspace.yaml"), SYNTAX_YAML),
                  "packages");
    if (!patterns)
        patterns = value_get(node_manifest(part), "workspaces");
    if (value_is(patterns, VALUE_OBJECT))
        patterns = value_get(patterns, "packages");
    return ecosystem_patterns(part->reader.arena, patterns, NULL);
}

/* It brings packages, but nothing to run, build or publish. */
static bool is_node_tooling(const ProjectPart *part)
{
    static const char chores[] = "vitepress vuepress docsify-cli prettier eslint husky lint-staged "
                                 "markdownlint-cli cspell semantic-release @commitlint/cli";
    static const char *const signs_of_a_product[] = {
        "main",         "bin",           "exports",       "workspaces",
        "engines.node", "scripts.start", "scripts.build", "scripts.dev",
    };
    const Value *manifest = node_manifest(part);
    for (size_t index = 0; index < COUNT_OF(signs_of_a_product); index++)
        if (value_at(manifest, signs_of_a_product[index]))
            return false;
    MemberList dependencies = limited_members(value_get(manifest, "dependencies"));
    FOR_EACH (const Member, dependency, dependencies)
        if (!str_is_one_of(dependency->key, chores))
            return false;
    return dependencies.count || value_get(manifest, "devDependencies") ||
           value_get(manifest, "scripts") || value_get(manifest, "version");
}

const Ecosystem node_ecosystem = {
    .manifests = "package.json",
    .read = read_node,
    .workspace = node_workspace,
    .is_tooling = is_node_tooling,
    .package_manager = node_manager_at,
    .package_folders = "node_modules",
    .program_folders = ".bin",
    .has_deep_paths = true,
    .gather_installation = node_gather_installation,
    .quirks = node_quirks,
    .imply = imply_node,
    .judge = judge_node,
};
