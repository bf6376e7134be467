/* How much of each log, and of its gaps, one destination has accepted. It is a JSON file. */
#pragma once

#include "guard/audit/reader.h"

typedef struct CursorPlace {
    Str log; /* as in LogOrigin */
    AuditMark mark;
} CursorPlace;

/* Set the first, and zero the rest. */
typedef struct ExportCursor {
    Arena *arena;
    LIST(CursorPlace) places;
    AuditGapList gaps;
    int64_t since_us; /* what --since meant to the first export; 0 if unknown */
} ExportCursor;

/* One that a later release wrote is an error. */
bool cursor_decode(ExportCursor *cursor, Str text, Error *error);

/* `destination` is only for a person who opens the file. */
Str cursor_encode(Arena *arena, const ExportCursor *cursor, Str destination);

/* Has a new reader begin where the cursor stands, and look as far back as the first one did. */
void cursor_apply(const ExportCursor *cursor, AuditReader *reader);

/* The cursor must not outlast the arena of the reader that gave the entry. */
void cursor_move_past(ExportCursor *cursor, const AuditEntry *entry);
