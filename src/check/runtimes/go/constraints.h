/* Which files a build takes, as `go help buildconstraint` has it. */
#pragma once

#include "platform/host.h"

typedef struct GoTarget {
    Str system;    /* GOOS */
    Str processor; /* GOARCH */
    StrList tags;  /* of -tags in GOFLAGS */
    bool has_cgo;
} GoTarget;

/* This machine, without cgo. */
GoTarget go_target(Arena *arena, const Host *host);

/* Whether a file of this name is built: neither hidden, a test, nor for another system. */
bool go_name_holds(const GoTarget *target, Str name);

/* What follows `//go:build`. What is malformed does not hold. */
bool go_expression_holds(const GoTarget *target, Str expression);

/* The older form, "linux,amd64 !cgo", which #cgo lines have too. An empty one holds. */
bool go_options_hold(const GoTarget *target, Str options);
