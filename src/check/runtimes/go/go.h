/* What the files about Go share. */
#pragma once

#include "check/runtimes/quirks.h"

extern const Quirks go_quirks[];

/* What `go env` would say, without the telemetry files that running it writes. */
Str go_setting(Arena *arena, const Host *host, const char *name);

/* The command that changes a setting, in the place where it is made. */
Remedy go_set(const ToolchainFacts *facts, const char *name, const char *value);

void go_follow_toolchain_setting(ToolchainFacts *facts);

/* Declares what a module's packages need whether or not cgo is on, and notes the rest. */
void cgo_read(const ProjectPart *part);

/* Adds the rest, where go will turn cgo on. */
void cgo_imply(ToolchainFacts *facts, NeedList *needs);

/* Finds a module that cannot do without cgo while it is turned off. */
void cgo_judge(const ToolchainFacts *facts, FindingList *findings);
