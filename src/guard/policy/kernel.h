/* What a policy means for the actions that the kernel's supervisor reports. */
#pragma once

#include "guard/policy/rules.h"
#include "guard/policy/variables.h"

typedef enum ActionKind {
    KIND_READ = 1 << 0,
    KIND_WRITE = 1 << 1,
    KIND_DELETE = 1 << 2,
    KIND_COMMAND = 1 << 3,
    KIND_CONNECTION = 1 << 4,
    KIND_FILES = KIND_READ | KIND_WRITE | KIND_DELETE,
    KIND_ALL = KIND_FILES | KIND_COMMAND | KIND_CONNECTION,
} ActionKind;

ActionKind action_kind(const Action *action);

/* The kinds of a program's own actions, as `source` reports them, for which the rule could hold.
 * A kind is left out only when it certainly cannot. An empty `name` stands for any. */
unsigned rule_possible_kinds(Arena *scratch, const RunContext *run_context, const Rule *rule,
                             Str source, Str name);

/* Whether a program needs to read the file just to start, so that `default: deny` spares it. */
bool kernel_is_baseline(const Action *action);
