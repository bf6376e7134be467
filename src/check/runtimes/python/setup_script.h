/* The literals of a setup.py, which is never run. A name may be assigned as a keyword, a key or a
 * variable. One other variable may stand between it and its value; anything computed is left alone.
 */
#pragma once

#include "base/str.h"

typedef struct SetupLiteral {
    Str text;
    int line;
} SetupLiteral;

typedef LIST(SetupLiteral) SetupLiteralList;

bool setup_script_string(Str script, const char *name, SetupLiteral *string);

/* The items of the first list or tuple, where they are all plain strings. */
SetupLiteralList setup_script_list(Arena *arena, Str script, const char *name);
