/* Changed files in as many lines as there is room for, grouped by folder. */
#pragma once

#include "guard/review/bearings.h"
#include "guard/review/sections.h"

/* What cannot be undone, the project's files, those outside it, and tools' routine. Each kind of
 * change in each of those has a line, even past `most_lines`; with ALL_LINES each change has. The
 * changes may be in any order. There is no section when there is no change. */
SectionList files_sections(Arena *arena, ChangeList changes, Bearings bearings, size_t most_lines);

/* "created", "changed", "moved" or "deleted". */
const char *change_kind_name(ChangeKind kind);
