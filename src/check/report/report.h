/* A check's result in each output format. Text from the project stays inert in all of them. */
#pragma once

#include "check/check.h"
#include "formats/json_writer.h"
#include "integrations/council/council.h"

typedef struct Report {
    const CheckResult *result;
    const Council *council; /* NULL unless asked for; shown even when quiet */
    bool is_quiet;          /* problems only, and nothing at all when there are none */
    bool is_verbose;        /* text and Markdown: each finding apart, with all that it holds */
    bool uses_colour;       /* the text format only */
    StrList plan_arguments; /* that make `plan` look at the same project in the same way */
} Report;

Str report_text(Arena *arena, const Report *report);
Str report_markdown(Arena *arena, const Report *report);
Str report_json(Arena *arena, const Report *report);
Str report_github(Arena *arena, const Report *report);

/* The parts of the JSON report that a plan repeats: which finding it is, and which project. */
void report_json_identity(JsonWriter *json, const CheckResult *result, const Finding *finding);
void report_json_project(JsonWriter *json, const Project *project);
