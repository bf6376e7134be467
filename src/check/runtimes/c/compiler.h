/* The tools "cc" and "c++", which any language may need: what stands for them on each system, and
 * whether the one that is there can build a program. They are judged by their files, never run. */
#pragma once

#include "check/runtimes/quirks.h"

/* What a need of either may have as its `details`. */
typedef struct LanguageStandard {
    Str name;      /* "C++23" */
    int gcc_since; /* the first major versions that accept it */
    int clang_since;
} LanguageStandard;

extern const Quirks compiler_quirks[];
