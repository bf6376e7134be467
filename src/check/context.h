/* What every topic of a check works from.
 *
 * A topic has two steps. `gather` turns needs into facts: it reads the machine and may start
 * probes, whose callbacks complete the facts. `judge` runs after all probes have ended, does no
 * I/O, and adds findings.
 */
#pragma once

#include "check/finding.h"
#include "check/project/project.h"
#include "check/remedies/writer.h"
#include "platform/process.h"
#include "programs/locate.h"

typedef struct CheckContext {
    Arena *arena;
    const Host *host;
    const Project *project;
    ProcessPool *probes;
    Locator *locator; /* the only one: it knows which files are not safe to run */
    const Writer *writer;
    bool is_thorough; /* run every tool rather than reading its metadata */
} CheckContext;

/* A project file's path as one word of a remedy. */
Str check_quote_file(const CheckContext *check, Str file);

/* Opens a project file in the user's editor, at `line` if that is not 0. */
Remedy check_edit(const CheckContext *check, Stage stage, Str file, int line);

/* Keeping a project's own files from being executed. A locator for which nothing in the project's
 * checkout is safe to run. `flags` may be NULL. */
Locator *checkout_locator(Arena *arena, const Host *host, const Environment *flags,
                          const Project *project);
