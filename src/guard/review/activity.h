/* What the log has of one run, summed up. */
#pragma once

#include "guard/audit/reader.h"
#include "guard/review/commands.h"
#include "guard/review/tally.h"
#include "guard/undo/changes.h"

/* The gravest first. */
typedef enum Verdict {
    VERDICT_DENIED,
    VERDICT_REFUSED,  /* by a person, or by their silence */
    VERDICT_OBSERVED, /* it went ahead only because the run observed */
    VERDICT_APPROVED,
    VERDICT_ASKED, /* and no answer is known */
    VERDICT_COUNT,
} Verdict;

/* What one rule objected to, with one result. */
typedef struct Objection {
    Str rule;
    size_t count;
    Tally targets;
    Tally answers;
} Objection;

typedef LIST(Objection) ObjectionList;

typedef struct Activity {
    RunCommands commands;
    Tally hosts; /* and sockets, of connections that went ahead */
    Tally tools; /* that are not about a file, command or host */
    ObjectionList objections[VERDICT_COUNT];
    AuditGapList gaps;
    bool has_kernel_records;

    /* The last thing that was allowed to happen to each path, in place of a store. A file that was
     * written counts as changed, be it new, the same as before, or not written after all. */
    ChangeList files;
} Activity;

/* Failures to read are left in the reader. */
Activity activity_read(AuditReader *reader, Str agent_id, bool wants_files);

/* "denied", "refused", "observed", "approved" or "asked". */
const char *verdict_name(Verdict verdict);
