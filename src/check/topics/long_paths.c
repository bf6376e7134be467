#include "check/topics/long_paths.h"

#include "check/machine/git_tracking.h"
#include "check/runtimes/ecosystem.h"
#include "programs/probe.h"

#define SETTING "core.longpaths"

enum { GIT_SETTING_IS_UNSET = 1 };

struct LongPathFacts {
    Environment environment;
    const Process *git; /* NULL where the setting does not matter */
};

static bool has_deep_paths(const Project *project)
{
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++)
        if ((*ecosystem)->has_deep_paths && ecosystem_is_in(*ecosystem, project))
            return true;
    return false;
}

LongPathFacts *long_paths_gather(const CheckContext *check)
{
    Arena *arena = check->arena;
    const Project *project = check->project;
    LongPathFacts *facts = ARENA_NEW(arena, LongPathFacts);
    if (check->host->os != OS_WINDOWS || !project->git_root.length || !has_deep_paths(project))
        return facts;
    ProcessRequest request = {.label = STR("git config"),
                              .program = locate_program(check->locator, STR("git")),
                              .environment = &facts->environment,
                              .timeout_ms = PROBE_TIMEOUT_MS};
    if (!request.program.length)
        return facts;
    facts->environment = git_environment(arena, check->host, check->locator);
    const Str arguments[] = {STR("-C"), project->git_root, STR("config"), STR("--bool"),
                             STR(SETTING)};
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        LIST_PUSH(arena, &request.arguments, arguments[i]);
    facts->git = process_start(check->probes, request);
    return facts;
}

void long_paths_judge(const CheckContext *check, const LongPathFacts *facts, FindingList *findings)
{
    const Process *git = facts->git;
    if (!git || git->outcome != PROCESS_EXITED || (git->code && git->code != GIT_SETTING_IS_UNSET))
        return;
    Arena *arena = check->arena;
    Finding finding = {.kind = FINDING_SYSTEM_LONGPATHS,
                       .subject = STR("git"),
                       .message = STR("Git accepts long paths"),
                       .required = STR("true"),
                       .found = str_trim(git->output)};
    if (!str_equal(finding.found, finding.required)) {
        finding.status = STATUS_WARN;
        finding.message = STR("Git's " SETTING " is off, so it fails on paths of over 260 "
                              "characters, which node_modules often has");
        LIST_PUSH(arena, &finding.fix,
                  remedy_run_in(STAGE_SUBMODULES, STR_EMPTY, STR("git config " SETTING " true")));
        finding.alternative = STR("or add --global to set it for every repository");
    }
    LIST_PUSH(arena, findings, finding);
}
