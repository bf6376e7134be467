#include "check/remedies/manager_fix.h"

#include "base/ascii.h"
#include "catalog/releases.h"
#include "platform/path.h"
#include "programs/places.h"

const Manager *subject_manager(const Subject *subject)
{
    const Inspection *inspection = subject->inspection;
    return inspection && inspection->copy->tier == TIER_PATH ? inspection->selection.manager : NULL;
}

Str fix_program_word(const ToolchainFacts *facts, Str path)
{
    Str word = facts_quote_path(facts, path);
    bool needs_operator =
        host_shell(facts->check->host) == SHELL_POWERSHELL && str_starts_with(word, "'");
    return needs_operator ? str_concat(facts->check->arena, STR("& "), word) : word;
}

Str fix_manager_word(const ToolchainFacts *facts, const Manager *manager)
{
    Str found = installers_manager(facts->installers, manager);
    return found.length ? fix_program_word(facts, found) : str_from(manager->name);
}

void manager_fix_add(const ManagerFix *fix, Remedy remedy)
{
    remedy.manager = fix->manager;
    LIST_PUSH(fix->facts->check->arena, &fix->finding->fix, remedy);
}

/* Managers also take paths, addresses and git references there. */
static bool is_version_byte(char byte)
{
    return ascii_is_alphanumeric(byte) || byte == '.' || byte == '-' || byte == '+' || byte == '_';
}

static bool is_version(Str text)
{
    bool starts_well = ascii_is_alphanumeric(str_at(text, 0));
    str_take_while(&text, is_version_byte);
    return starts_well && !text.length;
}

/* One pass, so that text from the project is never read as a placeholder. */
Remedy manager_fix_expand(const ManagerFix *fix, const char *pattern)
{
    const ToolchainFacts *facts = fix->facts;
    Arena *arena = facts->check->arena;
    Str tool = manager_tool_name(fix->manager, fix->subject->name);
    Str both = str_format(arena, "%.*s@%.*s", STR_ARG(tool), STR_ARG(fix->version));
    const struct {
        const char *name;
        Str value;
        bool is_safe;
    } words[] = {
        {"run", fix->run, true},
        {"tool", facts_quote(facts, tool), fix->subject->tool},
        {"version", facts_quote(facts, fix->version), is_version(fix->version)},
        {"exact", facts_quote(facts, fix->exact), is_version(fix->exact)},
        {"both", facts_quote(facts, both), fix->subject->tool && is_version(fix->version)},
    };
    Stage stage = STAGE_RUNTIMES;
    StrList pieces = {0};
    for (Str rest = str_from(pattern), before, name; rest.length;) {
        bool has_placeholder =
            str_cut(rest, "{", &before, &rest) && str_cut(rest, "}", &name, &rest);
        LIST_PUSH(arena, &pieces, before);
        if (!has_placeholder)
            break;
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (!str_is(name, words[i].name))
                continue;
            LIST_PUSH(arena, &pieces, words[i].value);
            if (!words[i].is_safe)
                stage = STAGE_PERSON;
        }
    }
    return remedy_run(stage, str_join(arena, pieces, ""));
}

Remedy manager_fix_expand_there(const ManagerFix *fix, const char *pattern)
{
    Remedy remedy = manager_fix_expand(fix, pattern);
    return remedy_run_in(remedy.stage, fix->subject->folder, remedy.text);
}

/* Sourcing it ends with the status of selecting a version, which may not be installed yet. */
static void load_script(ManagerFix *fix, Str script)
{
    const Manager *manager = fix->manager;
    Str home = script;
    str_take_suffix(&home, manager->script);
    str_take_suffix(&home, "/");
    /* Only bash and zsh tell a sourced script where it is. */
    manager_fix_add(fix, remedy_set(STAGE_RUNTIMES, str_from(manager->loaded_variable), home));
    fix->run = fix_program_word(fix->facts, script);
    Remedy load = manager_fix_expand(fix, ". {run}");
    load.may_fail = true;
    manager_fix_add(fix, load);
    fix->run = str_from(manager->function);
}

/* `found` is as from installers_manager. */
static void use_at(ManagerFix *fix, Str found)
{
    Arena *arena = fix->facts->check->arena;
    const Host *host = fix->facts->check->host;
    const Manager *manager = fix->manager;
    fix->run = str_from(manager->name);
    if (manager->script && str_ends_with(found, manager->script)) {
        load_script(fix, found);
    } else if (manager->script) {
        Str script =
            path_join(arena, manager_home(arena, host, manager), str_from(manager->script));
        /* The variable is inherited by a script or an agent's shell, but the function is not. */
        if (fix->facts->check->writer->is_script)
            load_script(fix, script);
        fix->run = found;
        LIST_PUSH(arena, &fix->finding->hints,
                  str_format(arena, "In a script or an agent's shell, first load %.*s: . %s",
                             STR_ARG(found), facts_quote_path(fix->facts, script).data));
    } else if (path_is_absolute(found)) {
        manager_fix_add(fix, remedy_prepend(STAGE_RUNTIMES, "PATH", path_parent(found)));
    }
    const char *activate = host_shell(host) == SHELL_POSIX ? manager->commands.activate
                                                           : manager->commands.activate_powershell;
    if (activate && !environment_get(&host->environment, manager->loaded_variable).length)
        manager_fix_add(fix, manager_fix_expand(fix, activate));
}

static void install_by_script(ManagerFix *fix)
{
    const CheckContext *check = fix->facts->check;
    Arena *arena = check->arena;
    const Manager *manager = fix->manager;
    install_add_curl(check, fix->facts->installers, &fix->finding->fix);
    Str program = place_expand(arena, check->host, manager->installed_at);
    Str installer = releases_expand(arena, str_from(manager->name), manager->installer);
    Remedy remedy = remedy_run(STAGE_RUNTIMES, str_concat(arena, STR("curl -fsSL "), installer));
    remedy.runs_download = true;
    if (check->writer->is_script) {
        remedy.unless = writer_test_exists(check->writer, facts_quote_path(fix->facts, program));
        /* The shell at the end of the pipe succeeds when the download has failed. */
        remedy.text =
            str_format(arena, "%.*s && %.*s", STR_ARG(remedy.text), STR_ARG(remedy.unless));
    }
    manager_fix_add(fix, remedy);
    use_at(fix, program);
    LIST_PUSH(arena, &fix->finding->hints,
              str_format(arena, "This downloads and runs the installer of %s.", manager->name));
}

/* On Windows winget is taken to be there, as it comes with the system. */
static Installer installer_of(const ToolchainFacts *facts, const Manager *manager)
{
    bool is_windows = facts->check->host->os == OS_WINDOWS;
    Installer installer = 0;
    for (; installer < INSTALLER_COUNT; installer++)
        if (manager->packages[installer] &&
            (is_windows ? installer == INSTALLER_WINGET : facts->installers->has[installer]))
            break;
    return installer;
}

bool manager_is_at_hand(const ToolchainFacts *facts, const Manager *manager)
{
    return installers_manager(facts->installers, manager).length ||
           installer_of(facts, manager) < INSTALLER_COUNT ||
           (manager->installer && facts->check->host->os != OS_WINDOWS);
}

void manager_fix_add_trust(const ManagerFix *fix, Str file)
{
    const CheckContext *check = fix->facts->check;
    Remedy remedy = manager_fix_expand(fix, fix->manager->commands.trust);
    remedy.text = str_format(check->arena, "%.*s %s", STR_ARG(remedy.text),
                             check_quote_file(check, file).data);
    remedy.caution = "Read that file first: a trusted one can run commands.";
    manager_fix_add(fix, remedy);
    str_list_add_once(check->arena, &fix->finding->hints, str_from(remedy.caution));
}

/* It refuses every command in a folder whose file it has not been told to trust. */
static void trust_own_files(const ManagerFix *fix)
{
    const CheckContext *check = fix->facts->check;
    Arena *arena = check->arena;
    if (!fix->manager->commands.trust || fix->manager == subject_manager(fix->subject))
        return;
    const Str folders[] = {STR_EMPTY, fix->subject->folder};
    for (size_t i = 0; i < (fix->subject->folder.length ? 2 : 1); i++) {
        for (Str rest = str_from(fix->manager->pin_files), name; str_next_word(&rest, &name);) {
            Str file = path_join(arena, folders[i], name);
            if (file_is_regular(arena, path_join(arena, check->project->root, file)))
                manager_fix_add_trust(fix, file);
        }
    }
}

void manager_fix_use(ManagerFix *fix, const Manager *manager)
{
    const ToolchainFacts *facts = fix->facts;
    Str found = installers_manager(facts->installers, manager);
    Installer installer = installer_of(facts, manager);
    fix->manager = manager;
    if (!found.length && installer < INSTALLER_COUNT)
        install_add_package(facts->check, facts->installers, installer,
                            str_from(manager->packages[installer]), &fix->finding->fix);
    if (!found.length && installer == INSTALLER_COUNT && manager->installer)
        install_by_script(fix);
    else
        use_at(fix, found);
    trust_own_files(fix);
}

bool manager_selects(const Manager *manager)
{
    return manager->commands.select || manager->variable;
}

Remedy manager_fix_select(const ManagerFix *fix)
{
    Arena *arena = fix->facts->check->arena;
    const Manager *manager = fix->manager;
    const ManagerCommands *commands = &manager->commands;
    bool is_in_charge = manager == subject_manager(fix->subject);
    Selection selection = is_in_charge ? fix->subject->inspection->selection : (Selection){0};
    Str variable = selection.variable;
    if (!variable.length && !commands->select)
        variable = manager_variable(arena, manager, manager_tool_name(manager, fix->subject->name));
    if (variable.length) {
        bool takes_line = !str_contains(str_from(commands->install), "{exact}");
        return remedy_set(STAGE_RUNTIMES, variable, takes_line ? fix->version : fix->exact);
    }
    if (selection.file.length && commands->select_pinned)
        return remedy_run_in(STAGE_PERSON, fix->subject->folder,
                             manager_fix_expand(fix, commands->select_pinned).text);
    return commands->acts_on_folder ? manager_fix_expand_there(fix, commands->select)
                                    : manager_fix_expand(fix, commands->select);
}

void manager_fix_add_shims(const ManagerFix *fix)
{
    const CheckContext *check = fix->facts->check;
    Str pattern = str_from(fix->manager->shims);
    if (!pattern.length || fix->manager == subject_manager(fix->subject))
        return;
    Str folder = str_take_prefix(&pattern, "{home}")
                     ? str_concat(check->arena,
                                  manager_home(check->arena, check->host, fix->manager), pattern)
                     : place_expand(check->arena, check->host, pattern.data);
    Remedy remedy = remedy_prepend(STAGE_RUNTIMES, "PATH", folder);
    remedy.manager = fix->manager;
    remedies_add(check->arena, &fix->finding->fix, (RemedyList){&remedy, 1});
}
