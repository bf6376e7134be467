/* Where policy files are looked for. The files named need not exist. */
#pragma once

#include "platform/host.h"

/* policy.yaml in our config folder; empty when there is no home. */
Str policy_config_file(Arena *arena, const Host *host);

/* The places for the user's policy. The first that exists counts. */
StrList policy_user_files(Arena *arena, const Host *host);

/* The machine's own policy, below which no other can go. Empty on Windows, where any user could
 * make the folder. */
Str policy_floor_file(const Host *host);

/* The places for a project's policies: the folder, and those above it in the same git repository.
 * All that exist count. */
StrList policy_project_files(Arena *arena, Str folder);
