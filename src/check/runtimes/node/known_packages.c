#include "check/runtimes/node/known_packages.h"

#include "catalog/dependencies/npm.h"
#include "check/project/dependency_needs.h"
#include "check/runtimes/node/platform.h"
#include "check/topics/toolchain/gather.h"
#include "platform/path.h"

#define HEADERS "node-headers"

enum { OLDEST_LINE = 12, NEWEST_LINE = 99, UNKNOWN_LIMIT = 20 };

/* What the `details` of its needs point to. */
static const bool for_node_gyp = true;

NeedList node_gyp_needs(Arena *arena, Need model)
{
    NeedList needs = {0};
    model.kind = NEED_TOOL;
    model.details = &for_node_gyp;
    for (Str rest = STR("c++ make python3"); str_next_word(&rest, &model.subject);) {
        model.systems = str_is(model.subject, "make") ? "linux" : "linux windows";
        if (str_is(model.subject, "python3"))
            model.alternatives = str_words(arena, STR("python py"));
        LIST_PUSH(arena, &needs, model);
    }
    return needs;
}

/* What a row's `with` and `unless` can name. */
static StrList circumstances(const ToolchainFacts *facts, const PackageSet *set, NodeUseList uses)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    StrList words = {0};
    Release release = {0};
    release_parse(node_set(set)->node.version, &release);
    for (unsigned line = OLDEST_LINE; line <= release.parts[0] && line <= NEWEST_LINE; line++)
        LIST_PUSH(arena, &words, str_format(arena, "node%u+", line));
    if (!release.count)
        LIST_PUSH(arena, &words, STR("+unknown"));

    Str cpu = node_cpu(check->host);
    if (str_is(cpu, "arm64"))
        LIST_PUSH(arena, &words, STR("+arm64"));
    if (node_uses_musl(arena, check->host))
        LIST_PUSH(arena, &words, STR("+musl"));
    if (!str_is_one_of(cpu, "x64 arm64") ||
        str_is(node_setting(check, set, "build-from-source"), "true"))
        LIST_PUSH(arena, &words, STR("+unbuilt"));
    FOR_EACH (const NodeUse, use, uses)
        if (use->is_direct)
            LIST_PUSH(arena, &words, use->name);
    return words;
}

static bool is_built_already(const CheckContext *check, const PackageSet *set, const NodeUse *use)
{
    if (node_set(set)->node.is_new && node_set(set)->has_abi_addon)
        return false;
    /* pnpm gathers what is indirect in a folder of its own. */
    Str hoisted = path_join(check->arena, set->folder, STR("node_modules/.pnpm"));
    NodePackage package = node_set_find(check, set, set->folder, use->name);
    if (!package.is_present)
        package = node_set_find(check, set, hoisted, use->name);
    FOR_EACH (const Dependency, dependency, set->dependencies)
        if (!package.is_present && str_equal(dependency->name, use->name))
            package = node_set_find(check, set, dependency->folder, use->name);
    return package.is_present && (use->is_guessed || str_equal(package.version, use->version)) &&
           node_modules_has_binary(check->arena, package.folder);
}

static void add_needs(const ToolchainFacts *facts, const PackageSet *set, const Map *index,
                      DependencyUse use, const NodeUse *origin, NeedList *needs)
{
    Arena *arena = facts->check->arena;
    Certainty runs_scripts = node_runs_scripts(facts, set, use.name);
    use.is_built = runs_scripts == SURELY_NOT || is_built_already(facts->check, set, origin);
    use.is_doubtful = runs_scripts != SURELY;
    NeedList found = dependency_needs(arena, index, &use);
    FOR_EACH (Need, need, found) {
        need->folder = set->folder;
        /* What an indirect package might do is too far off to mention. */
        if (need->is_optional && !origin->is_direct)
            continue;
        NeedList programs = {need, 1, 1};
        if (str_is(need->subject, NPM_ADDON_BUILDER))
            programs = node_gyp_needs(arena, *need);
        FOR_EACH (const Need, program, programs)
            LIST_PUSH(arena, needs, *program);
    }
}

/* For an addon that the catalog does not know, which may yet hold binaries of its own. */
static void add_unknown_addon(const ToolchainFacts *facts, const PackageSet *set,
                              const NodeUse *use, NeedList *needs)
{
    Arena *arena = facts->check->arena;
    if (node_runs_scripts(facts, set, use->name) == SURELY_NOT ||
        is_built_already(facts->check, set, use))
        return;
    NeedList programs = node_gyp_needs(arena, (Need){.origin = ORIGIN_DEPENDENCY,
                                                     .source = use->source,
                                                     .folder = set->folder,
                                                     .reason = use->name,
                                                     .is_optional = true});
    FOR_EACH (const Need, program, programs)
        LIST_PUSH(arena, needs, *program);
}

static const Need *find_addon_build(NeedList needs)
{
    FOR_EACH (const Need, need, needs)
        if (need->details == &for_node_gyp)
            return need;
    return NULL;
}

/* node-gyp downloads the headers, unless it is told where they are. */
static void add_absent_headers(ToolchainFacts *facts, const PackageSet *set, NeedList *needs)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const Need *build = find_addon_build(*needs);
    if (!build)
        build = find_addon_build(check->project->needs);
    Str folder = path_from_native(arena, build ? node_setting(check, set, "nodedir") : STR_EMPTY);
    if (!path_is_absolute(folder) ||
        file_is_regular(arena, path_join(arena, folder, STR("include/node/node.h"))) ||
        file_is_regular(arena, path_join(arena, folder, STR("src/node.h"))))
        return;
    Need headers = *build;
    headers.kind = NEED_COMPONENT;
    headers.subject = STR(HEADERS);
    headers.systems = NULL;
    headers.details = str_to_c(arena, folder);
    LIST_PUSH(arena, needs, headers);
    facts_find_installers(facts);
}

void node_known_packages_imply(ToolchainFacts *facts, const PackageSet *set, NodeUseList uses,
                               NeedList *needs)
{
    Arena *arena = facts->check->arena;
    Map index = dependencies_index(arena, npm_dependencies);
    DependencyUse known = {.dialect = DIALECT_NPM};
    size_t unknown_count = 0;
    FOR_EACH (const NodeUse, use, uses) {
        if (!map_get(&index, use->name)) {
            if (use->may_compile && unknown_count++ < UNKNOWN_LIMIT)
                add_unknown_addon(facts, set, use, needs);
            continue;
        }
        if (!known.features.count)
            known.features = circumstances(facts, set, uses);
        known.name = use->name;
        known.version = use->version;
        known.source = use->source;
        add_needs(facts, set, &index, known, use, needs);
    }
    add_absent_headers(facts, set, needs);
}

void node_headers_judge(const ToolchainFacts *facts, FindingList *findings)
{
    static const char *const packages[INSTALLER_COUNT] = {"libnode-dev", "nodejs-devel", NULL,
                                                          "nodejs-dev"};
    const CheckContext *check = facts->check;
    FOR_EACH (const Need, need, check->project->needs) {
        if (need->kind != NEED_COMPONENT || !str_is(need->subject, HEADERS))
            continue;
        Str folder = str_from(need->details);
        Finding finding = {
            .kind = FINDING_INCOMPLETE,
            .is_about_runtime = true,
            .status = need->is_optional ? STATUS_WARN : STATUS_BLOCK,
            .subject = need->subject,
            .source = need->source,
            .message =
                str_format(check->arena,
                           "npm's nodedir is %.*s, which lacks the Node.js headers that %.*s needs",
                           STR_ARG(folder), STR_ARG(need->reason)),
        };
        if (!str_is(folder, "/usr") ||
            !install_add_system_package(check, facts->installers, packages, &finding.fix)) {
            LIST_PUSH(check->arena, &finding.fix,
                      remedy_run(STAGE_PERSON, STR("npm config delete nodedir")));
            finding.alternative = STR("or unset npm_config_nodedir, so that they are downloaded");
        }
        LIST_PUSH(check->arena, findings, finding);
    }
}
