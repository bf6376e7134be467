/* Settings that would stop a package manager: unset variables, dead proxies and absent files. */
#pragma once

#include "check/context.h"

typedef struct RegistryFacts RegistryFacts;

RegistryFacts *registries_gather(const CheckContext *check);
void registries_judge(const CheckContext *check, const RegistryFacts *facts, FindingList *findings);
