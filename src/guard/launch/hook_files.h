/* The Python and Node hooks, which are embedded in the program, as files. They hold no secret. */
#pragma once

#include "platform/host.h"

#define REALM_MARK "-confined-" /* starts the name of each */

typedef enum HookKind { HOOK_PYTHON, HOOK_NODE } HookKind;

typedef struct HookFiles {
    Str root;
    Str python_folder; /* for PYTHONPATH */
    Str node_folder;
    Str node_hook; /* for --require */

    /* A second copy, next in PYTHONPATH, since Python says nothing of a folder that it cannot read.
     * May be empty. */
    Str reserve_python_folder;
    bool is_public; /* every user can read the reserve and `node_hook` */
    Str realm;      /* ends the folder's name; empty unless the copy is for confined programs */
} HookFiles;

/* Where the hooks are, or would be, below `root`. */
HookFiles hook_files_at(Arena *arena, Str root);

/* The hook's own file in `folder`. */
Str hook_files_path(Arena *arena, HookKind kind, Str folder);

/* Puts one hook in a folder that may be the user's: a different file in its place is an error. */
bool hook_files_write(Arena *arena, HookKind kind, Str folder, Error *error);

/* Removes what hook_files_write wrote, and the folder if that empties it. */
bool hook_files_remove(Arena *arena, HookKind kind, Str folder, Error *error);

/* Fails for a folder that PYTHONPATH cannot name. */
bool hook_files_check_folder(Arena *arena, const Host *host, Str folder, Error *error);

/* The place that hook_files_cache tries first. */
HookFiles hook_files_cache_place(Arena *arena, const Host *host, Str realm);

/* Copies that outlast a run, in a folder named after their contents: in the cache folder, or else
 * in the spare one. The reserve is in the state folder, or for root in the public one. They are
 * compared with the originals and mended. Each realm has copies of its own. */
bool hook_files_cache(Arena *arena, const Host *host, Str realm, HookFiles *files, Error *error);

/* Adds the folders in which the runtimes keep what they compile of those copies. All but the last
 * name is real: a program that may write there may also put a link there. */
void hook_files_add_compiled_folders(Arena *arena, const HookFiles *files, StrList *folders);

/* Writes those copies again if they have gone, as when the cache is cleared during a run. */
void hook_files_restore(const Host *host, const HookFiles *files);

/* In the temporary folder. It may not exist. */
Str hook_files_public_folder(Arena *arena, const Host *host);
