/* What the kernel has denied, for those who saw only EACCES: the model after each tool call, and
 * the user at the end. Any thread may call these. */
#pragma once

#include "guard/audit/record.h"

#include <uv.h>

enum { DENIAL_LINES = 8 };

/* Lines past the first few are only counted. */
typedef struct DenialLines {
    Arena arena;
    struct DenialLine {
        Str key;
        Str text;
        uint64_t repeats;
    } lines[DENIAL_LINES];
    size_t count;
    uint64_t left_out;
} DenialLines;

typedef struct Denials {
    uv_mutex_t mutex;
    DenialLines news;    /* a line for each thing denied */
    DenialLines summary; /* a line for each rule and program */
} Denials;

void denials_init(Denials *denials);
void denials_free(Denials *denials);

void denials_add(Denials *denials, Arena *scratch, const AuditRecord *record, Str program);

/* A line about something else that confinement has kept from working. */
void denials_add_remark(Denials *denials, Str line);

/* Lines, each with its line break, about the denials since the last call. */
Str denials_take_news(Denials *denials, Arena *arena);

StrList denials_summary(Denials *denials, Arena *arena);
