/* Where a run keeps its things when there is no home, or it cannot be written: a folder of this
 * user's among the temporary files. */
#pragma once

#include "platform/host.h"

/* Its path, whether it exists or not. */
Str spare_folder_path(Arena *arena, const Host *host);

/* Creates it if need be. One that others could change is an error. */
bool spare_folder_claim(Arena *arena, const Host *host, Str *path, Error *error);
