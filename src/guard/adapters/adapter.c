#include "guard/adapters/adapter.h"

#include "agents/folders.h"
#include "guard/adapters/hook_entry.h"
#include "guard/adapters/refusal.h"
#include "platform/path.h"

#define ADAPTER(name, symbol) extern const Adapter symbol;
#include "adapters.inc"
#undef ADAPTER

static const struct {
    const char *name;
    const Adapter *adapter;
} adapters[] = {
#define ADAPTER(name, symbol) {name, &(symbol)},
#include "adapters.inc"
#undef ADAPTER
};

const Adapter *adapter_for(const Agent *agent)
{
    for (size_t i = 0; i < COUNT_OF(adapters); i++) {
        if (strcmp(agent->name, adapters[i].name) == 0)
            return adapters[i].adapter;
    }
    return NULL;
}

void adapter_plan_runtime_hooks(const Agent *agent, RunPlan *plan)
{
    StrList marks = {0};
    FOR_EACH_GUARDED_AGENT (other) {
        if (agent && other != agent)
            continue;
        /* It is inherited when this run is itself a command of that agent. */
        plan_remove_variable(plan, adapter_for(other)->command_mark);
        LIST_PUSH(plan->arena, &marks, str_from(adapter_for(other)->command_mark));
    }
    plan_set_variable(plan, VARIABLE_COMMAND_MARKS, str_join(plan->arena, marks, " "));
    /* A program in the agent's own sandbox cannot reach the gate, and would say so each time. */
    plan_set_variable(plan, "SENTINELGATE_QUIET", STR("1"));
}

/* The presets know the agents' settings only in their usual place. */
static void protect_moved_settings(const AgentRun *run, RunPlan *plan)
{
    FOR_EACH_GUARDED_AGENT (agent) {
        if (!environment_get(&run->host->environment, agent->home_variable).length)
            continue;
        Str folder = agent_settings_folder(run->arena, run->host, agent);
        for (Str rest = str_from(agent->settings_files), name; str_next_word(&rest, &name);)
            plan_protect(plan, path_join(run->arena, folder, name));
    }
}

bool adapter_plan(const AgentRun *run, RunPlan *plan, Error *error)
{
    const Agent *agent = run->command.agent;
    if (!hook_check_system(run, agent->title, error))
        return false;
    plan_protect(plan, run->hook_program);
    plan->coverage =
        str_format(run->arena, "%s hook: tool calls and proxied HTTP%s", agent->title,
                   run->command.is_assumed ? ", if it passes on its arguments and variables" : "");
    adapter_plan_runtime_hooks(agent, plan);
    protect_moved_settings(run, plan);
    return refuse_wrapper_variables(run, error) && adapter_for(agent)->plan(run, plan, error);
}

bool adapters_undo(Arena *arena, Str run_id, Str notes_folder, Error *error)
{
    bool is_undone = true;
    FOR_EACH_GUARDED_AGENT (agent) {
        const Adapter *adapter = adapter_for(agent);
        is_undone &= !adapter->undo || adapter->undo(arena, agent, run_id, notes_folder, error);
    }
    return is_undone;
}
