/* Ports: are those the project binds free, and those it connects to served? */
#pragma once

#include "check/context.h"

typedef struct PortFacts PortFacts;

PortFacts *ports_gather(const CheckContext *check);

/* It follows compose_judge, whose findings say whether Compose can start a service. */
void ports_judge(const CheckContext *check, const PortFacts *facts, FindingList *findings);
