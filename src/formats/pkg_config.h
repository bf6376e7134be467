/* The .pc files of pkg-config. Like pkg-config, this skips any line that it does not understand. */
#pragma once

#include "base/str.h"

typedef struct PkgConfigModule {
    Str version;      /* empty where it is not given, or not plain to see */
    StrList required; /* the modules of Requires and Requires.private, without their versions */
} PkgConfigModule;

PkgConfigModule pkg_config_parse(Arena *arena, Str text);
