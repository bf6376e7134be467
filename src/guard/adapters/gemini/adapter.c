/* Gemini CLI has no flag for a hook. It loads one from an extension, even in a folder that it does
 * not trust. */
#include "agents/folders.h"
#include "base/ascii.h"
#include "base/calendar.h"
#include "guard/adapters/gemini/gemini.h"
#include "guard/adapters/hook.h"
#include "guard/adapters/hook_entry.h"
#include "platform/console.h"

#include <uv.h>

/* Gemini may hide variables from its hooks, but never those with this prefix. */
#define VARIABLE_PREFIX "GEMINI_CLI_"
/* For sh. Gemini expands the usual spellings itself, in its settings but not in an extension. */
#define VALUE_OF(name) "\"${" VARIABLE_PREFIX name "-}\""

#define AFTER_EVENT "AfterTool"

#define INTERACTIVE_VALUE_OPTIONS                                                            \
    "-m --model -i --prompt-interactive -r --resume -e --extensions -w --worktree --policy " \
    "--approval-mode --include-directories --allowed-tools --allowed-mcp-server-names"

static void write_ruling(JsonWriter *json, Ruling ruling, Str reason)
{
    json_string(json, "decision", ruling == RULING_DENY ? STR("deny") : STR("ask"));
    json_string(json, "reason", reason);
    if (ruling != RULING_DENY)
        json_string(json, "systemMessage", reason);
}

/* With its tool sandbox on, 0.72 takes our EACCES for the sandbox's, and would ask the user to
 * widen that in vain. */
static Str failure_of(const Value *payload)
{
    const Value *response = value_get(payload, "tool_response");
    if (!value_is(value_get(response, "error"), VALUE_OBJECT))
        return STR_EMPTY;
    bool is_question =
        str_is(value_text(value_at(response, "error.type")), "sandbox_expansion_required");
    Str text = value_text(value_at(response, is_question ? "returnDisplay" : "error.message"));
    return text.length ? text : STR("The tool failed.");
}

/* It is bash, which as the outermost shell takes Node's sockets for ssh and reads ~/.bashrc. */
static bool shell_may_print(const Environment *environment)
{
    return gemini_start_up_may_print(environment) ||
           str_is(environment_get(environment, "SHLVL"), "1");
}

static void write_hook_options(JsonWriter *json, int timeout_seconds, bool may_block)
{
    (void)may_block;
    json_string(json, "name", STR(HOOK_NAME));
    json_integer(json, "timeout", (int64_t)timeout_seconds * MILLISECONDS_PER_SECOND);
}

/* The program is a variable, so that one line serves runs of different copies. */
static Str shared_line(Arena *arena, const Agent *agent, Str executable)
{
    (void)executable;
    return str_concat(arena, STR("[ -z " VALUE_OF(VARIABLE_HOOK_SCOPE) " ] || "),
                      hook_line(arena, agent, STR(VALUE_OF(VARIABLE_PROGRAM)), STR_EMPTY));
}

/* Plan */

/* The value of the last such option, "true" for a bare one, or the empty string. Its parser also
 * takes "--e", "-ye" and "--no-NAME". */
static Str switch_value(const AgentRun *run, const char *name, char letter)
{
    Str value = {0};
    StrList arguments = arguments_own(&run->command);
    FOR_EACH (const Str, argument, arguments) {
        Str word;
        Str attached;
        bool has_value = str_cut(*argument, "=", &word, &attached);
        bool is_negated = str_take_prefix(&word, "--no-");
        bool is_long = is_negated || str_take_prefix(&word, "--");
        if (!is_long && !str_take_prefix(&word, "-"))
            continue;
        Str rest = word;
        str_take_while(&rest, ascii_is_letter);
        bool has_letter = str_find_char(word, letter) != STR_NOT_FOUND && !rest.length;
        if (is_long ? str_is(word, name) || (word.length == 1 && has_letter) : has_letter)
            value = is_negated ? STR("false") : has_value ? attached : STR("true");
    }
    return value;
}

/* Without a person, Gemini waits for ever on a hook's question; in doubt, there is none. */
static bool is_interactive(const AgentRun *run)
{
    const Environment *environment = &run->host->environment;
    if (run->command.is_assumed || uv_guess_handle(0) != UV_TTY ||
        !console_is_terminal(run->host, STREAM_OUTPUT) ||
        str_is(environment_get(environment, "CI"), "true") ||
        str_is(environment_get(environment, "GITHUB_ACTIONS"), "true") ||
        switch_value(run, "prompt", 'p').length ||
        arguments_given_option(&run->command, "--acp --experimental-acp").length)
        return false;
    /* An operand is a prompt too. */
    StrList words = run->command.words;
    for (size_t i = run->command.first_argument; i < words.count; i++) {
        if (str_is_one_of(words.items[i], INTERACTIVE_VALUE_OPTIONS))
            i++;
        else if (!str_starts_with(words.items[i], "-") || str_is(words.items[i], "--"))
            return false;
    }
    return true;
}

static void pin_variables(const AgentRun *run, RunPlan *plan)
{
    const Environment *environment = &run->host->environment;
    /* A project's .env fills only variables that are unset. This one would hide the hook. */
    const char *home = run->command.agent->home_variable;
    plan_set_variable(plan, home, environment_get(environment, home));
    /* Gemini calls a ruling with status 2 a failure, so the need for one is avoided. */
    Str level = environment_get(environment, "SHLVL");
    if (!level.length || str_is_one_of(level, "0 1"))
        plan_set_variable(plan, "SHLVL", STR("2"));
}

static bool plan_run(const AgentRun *run, RunPlan *plan, Error *error)
{
    GeminiChoices choices = {
        .home = agent_home(run->arena, run->host, run->command.agent),
        .sandbox = switch_value(run, "sandbox", 's'),
        .lists_extensions = switch_value(run, "extensions", 'e').length > 0,
    };
    if (!choices.home.length)
        return fail(run->arena, error, "HOME is not set, and Gemini's hook is kept there");
    if (!gemini_settings_check(run, plan, &choices, error))
        return false;
    bool has_prompt = is_interactive(run);
    plan->has_prompt |= has_prompt;
    plan_set_variable(plan, VARIABLE_PREFIX VARIABLE_INTERACTIVE, has_prompt ? STR("1") : STR("0"));
    if (choices.lists_extensions)
        plan_add_argument(plan, STR("--extensions=" HOOK_NAME));
    plan_set_variable(plan, GEMINI_FOLDERS_VARIABLE,
                      str_join(run->arena, gemini_added_folders(run), "\n"));
    pin_variables(run, plan);
    return true;
}

/* Prepare */

/* Runs share the extension, so each writes the same one and variables say what is awake. */
static EventHookList extension_hooks(Arena *arena, const Agent *agent, Str line)
{
    Str report = hook_report_line(arena, agent, STR(VALUE_OF(VARIABLE_PROGRAM)), STR_EMPTY,
                                  STR(AFTER_EVENT));
    report = str_concat(arena, STR("[ -z " VALUE_OF(VARIABLE_REPORTS) " ] || "), report);
    EventHookList hooks = {0};
    LIST_PUSH(arena, &hooks, (EventHook){str_from(agent->hook_event), line});
    LIST_PUSH(arena, &hooks, (EventHook){STR(GEMINI_PROMPT_EVENT), line});
    LIST_PUSH(arena, &hooks, (EventHook){STR(AFTER_EVENT), report});
    return hooks;
}

static bool prepare(const AgentRun *run, RunPlan *plan, Error *error)
{
    const Agent *agent = run->command.agent;
    Str line = shared_line(run->arena, agent, run->hook_program);
    hook_set_variables(run, agent, plan);
    if (run->is_confined)
        plan_set_variable(plan, VARIABLE_PREFIX VARIABLE_REPORTS, STR("1"));
    return gemini_inline_shell_add(run, plan, line, error) &&
           gemini_extension_join(run, plan, extension_hooks(run->arena, agent, line), error);
}

const Adapter gemini_adapter = {
    .variable_prefix = VARIABLE_PREFIX,
    .approval = APPROVAL_WHEN_INTERACTIVE,
    .tools = gemini_tools,
    .tool_name = gemini_tool_name,
    .read_prompt = gemini_read_prompt,
    .write_ruling = write_ruling,
    .shell_may_print = shell_may_print,
    .after_events = AFTER_EVENT,
    .failure_of = failure_of,
    .command_mark = "GEMINI_CLI",
    .hook_variables = "GEMINI_CLI_HOME GEMINI_SANDBOX",
    .write_hook_options = write_hook_options,
    .shared_line = shared_line,
    .plan = plan_run,
    .prepare = prepare,
    /* In a folder that it does not trust, Gemini runs the hooks of extensions and no others. */
    .prepares_wrappers = true,
    .undo = gemini_extension_leave,
    .remove_abandoned = gemini_extension_remove_abandoned,
};
