/* The plugin that a run gives to Claude Code. No command hook sees the shell lines of a skill or
 * the files that a prompt names, nor how the user answers a question, but a plugin's hooks module
 * does. */
#include "formats/json.h"
#include "guard/adapters/claude/claude.h"
#include "guard/adapters/hook_entry.h"
#include "platform/path.h"

#define MODULE_FILE "expansions.mjs"
#define MODULE_MARK "SENTINELGATE_MODULE" /* the module sets it to the run's id */
#define NOT_LOADED "Claude Code has not loaded the hooks module"

static const unsigned char module_source[] = {
#include "guard/adapters/claude/expansions.mjs.inc"
};

static Str module_text(const AgentRun *run, Str line)
{
    Buffer out = {.arena = run->arena};
    JsonWriter json = {.out = &out};
    buffer_add_c(&out, "const RUN = ");
    json_begin_object(&json, NULL);
    json_string(&json, "id", run->id);
    json_string(&json, "line", line);
    json_boolean(&json, "mayAsk", run->may_ask);
    json_end_object(&json);
    buffer_add_c(&out, ";\n");
    buffer_add(&out, (Str){(const char *)module_source, sizeof module_source});
    return buffer_text(&out);
}

/* An older Claude Code has no modules, and Anthropic can switch them off from afar. The fail mode
 * then decides between stopping each prompt and one warning. */
static Str missing_module_line(const AgentRun *run)
{
    Arena *arena = run->arena;
    Str test = str_format(arena, "[ \"$" MODULE_MARK "\" = %.*s ] || ", STR_ARG(run->id));
    if (run->fail_mode == FAIL_CLOSED)
        return str_concat(arena, test,
                          STR("{ echo 'sentinel-env: " NOT_LOADED ", so " CLAUDE_UNJUDGED
                              ", and the fail mode is closed' >&2; exit 2; }"));
    Str warned = quote_word(arena, SHELL_POSIX,
                            path_join(arena, run->temporary_folder, STR("claude-warned")));
    return str_format(arena,
                      "%.*s[ -e %.*s ] || { echo '{\"systemMessage\":\"sentinel-env: " NOT_LOADED
                      ", so " CLAUDE_UNJUDGED "\"}'; : > %.*s; }",
                      STR_ARG(test), STR_ARG(warned), STR_ARG(warned));
}

void claude_plugin_add(const AgentRun *run, RunPlan *plan, EventHook hook)
{
    Arena *arena = run->arena;
    /* Behind `--hooks user`, where the arguments are a wrapper's. */
    bool is_wrapped = run->uses_user_hooks && run->command.is_assumed;
    Str folder = path_join(arena, run->temporary_folder, STR(HOOK_NAME));
    const Agent *agent = run->command.agent;
    HookBundle bundle = {agent, folder, ".claude-plugin/plugin.json", hook_reports_for_run(run),
                         "./" MODULE_FILE};
    LIST_PUSH(arena, &bundle.hooks, (EventHook){STR("UserPromptSubmit"), missing_module_line(run)});
    /* One value of the wrong type voids a whole source of settings, and the user's could void ours.
     * So the plugin has the hook too, and runs it only when our settings' mark is missing. */
    if (run->command.settings && !is_wrapped) {
        Str spare = str_format(arena, "[ \"$" CLAUDE_SETTINGS_MARK "\" = %.*s ] || %.*s",
                               STR_ARG(run->id), STR_ARG(hook.line));
        LIST_PUSH(arena, &bundle.hooks, (EventHook){hook.event, spare, hook.wait_seconds});
    }
    hook_entry_add_bundle(arena, &bundle, &plan->files);
    Str module = path_join(arena, folder, STR("hooks/" MODULE_FILE));
    LIST_PUSH(arena, &plan->files, (PlannedFile){module, module_text(run, hook.line)});
    /* Claude 2.1.358 would make a folder of this name, for the plugin's author, and be denied. */
    if (run->is_confined)
        LIST_PUSH(arena, &plan->files,
                  (PlannedFile){path_join(arena, folder, STR(".claude-plugin/types"))});

    /* The user's settings hook every Claude in the run, and so must this. */
    if (run->uses_user_hooks)
        LIST_PUSH(arena, &plan->variables,
                  (ChildVariable){"CLAUDE_CODE_PLUGIN_DIRS", folder, MERGE_PATH_FIRST});
    if (is_wrapped)
        return;
    plan_add_argument(plan, STR("--plugin-dir"));
    plan_add_argument(plan, folder);
}
