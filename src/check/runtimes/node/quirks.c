/* Node.js and its package managers as programs: their versions, and how to get others. */
#include "check/remedies/fix.h"
#include "check/runtimes/node/engines.h"
#include "check/runtimes/node/install_command.h"
#include "check/runtimes/node/manager_install.h"
#include "check/runtimes/node/node.h"
#include "check/runtimes/node/npm_rows.h"
#include "check/runtimes/node/outlook.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "formats/json.h"
#include "platform/path.h"

enum { FIRST_SWITCHING_PNPM = 10 };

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
        RemedyList install = node_install_commands(facts->check, *set);
        supply_soften(facts, finding, "pnpm will download the project's own",
                      install.items[install.count - 1]);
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

/* A release that no registry has stands for its line. */
static Pin read_yarn_pin(Arena *arena, const Host *host, const Need *need, Str text)
{
    (void)host;
    Pin pin = pin_read_plain(arena, need, text);
    if (need->origin != ORIGIN_DECLARATION || pin.kind != PIN_RELEASE)
        return pin;
    Str line = npm_answer_for(arena, npm_yarn_stand_ins, node_newest_of(arena, pin.version));
    return line.length ? pin_of_release(PIN_RELEASE, line) : pin;
}

static bool judge_corepacks_refusal(const ToolchainFacts *facts, const Subject *subject,
                                    FindingList *findings)
{
    const Need *named = subject_declared_pin(subject);
    Release release;
    if (!named || !node_is_run_by_corepack(subject) || str_contains(named->constraint.text, ":") ||
        (release_parse(named->constraint.text, &release) && release.count == 3))
        return false;
    Finding finding = subject_finding(subject, named, STATUS_BLOCK, FINDING_BROKEN);
    finding.message = str_format(facts->check->arena,
                                 "Corepack cannot start %.*s '%.*s': it needs a full version",
                                 STR_ARG(subject->name), STR_ARG(named->constraint.text));
    Target target = target_for(facts, subject, NULL);
    node_manager_fix(facts, subject, &target, &finding);
    LIST_PUSH(facts->check->arena, findings, finding);
    return true;
}

static bool supply_pnpm(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                        Finding *finding)
{
    (void)unmet;
    const Need *named = subject_declared_pin(subject);
    Release release;
    if (!named || !release_parse(finding->found, &release) ||
        release.parts[0] < FIRST_SWITCHING_PNPM || node_is_run_by_corepack(subject) ||
        shortfall_of(facts, subject, named->constraint.text).demand)
        return false;
    finding->status = STATUS_WARN;
    finding->message =
        str_concat(facts->check->arena, finding->message, STR("; pnpm will switch by itself"));
    Target target = target_for(facts, subject, NULL);
    fix_tool(facts, subject, &target, finding);
    return true;
}

static void find_yarn_delegate(ToolchainFacts *facts, Subject *subject)
{
    Str script = subject_works(subject) ? node_yarn_script(facts, subject) : STR_EMPTY;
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

#define MANAGER .fix_version = node_manager_fix, .judge_more = node_manager_follow

const Quirks node_quirks[] = {
    {"node", .read_pin = node_read_pin, .judge_demand = judge_node_demand, .supply = supply_node},
    {"npm", MANAGER, .read_metadata = read_node_package, .judge_demand = node_engines_judge},
    {"pnpm", MANAGER, .read_metadata = read_node_package, .judge_instead = judge_corepacks_refusal,
     .supply = supply_pnpm},
    {"yarn", MANAGER, .read_metadata = read_node_package, .read_pin = read_yarn_pin,
     .investigate = find_yarn_delegate, .judge_instead = judge_corepacks_refusal,
     .judge_demand = judge_yarn_demand},
    {"bun", MANAGER},
    {0},
};
