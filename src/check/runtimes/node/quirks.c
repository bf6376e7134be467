/* Node.js and its package managers as programs: their versions, and how to get others. */
#include "catalog/releases.h"
#include "check/remedies/fix.h"
#include "check/runtimes/node/engines.h"
#include "check/runtimes/node/node.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "formats/json.h"
#include "platform/path.h"

enum { SETTINGS_LIMIT = 1024 * 1024, FIRST_SWITCHING_PNPM = 10 };

/* A later even line may well be the newest long-term one by now. */
static Status judge_node_demand(Arena *arena, const Subject *subject, const Demand *demand,
                                Str version, Status usual)
{
    Release found;
    bool could_be_newest = demand->pin.kind == PIN_FLOATING && release_parse(version, &found) &&
                           found.parts[0] > demand->pin.release.parts[0] &&
                           found.parts[0] % 2 == 0 &&
                           !str_contains(demand->need->constraint.text, "/-");
    return could_be_newest ? STATUS_PASS
                           : node_engines_judge(arena, subject, demand, version, usual);
}

/* pnpm needs some Node.js to start, unless it is a build that carries its own. */
static bool supply_node(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                        Finding *finding)
{
    (void)unmet;
    if (!subject_works(subject) && !subject_works(facts_subject(facts, "pnpm")))
        return false;
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        if ((*set)->ecosystem != &node_ecosystem || !node_is_supplied(facts->check, *set) ||
            ((*set)->folder.length && !str_equal((*set)->folder, subject->folder)))
            continue;
        supply_soften(facts, finding, "pnpm will download the project's own",
                      remedy_run_in(STAGE_DEPENDENCIES, (*set)->folder, STR("pnpm install")));
        return true;
    }
    return false;
}

static void read_node_package(const ProgramFile *program, Metadata *metadata)
{
    static const struct {
        const char *package;
        const char *command;
        const char *files; /* that the command loads before it can answer */
    } packages[] = {
        {"npm", "npm",
         "lib/cli.js lib/npm.js lib/cli/entry.js|lib/cli-entry.js|lib/utils/exit-handler.js "
         "node_modules/semver/package.json|../semver/package.json"},
        {"pnpm", "pnpm", "dist/pnpm.cjs|dist/pnpm.mjs"},
        {"yarn", "yarn", "lib/cli.js lib/v8-compile-cache.js"},
        {"@yarnpkg/cli-dist", "yarn", ""},
    };
    Arena *arena = program->arena;
    Str text;
    if (!str_is(path_name(metadata->interpreter), "node") ||
        !file_read(arena, path_join(arena, program->home, STR("package.json")), METADATA_FILE_LIMIT,
                   &text, NULL))
        return;

    const Value *manifest = json_parse(arena, text, JSON_STRICT, NULL);
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        Str entry = value_text(value_get(value_get(manifest, "bin"), packages[i].command));
        if (str_is(value_text(value_get(manifest, "name")), packages[i].package) &&
            str_is(program->name, packages[i].command) &&
            str_equal(path_absolute(arena, program->home, entry), program->path) &&
            metadata_has_files(arena, program->home, packages[i].files)) {
            metadata->version = value_text(value_get(manifest, "version"));
            metadata->engines =
                (Constraint){DIALECT_NPM, value_text(value_at(manifest, "engines.node"))};
        }
    }
}

static bool is_run_by_corepack(const Subject *subject)
{
    return subject->inspection &&
           subject->inspection->selection.manager == manager_named("corepack");
}

static Str corepack_on_path(const CheckContext *check)
{
    const Copy *copy = locate(check->locator, STR("corepack"))->on_path;
    return copy && !copy->hazard ? copy->path : STR_EMPTY;
}

static void enable_corepack(const ToolchainFacts *facts, const Subject *subject, Finding *finding)
{
    const CheckContext *check = facts->check;
    const Installers *installers = facts->installers;
    Str beside = corepack_on_path(check);
    /* Node.js 25 and Debian's packages come without it. --force replaces a global Yarn's links. */
    if (!beside.length)
        install_add_package(
            check, installers, INSTALLER_NPM,
            releases_expand(check->arena, STR("corepack"), "--force corepack@{release}"),
            &finding->fix);

    /* Its links go beside `corepack` unless told otherwise, where the old copy might hide them. */
    Str command = str_concat(check->arena, STR("corepack enable "), subject->name);
    const Copy *on_path = subject->lookup->on_path;
    if (on_path && !on_path->hazard &&
        !str_equal(path_parent(on_path->path), path_parent(beside))) {
        beside = on_path->path;
        Str folder = facts_quote_path(facts, path_parent(beside));
        command =
            str_format(check->arena, "%s --install-directory %.*s", command.data, STR_ARG(folder));
    }
    Remedy remedy = remedy_run(STAGE_TOOLS, command);
    remedy.needs_administrator = beside.length && installers_is_system_file(check->host, beside);
    LIST_PUSH(check->arena, &finding->fix, remedy);
}

static bool fix_package_manager(const ToolchainFacts *facts, const Subject *subject,
                                const Target *target, Finding *finding)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    bool is_berry = str_is(subject->name, "yarn") && !str_starts_with(target->exact, "1.");
    bool is_named = subject_declared_pin(subject) && str_is_one_of(subject->name, "pnpm yarn");
    Str both = facts_quote(
        facts, str_format(arena, "%.*s@%.*s", STR_ARG(subject->name), STR_ARG(target->version)));
    bool is_corepacks = is_run_by_corepack(subject);

    if (is_corepacks || is_berry ||
        (is_named && !subject->inspection && corepack_on_path(check).length)) {
        if (!is_corepacks)
            enable_corepack(facts, subject, finding);
        LIST_PUSH(arena, &finding->fix,
                  is_named ? remedy_run_in(STAGE_TOOLS, subject->folder, STR("corepack install"))
                           : remedy_run(STAGE_TOOLS,
                                        str_concat(arena, STR("corepack install -g "), both)));
        return true;
    }
    /* npm cannot install itself unless it runs, and is not worth getting for another's sake. */
    const Installers *installers = facts->installers;
    bool is_packaged =
        installers->system < INSTALLER_COUNT && subject->tool->packages[installers->system];
    if (str_is(subject->name, "npm")
            ? !subject_works(subject)
            : !installers->has[INSTALLER_NPM] && is_packaged && !target->constraints.count)
        return false;
    install_add_package(check, facts->installers, INSTALLER_NPM, both, &finding->fix);
    return true;
}

static bool supply_pnpm(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                        Finding *finding)
{
    (void)unmet;
    const Need *named = subject_declared_pin(subject);
    Release release;
    if (!named || !release_parse(finding->found, &release) ||
        release.parts[0] < FIRST_SWITCHING_PNPM || is_run_by_corepack(subject) ||
        shortfall_of(facts, subject, named->constraint.text).demand)
        return false;
    finding->status = STATUS_WARN;
    finding->message =
        str_concat(facts->check->arena, finding->message, STR("; pnpm will switch by itself"));
    Target target = target_for(facts, subject, NULL);
    fix_tool(facts, subject, &target, finding);
    return true;
}

/* The release of Yarn that the project carries, which any Yarn hands over to. */
static Str find_yarn_script(const ToolchainFacts *facts, const Subject *subject)
{
    Arena *arena = facts->check->arena;
    Str folder = path_join(arena, facts->check->project->root, subject->folder);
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

static void find_yarn_delegate(ToolchainFacts *facts, Subject *subject)
{
    Str script = subject_works(subject) ? find_yarn_script(facts, subject) : STR_EMPTY;
    Str name = path_name(script); /* "yarn-4.5.0.cjs" */
    if (!str_take_suffix(&name, ".cjs"))
        str_take_suffix(&name, ".js");
    subject->delegate = (Delegate){script, probe_find_version(name, NULL)};
}

/* Yarn 1 refuses every command but --version in a project that names a later Yarn. */
static Status judge_yarn_demand(Arena *arena, const Subject *subject, const Demand *demand,
                                Str version, Status usual)
{
    (void)arena, (void)subject;
    Release found;
    bool is_refused = demand->need->origin == ORIGIN_DECLARATION &&
                      demand->pin.kind == PIN_RELEASE && demand->pin.release.parts[0] > 1 &&
                      release_parse(version, &found) && found.parts[0] == 1;
    return is_refused ? STATUS_BLOCK : usual;
}

const Quirks node_quirks[] = {
    {"node", .read_pin = node_read_pin, .judge_demand = judge_node_demand, .supply = supply_node},
    {"npm", .read_metadata = read_node_package, .judge_demand = node_engines_judge,
     .fix_version = fix_package_manager},
    {"pnpm", .read_metadata = read_node_package, .supply = supply_pnpm,
     .fix_version = fix_package_manager},
    {"yarn", .read_metadata = read_node_package, .investigate = find_yarn_delegate,
     .judge_demand = judge_yarn_demand, .fix_version = fix_package_manager},
    {"bun", .fix_version = fix_package_manager},
    {0},
};
