#include "check/runtimes/node/manager_install.h"

#include "catalog/releases.h"
#include "check/runtimes/node/npm_rows.h"
#include "check/runtimes/node/outlook.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "programs/places.h"

enum { SETTINGS_LIMIT = 1024 * 1024 };

bool node_is_run_by_corepack(const Subject *manager)
{
    return manager->inspection &&
           manager->inspection->selection.manager == manager_named("corepack");
}

Str node_yarn_script(const ToolchainFacts *facts, const Subject *yarn)
{
    Arena *arena = facts->check->arena;
    Str folder = path_join(arena, facts->check->project->root, yarn->folder);
    Str text = STR_EMPTY;
    file_read(arena, path_join(arena, folder, STR(".yarnrc.yml")), SETTINGS_LIMIT, &text, NULL);
    Str script = metadata_field(text, "yarnPath");
    if (str_take_prefix(&script, "'"))
        str_take_suffix(&script, "'");
    if (!script.length) {
        file_read(arena, path_join(arena, folder, STR(".yarnrc")), SETTINGS_LIMIT, &text, NULL);
        Str rest;
        if (str_cut(text, "yarn-path ", NULL, &rest) && str_next_word(&rest, &script))
            script = str_replace(arena, script, "\"", STR_EMPTY);
    }
    return script.length && file_is_regular(arena, path_join(arena, folder, script)) ? script
                                                                                     : STR_EMPTY;
}

/* The package in npm's registry, and its version, as one word. */
static Str package_of(const ToolchainFacts *facts, const Subject *manager, Str version)
{
    Str name = manager->name;
    Release release = {0};
    release_parse(version, &release);
    if (str_is(name, "yarn") && node_yarn_script(facts, manager).length)
        version = STR("1");
    else if (str_is(name, "yarn") && release.parts[0] > 1)
        name = STR("@yarnpkg/cli-dist");
    return facts_quote(
        facts, str_format(facts->check->arena, "%.*s@%.*s", STR_ARG(name), STR_ARG(version)));
}

/* Whether the fixes put a Node.js first on PATH that has an npm and a global folder of its own. */
static bool comes_whole(const ToolchainFacts *facts, const Subject *node)
{
    NodeOutlook outlook = node_outlook(facts, node);
    if (outlook.is_new)
        return !outlook.is_packaged;
    return node && !node->lookup->on_path && node->inspection->copy->tier > TIER_VARIABLE &&
           !installers_is_system_file(facts->check->host, node->inspection->copy->real_path);
}

/* Where the npm that is here will put a package's commands, if that is known. */
static Str global_folder(const ToolchainFacts *facts)
{
    Arena *arena = facts->check->arena;
    const Host *host = facts->check->host;
    const Copy *node = locate(facts->check->locator, STR("node"))->on_path;
    Str prefix = places_npm_prefix(arena, host);
    if (host->os == OS_WINDOWS)
        return prefix.length ? prefix : place_expand(arena, host, "$APPDATA/npm");
    if (facts->installers->is_npm_shared)
        return host->is_administrator ? STR_EMPTY : place_expand(arena, host, "~/.local/bin");
    if (prefix.length)
        return path_join(arena, prefix, STR("bin"));
    return node ? path_parent(node->path) : STR_EMPTY;
}

static RemedyList install(const ToolchainFacts *facts, const Subject *manager, Str version)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    Installers installers = *facts->installers;
    Str folder = global_folder(facts);
    if (comes_whole(facts, node_subject(facts, manager->folder))) {
        installers.has[INSTALLER_NPM] = true;
        installers.is_npm_shared = false;
        folder = places_npm_prefix(arena, check->host).length ? folder : STR_EMPTY;
    }
    /* npm leaves a command alone that another package, or Corepack, has put there. */
    Str package = package_of(facts, manager, version);
    const Copy *old = manager->lookup->on_path;
    if (old && (str_is(manager->name, "yarn") || node_is_run_by_corepack(manager)))
        package = str_concat(arena, STR("--force "), package);

    RemedyList fix = {0};
    install_add_package(check, &installers, INSTALLER_NPM, package, &fix);
    bool is_hidden = old ? !str_equal(path_parent(old->path), folder)
                         : str_is(manager->name, "npm") ||
                               !str_list_contains(places_on_path(arena, check->host), folder);
    Remedy to_front = remedy_prepend(STAGE_TOOLS, "PATH", folder);
    if (folder.length && is_hidden)
        remedies_add(arena, &fix, (RemedyList){&to_front, 1});
    return fix;
}

/* Whether the npm that comes with the Node.js to be installed will do. */
static bool is_bundled(const ToolchainFacts *facts, const Subject *manager, const Target *target,
                       NodeOutlook node)
{
    Arena *arena = facts->check->arena;
    if (!str_is(manager->name, "npm"))
        return false;
    Str version = node.is_new && !node.is_packaged
                      ? STR_EMPTY
                      : releases_in_apt(facts->installers->distribution, manager->name);
    return target_accepts(arena, manager, target,
                          version.length ? version
                                         : npm_answer_for(arena, npm_bundled, node.version));
}

bool node_manager_fix(const ToolchainFacts *facts, const Subject *manager, const Target *target,
                      Finding *finding)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const Installers *installers = facts->installers;
    if (manager->delegate.name.length) {
        LIST_PUSH(arena, &finding->fix,
                  check_edit(check, STAGE_PERSON, finding->source.file, finding->source.line));
        finding->alternative = STR("so that it allows the release that the project carries");
        return true;
    }
    const Subject *runtime = node_subject(facts, manager->folder);
    NodeOutlook node = node_outlook(facts, runtime);
    Str version = node_manager_choice(arena, manager, target, node.version);
    if (node_is_run_by_corepack(manager) && !subject_declared_pin(manager)) {
        Str both = str_format(arena, "%.*s@%.*s", STR_ARG(manager->name), STR_ARG(version));
        LIST_PUSH(arena, &finding->fix,
                  remedy_run(STAGE_TOOLS, str_concat(arena, STR("corepack install -g "),
                                                     facts_quote(facts, both))));
        return true;
    }

    /* A broken npm cannot install itself, and npm is not worth getting for another's sake. */
    bool is_packaged =
        installers->system < INSTALLER_COUNT && manager->tool->packages[installers->system];
    if (str_is(manager->name, "npm")
            ? !subject_works(manager) &&
                  (manager->inspection || is_bundled(facts, manager, target, node))
            : !installers->has[INSTALLER_NPM] && !comes_whole(facts, runtime) && is_packaged &&
                  !target->constraints.count)
        return false;
    remedies_add(arena, &finding->fix, install(facts, manager, version));
    return true;
}

static Str program_of(const Subject *subject)
{
    const Inspection *inspection = subject->inspection;
    return inspection->selection.program.length && !node_is_run_by_corepack(subject)
               ? inspection->selection.program
               : inspection->copy->real_path;
}

/* A version manager keeps the global packages of each Node.js apart. */
static bool lives_with(const ToolchainFacts *facts, const Subject *manager, const Subject *node)
{
    const CheckContext *check = facts->check;
    if (!node->inspection || !(node->inspection->selection.manager ||
                               manager_holding(check->arena, check->host, node->inspection->copy)))
        return false;
    return path_is_within(path_parent(path_parent(program_of(node))), program_of(manager));
}

static bool is_fault(const Finding *finding)
{
    return finding->status != STATUS_PASS && remedies_count_automatic(finding->fix) &&
           (finding->kind == FINDING_MISSING || finding->kind == FINDING_BROKEN ||
            finding->kind == FINDING_VERSION || finding->kind == FINDING_LOCKFILE);
}

static Finding *fault_of(const Subject *subject, FindingList findings)
{
    FOR_EACH (Finding, finding, findings)
        if (str_equal(finding->subject, subject->name) && is_fault(finding))
            return finding;
    return NULL;
}

Finding *node_replacement(const ToolchainFacts *facts, Str folder, FindingList findings)
{
    const Subject *node = node_subject(facts, folder);
    Finding *fault = node_outlook(facts, node).is_new ? fault_of(node, findings) : NULL;
    return fault && fault->fix.items[0].stage <= STAGE_RUNTIMES ? fault : NULL;
}

void node_manager_follow(const ToolchainFacts *facts, const Subject *manager, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Subject *runtime = node_subject(facts, manager->folder);
    Finding *replacement = node_replacement(facts, manager->folder, *findings);
    if (!replacement || !comes_whole(facts, runtime) || subject_is_only_wrapped(manager))
        return;
    NodeOutlook node = node_outlook(facts, runtime);
    Str present = subject_version(facts, manager);
    bool is_npm = str_is(manager->name, "npm");
    if (!is_npm && (!manager->inspection ||
                    (!lives_with(facts, manager, runtime) &&
                     !node_wanted_by(arena, manager->name, present, node.version).length)))
        return;

    Target target = target_for(facts, manager, NULL);
    RemedyList fix = {0};
    if (!is_bundled(facts, manager, &target, node))
        fix = install(facts, manager, node_manager_outlook(facts, manager, node.version));
    Finding *own = fault_of(manager, *findings);
    if (is_npm || !own)
        remedies_add(arena, &replacement->fix, fix);
    if (own)
        own->fix = is_npm ? replacement->fix : fix;
}
