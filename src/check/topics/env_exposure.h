/* Whether the files that hold secrets are kept out of git. */
#pragma once

#include "check/context.h"

typedef struct ExposureFacts ExposureFacts;

/* Runs git only if there is such a file. */
ExposureFacts *env_exposure_gather(const CheckContext *check);

void env_exposure_judge(const CheckContext *check, const ExposureFacts *facts,
                        FindingList *findings);

/* Whether git tracks the private .env file at `path`, or could not say. */
bool env_exposure_may_be_tracked(const ExposureFacts *facts, Str path);
