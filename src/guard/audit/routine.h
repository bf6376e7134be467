/* Which records are an import or the use of a cache: many, and seldom of interest. */
#pragma once

#include "guard/audit/record.h"
#include "guard/undo/scope.h"

typedef enum Routine { ROUTINE_NONE, ROUTINE_IMPORT, ROUTINE_CACHE, ROUTINE_COUNT } Routine;

/* Never for what was not plainly allowed, nor for what a model asked for or a tool did. `scope` is
 * that of the record's run. */
Routine routine_of(Arena *scratch, const Scope *scope, const AuditRecord *record);
