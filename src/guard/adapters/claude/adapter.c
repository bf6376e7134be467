/* Claude Code takes the hook in `--settings`, which adds to the user's own hooks. */
#include "formats/json.h"
#include "guard/adapters/claude/claude.h"
#include "guard/adapters/hook.h"
#include "guard/adapters/hook_entry.h"
#include "guard/adapters/refusal.h"
#include "platform/file.h"
#include "platform/path.h"

#define SETTINGS_OPTION "--settings"

/* As of Claude Code 2.1.358. tests/agents/test_options.py holds these against its help. */
#define LEAVING_OPTIONS "--bg --background --cloud --remote --environment --desktop --tmux"
#define LEAVING_SUBCOMMANDS \
    "agents attach respawn ultrareview remote-control rc daemon self-hosted-runner mcp/serve"

static const OptionKinds options = {
    .valued = "--agent --agents --append-system-prompt --autocompact -d --debug --debug-file "
              "--effort --fallback-model --from-pr --input-format --json-schema --max-budget-usd "
              "--model -n --name --output-format --permission-mode --permission-prompts "
              "--plugin-dir --plugin-url --prompt-suggestions --remote-control "
              "--remote-control-session-name-prefix -r --resume --session-id --setting-sources "
              "--settings --system-prompt --system-prompt-snapshot --teleport -w --worktree",
    .listed = "--add-dir --allowedTools --allowed-tools --betas --disallowedTools "
              "--disallowed-tools --file --mcp-config --tools",
    .prompting = "-p --print",
};

static void write_hook_options(JsonWriter *json, int timeout_seconds, bool may_block)
{
    json_integer(json, "timeout", timeout_seconds);
    if (may_block)
        json_string(json, "onFailure", STR("block"));
}

static Str shared_line(Arena *arena, const Agent *agent, Str executable)
{
    Str program = quote_word(arena, SHELL_POSIX, executable);
    return str_concat(arena, STR("[ \"$" VARIABLE_HOOK_SCOPE "\" != " SCOPE_USER " ] || "),
                      hook_line(arena, agent, program, STR_EMPTY));
}

/* Plan */

static bool refuse_switches(const AgentRun *run, Error *error)
{
    for (Str rest = STR(CLAUDE_HOOK_SWITCHES), name; str_next_word(&rest, &name);) {
        Str value = STR_EMPTY;
        environment_find(&run->host->environment, name, &value);
        if (value.length && !str_is_one_of(str_lower(run->arena, value), "0 false no off"))
            return refuse_run(run, STR_EMPTY, NULL, name, SWITCHES_HOOK_OFF, error);
    }
    return refuse_subcommands(run, &options, LEAVING_SUBCOMMANDS, error) &&
           refuse_options(run, "--bare --safe-mode", SWITCHES_HOOK_OFF, error) &&
           refuse_options(run, LEAVING_OPTIONS, LEAVES_RUN, error);
}

static bool read_given_settings(const AgentRun *run, Str given, const Value **settings,
                                Error *error)
{
    Arena *arena = run->arena;
    Str source = STR(SETTINGS_OPTION);
    if (str_starts_with(str_trim(given), "{")) {
        *settings = json_parse(arena, given, JSON_LONE_SURROGATES, error);
        if (!*settings)
            return fail_in_file(error, source);
    } else {
        source = path_join(arena, run->host->working_directory, path_from_native(arena, given));
        if (!file_is_regular(arena, source))
            return fail(arena, error, SETTINGS_OPTION " takes JSON or the path of a regular file");
        if (!read_agent_settings(arena, source, settings, error))
            return false;
    }
    return claude_settings_check_given(run, source, *settings, error);
}

/* Claude reads only the last `--settings`, so the user's is taken out, to be merged into ours. */
static bool take_given_settings(const AgentRun *run, AgentCommand *command, Error *error)
{
    for (;;) {
        OptionCursor cursor = {arguments_own(command)};
        if (!arguments_next_option(&cursor, SETTINGS_OPTION))
            return true;
        if (!read_given_settings(run, cursor.value, &command->settings, error))
            return false;
        arguments_remove(command, cursor.index, cursor.has_attached_value ? 1 : 2);
    }
}

static bool allow_for_no_plugin(const AgentRun *run, RunPlan *plan, Error *error)
{
    const char *cause = "an administrator's 'disableSideloadFlags' keeps our plugin out";
    if (!claude_settings_forbid_plugin(run))
        return true;
    if (run->fail_mode == FAIL_CLOSED)
        return fail(run->arena, error, "%s, so " CLAUDE_UNJUDGED ", and the fail mode is closed",
                    cause);
    plan_warn(plan, "%s, so " CLAUDE_UNJUDGED, cause);
    return true;
}

static bool plan_run(const AgentRun *run, RunPlan *plan, Error *error)
{
    if (!refuse_switches(run, error) || !take_given_settings(run, &plan->command, error))
        return false;
    plan->has_prompt = true;
    warn_of_replaced_hooks(plan, STR(SETTINGS_OPTION), value_get(plan->command.settings, "env"));
    return claude_settings_check_files(run, plan, error) && allow_for_no_plugin(run, plan, error);
}

/* Prepare */

static bool prepare(const AgentRun *run, RunPlan *plan, Error *error)
{
    (void)error;
    Arena *arena = run->arena;
    const Agent *agent = run->command.agent;
    /* The entry in the user's settings is awake too, and only the same line is not run twice. */
    EventHook hook = hook_for_run(run);
    if (run->uses_user_hooks)
        hook = (EventHook){hook.event, shared_line(arena, agent, run->hook_program)};

    /* The reports are the plugin's where it may load, since a wrapped Claude gets that too. */
    bool has_plugin = !claude_settings_forbid_plugin(run);
    EventHookList hooks = has_plugin ? (EventHookList){0} : hook_reports_for_run(run);
    LIST_PUSH(arena, &hooks, hook);

    Str file = path_join(arena, run->temporary_folder, STR("claude-settings.json"));
    LIST_PUSH(arena, &plan->files, (PlannedFile){file, claude_settings_merge(run, hooks)});
    plan_add_argument(plan, STR(SETTINGS_OPTION));
    plan_add_argument(plan, file);
    if (has_plugin)
        claude_plugin_add(run, plan, hook);
    hook_set_variables(run, agent, plan);
    return true;
}

const Adapter claude_adapter = {
    .approval = APPROVAL_OR_DENIAL,
    .tools = claude_tools,
    .write_ruling = hook_write_permission_decision,
    .after_events = "PostToolUse PostToolUseFailure",
    .command_mark = "CLAUDECODE",
    .hook_variables = CLAUDE_HOOK_SWITCHES,
    .proxy_variables = "CLAUDE_CODE_HTTP_PROXY CLAUDE_CODE_HTTPS_PROXY CLAUDE_CODE_PROXY_URL",
    .write_hook_options = write_hook_options,
    .shared_line = shared_line,
    .plan = plan_run,
    .prepare = prepare,
    .prepares_wrappers = true, /* for the plugin */
};
