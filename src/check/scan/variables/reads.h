/* What one file of source code does with environment variables. */
#pragma once

#include "base/map.h"
#include "check/scan/evidence.h"

typedef struct ReadingPlace {
    const Map *listed; /* the names that the project's examples list */
    bool is_central;   /* the program starts in this file, or takes its settings from it */
} ReadingPlace;

/* The reads that say something about their variable. They have lines but no file yet, and may point
 * into the text. */
VariableReadList variable_reads_examine(Arena *arena, const SourceText *source, ReadingPlace place);

/* A step of that: the fields of a schema that the file holds the environment against. */
void variable_schema_examine(Arena *arena, const SourceText *source, ReadingPlace place,
                             VariableReadList *reads);
