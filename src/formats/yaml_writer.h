/* Users' text inside the YAML that we print for them. */
#pragma once

#include "base/str.h"

/* A scalar that is read back as this text, also inside [ ]. The text must be UTF-8. */
Str yaml_quote(Arena *arena, Str text);

/* "[a, b]" */
Str yaml_flow_list(Arena *arena, StrList texts);
