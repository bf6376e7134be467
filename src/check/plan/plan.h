/* A plan: the remedies of all findings, in order and each once. */
#pragma once

#include "check/check.h"
#include "check/report/grouping.h"

typedef struct Step {
    size_t index; /* in its list */
    Stage stage;
    RemedyList remedies;
    FindingSelection reasons; /* that it serves; never empty */
} Step;

typedef LIST(Step *) StepList;

typedef struct Plan {
    const CheckResult *result; /* of a check for a script */
    StepList steps;            /* by stage */
    StepList manual;           /* what only a person can do */
    StrList left_out;          /* the subjects of optional findings that a script could mend */
    Str last_check;            /* the command that it ends with */
} Plan;

Plan plan_make(Arena *arena, const CheckResult *result, bool with_optional, Str last_check);

/* As JSON has it: "system-packages". */
const char *stage_name(Stage stage);

/* What it is for and which files ask, a line for each cause. Raw text; never empty. */
StrList step_purposes(Arena *arena, const Project *project, const Step *step);

/* Whether one of its commands downloads an installer and runs it. */
bool step_runs_download(const Step *step);

/* In POSIX sh, or PowerShell on Windows, to be sourced. Text from the project stays inert. */
Str plan_script(Arena *arena, const Plan *plan);

/* Fields may be added to this shape, never renamed. */
Str plan_json(Arena *arena, const Plan *plan);
