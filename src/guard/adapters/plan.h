/* What an adapter is told of a run, and what it gives back. Both are plain data: the session reads
 * a plan and carries it out, and nothing else changes the session. */
#pragma once

#include "guard/adapters/arguments.h"
#include "guard/gate/link.h"
#include "platform/child_command.h"
#include "platform/store.h"

typedef struct AgentRun {
    Arena *arena;
    const Host *host;
    AgentCommand command; /* as earlier plans have left it */
    Str program;          /* the file that the command starts */
    Str hook_program;     /* this program's absolute path; see hook_check_system */
    bool uses_user_hooks;
    bool is_confined;
    bool may_ask;     /* a rule may want approval */
    int wait_seconds; /* that a person then has */
    FailMode fail_mode;
    Str id;
    Str key;

    /* Known once the gate has started. */
    Str address;
    Environment environment; /* the child's, as earlier plans have left it */
    Str temporary_folder;    /* goes when the run ends */
    Str notes_folder;        /* for what must be undone; it outlasts a kill */
} AgentRun;

typedef struct PlannedFile {
    Str path; /* in the run's temporary folder */
    Str text;
    bool is_program;
} PlannedFile;

typedef LIST(PlannedFile) PlannedFileList;
typedef LIST(FolderLock) FolderLockList;

/* Its warnings and locks count even when making it has failed. */
typedef struct RunPlan {
    Arena *arena;
    AgentCommand command;        /* takes the place of the run's */
    Str coverage;                /* what is guarded, as a phrase; empty leaves that as it was */
    ChildVariableList variables; /* applied after the usual ones, and those of earlier plans */
    bool has_prompt;             /* in which the agent may put a question to its user */
    StrList protected_paths;     /* from writing; only before the gate starts */
    /* Where the agent's own sandbox mounts something, making an empty file or folder for it. */
    StrList mount_points;
    PlannedFileList files; /* to write before the child starts */
    StrList warnings;
    FolderLockList locks; /* taken on what other runs share, and held until this one ends */
} RunPlan;

/* A plan that changes nothing. */
RunPlan plan_begin(const AgentRun *run);

/* Puts an argument before the user's, and after those that were put there earlier. */
void plan_add_argument(RunPlan *plan, Str word);

void plan_set_variable(RunPlan *plan, const char *name, Str value);
void plan_remove_variable(RunPlan *plan, const char *name);

/* Keeps every source from changing `path`, and returns it. */
Str plan_protect(RunPlan *plan, Str path);

void plan_warn(RunPlan *plan, const char *format, ...) PRINTF_LIKE(2);
