/* What a README, a CI job or an image calls a runtime. */
#pragma once

#include "catalog/runtimes.h"

/* The runtime that `word` names, in any case: "Node.js", "golang", "eclipse-temurin". Or NULL. */
const Runtime *runtime_mentioned(Str word);

/* Whether its new releases build what the old ones did, so that none is too new. */
bool runtime_keeps_compatibility(const Runtime *runtime);
