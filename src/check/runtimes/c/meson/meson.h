/* Following a Meson project. Shared by the files of this folder. */
#pragma once

#include "check/runtimes/c/build.h"

typedef enum MesonType {
    MESON_UNKNOWN,
    MESON_BOOLEAN,
    MESON_STRING,
    MESON_FEATURE,  /* its text is "enabled", "disabled" or "auto" */
    MESON_FINDABLE, /* a dependency or program, whose truth is whether it is found */
    MESON_LIST,     /* an array, a dictionary or a call's arguments */
    MESON_OBJECT,   /* its text is "host_machine", "compiler" or a module's name */
} MesonType;

typedef struct MesonEntry {
    Str key; /* empty where it has only a position */
    const struct MesonValue *value;
} MesonEntry;

typedef LIST(MesonEntry) MesonEntryList;

typedef struct MesonValue {
    MesonType type;
    Truth *truth;
    const Text *text;
    MesonEntryList entries;
} MesonValue;

typedef struct Meson {
    Build *build;
    Logic *logic;
    Arena *arena;
    Str root;
    Str folder;
    Map variables;
    Map options;
    Map provided;     /* the dependencies and programs that subprojects stand in for */
    Truth *done;      /* with the file being followed */
    Truth *continued; /* with the next round of the loop being followed */
} Meson;

/* values.c */

extern const MesonValue meson_unknown;

const MesonValue *meson_new(Meson *meson, MesonValue value);
const MesonValue *meson_boolean(Meson *meson, Truth *truth);
const MesonValue *meson_text(Meson *meson, MesonType type, Str text);
Truth *meson_truth(const MesonValue *value);
Truth *meson_is(Meson *meson, const MesonValue *value, const char *text);

/* The text of a string, or else UNKNOWN. */
Str meson_string(Meson *meson, const MesonValue *value);

/* The same for each item without a key, with lists flattened. None for NULL. */
StrList meson_strings(Meson *meson, const MesonValue *value);

/* NULL where there is no such entry. */
const MesonValue *meson_entry(const MesonValue *list, Str key);

/* meson_unknown where there is none. */
const MesonValue *meson_item(const MesonValue *list, size_t index);

const MesonValue *meson_select(Meson *meson, Truth *when, const MesonValue *then,
                               const MesonValue *otherwise);
const MesonValue *meson_add(Meson *meson, const MesonValue *left, const MesonValue *right);
Truth *meson_equals(Meson *meson, const MesonValue *left, const MesonValue *right);
Truth *meson_contains(Meson *meson, const MesonValue *list, const MesonValue *item);

/* language.c */

void meson_run_file(Meson *meson, Str file);

/* calls.c */

const MesonValue *meson_call(Meson *meson, Str function, const MesonValue *arguments);
const MesonValue *meson_call_method(Meson *meson, const MesonValue *object, Str method,
                                    const MesonValue *arguments);
