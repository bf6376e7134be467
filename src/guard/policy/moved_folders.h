/* Folders that a policy cannot name by their usual places, because a variable has moved them. */
#pragma once

#include "platform/host.h"

/* Each is listed as written, and again with the links above it resolved. One that holds the home is
 * left out. */
StrList moved_cache_folders(Arena *arena, const Host *host);
StrList moved_agent_folders(Arena *arena, const Host *host);
