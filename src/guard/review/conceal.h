/* Taking known secrets out of what is about to be shown. It comes before any layout, which could
 * cut a secret in two or escape it. */
#pragma once

#include "guard/review/review.h"
#include "guard/secrets/telltales.h"

/* Its paths are then only for show. The list of changes that it had before stays as it was. */
void conceal_in_review(const Telltales *telltales, Review *review);

/* Each by the secrets of its own project. */
void conceal_in_runs(Arena *arena, const Host *host, PastRunList runs);
