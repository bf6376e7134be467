/* Environment variables: are they set, and are the files that hold them kept out of git? */
#pragma once

#include "check/context.h"

typedef struct VariableFacts VariableFacts;

VariableFacts *variables_gather(const CheckContext *check);

void variables_judge(const CheckContext *check, const VariableFacts *facts, FindingList *findings);
