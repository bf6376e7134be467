/* A plan: the remedies of all findings, in order and each once. */
#pragma once

#include "check/check.h"

typedef const Finding *FindingPointer;

typedef struct Step {
    Stage stage;
    RemedyList remedies;
    LIST(FindingPointer) reasons; /* never empty */
} Step;

typedef LIST(Step) StepList;

typedef struct Plan {
    const CheckResult *result; /* of a check for a script */
    StepList steps;
    StepList manual;  /* what only a person can do */
    StrList left_out; /* the subjects of optional findings */
    Str last_check;   /* the command that it ends with */
} Plan;

Plan plan_make(Arena *arena, const CheckResult *result, bool with_optional, Str last_check);

/* "system-packages", and "System packages". */
const char *stage_name(Stage stage);
const char *stage_title(Stage stage);

/* Whether one of its commands downloads an installer and runs it. */
bool step_runs_download(const Step *step);

/* In POSIX sh, or PowerShell on Windows, to be sourced. Text from the project stays inert. */
Str plan_script(Arena *arena, const Plan *plan);

/* Fields may be added to this shape, never renamed. */
Str plan_json(Arena *arena, const Plan *plan);
