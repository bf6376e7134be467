/* The --way option, which `check`, `plan` and `needs` share. */
#pragma once

#include "check/project/way.h"
#include "cli/command.h"

#define WAY_OPTION                                                           \
    {                                                                        \
        "way", .choices = "native docker",                                   \
               .help = "How the project is to run (default: as it means to)" \
    }

Way way_option(const Invocation *invocation);

/* False, with a notice, when the project has no such way as was asked for. */
bool way_option_is_met(const Invocation *invocation, const Project *project);
