/* Codex takes the hook in `-c` overrides, with a hash that makes it trusted for this run. */
#include "agents/folders.h"
#include "formats/dotenv.h"
#include "formats/toml.h"
#include "guard/adapters/codex/codex.h"
#include "guard/adapters/hook.h"
#include "guard/adapters/hook_entry.h"
#include "guard/adapters/refusal.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

#define SETTING_OPTIONS "-c --config --enable --disable"
#define AFTER_EVENT "PostToolUse"
#define HOOK_FEATURES "hooks codex_hooks"
/* What is typed into a command's terminal reaches no hook, so commands get none. */
#define TERMINAL_FEATURE "unified_exec_tty"
#define TYPES_UNSEEN "let the model type commands that no hook sees"
#define VARIABLES_TABLE "shell_environment_policy"

/* As of Codex 0.177.4. tests/agents/test_options.py holds these against its help. */
#define LEAVING_SUBCOMMANDS \
    "agents queue remote-control exec-server app-server/daemon app-server/proxy"

#define SCREENLESS_SUBCOMMANDS "exec e review app-server mcp-server mcp sandbox login logout"

static const OptionKinds options = {
    .valued = SETTING_OPTIONS " --remote-auth-token-env --env -m --model --local-provider -p "
                              "--profile -s --sandbox -C --cd --add-dir -a --ask-for-approval",
    .listed = "-i --image",
};

/* It is the user's, and zsh and fish always read a start-up file. */
static bool shell_may_print(const Environment *environment)
{
    (void)environment;
    return true;
}

/* Plan */

/* A later override replaces ours, as does one of a table that holds ours. */
static bool check_override(const AgentRun *run, Str assignment, Error *error)
{
    Str key;
    str_cut(assignment, "=", &key, NULL);
    key = str_trim(key);
    Str feature = key;
    bool is_feature = str_take_prefix(&feature, "features.");
    if (is_feature && str_is(feature, TERMINAL_FEATURE))
        return refuse_run(run, STR_EMPTY, NULL, key, TYPES_UNSEEN, error);
    if (str_is_one_of(key, "hooks features") || str_starts_with(key, "hooks.PreToolUse") ||
        str_starts_with(key, "hooks.state") ||
        (run->is_confined && str_starts_with(key, "hooks." AFTER_EVENT)) ||
        (is_feature && str_is_one_of(feature, HOOK_FEATURES)))
        return refuse_run(run, STR_EMPTY, NULL, key, "replace the hook's settings", error);
    return !str_take_prefix(&key, VARIABLES_TABLE ".set.") ||
           refuse_variable(run, STR_EMPTY, 0, key, error);
}

static bool check_features(const AgentRun *run, const char *option, const char *features,
                           const char *effect, Error *error)
{
    for (OptionCursor cursor = {arguments_own(&run->command)};
         arguments_next_option(&cursor, option);) {
        if (str_is_one_of(cursor.value, features))
            return refuse_run(run, STR_EMPTY, NULL,
                              str_format(run->arena, "%s %.*s", option, STR_ARG(cursor.value)),
                              effect, error);
    }
    return true;
}

static bool check_arguments(const AgentRun *run, Error *error)
{
    StrList overrides = arguments_values(run->arena, &run->command, "-c", "--config");
    FOR_EACH (const Str, override, overrides) {
        if (!check_override(run, *override, error))
            return false;
    }
    return refuse_subcommands(run, &options, LEAVING_SUBCOMMANDS, error) &&
           check_features(run, "--disable", HOOK_FEATURES, SWITCHES_HOOK_OFF, error) &&
           check_features(run, "--enable", TERMINAL_FEATURE, TYPES_UNSEEN, error) &&
           refuse_options(run, "--remote --cloud", LEAVES_RUN, error);
}

/* Codex reports a file that it cannot read, and stops. */
static bool check_file(const AgentRun *run, RunPlan *plan, Str file, Error *error)
{
    Str text;
    if (!file_read(run->arena, plan_protect(plan, file), CONFIGURATION_SIZE_LIMIT, &text, NULL))
        return true;
    const Value *configuration = toml_parse(run->arena, text, NULL);
    const Value *policy = value_get(configuration, VARIABLES_TABLE);
    if (str_is_one_of(value_text(value_get(policy, "inherit")), "core none") ||
        value_members(value_get(policy, "include_only")).count)
        plan_warn(plan,
                  "%.*s:%d: '" VARIABLES_TABLE "' hides variables from commands, so what they do "
                  "may be judged by their command lines alone",
                  STR_ARG(file), policy->line);
    const Value *variables = value_get(policy, "set");
    warn_of_replaced_hooks(plan, file, variables);
    return refuse_variables(run, file, variables, error);
}

static bool check_folder(const AgentRun *run, RunPlan *plan, Str folder, Error *error)
{
    const Agent *agent = run->command.agent;
    for (Str rest = str_from(agent->settings_files), name; str_next_word(&rest, &name);)
        plan_protect(plan, path_join(run->arena, folder, name));
    return check_file(run, plan, agent_settings_in(run->arena, agent, folder), error);
}

static bool check_profiles(const AgentRun *run, RunPlan *plan, Str folder, Error *error)
{
    StrList names = arguments_values(run->arena, &run->command, "-p", "--profile");
    FOR_EACH (const Str, name, names) {
        Str file = str_concat(run->arena, *name, STR(".config.toml"));
        if (!check_file(run, plan, path_join(run->arena, folder, file), error))
            return false;
    }
    return true;
}

/* The one that it is started in, or is told to work in. */
static Str start_folder(const AgentRun *run)
{
    StrList given = arguments_values(run->arena, &run->command, "-C", "--cd");
    return path_absolute(run->arena, run->host->working_directory,
                         given.count ? given.items[given.count - 1] : STR("."));
}

static bool check_project(const AgentRun *run, RunPlan *plan, Error *error)
{
    Arena *arena = run->arena;
    StrList folders = repository_folders(arena, start_folder(run));
    FOR_EACH (const Str, folder, folders) {
        Str settings = path_join(arena, *folder, str_from(run->command.agent->settings_folder));
        if (!check_folder(run, plan, settings, error))
            return false;
    }
    return true;
}

/* It replaces the variables that Codex was started with. */
static bool check_dotenv(const AgentRun *run, RunPlan *plan, Str folder, Error *error)
{
    Str file = plan_protect(plan, path_join(run->arena, folder, STR(".env")));
    Str text = {0};
    file_read(run->arena, file, CONFIGURATION_SIZE_LIMIT, &text, NULL);
    Dotenv dotenv = dotenv_parse(run->arena, text);
    FOR_EACH (const DotenvEntry, entry, dotenv.entries) {
        if (!entry->is_doubtful && !refuse_variable(run, file, entry->line, entry->key, error))
            return false;
    }
    return true;
}

/* How many arguments from this one on make an override or a feature switch. */
static size_t setting_length(StrList arguments, size_t index)
{
    Str word = arguments.items[index];
    if (str_is_one_of(word, SETTING_OPTIONS))
        return index + 1 < arguments.count ? 2 : 0;
    Str name;
    return str_cut(word, "=", &name, NULL) &&
           (str_is_one_of(name, SETTING_OPTIONS) || str_starts_with(name, "-c"));
}

/* Given after a subcommand, each of these options replaces all of its kind before it, ours too.
 * So the user's move to the front, where they add up. */
static void gather_settings(RunPlan *plan)
{
    StrList arguments = arguments_own(&plan->command);
    /* The rest is another program's command line. */
    if (arguments.count && str_is_one_of(arguments.items[0], "sandbox mcp"))
        return;
    for (size_t index = 0; index < arguments.count; arguments = arguments_own(&plan->command)) {
        size_t length = setting_length(arguments, index);
        if (!length)
            index++;
        for (; length > 0; length--) {
            Str word = arguments_own(&plan->command).items[index];
            arguments_remove(&plan->command, index, 1);
            plan_add_argument(plan, word);
        }
    }
}

/* Its sandbox needs them even in a project that is read-only. */
static void plan_mount_points(const AgentRun *run, RunPlan *plan)
{
    Arena *arena = run->arena;
    Str folder = start_folder(run);
    for (Str rest = STR(".agents .aws .codex"), name; str_next_word(&rest, &name);)
        LIST_PUSH(arena, &plan->mount_points, path_join(arena, folder, name));
    /* Inside a repository, this one would cut the folder off from the project's policy. */
    if (!repository_top(arena, folder).length)
        LIST_PUSH(arena, &plan->mount_points, path_join(arena, folder, STR(".git")));
}

static bool shows_its_screen(const AgentRun *run)
{
    StrList operands = arguments_operands(run->arena, &run->command, &options);
    return console_is_terminal(run->host, STREAM_OUTPUT) &&
           !(operands.count && str_is_one_of(operands.items[0], SCREENLESS_SUBCOMMANDS));
}

static bool plan_run(const AgentRun *run, RunPlan *plan, Error *error)
{
    Str own = agent_settings_folder(run->arena, run->host, run->command.agent);
    if (!check_arguments(run, error) || !check_project(run, plan, error))
        return false;
    if (own.length &&
        !(check_folder(run, plan, own, error) && check_profiles(run, plan, own, error) &&
          check_dotenv(run, plan, own, error)))
        return false;
    gather_settings(plan);
    plan_mount_points(run, plan);
    if (run->is_confined && shows_its_screen(run))
        codex_open_new_folder(run, plan, start_folder(run));
    /* The shared daemon's hooks would have its variables, not ours. Twice is a usage error. */
    if (!arguments_given_option(&plan->command, "--no-daemon").length)
        plan_add_argument(plan, STR("--no-daemon"));
    plan_add_argument(plan, STR("--enable"));
    plan_add_argument(plan, STR("hooks"));
    /* Not --disable, which fails in a version without the feature. */
    plan_add_argument(plan, STR("-c"));
    plan_add_argument(plan, STR("features." TERMINAL_FEATURE "=false"));
    return true;
}

/* Prepare */

static bool prepare(const AgentRun *run, RunPlan *plan, Error *error)
{
    Arena *arena = run->arena;
    const Agent *agent = run->command.agent;
    EventHookList hooks = hook_reports_for_run(run);
    LIST_PUSH(arena, &hooks, hook_for_run(run));
    FOR_EACH (EventHook, hook, hooks) {
        /* Codex runs hooks with the user's shell, which may be one that cannot read our line. */
        hook->line =
            str_concat(arena, STR("/bin/sh -c "), quote_word(arena, SHELL_POSIX, hook->line));
        Buffer setting = {.arena = arena};
        buffer_format(&setting, "hooks.%.*s=[{matcher=\"*\",hooks=[{type=\"command\",command=",
                      STR_ARG(hook->event));
        json_quote(&setting, hook->line);
        buffer_format(&setting, ",timeout=%d}]}]", HOOK_TIMEOUT_SECONDS + hook->wait_seconds);
        plan_add_argument(plan, STR("-c"));
        plan_add_argument(plan, buffer_text(&setting));
    }
    hook_set_variables(run, agent, plan);
    return codex_trust_hooks(run, plan, hooks, error);
}

const Adapter codex_adapter = {
    .approval = APPROVAL_NEVER,
    .tools = codex_tools,
    .write_ruling = hook_write_permission_decision,
    .shell_may_print = shell_may_print,
    .after_events = AFTER_EVENT,
    .command_mark = "CODEX_THREAD_ID",
    .plan = plan_run,
    .prepare = prepare,
};
