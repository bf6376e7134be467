/* The judging of one folder's variables. */
#pragma once

#include "check/topics/env_exposure.h"
#include "check/topics/variables/essential.h"

typedef struct Judge {
    const CheckContext *check;
    Arena *arena;
    EnvScope scope;
    const ExposureFacts *exposure;
    FindingList *findings;
    Map *reported; /* members of a workspace share the root's files and the environment */
    Map needs_by_name;
    Essentials essentials;
    const Need **open_choices; /* essentials_open_choice, for each of provider_kinds */
    Map copies;                /* the remedies that bring each example's keys over, by its path */
    Map created;               /* the files that those make */
} Judge;

/* Reports the keys of one file that are set nowhere. */
void variables_report_missing(Judge *judge, NeedSelection missing);

/* Reports that none of a choice's keys is set. It follows the folder's missing keys. */
void variables_report_choice(const Judge *judge, const Choice *choice, const Need *first);

/* Asks a person to do `action` with the names in a file. */
Remedy variables_tell(const Judge *judge, const char *action, StrList names, Str file);

/* A hint that says why each of the names is essential. */
Str variables_explain(const Judge *judge, StrList names);
