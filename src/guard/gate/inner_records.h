/* A run inside a confined run cannot write the log, so the outer one does that for it. That run is
 * asked about all that the inner one allows, and needs to hear only of the rest. */
#pragma once

#include "guard/audit/record.h"
#include "guard/gate/gate.h"

/* Begins the reason of a ruling that came from the outer run, which has logged it. */
#define FROM_OUTER_RUN "in the outer run: "

typedef LIST(AuditRecord) RecordBatch;

/* In the inner run. It blocks. */
bool inner_records_send(Arena *arena, const GateConfig *config, RecordBatch records, Error *error);

/* In the outer one, as records of its own. Whatever is not such a record is left out. */
RecordBatch inner_records_read(Arena *arena, const GateConfig *config, const Value *body);
