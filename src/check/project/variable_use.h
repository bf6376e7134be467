/* The part of a need that only environment variables have. It may be left zeroed. */
#pragma once

#include "base/str.h"

/* How the project's code takes a variable. Where two places differ, the later constant counts. */
typedef enum Reliance {
    RELIANCE_UNKNOWN,
    RELIANCE_IN_FUNCTION, /* some function fails without it */
    RELIANCE_IN_MODULE,   /* some file fails to load */
    RELIANCE_TESTED,      /* it asks whether it is set, and carries on */
    RELIANCE_DEFAULTED,
    RELIANCE_AT_START, /* the entry point or the settings fail */
    RELIANCE_ASSIGNED, /* the code sets it itself */
} Reliance;

typedef struct VariableRead {
    Str name;
    Reliance reliance;
    bool takes_blank; /* it fails only while the variable is unset */
    Str file;
    int line;
} VariableRead;

typedef LIST(VariableRead) VariableReadList;

typedef struct VariableUse {
    bool may_be_empty;
    bool may_be_unset;             /* the example's comments call it optional... */
    bool is_conditional;           /* ...or say that only some users need it... */
    bool is_called_required;       /* ...or that all do */
    const struct EnvFile *example; /* that lists it; NULL when something else asks */
    VariableRead read;             /* the one that counts */
} VariableUse;
