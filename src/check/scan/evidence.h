/* What one file says about the programs a project runs. */
#pragma once

#include "check/project/need.h"
#include "platform/host.h"

typedef enum Language {
    LANGUAGE_NONE,
    LANGUAGE_PYTHON,
    LANGUAGE_JAVASCRIPT, /* TypeScript too */
    LANGUAGE_GO,
    LANGUAGE_RUST,
    LANGUAGE_RUBY,
    LANGUAGE_SHELL,
    LANGUAGE_PROSE,
    LANGUAGE_COUNT,
} Language;

typedef enum Strength {
    STRENGTH_NONE,
    STRENGTH_WEAK,   /* the project may well work without the program */
    STRENGTH_STRONG, /* it does not */
} Strength;

/* In the order in which a report prefers to cite them. */
typedef enum EvidenceKind {
    EVIDENCE_LOOK_UP,
    EVIDENCE_CALL,
    EVIDENCE_PROSE,
    EVIDENCE_MAINTENANCE,
} EvidenceKind;

typedef struct Evidence {
    Str program;
    Source source;
    Strength strength;
    EvidenceKind kind;
    StrList alternatives; /* where either will do: `a or b`, an `elif` chain, a loop that stops at
                             one */
    bool is_central;      /* the root README asks for the program, or an entry point needs it */
} Evidence;

typedef LIST(Evidence) EvidenceList;

typedef struct SourceText {
    Str text;
    Language language;
    Os os; /* that the project is to run on */
    Str project_name;
} SourceText;

static inline Strength strength_weaker(Strength left, Strength right)
{
    return left < right ? left : right;
}

static inline Strength strength_if(bool is_strong)
{
    return is_strong ? STRENGTH_STRONG : STRENGTH_WEAK;
}

/* A quick first look that spares nearly all files the lexer. False when the text cannot hold
 * evidence, or was not written by a person. */
bool screen_passes(Language language, Str text);

bool screen_is_written_by_hand(Language language, Str text);

/* Where the first of a few `parts`, which end in NULL, starts; or STR_NOT_FOUND. */
size_t screen_find(Str text, const char *const *parts);

/* The programs that one file of source code runs or looks for. The evidence has lines but no file
 * yet, and may point into the text. */
EvidenceList code_examine(Arena *arena, const SourceText *source);

/* The programs that a README or guide asks its reader to have: "requires pandoc", "make sure you
 * have ffmpeg installed", or an item under "Prerequisites". The evidence has lines but no file yet,
 * and may point into the text. */
EvidenceList prose_examine(Arena *arena, const SourceText *source);
