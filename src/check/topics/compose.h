/* The files and variables that compose cannot start without. */
#pragma once

#include "check/context.h"

typedef struct ComposeFacts ComposeFacts;

ComposeFacts *compose_gather(const CheckContext *check);
void compose_judge(const CheckContext *check, const ComposeFacts *facts, FindingList *findings);
