/* An entry of the log as other programs get it, whatever the format. */
#pragma once

#include "guard/audit/reader.h"

typedef struct Cell {
    const char *name;
    Str text;
    enum { CELL_TEXT, CELL_JSON, CELL_BOOLEAN } kind;
} Cell;

typedef struct Row {
    Cell cells[16];
} Row;

Row row_of(Arena *arena, const AuditRecord *record);

/* The entry's record, or one that tells of its gap. */
AuditRecord row_record(Arena *arena, const AuditEntry *entry);
