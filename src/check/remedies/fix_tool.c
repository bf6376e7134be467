#include "check/remedies/fix.h"

#include "catalog/releases.h"
#include "check/runtimes/quirks.h"
#include "platform/path.h"
#include "programs/places.h"

/* The subject for the runtime that a tool comes with, or NULL. */
static const Subject *runtime_subject(const ToolchainFacts *facts, const Subject *tool)
{
    const Runtime *runtime = runtime_holding(tool->name);
    return runtime ? facts_subject(facts, runtime->tool.name) : NULL;
}

/* A companion belongs to its runtime's installation, which a system package may not be. */
static Str companion_command(const ToolchainFacts *facts, const Subject *subject)
{
    const Subject *runtime = runtime_subject(facts, subject);
    if (!subject->tool || !subject->tool->bootstrap || !subject_works(runtime) ||
        installers_is_system_file(facts->check->host, runtime->inspection->copy->real_path))
        return STR_EMPTY;
    return str_format(facts->check->arena, "%.*s %s", STR_ARG(runtime->inspection->copy->name),
                      subject->tool->bootstrap);
}

/* Whether it is pinned in a list of tools, and a package of the system's would be second best. */
static bool suits_tool_list(const ToolchainFacts *facts, const Subject *subject)
{
    bool is_listed = false;
    bool has_manager = false;
    FOR_EACH (const Manager, manager, managers) {
        if (!manager->commands.install_listed)
            continue;
        is_listed |= subject_pin_for(subject, manager) != NULL;
        has_manager |= installers_manager(facts->installers, manager).length > 0;
    }
    return is_listed && (has_manager || !subject->tool || subject->inspection);
}

static bool fix_version(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                        Finding *finding)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const char *package = subject->tool ? subject->tool->packages[INSTALLER_PIPX] : NULL;
    if (subject->quirks->fix_version)
        return subject->quirks->fix_version(facts, subject, target, finding);
    if (suits_tool_list(facts, subject)) {
        fix_pinned_tools(facts, subject, finding);
        return true;
    }
    if (!target->constraints.count || !subject->tool)
        return false;
    Installer system = facts->installers->system;
    if (!subject->inspection && system != INSTALLER_COUNT && subject->tool->packages[system] &&
        target_accepts_system_package(facts, subject, target))
        return false;
    if (package) {
        bool is_exact = str_equal(target->version, target->exact);
        Str word = str_format(arena, "%s==%.*s%s", package, STR_ARG(target->version),
                              is_exact ? "" : ".*");
        if (target_accepts(arena, subject, target, STR("99999.0.0")))
            word = str_from(package);
        install_add_package(check, facts->installers, INSTALLER_PIPX,
                            str_concat(arena, STR("--force "), facts_quote(facts, word)),
                            &finding->fix);
        return true;
    }
    /* A system's package manager has one version of a tool; mise and asdf have them all. */
    if (subject->tool->is_managed) {
        fix_runtime(facts, subject, target, finding);
        return true;
    }
    if (!subject_works(subject))
        return false;
    LIST_PUSH(
        arena, &finding->fix,
        remedy_tell(STAGE_PERSON,
                    str_format(arena, "Install %s %s%s%s", subject->tool->name,
                               facts_quote(facts, target->version).data,
                               subject->tool->download_page ? " from " : " by hand",
                               subject->tool->download_page ? subject->tool->download_page : "")));
    return true;
}

/* For a tool that no package manager here has. */
static bool fix_through_manager(const ToolchainFacts *facts, const Subject *subject,
                                const Target *target, Finding *finding)
{
    RemedyList packaged = {0};
    if (!subject->tool || !(subject->tool->is_managed || runtime_named(subject->name)) ||
        install_add_commands(facts->check, facts->installers, subject->name, &packaged))
        return false;
    fix_runtime(facts, subject, target, finding);
    return true;
}

void fix_add_guidance(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                      Finding *finding)
{
    Arena *arena = facts->check->arena;
    if (target->constraints.count && target->version.length)
        LIST_PUSH(arena, &finding->guidance,
                  str_format(arena,
                             "Version %.*s suits the project; the packages below may be another.",
                             STR_ARG(target->version)));
    Str in_apt = releases_in_apt(facts->installers->distribution, subject->name);
    bool is_apt_unsuitable = in_apt.length && !target_accepts(arena, subject, target, in_apt);
    install_add_guidance(facts->check, subject->name,
                         is_apt_unsuitable ? INSTALLER_APT : INSTALLER_COUNT, finding);
}

void fix_tool(const ToolchainFacts *facts, const Subject *subject, const Target *target,
              Finding *finding)
{
    const CheckContext *check = facts->check;
    Str command = companion_command(facts, subject);
    if (command.length)
        LIST_PUSH(check->arena, &finding->fix, remedy_run(STAGE_TOOLS, command));
    bool is_fixed = command.length || fix_version(facts, subject, target, finding) ||
                    fix_through_manager(facts, subject, target, finding);
    if (!is_fixed)
        install_advise(check, facts->installers, subject->name, finding);
    else if (!subject->inspection)
        fix_add_guidance(facts, subject, target, finding);
}

void fix_path(const ToolchainFacts *facts, const Copy *copy, Finding *finding)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    Str folder = path_parent(copy->path);
    /* Before the runtimes, so that a folder of many programs hides none of them. */
    Stage stage = STAGE_OBSTACLES;
    if (copy->tier == TIER_RELEASE_NAME) {
        bool is_windows = check->host->os == OS_WINDOWS;
        Str name = str_concat(arena, copy->name, is_windows ? STR(".exe") : STR_EMPTY);
        Str from = facts_quote_path(facts, copy->path);
        Str to = facts_quote_path(facts, path_join(arena, folder, name));
        Remedy link =
            remedy_run(stage, str_format(arena, "%s %.*s %.*s", is_windows ? "Copy-Item" : "ln -s",
                                         STR_ARG(from), STR_ARG(to)));
        link.needs_administrator = installers_is_system_file(check->host, folder);
        if (check->writer->is_script)
            link.unless = writer_test_exists(check->writer, to);
        LIST_PUSH(arena, &finding->fix, link);
        if (str_list_contains(places_on_path(arena, check->host), folder))
            return;
    }
    LIST_PUSH(arena, &finding->fix, remedy_prepend(stage, "PATH", folder));
    LIST_PUSH(arena, &finding->hints, STR("Add that line to your shell's profile to keep it."));
}
