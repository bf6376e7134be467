/* Refusing a run whose arguments, settings or variables would defeat the hook. */
#pragma once

#include "guard/adapters/plan.h"

/* Leaves `*settings` NULL for a file that is missing or empty. One that cannot be read could hold
 * anything, and is an error. */
bool read_agent_settings(Arena *arena, Str path, const Value **settings, Error *error);

/* Refuses the run: "`what` would `effect`, so ... is not started". `value` gives the line in
 * `file`; both may be absent. Returns false. */
bool refuse_run(const AgentRun *run, Str file, const Value *value, Str what, const char *effect,
                Error *error);

#define SWITCHES_HOOK_OFF "switch the hook off"
#define LEAVES_RUN "run the tools outside this run"

/* Refuses the first of these options that is given. */
bool refuse_options(const AgentRun *run, const char *names, const char *effect, Error *error);

/* Refuses these subcommands, whose tools would run outside the run. "mcp/serve" is `mcp serve`. */
bool refuse_subcommands(const AgentRun *run, const OptionKinds *options, const char *names,
                        Error *error);

/* Refuses a variable that `file` sets on `line`, if the hook or the proxy depends on it. */
bool refuse_variable(const AgentRun *run, Str file, int line, Str name, Error *error);

/* The same for each member of `variables`, which may be NULL. */
bool refuse_variables(const AgentRun *run, Str file, const Value *variables, Error *error);

/* Warns of each of them that takes the Python or Node hook away from the agent's commands. */
void warn_of_replaced_hooks(RunPlan *plan, Str file, const Value *variables);

/* Refuses what a wrapper such as `env` is told to set or clear, like refuse_variable. */
bool refuse_wrapper_variables(const AgentRun *run, Error *error);
