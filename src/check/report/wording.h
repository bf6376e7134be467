/* The phrases that the output formats share. All are raw text. */
#pragma once

#include "check/check.h"
#include "check/report/grouping.h"

/* "ENV-001", by the finding's place in the result. */
Str wording_id(Arena *arena, const CheckResult *result, const Finding *finding);

/* "READY WITH WARNINGS" */
const char *wording_verdict(Status verdict);

/* "Node.js", for one of a project's types. */
Str wording_type(Arena *arena, Str type);

/* "Node.js", "Multi (Node.js, Docker)" or "None found". */
Str wording_project_type(Arena *arena, const Project *project);

/* "native, because compose holds only the project's services". Empty where there is one way. */
Str wording_way(Arena *arena, const Project *project);

/* What follows the message in brackets: its note or "package.json:7". May be empty. */
Str wording_aside(Arena *arena, const Finding *finding);

/* "1 blocking, 2 warnings, 4 passed" */
Str wording_tally(Arena *arena, const CheckResult *result);

/* "/usr/bin/node, tier 6: PATH", for a finding with a path. */
Str wording_place(Arena *arena, const Finding *finding);

/* Where to find the fixes that an entry has no room for. */
Str wording_unadvised(Arena *arena, const Entry *entry);

typedef struct Instruction {
    Str text;
    bool is_command; /* otherwise a sentence for a person */
} Instruction;

typedef LIST(Instruction) InstructionList;

InstructionList wording_instructions(const Writer *writer, RemedyList fix);
