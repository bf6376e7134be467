/* What a C project's README and installation guide say of its build. */
#pragma once

#include "check/runtimes/c/build.h"

/* The text of both. */
Str guides_text(const Reader *reader);

/* Where `text` first teaches one of the `commands`, which commas separate; or STR_NOT_FOUND. */
size_t guides_rank(Str text, const char *commands);

/* A doubtful need for the newest GCC that they, or an error of the Makefile, ask for. */
void guides_read_compiler(Build *build, Str compiler);
