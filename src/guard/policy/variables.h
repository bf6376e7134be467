/* What a condition can know: the variables of the policy language, and where they come from. */
#pragma once

#include "cel/cel.h"
#include "guard/policy/history.h"

/* A folder that has two spellings when a link leads to it. */
typedef struct LinkedFolder {
    Str written;
    Str resolved;
} LinkedFolder;

/* What stays the same through a run. */
typedef struct RunContext {
    Os os;
    LinkedFolder home;
    LinkedFolder start;   /* where the run began */
    LinkedFolder project; /* the repository around that, or else the same */
    LinkedFolder git;     /* the project's history; may be empty */
    LinkedFolder temporary;
    StrList cache_folders; /* of moved_folders.h, as is the next */
    StrList agent_folders;
    int64_t started_us;
    History history;
} RunContext;

/* The `context` of every evaluation. */
typedef struct Facts {
    const RunContext *run_context;
    const Action *action;
    Str path; /* the spelling of the action's path that is being judged */
    int64_t now_us;
    const LinkedFolder *project; /* in place of the run's own; may be NULL */
    const char *only_known;      /* when set, any variable that it does not name is an error */
    bool hides_history;          /* and so are those that tell of earlier actions */
} Facts;

/* The start folder or one above it. The user may have entered it through a link, and paths then
 * arrive spelt so. */
LinkedFolder place_as_entered(Arena *arena, const Host *host, Str folder);

RunContext run_context_detect(Arena *arena, const Host *host, Str start);

struct Policy;
const RunContext *policy_run_context(const struct Policy *policy);

/* Every variable and function. A strict one is for conditions: it has their limits, and refuses
 * unknown names and anything that cannot be true or false. */
CelEnvironment variables_environment(Arena *arena, bool strict);

/* Variables are loaded when first used. `facts` must outlive the result. */
CelRun variables_bind(Arena *arena, Facts *facts);

typedef enum VariableTrait {
    VARIABLE_ANY,
    VARIABLE_CHANGING,    /* with time or history, for one and the same action */
    VARIABLE_HISTORY,     /* those of them that tell of earlier actions */
    VARIABLE_PLACEHOLDER, /* only a SentinelGate server has a value for it */
    VARIABLE_PATH,
    VARIABLE_NAME,
    VARIABLE_HOST, /* it may hold a host's name */
} VariableTrait;

/* The name of a variable with the trait that the program reads, or NULL. */
const char *variables_find_used(const CelProgram *program, VariableTrait trait);

/* The *_functions.c: what the policy language adds to CEL. Their context is a Facts. */

typedef LIST(CelFunction) CelFunctionList;

/* Those about paths, hosts and a call's arguments. */
void matching_functions_add(Arena *arena, CelFunctionList *list);

/* args_match and args_start. */
void argument_functions_add(Arena *arena, CelFunctionList *list);

/* keeps_git_hooks. */
void git_function_add(Arena *arena, CelFunctionList *list);

/* Those whose names start with "session_". */
void history_functions_add(Arena *arena, CelFunctionList *list);
