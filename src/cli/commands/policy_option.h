/* The --policy option, which `run`, `policy lint` and `policy test` share. */
#pragma once

#include "cli/command.h"

#define POLICY_OPTION                                                                            \
    {                                                                                            \
        "policy", "FILE", .help = "Use this file, or a preset such as workspace, as your policy" \
    }

/* A typed file or preset, as PolicyOptions wants it. A file of a preset's name comes first, with a
 * notice. It fails only for what looks like a mistyped preset. */
bool policy_find_typed(const Invocation *invocation, Str typed, Str *policy, Error *error);

/* The same for the option's value. Without the option, `*policy` is left alone. */
bool policy_option(const Invocation *invocation, Str *policy, Error *error);
