#include "agents/folders.h"
#include "formats/dotenv.h"
#include "guard/adapters/gemini/gemini.h"
#include "guard/adapters/hook.h"
#include "guard/adapters/hook_entry.h"
#include "guard/adapters/refusal.h"
#include "platform/file.h"
#include "platform/path.h"

#define SANDBOX_VARIABLE "GEMINI_SANDBOX"
#define ENTERS_CONTAINER "start it in a sandbox that has no hook"

enum { DOTENV_SIZE_LIMIT = 16 * 1024 * 1024 };

static bool is_on(Arena *arena, Str text)
{
    return text.length && !str_is_one_of(str_lower(arena, str_trim(text)), "0 false");
}

static bool is_not_true(const Value *value)
{
    return !value_is_true(value);
}

static bool has_items(const Value *value)
{
    return value_members(value).count > 0 || value_text(value).length > 0;
}

/* Gemini expands variables in its settings, so one could stand for our name. */
static bool may_be_our_name(const Value *value)
{
    return str_is(value_text(value), HOOK_NAME) || str_contains(value_text(value), "$");
}

static bool names_us(const Value *value)
{
    MemberList items = value_members(value);
    FOR_EACH (const Member, item, items) {
        if (may_be_our_name(item->value))
            return true;
    }
    return may_be_our_name(value);
}

/* Whatever its line, such a hook is either the same as ours or runs beside it. */
static bool has_our_options(const Value *hook)
{
    MemberList members = value_members(hook);
    FOR_EACH (const Member, member, members) {
        if (!str_is_one_of(member->key, "type command name timeout"))
            return false;
    }
    return str_is(value_text(value_get(hook, "type")), "command") &&
           value_integer_or(value_get(hook, "timeout"), 0) == HOOK_TIMEOUT_MS;
}

/* Of two hooks with one name and line, Gemini keeps the settings', with its timeout. */
static bool shadows_us(const Value *entries)
{
    MemberList groups = value_members(entries);
    FOR_EACH (const Member, group, groups) {
        MemberList hooks = value_members(value_get(group->value, "hooks"));
        FOR_EACH (const Member, hook, hooks) {
            if (may_be_our_name(value_get(hook->value, "name")) && !has_our_options(hook->value))
                return true;
        }
    }
    return false;
}

static const struct {
    const char *key;
    bool (*switches_off)(const Value *value);
} switches[] = {
    {"hooksConfig.enabled", is_not_true},       {"hooksConfig.disabled", names_us},
    {"admin.extensions.enabled", is_not_true},  {"extensions.disabled", names_us},
    {"security.allowedExtensions", has_items},  {"hooks.BeforeTool", shadows_us},
    {"hooks." GEMINI_PROMPT_EVENT, shadows_us},
};

static bool check_switches(const AgentRun *run, Str file, const Value *settings,
                           bool may_choose_sandbox, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const Value *value = value_at(settings, switches[i].key);
        if (value && switches[i].switches_off(value))
            return refuse_run(run, file, value, str_from(switches[i].key), SWITCHES_HOOK_OFF,
                              error);
    }
    const Value *sandbox = value_at(settings, "tools.sandbox");
    if (value_is(sandbox, VALUE_OBJECT))
        sandbox = value_get(sandbox, "enabled");
    return !may_choose_sandbox || !is_on(run->arena, value_text(sandbox)) ||
           refuse_run(run, file, sandbox, STR("tools.sandbox"), ENTERS_CONTAINER, error);
}

static StrList settings_files(const AgentRun *run)
{
    Arena *arena = run->arena;
    const Host *host = run->host;
    Str system = environment_get(&host->environment, "GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    if (!system.length)
        system = host->os == OS_MACOS ? STR("/Library/Application Support/GeminiCli/settings.json")
                                      : STR("/etc/gemini-cli/settings.json");
    Str defaults = environment_get(&host->environment, "GEMINI_CLI_SYSTEM_DEFAULTS_PATH");
    if (!defaults.length)
        defaults = path_join(arena, path_parent(system), STR("system-defaults.json"));
    StrList files = {0};
    LIST_PUSH(arena, &files, path_absolute(arena, host->working_directory, system));
    LIST_PUSH(arena, &files, path_absolute(arena, host->working_directory, defaults));
    const Agent *agent = run->command.agent;
    Str project = path_join(arena, host->working_directory, str_from(agent->settings_folder));
    LIST_PUSH(arena, &files, agent_user_settings(arena, host, agent));
    LIST_PUSH(arena, &files, agent_settings_in(arena, agent, project));
    return files;
}

/* Each that Gemini may load, whether or not it is there. */
static StrList dotenv_files(const AgentRun *run)
{
    Arena *arena = run->arena;
    StrList folders = {0};
    for (Str folder = run->host->working_directory;; folder = path_parent(folder)) {
        LIST_PUSH(arena, &folders, folder);
        if (folder.length <= path_root_length(folder))
            break;
    }
    LIST_PUSH(arena, &folders, agent_home(arena, run->host, run->command.agent));
    StrList files = {0};
    FOR_EACH (const Str, folder, folders) {
        Str own = path_join(arena, *folder, str_from(run->command.agent->settings_folder));
        LIST_PUSH(arena, &files, path_join(arena, own, STR(".env")));
        LIST_PUSH(arena, &files, path_join(arena, *folder, STR(".env")));
    }
    return files;
}

static const DotenvEntry *dotenv_entry(Arena *arena, Str file, const char *name)
{
    Str text = {0};
    file_read(arena, file, DOTENV_SIZE_LIMIT, &text, NULL);
    str_take_prefix(&text, "\xEF\xBB\xBF");
    Dotenv dotenv = dotenv_parse(arena, text);
    return dotenv_find(&dotenv, str_from(name));
}

/* The variable overrules the option, and the option the settings. */
static bool check_sandbox(const AgentRun *run, RunPlan *plan, const GeminiChoices *choices,
                          Error *error)
{
    Str variable = environment_get(&run->host->environment, SANDBOX_VARIABLE);
    if (is_on(run->arena, variable.length ? variable : choices->sandbox))
        return refuse_run(run, STR_EMPTY, NULL,
                          variable.length ? STR(SANDBOX_VARIABLE) : STR("--sandbox"),
                          ENTERS_CONTAINER, error);
    /* So that no .env that we misread can set it. */
    plan_set_variable(plan, SANDBOX_VARIABLE, variable);
    StrList files = variable.length ? (StrList){0} : dotenv_files(run);
    FOR_EACH (const Str, file, files) {
        const DotenvEntry *entry = dotenv_entry(run->arena, *file, SANDBOX_VARIABLE);
        if (entry && is_on(run->arena, entry->value))
            return refuse_run(run, *file, &(Value){.line = entry->line}, entry->key,
                              ENTERS_CONTAINER, error);
    }
    return true;
}

static Str among_extensions(const AgentRun *run, const char *name)
{
    Str folder = agent_settings_folder(run->arena, run->host, run->command.agent);
    return str_format(run->arena, "%.*s/" GEMINI_EXTENSIONS "/%s", STR_ARG(folder), name);
}

static bool check_enablement(const AgentRun *run, RunPlan *plan, const GeminiChoices *choices,
                             Error *error)
{
    Str file = plan_protect(plan, among_extensions(run, "extension-enablement.json"));
    const Value *settings;
    if (!read_agent_settings(run->arena, file, &settings, error))
        return false;
    MemberList overrides = value_members(value_at(settings, HOOK_NAME ".overrides"));
    FOR_EACH (const Member, override, overrides) {
        if (!choices->lists_extensions && str_starts_with(value_text(override->value), "!"))
            return refuse_run(run, file, override->value, STR(HOOK_NAME ".overrides"),
                              SWITCHES_HOOK_OFF, error);
    }
    return true;
}

/* The variable's value in the environment, or else in the nearest .env that has it. */
static Str loaded_variable(const AgentRun *run, const char *name)
{
    Str value = environment_get(&run->host->environment, name);
    StrList files = dotenv_files(run);
    for (size_t i = 0; i < files.count && !value.length; i++) {
        const DotenvEntry *entry = dotenv_entry(run->arena, files.items[i], name);
        value = entry ? entry->value : STR_EMPTY;
    }
    return value;
}

static bool is_set_to_redact(const AgentRun *run)
{
    StrList files = settings_files(run);
    FOR_EACH (const Str, file, files) {
        const Value *settings;
        read_agent_settings(run->arena, *file, &settings, NULL);
        if (value_is_true(value_at(settings, "security.environmentVariableRedaction.enabled")))
            return true;
    }
    return false;
}

bool gemini_hides_variables(const AgentRun *run)
{
    return is_set_to_redact(run) || loaded_variable(run, "GITHUB_SHA").length ||
           str_is(loaded_variable(run, "SURFACE"), "Github");
}

bool gemini_may_have_variable(const AgentRun *run, const char *names)
{
    StrList files = dotenv_files(run);
    FOR_EACH (const Str, file, files) {
        Str text = {0};
        file_read(run->arena, *file, DOTENV_SIZE_LIMIT, &text, NULL);
        for (Str rest = str_from(names), name, value; str_next_word(&rest, &name);) {
            if (environment_find(&run->host->environment, name, &value) ||
                str_find(text, name) != STR_NOT_FOUND)
                return true;
        }
    }
    return false;
}

static void add_folder(const AgentRun *run, Str path, StrList *folders)
{
    Str base = run->host->working_directory;
    if (str_take_prefix(&path, "~/"))
        base = agent_home(run->arena, run->host, run->command.agent);
    str_list_add_once(run->arena, folders, path_absolute(run->arena, base, path));
}

StrList gemini_added_folders(const AgentRun *run)
{
    StrList folders = {0};
    StrList files = settings_files(run);
    FOR_EACH (const Str, file, files) {
        const Value *settings;
        read_agent_settings(run->arena, *file, &settings, NULL);
        MemberList items = value_members(value_at(settings, "context.includeDirectories"));
        FOR_EACH (const Member, item, items)
            add_folder(run, value_text(item->value), &folders);
    }
    OptionCursor cursor = {arguments_own(&run->command)};
    while (arguments_next_option(&cursor, "--include-directories")) {
        for (Str path; str_next_field(&cursor.value, ',', &path);)
            add_folder(run, str_trim(path), &folders);
    }
    return folders;
}

bool gemini_settings_check(const AgentRun *run, RunPlan *plan, const GeminiChoices *choices,
                           Error *error)
{
    bool may_choose_sandbox = !choices->sandbox.length &&
                              !environment_get(&run->host->environment, SANDBOX_VARIABLE).length;
    plan_protect(plan, among_extensions(run, HOOK_NAME));
    StrList files = settings_files(run);
    FOR_EACH (const Str, file, files) {
        const Value *settings;
        plan_protect(plan, *file);
        if (!read_agent_settings(run->arena, *file, &settings, error) ||
            !check_switches(run, *file, settings, may_choose_sandbox, error))
            return false;
    }
    /* Its commands then lose the proxy, and on GitHub the hooks as well. */
    if (gemini_hides_variables(run))
        plan_warn(plan, "Gemini hides variables from its commands, so what they do may be judged "
                        "by their command lines alone");
    return check_sandbox(run, plan, choices, error) && check_enablement(run, plan, choices, error);
}
