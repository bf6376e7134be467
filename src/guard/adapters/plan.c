#include "guard/adapters/plan.h"

RunPlan plan_begin(const AgentRun *run)
{
    RunPlan plan = {run->arena, run->command};
    plan.command.words = (StrList){0};
    FOR_EACH (const Str, word, run->command.words)
        LIST_PUSH(run->arena, &plan.command.words, *word);
    return plan;
}

void plan_add_argument(RunPlan *plan, Str word)
{
    arguments_add(plan->arena, &plan->command, word);
}

void plan_set_variable(RunPlan *plan, const char *name, Str value)
{
    LIST_PUSH(plan->arena, &plan->variables, (ChildVariable){name, value, MERGE_REPLACE});
}

void plan_remove_variable(RunPlan *plan, const char *name)
{
    LIST_PUSH(plan->arena, &plan->variables, (ChildVariable){name, .merge = MERGE_REMOVE});
}

Str plan_protect(RunPlan *plan, Str path)
{
    LIST_PUSH(plan->arena, &plan->protected_paths, path);
    return path;
}

void plan_warn(RunPlan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_format_list(plan->arena, format, arguments);
    va_end(arguments);
    LIST_PUSH(plan->arena, &plan->warnings, message);
}
