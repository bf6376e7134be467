/* A program that we start, as plain data, and the changes that make its environment. */
#pragma once

#include "platform/host.h"

typedef struct ChildCommand {
    Str program;   /* an absolute path */
    StrList words; /* its name first */
    Environment environment;
    uint64_t mark; /* of mark.h, or 0 */
} ChildCommand;

/* How a value meets the one that is inherited. */
typedef enum Merge {
    MERGE_REPLACE,
    MERGE_REPLACE_IF_SET,
    MERGE_PATH_FIRST,
    MERGE_PATH_LAST,
    MERGE_OPTION_LAST,
    MERGE_REMOVE,
} Merge;

typedef struct ChildVariable {
    const char *name;
    Str value;
    Merge merge;
} ChildVariable;

typedef LIST(ChildVariable) ChildVariableList;

/* A copy of `parent` with the variables applied in order. Applying them again changes nothing. */
Environment child_environment(Arena *arena, const Host *host, const Environment *parent,
                              ChildVariableList variables);

/* A command's last component in lower case, without an extension that Windows adds to programs. */
Str program_name(Arena *arena, Str command);
