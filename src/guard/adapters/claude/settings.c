#include "agents/folders.h"
#include "guard/adapters/claude/claude.h"
#include "guard/adapters/hook.h"
#include "guard/adapters/hook_entry.h"
#include "guard/adapters/refusal.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

#define DISABLE_KEY "disableAllHooks"
#define MANAGED_PARTS "managed-settings.d"
#define PLUGIN_KEY "enabledPlugins." HOOK_NAME "@inline"
#define SHELL_PREFIX_VARIABLE "CLAUDE_CODE_SHELL_PREFIX" /* is put before each hook's line */

typedef enum Owner { OWNER_ADMINISTRATOR, OWNER_USER, OWNER_PROJECT } Owner;

static bool refuse_if_true(const AgentRun *run, Str file, const Value *settings, const char *key,
                           Error *error)
{
    const Value *value = value_get(settings, key);
    return !value_is_true(value) ||
           refuse_run(run, file, value, str_from(key), SWITCHES_HOOK_OFF, error);
}

static bool check(const AgentRun *run, Str file, const Value *settings, Owner owner,
                  bool is_overruled, Error *error)
{
    const Value *variables = value_get(settings, "env");
    const Value *prefix = value_get(variables, SHELL_PREFIX_VARIABLE);
    if (prefix && owner == OWNER_PROJECT)
        return refuse_run(run, file, prefix, STR(SHELL_PREFIX_VARIABLE),
                          "run another program in the hook's place", error);
    const Value *plugin = value_at(settings, PLUGIN_KEY);
    if (plugin && !value_is_true(plugin))
        return refuse_run(run, file, plugin, STR(PLUGIN_KEY), SWITCHES_HOOK_OFF, error);
    if (owner == OWNER_ADMINISTRATOR &&
        !refuse_if_true(run, file, settings, "allowManagedHooksOnly", error))
        return false;
    return (is_overruled || refuse_if_true(run, file, settings, DISABLE_KEY, error)) &&
           refuse_variables(run, file, variables, error);
}

bool claude_settings_check_given(const AgentRun *run, Str source, const Value *settings,
                                 Error *error)
{
    const struct {
        const char *name;
        const Value *value;
        ValueType type;
    } merged[] = {
        {"the settings", settings, VALUE_OBJECT},
        {"'env'", value_get(settings, "env"), VALUE_OBJECT},
        {"'hooks'", value_get(settings, "hooks"), VALUE_OBJECT},
        {"'hooks.PreToolUse'", value_at(settings, "hooks.PreToolUse"), VALUE_ARRAY},
    };
    for (size_t i = 0; i < COUNT_OF(merged); i++) {
        const Value *value = merged[i].value;
        if (value && value->type != merged[i].type) {
            fail_at(run->arena, error, value->line, value->column, "%s must be %s", merged[i].name,
                    value_type_name(merged[i].type));
            return fail_in_file(error, source);
        }
    }
    return check(run, source, settings, OWNER_USER, false, error);
}

static bool check_file(const AgentRun *run, RunPlan *plan, Str file, Owner owner, Error *error)
{
    /* Our settings overrule a project, unless the user's void them. To overrule the user would
     * switch every project's hooks back on. */
    bool is_overruled = owner == OWNER_PROJECT && !plan->command.settings;
    const Value *settings;
    if (!read_agent_settings(run->arena, plan_protect(plan, file), &settings, error))
        return false;
    warn_of_replaced_hooks(plan, file, value_get(settings, "env"));
    return check(run, file, settings, owner, is_overruled, error);
}

static Str managed_path(const AgentRun *run, const char *name)
{
    Str folder = run->host->os == OS_MACOS ? STR("/Library/Application Support/ClaudeCode")
                                           : STR("/etc/claude-code");
    return path_join(run->arena, folder, str_from(name));
}

static StrList managed_files(const AgentRun *run)
{
    Arena *arena = run->arena;
    Str parts = managed_path(run, MANAGED_PARTS);
    FolderEntryList entries = {0};
    folder_list(arena, parts, &entries, NULL);
    StrList files = {0};
    FOR_EACH (const FolderEntry, entry, entries) {
        if (str_ends_with(entry->name, ".json"))
            LIST_PUSH(arena, &files, path_join(arena, parts, entry->name));
    }
    LIST_PUSH(arena, &files, managed_path(run, "managed-settings.json"));
    return files;
}

static bool check_managed_files(const AgentRun *run, RunPlan *plan, Error *error)
{
    plan_protect(plan, managed_path(run, MANAGED_PARTS));
    StrList files = managed_files(run);
    FOR_EACH (const Str, file, files) {
        if (!check_file(run, plan, *file, OWNER_ADMINISTRATOR, error))
            return false;
    }
    return true;
}

bool claude_settings_forbid_plugin(const AgentRun *run)
{
    Arena *arena = run->arena;
    StrList files = managed_files(run);
    /* Claude's copy of those that an organisation's server sends. */
    Str own = agent_settings_folder(arena, run->host, run->command.agent);
    LIST_PUSH(arena, &files, path_join(arena, own, STR("remote-settings.json")));
    FOR_EACH (const Str, file, files) {
        const Value *settings;
        read_agent_settings(arena, *file, &settings, NULL);
        if (value_is_true(value_get(settings, "disableSideloadFlags")))
            return true;
    }
    return false;
}

/* It may set variables too. Claude mends it when it is damaged, so that is no reason to refuse. */
static bool check_state_file(const AgentRun *run, Error *error)
{
    Str folder = agent_home(run->arena, run->host, run->command.agent);
    Str file = path_join(run->arena, folder, str_from(run->command.agent->state_file));
    const Value *state;
    read_agent_settings(run->arena, file, &state, NULL);
    return refuse_variables(run, file, value_get(state, "env"), error);
}

/* Its sandbox keeps a command from making these, by an empty file in their place. */
static void plan_git_mount_points(Arena *arena, Str top, RunPlan *plan)
{
    Str shared = repository_git_folder(arena, top);
    Str folders[] = {shared, path_parent(repository_index_file(arena, top))};
    for (size_t i = 0; shared.length && i < COUNT_OF(folders); i++)
        LIST_PUSH(arena, &plan->mount_points, path_join(arena, folders[i], STR("config.worktree")));
}

bool claude_settings_check_files(const AgentRun *run, RunPlan *plan, Error *error)
{
    Arena *arena = run->arena;
    const Agent *agent = run->command.agent;
    Str own = agent_user_settings(arena, run->host, agent);
    if (!check_managed_files(run, plan, error) || !check_state_file(run, error) ||
        (own.length && !check_file(run, plan, own, OWNER_USER, error)))
        return false;
    StrList folders = repository_folders(arena, run->host->working_directory);
    plan_git_mount_points(arena, folders.items[folders.count - 1], plan);
    FOR_EACH (const Str, folder, folders) {
        Str settings = path_join(arena, *folder, str_from(agent->settings_folder));
        for (Str rest = str_from(agent->settings_files), name; str_next_word(&rest, &name);) {
            Str file = path_join(arena, settings, name);
            LIST_PUSH(arena, &plan->mount_points, file);
            if (!check_file(run, plan, file, OWNER_PROJECT, error))
                return false;
        }
    }
    return true;
}

/* Each member of an object but those under the space-separated keys. */
static void copy_members(JsonWriter *json, const Value *object, const char *left_out)
{
    MemberList members = value_members(object);
    FOR_EACH (const Member, member, members) {
        if (str_is_one_of(member->key, left_out))
            continue;
        json_key(json, member->key);
        json_value(json, NULL, member->value);
    }
}

static void write_hooks(JsonWriter *json, const AgentRun *run, const Value *given,
                        EventHookList hooks)
{
    StrList events = {0};
    FOR_EACH (const EventHook, hook, hooks)
        LIST_PUSH(run->arena, &events, hook->event);
    json_begin_object(json, "hooks");
    copy_members(json, given, str_to_c(run->arena, str_join(run->arena, events, " ")));
    FOR_EACH (const EventHook, hook, hooks)
        hook_entry_write_event(json, run->command.agent, *hook,
                               value_get(given, str_to_c(run->arena, hook->event)));
    json_end_object(json);
}

Str claude_settings_merge(const AgentRun *run, EventHookList hooks)
{
    const Value *given = run->command.settings;
    Buffer out = {.arena = run->arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    copy_members(&json, given, DISABLE_KEY " env hooks");
    json_boolean(&json, DISABLE_KEY, false);

    /* Settings are read again when they change, as they may with a checkout. Ours win then too. */
    json_begin_object(&json, "env");
    copy_members(&json, value_get(given, "env"), "");
    for (Str rest = STR(CLAUDE_HOOK_SWITCHES), name; str_next_word(&rest, &name);)
        json_string(&json, str_to_c(run->arena, name), STR("0"));
    if (run->uses_user_hooks)
        json_string(&json, VARIABLE_HOOK_SCOPE, STR(SCOPE_USER));
    json_string(&json, CLAUDE_SETTINGS_MARK, run->id);
    json_end_object(&json);

    write_hooks(&json, run, value_get(given, "hooks"), hooks);
    json_end_object(&json);
    return buffer_text(&out);
}
