#include "check/check.h"

#include "check/context.h"
#include "check/project/settings.h"
#include "check/runtimes/node/native_modules.h"
#include "check/scan/scan.h"
#include "check/topics/compose.h"
#include "check/topics/dependencies.h"
#include "check/topics/leftovers.h"
#include "check/topics/libraries.h"
#include "check/topics/long_paths.h"
#include "check/topics/manifests.h"
#include "check/topics/ports.h"
#include "check/topics/registries.h"
#include "check/topics/system.h"
#include "check/topics/toolchain.h"
#include "check/topics/variables.h"
#include "check/topics/wrapper_scripts.h"
#include "formats/url.h"
#include "programs/probe.h"

static FindingList examine(const CheckContext *check, Project *project, const CheckOptions *options)
{
    /* Probes start first, so that the rest of the reading overlaps them. */
    ToolchainFacts *toolchain = toolchain_gather(check);
    VariableFacts *variables = variables_gather(check);
    LongPathFacts *long_paths = long_paths_gather(check);
    project_scan_sources(check->arena, check->host->os, project);
    toolchain_gather_more(toolchain);
    ManifestFacts *manifests = manifests_gather(check);
    DependencyFacts *dependencies = dependencies_gather(check);
    NativeModuleFacts *native_modules = native_modules_gather(check);
    RegistryFacts *registries = registries_gather(check);
    WrapperScriptFacts *wrapper_scripts = wrapper_scripts_gather(check);
    PortFacts *ports = ports_gather(check);
    SystemFacts *system = system_gather(check);
    LeftoverFacts *leftovers = leftovers_gather(check);
    process_pool_wait(check->probes, options->progress, options->progress_context);

    /* Some needs only follow from the versions that have now been found. */
    toolchain_imply(toolchain, project);
    libraries_imply(check, toolchain, project);
    LibraryFacts *libraries = libraries_gather(check, toolchain);
    ComposeFacts *compose = compose_gather(check);
    process_pool_wait(check->probes, options->progress, options->progress_context);

    FindingList findings = {0};
    manifests_judge(check, manifests, &findings);
    wrapper_scripts_judge(check, wrapper_scripts, &findings);
    toolchain_judge(toolchain, &findings);
    libraries_judge(check, libraries, &findings);
    registries_judge(check, registries, &findings);
    dependencies_judge(check, dependencies, &findings);
    native_modules_judge(check, native_modules, &findings);
    compose_judge(check, compose, &findings);
    ports_judge(check, ports, &findings);
    variables_judge(check, variables, &findings);
    system_judge(check, system, &findings);
    long_paths_judge(check, long_paths, &findings);
    leftovers_judge(check, leftovers, &findings);
    return findings;
}

static FindingList apply_settings(Arena *arena, FindingList findings, CheckResult *result)
{
    FindingList kept = {0};
    FOR_EACH (Finding, finding, findings) {
        if (settings_silence(&result->project, finding_rule(finding), finding->subject)) {
            result->silenced += finding->status != STATUS_PASS;
            continue;
        }
        if (finding->status != STATUS_PASS &&
            settings_make_optional(&result->project, finding->subject)) {
            finding->status = STATUS_WARN;
            finding->is_optional = true;
        }
        LIST_PUSH(arena, &kept, *finding);
    }
    return kept;
}

/* Where a version is expected, a lockfile or manifest may hold an address with a password. */
static void drop_credentials(Arena *arena, FindingList findings)
{
    FOR_EACH (Finding, finding, findings) {
        Str *texts[] = {&finding->subject, &finding->message, &finding->note, &finding->required,
                        &finding->found};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = url_drop_credentials(arena, *texts[i]);
        FOR_EACH (Remedy, remedy, finding->fix)
            remedy->text = url_drop_credentials(arena, remedy->text);
    }
}

static FindingList worst_first(Arena *arena, FindingList findings)
{
    FindingList sorted = {0};
    for (int status = STATUS_BLOCK; status >= STATUS_PASS; status--)
        FOR_EACH (const Finding, finding, findings)
            if (finding->status == (Status)status)
                LIST_PUSH(arena, &sorted, *finding);
    return sorted;
}

bool check_run(Arena *arena, const Host *host, const CheckOptions *options, CheckResult *result,
               Error *error)
{
    *result = (CheckResult){0};
    CheckContext check = {
        .arena = arena,
        .host = host,
        .project = &result->project,
        .probes = process_pool_create(arena, PROBE_BUDGET_MS),
        .writer = &result->writer,
        .is_thorough = options->is_thorough,
    };
    if (!project_read(arena, host, options->folder, options->way, &result->project, error))
        return false;

    check.locator = checkout_locator(arena, host, &options->tool_flags, &result->project);
    result->writer =
        writer_create(arena, host, check.locator, result->project.root, options->is_for_script);
    FindingList findings = examine(&check, &result->project, options);
    drop_credentials(arena, findings);
    result->findings = worst_first(arena, apply_settings(arena, findings, result));
    result->verdict = result->findings.count ? result->findings.items[0].status : STATUS_PASS;
    return true;
}

size_t check_count(const CheckResult *result, Status status)
{
    size_t count = 0;
    FOR_EACH (const Finding, finding, result->findings)
        count += finding->status == status;
    return count;
}
