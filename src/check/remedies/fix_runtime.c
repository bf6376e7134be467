#include "check/remedies/fix.h"

#include "base/ascii.h"
#include "catalog/prerequisites.h"
#include "check/runtimes/quirks.h"
#include "platform/path.h"

static bool is_installed(const ToolchainFacts *facts, const Manager *manager)
{
    return installers_manager(facts->installers, manager).length > 0;
}

static bool would_select(const ManagerFix *fix, const Install *install)
{
    const Manager *manager = install->manager;
    if (!is_installed(fix->facts, manager) || !manager_selects(manager))
        return false;
    if (!manager->commands.select_rewrites_path)
        return !manager->shims || manager == subject_manager(fix->subject);
    const CheckContext *check = fix->facts->check;
    Str versions = path_parent(path_parent(path_parent(install->program)));
    return str_contains(environment_get(&check->host->environment, "PATH"),
                        str_to_c(check->arena, versions));
}

static void select_candidate(ManagerFix *fix, const Install *install)
{
    const Quirks *quirks = fix->subject->quirks;
    bool can_select = would_select(fix, install);
    if (quirks->use_install && quirks->use_install(fix, install, can_select))
        return;
    if (can_select) {
        fix->version = fix->exact = install->name;
        manager_fix_use(fix, install->manager);
        manager_fix_add(fix, manager_fix_select(fix));
    } else {
        manager_fix_add(fix, remedy_prepend(STAGE_RUNTIMES, "PATH", path_parent(install->program)));
    }
}

static void add_prerequisites(const ManagerFix *fix, const Prerequisites *row)
{
    const ToolchainFacts *facts = fix->facts;
    const CheckContext *check = facts->check;
    install_add_system_package(check, facts->installers, row->packages, &fix->finding->fix);
    const Subject *tool = row->tool ? facts_subject(facts, row->tool) : NULL;
    if (tool && !tool->inspection) {
        Finding earlier = {0};
        Target target = target_for(facts, tool, NULL);
        fix_tool(facts, tool, &target, &earlier);
        remedies_add(check->arena, &fix->finding->fix, earlier.fix);
    }
    if (row->variable && check->host->os == OS_LINUX &&
        !environment_get(&check->host->environment, row->variable).length)
        manager_fix_add(fix,
                        remedy_set(STAGE_RUNTIMES, str_from(row->variable), str_from(row->value)));
}

static void prepare_install(const ManagerFix *fix)
{
    const Prerequisites *prerequisites = prerequisites_of(fix->subject->name);
    if (prerequisites && (!prerequisites->managers ||
                          str_is_one_of(str_from(fix->manager->name), prerequisites->managers)))
        add_prerequisites(fix, prerequisites);
    if (!fix->manager->commands.add_plugin)
        return;
    Remedy remedy = manager_fix_expand(fix, fix->manager->commands.add_plugin);
    remedy.may_fail = true;
    manager_fix_add(fix, remedy);
}

static bool can_install(const Manager *manager, const Subject *subject)
{
    return manager && manager->commands.install && manager_serves(manager, subject->name) &&
           !str_is_one_of(subject->name, manager->cannot_install);
}

/* The one that the present copy came from stays, whatever serves the other runtimes. */
static const Manager *installed_manager(const ToolchainFacts *facts, const Subject *subject)
{
    const CheckContext *check = facts->check;
    const Manager *own = subject_manager(subject);
    if (!own && subject->inspection)
        own = manager_holding(check->arena, check->host, subject->inspection->copy);
    if (can_install(own, subject) && (own == subject_manager(subject) || is_installed(facts, own)))
        return own;
    FOR_EACH (const Manager, manager, managers)
        if (is_installed(facts, manager) && can_install(manager, subject) &&
            (!facts->wants_one_manager || manager == manager_for_all() || manager->is_makers_own))
            return manager;
    return NULL;
}

static const Manager *choose_manager(const ToolchainFacts *facts, const Subject *subject)
{
    const Manager *installed = installed_manager(facts, subject);
    if (installed)
        return installed;
    FOR_EACH (const Manager, manager, managers) {
        bool is_the_projects = subject_pin_for(subject, manager) && !facts->wants_one_manager;
        if ((is_the_projects || manager->is_makers_own) && can_install(manager, subject) &&
            manager_is_at_hand(facts, manager))
            return manager;
    }
    return manager_for_all();
}

/* An override outranks whatever else is installed or selected. */
static void drop_override(const ManagerFix *fix)
{
    const Copy *copy = fix->subject->inspection ? fix->subject->inspection->copy : NULL;
    if (!copy || copy->tier > TIER_VARIABLE)
        return;
    if (copy->tier != TIER_FLAG)
        manager_fix_add(fix, remedy_set(STAGE_OBSTACLES, copy->setting, STR_EMPTY));
    LIST_PUSH(
        fix->facts->check->arena, &fix->finding->hints,
        str_format(fix->facts->check->arena, "%.*s chose this copy.", STR_ARG(copy->setting)));
}

bool fix_takes_system_package(const ToolchainFacts *facts, const Subject *subject,
                              const Target *target)
{
    Installer system = facts->installers->system;
    return system < INSTALLER_COUNT && facts->installers->has[system] && subject->tool &&
           (subject->tool->packages[system] ||
            (system == INSTALLER_BREW && subject->tool->packages[INSTALLER_BREW_CASK])) &&
           !subject->inspection && !installed_manager(facts, subject) &&
           !subject_exclusive_pin(subject) &&
           !target_candidate(facts->check->arena, subject, target, false) &&
           target_accepts_system_package(facts, subject, target);
}

static bool apply_pins(ManagerFix *fix)
{
    FOR_EACH (const Manager, manager, managers) {
        if (manager->commands.apply_pins && subject_pin_for(fix->subject, manager) &&
            is_installed(fix->facts, manager)) {
            manager_fix_use(fix, manager);
            manager_fix_add(fix, manager_fix_expand(fix, manager->commands.apply_pins));
            return true;
        }
    }
    return false;
}

static bool install_exclusive_pin(ManagerFix *fix, const Target *target)
{
    const Need *pin = subject_exclusive_pin(fix->subject);
    if (!pin || subject_manager(fix->subject) ||
        !ascii_is_alphanumeric(str_at(pin->constraint.text, 0)) ||
        !target_accepts(fix->facts->check->arena, fix->subject, target, pin->constraint.text))
        return false;
    fix->version = pin->constraint.text;
    manager_fix_use(fix, pin->pinned_for);
    manager_fix_add(fix, manager_fix_expand(fix, pin->pinned_for->commands.install));
    manager_fix_add_shims(fix);
    return true;
}

static const Manager *manager_of_list(const ToolchainFacts *facts, const Subject *subject)
{
    FOR_EACH (const Manager, manager, managers)
        if (manager->commands.install_listed && is_installed(facts, manager) &&
            (manager->reads_other_pins || subject_pin_for(subject, manager)))
            return manager;
    return manager_for_all();
}

void fix_pinned_tools(const ToolchainFacts *facts, const Subject *subject, Finding *finding)
{
    ManagerFix fix = {facts, subject, finding};
    manager_fix_use(&fix, manager_of_list(facts, subject));
    prepare_install(&fix);
    manager_fix_add(&fix, manager_fix_expand_there(&fix, fix.manager->commands.install_listed));
    manager_fix_add_shims(&fix);
}

/* The project's own file then selects it, and in every later shell too. */
static bool is_selected_by_pin(const ManagerFix *fix)
{
    const Need *pin = subject_pin_for(fix->subject, fix->manager);
    FOR_EACH (const Manager, other, managers)
        if (!pin && fix->manager->reads_other_pins && other->commands.install_listed)
            pin = subject_pin_for(fix->subject, other);
    return pin && fix->manager->shims && str_equal(pin->constraint.text, fix->version) &&
           !pin->folder.length && !subject_manager(fix->subject);
}

void fix_with_manager(ManagerFix *fix, const Manager *manager)
{
    const Subject *subject = fix->subject;
    manager_fix_use(fix, manager);
    const ManagerCommands *commands = &fix->manager->commands;
    if (subject->runtime)
        fix->version =
            str_concat(fix->facts->check->arena, str_from(subject->runtime->vendor), fix->version);
    prepare_install(fix);
    if (!commands->select_installs)
        manager_fix_add(fix, manager_fix_expand(fix, commands->install));
    if (manager_selects(fix->manager) && !is_selected_by_pin(fix))
        manager_fix_add(fix, manager_fix_select(fix));
    manager_fix_add_shims(fix);
    if (subject->quirks->after_install)
        subject->quirks->after_install(fix);
}

static bool is_open_ended(Arena *arena, const Subject *subject, const Target *target)
{
    Str major;
    str_cut(target->version, ".", &major, NULL);
    return target->constraints.count &&
           target_accepts(arena, subject, target, str_concat(arena, major, STR(".999.0")));
}

void fix_runtime(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                 Finding *finding)
{
    const CheckContext *check = facts->check;
    ManagerFix fix = {facts, subject, finding, .version = target->version, .exact = target->exact};
    const char *newest = subject->runtime ? subject->runtime->newest : NULL;
    if (!fix.version.length || (newest && is_open_ended(check->arena, subject, target)))
        fix.version = fix.exact = str_from(newest ? newest : "latest");
    drop_override(&fix);
    const Candidate *candidate = target_candidate(check->arena, subject, target, false);
    if (candidate) {
        LIST_PUSH(check->arena, &finding->hints,
                  str_format(check->arena, "%.*s is installed at %.*s.",
                             STR_ARG(candidate->answer->version),
                             STR_ARG(candidate->install.program)));
        select_candidate(&fix, &candidate->install);
        return;
    }

    /* Where the project has a file that a manager obeys, that file is not to be overridden. */
    if (apply_pins(&fix) || install_exclusive_pin(&fix, target))
        return;
    if (!fix_takes_system_package(facts, subject, target) ||
        !install_add_commands(check, facts->installers, subject->name, &finding->fix))
        fix_with_manager(&fix, choose_manager(facts, subject));
}

void fix_selection(const ToolchainFacts *facts, const Subject *subject, Finding *finding)
{
    const Selection *selection = &subject->inspection->selection;
    const ManagerCommands *commands = &selection->manager->commands;
    if (!commands->install) {
        Target target = target_for(facts, subject, NULL);
        fix_runtime(facts, subject, &target, finding);
        return;
    }
    ManagerFix fix = {facts, subject, finding, .version = selection->version,
                      .exact = selection->version};
    manager_fix_use(&fix, selection->manager);
    if (commands->fetch_pinned && selection->file.length) {
        manager_fix_add(&fix, manager_fix_expand_there(&fix, commands->fetch_pinned));
        return;
    }
    if (!fix.version.length)
        fix.version = target_for(facts, subject, NULL).version;
    prepare_install(&fix);
    manager_fix_add(
        &fix, manager_fix_expand(&fix, commands->fetch ? commands->fetch : commands->install));
}
