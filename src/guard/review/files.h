/* Changed files in as many lines as there is room for, grouped by folder. */
#pragma once

#include "guard/review/bearings.h"
#include "guard/review/sections.h"

/* Of the changes: what a run did, or what `undo` is about to do. */
typedef enum Tense { TENSE_DONE, TENSE_TO_UNDO } Tense;

/* What cannot be undone, the project's files, those outside it, and tools' routine. Each kind of
 * change in each of those has a line, even past `most_lines`; with ALL_LINES each change has. The
 * changes may be in any order. There is no section when there is no change. */
SectionList files_sections(Arena *arena, ChangeList changes, Bearings bearings, size_t most_lines,
                           Tense tense);

/* "created", "changed", "moved" or "deleted". */
const char *change_kind_name(ChangeKind kind);
