/* The phrases that the output formats share. All are raw text. */
#pragma once

#include "check/check.h"

/* "ENV-001", by the finding's place in the result. */
Str wording_id(Arena *arena, const CheckResult *result, const Finding *finding);

/* "READY WITH WARNINGS" */
const char *wording_verdict(Status verdict);

/* "Node.js", "Multi (Node.js, Docker)" or "None found". */
Str wording_project_type(Arena *arena, const Project *project);

/* "native, because compose holds only the project's services". Empty where there is one way. */
Str wording_way(Arena *arena, const Project *project);

/* What follows the message in brackets: its note or "package.json:7". May be empty. */
Str wording_aside(Arena *arena, const Finding *finding);

/* "1 blocking, 2 warnings, 4 passed" */
Str wording_tally(Arena *arena, const CheckResult *result);

/* Whether two findings give the very same advice, so that it need be shown only once. */
bool wording_same_advice(const Finding *left, const Finding *right);
