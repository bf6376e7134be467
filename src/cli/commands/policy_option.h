/* The --policy option, which `run` and the `policy` commands share. */
#pragma once

#include "cli/command.h"
#include "guard/policy/policy.h"

#define POLICY_OPTION                                                                            \
    {                                                                                            \
        "policy", "FILE", .help = "Use this file, or a preset such as workspace, as your policy" \
    }

/* A typed file or preset, as PolicyOptions wants it. A file of a preset's name comes first, with a
 * notice. It fails only for what looks like a mistyped preset. */
bool policy_find_typed(const Invocation *invocation, Str typed, Str *policy, Error *error);

/* The same for the option's value. Without the option, `*policy` is left alone. */
bool policy_option(const Invocation *invocation, Str *policy, Error *error);

#define AGENT_OPTION                                                                          \
    {                                                                                         \
        "agent", .list_choices = agent_guarded_names, .help = "The agent that the run starts" \
    }

/* The policies that a run in this folder would have, by --policy and by --agent or --source. */
Policy *policy_load_chosen(const Invocation *invocation, Error *error);

void policy_print_warnings(const Invocation *invocation, const Policy *policy);
