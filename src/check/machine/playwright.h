/* The browsers that Playwright keeps in one cache for all its languages. */
#pragma once

#include "platform/host.h"

/* The cache, unless it holds a browser; any one will do, since we cannot tell which a project
 * starts. `core` is the folder of the package playwright-core, which names their revisions, or
 * empty. `chosen` is the setting PLAYWRIGHT_BROWSERS_PATH, which may be relative to `folder`. */
Str playwright_lacking_cache(Arena *arena, const Host *host, Str core, Str chosen, Str folder);
