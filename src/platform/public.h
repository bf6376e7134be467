/* Files that every user can read and only their owner can change. */
#pragma once

#include "base/str.h"

/* Never on Windows, where a process does not become another user's. */
bool public_user_is_root(void);

/* Whether the folder and all those above it are open to every user. */
bool public_can_enter(Arena *arena, Str folder);

/* Creates one folder, or finds that it is there, this user's and no one else's to change. */
bool public_folder_claim(Arena *arena, Str path);

/* Lets every user read a file, and enter the folders from its own up to `top`, whatever the umask.
 */
bool public_share(Arena *arena, Str top, Str file);
