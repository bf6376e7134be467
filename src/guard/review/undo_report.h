/* What `undo` says of its plan, before and after carrying it out. */
#pragma once

#include "guard/review/past_runs.h"
#include "guard/undo/plan.h"

/* How much of an id is shown. */
enum { UNDO_SHORT_ID = 8 };

/* The run, and what taking the steps will do. */
Str undo_report_plan(const UndoPlan *plan, const Host *host, const PastRun *past,
                     size_t most_lines);

/* The paths that are left alone, and why; empty when there are none. */
Str undo_report_obstacles(const UndoPlan *plan, const Host *host, size_t most_lines);

/* Both for programs. `undo_id` is empty when nothing was replaced. */
Str undo_report_json(const UndoPlan *plan, bool is_carried_out, Str undo_id);
