/* Whether a confined run's Python and Node hooks may leave plain file actions to the kernel. */
#pragma once

#include "guard/policy/policy.h"

/* Whether some rule could lose its effect if they did: it reads the time or the history, tells
 * their file actions from the kernel's, or is `default: deny`. In doubt it could. */
bool policy_needs_hook_view(const Policy *policy, const Host *host);
