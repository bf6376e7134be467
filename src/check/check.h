/* The whole check: read the project, gather facts, judge them. */
#pragma once

#include "check/finding.h"
#include "check/project/project.h"
#include "check/remedies/writer.h"
#include "platform/host.h"
#include "platform/process.h"

typedef struct CheckOptions {
    Str folder; /* absolute */
    Environment tool_flags;
    bool is_thorough;
    Way way;
    bool is_for_script;        /* as writer_create takes it */
    ProcessProgress *progress; /* may be NULL */
    void *progress_context;
} CheckOptions;

typedef struct CheckResult {
    Project project;
    FindingList findings; /* worst first */
    size_t silenced;      /* by the project's settings, and not among `findings` */
    Writer writer;        /* of their fixes */
    Status verdict;       /* the worst status */
} CheckResult;

/* Fails only when the folder cannot be read; anything else that goes wrong is a finding. */
bool check_run(Arena *arena, const Host *host, const CheckOptions *options, CheckResult *result,
               Error *error);

size_t check_count(const CheckResult *result, Status status);
