#include "guard/launch/user_settings.h"

#include "guard/adapters/hook_entry.h"
#include "integrations/settings/mcp_entries.h"
#include "platform/path.h"

static Str note_of(Arena *arena, Str notes_folder, const Agent *agent)
{
    return path_join(arena, notes_folder, str_format(arena, "%s-settings", agent->name));
}

/* The run as an agent's adapter is shown it when a wrapper may start that agent. The command has no
 * arguments, since the wrapper's are not the agent's, and has settings of its own, so that the
 * adapter does not count on overruling a project's. */
static AgentRun as_wrapped(const AgentRun *run, const Agent *agent)
{
    static const Value no_settings = {.type = VALUE_OBJECT};
    AgentRun wrapped = *run;
    StrList words = run->command.words;
    wrapped.command = (AgentCommand){agent, words, words.count, true, &no_settings};
    return wrapped;
}

/* Adds an adapter's part to the plan, but for any change to the command, which is the wrapper's. */
static bool add_for_wrapped(bool (*step)(const AgentRun *, RunPlan *, Error *), const AgentRun *run,
                            const Agent *agent, RunPlan *plan, Error *error)
{
    AgentCommand command = plan->command;
    AgentRun wrapped = as_wrapped(run, agent);
    plan->command = plan_begin(&wrapped).command;
    bool is_done = step(&wrapped, plan, error);
    plan->command = command;
    return is_done;
}

/* Plan */

static Entries entries_for(const AgentRun *run, const RunOptions *options, const Agent *agent)
{
    Entries entries = {0};
    if (options->uses_user_hooks && agent->shares_settings)
        entries = (Entries){FEATURE_HOOK, hook_entry_shared(run->arena, agent, run->hook_program)};
    if (options->relays_mcp && agent->takes_mcp_entry)
        entries.features |= FEATURE_MCP;
    return entries;
}

static bool plan_shares(const AgentRun *run, const RunOptions *options, RunPlan *plan,
                        ShareList *shares, Error *error)
{
    Arena *arena = run->arena;
    FOR_EACH_GUARDED_AGENT (agent) {
        Share share = {.entries = entries_for(run, options, agent)};
        if (!share.entries.features)
            continue;
        if (!location_find(arena, run->host, agent, &share.location, error) ||
            !share_check(arena, &share, error))
            return false;
        StrList paths = share_paths(arena, &share);
        FOR_EACH (const Str, path, paths)
            plan_protect(plan, *path);
        LIST_PUSH(arena, shares, share);
    }
    return true;
}

/* Whether a wrapper may start this agent, and the entry in its settings would guard it. */
static bool may_be_wrapped(const RunOptions *options, const Agent *agent)
{
    const Agent *named = agent_find_guarded(options->agent);
    return agent->shares_settings && (!named || named == agent);
}

static Str wrapper_coverage(Arena *arena, const RunOptions *options, Str rest)
{
    StrList titles = {0};
    FOR_EACH_GUARDED_AGENT (agent)
        if (may_be_wrapped(options, agent))
            LIST_PUSH(arena, &titles, str_from(agent->title));
    return str_format(arena, "hook%s for %s; %.*s", titles.count == 1 ? "" : "s",
                      str_join(arena, titles, " and ").data, STR_ARG(rest));
}

/* An agent that is the command itself keeps its adapter too, whose hook is harder to lose. */
static bool plan_wrapper(const AgentRun *run, const RunOptions *options, Str runtime_coverage,
                         RunPlan *plan, Error *error)
{
    const Agent *named = run->command.agent;
    if (named && (!run->command.is_assumed || !named->shares_settings))
        return true;
    plan->command.agent = NULL;

    /* The Node hook would judge the agent's own files, such as its history. So it starts at once
     * only in a command that is a program in its own right, or is said to start no agent. */
    bool is_program = !named && runtime_coverage.length;
    if (named || !(is_program || options->agent.length))
        adapter_plan_runtime_hooks(named, plan);
    plan->coverage =
        wrapper_coverage(run->arena, options, is_program ? runtime_coverage : STR("proxied HTTP"));

    /* The adapters know what would switch their hooks off. */
    FOR_EACH_GUARDED_AGENT (agent) {
        if (!may_be_wrapped(options, agent) ||
            add_for_wrapped(adapter_for(agent)->plan, run, agent, plan, error))
            continue;
        if (!options->agent.length)
            error->cause =
                str_concat(run->arena, error->cause,
                           STR(" (if the command starts another agent, name it: --agent)"));
        return false;
    }
    return true;
}

bool user_settings_plan(const AgentRun *run, const RunOptions *options, Str runtime_coverage,
                        RunPlan *plan, ShareList *shares, Error *error)
{
    if (!options->uses_user_hooks)
        return plan_shares(run, options, plan, shares, error);
    plan_protect(plan, run->hook_program);
    return hook_check_system(run, "an agent", error) &&
           plan_shares(run, options, plan, shares, error) &&
           plan_wrapper(run, options, runtime_coverage, plan, error);
}

/* Prepare */

static void switch_entries_on(const AgentRun *run, bool is_server_away, const Share *share,
                              RunPlan *plan)
{
    const Agent *agent = share->location.agent;
    /* Gemini lists a server's tools only as it starts, so it would be left with none. */
    if (share->entries.features & FEATURE_MCP && is_server_away)
        plan_warn(plan, "Gemini keeps its own tools, as the team server's cannot be had");
    else if (share->entries.features & FEATURE_MCP)
        mcp_entries_variables(run->arena, mcp_url(run->arena, run->address), run->key,
                              &plan->variables);
    if (share->entries.features & FEATURE_HOOK && agent != run->command.agent)
        hook_set_variables(run, agent, plan);
}

bool user_settings_join(const AgentRun *run, const RunOptions *options, bool is_server_away,
                        ShareList shares, RunPlan *plan, Error *error)
{
    FOR_EACH (Share, share, shares) {
        share->note = note_of(run->arena, run->notes_folder, share->location.agent);
        if (!share_join(run->arena, share, error))
            return false;
        if (str_equal(share->backup.folder, share->location.state))
            plan_warn(plan,
                      "SentinelGate's count or backup is beside %.*s and is left alone; a "
                      "SentinelGate run that ends meanwhile would remove our entries",
                      STR_ARG(share->location.name));
        switch_entries_on(run, is_server_away, share, plan);
    }
    if (!options->uses_user_hooks || run->command.agent)
        return true;
    FOR_EACH_GUARDED_AGENT (agent) {
        const Adapter *adapter = adapter_for(agent);
        if (adapter->prepares_wrappers && may_be_wrapped(options, agent) &&
            !add_for_wrapped(adapter->prepare, run, agent, plan, error))
            return false;
    }
    return true;
}

/* Undo */

/* Last joined, first to go: a folder made for one may hold the next. */
bool user_settings_undo(Arena *arena, Str notes_folder, Error *error)
{
    bool is_undone = true;
    AgentList agents = location_agents(arena);
    for (size_t i = agents.count; i-- > 0;) {
        const Agent *agent = agents.items[i];
        is_undone &= share_restore_noted(arena, agent, note_of(arena, notes_folder, agent), error);
    }
    return is_undone;
}
