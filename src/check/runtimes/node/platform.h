/* This machine in the words of a package.json's `os`, `cpu` and `libc`. */
#pragma once

#include "check/context.h"
#include "formats/value.h"

Str node_os(const Host *host);  /* "linux", "darwin", "win32" */
Str node_cpu(const Host *host); /* "x64", "arm64"... */
bool node_uses_musl(Arena *arena, const Host *host);

/* The words of such a field, which may be one or a list, separated by spaces. */
Str node_platform_words(Arena *arena, const Value *field);

/* Whether they allow `own`: it is not among those with "!", and is among the others if any. */
bool node_platform_allows(Str words, Str own);

/* Reports a manifest, or a package that cannot be left out, that is not for this machine. */
void node_platform_judge(const CheckContext *check, const PackageSet *set, FindingList *findings);
