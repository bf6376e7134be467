/* Whether git tracks or ignores some files. Git itself is asked, so that every index format and
 * every source of ignore rules counts, but it may run no hook, take no lock and fetch nothing. */
#pragma once

#include "platform/process.h"
#include "programs/locate.h"

typedef enum Tracking {
    TRACKING_UNKNOWN,
    TRACKING_TRACKED,
    TRACKING_UNTRACKED, /* and not ignored */
    TRACKING_IGNORED,
} Tracking;

/* Starts git on `paths`, which are relative to the absolute `work_tree`. NULL without a git. */
const Process *git_tracking_start(Arena *arena, const Host *host, Locator *locator,
                                  ProcessPool *pool, Str work_tree, StrList paths,
                                  void (*on_finish)(const Process *, void *), void *context);

/* The answer for one of those paths, once the process (which may be NULL) has finished. */
Tracking git_tracking_of(const Process *process, Str path);

/* What upstream has of one tracked file. `git diff` would run the repository's filters. */
typedef struct UpstreamCopy {
    const Process *committed; /* its text at HEAD */
    const Process *unpushed;  /* a commit that changes it and that no remote has */
} UpstreamCopy;

/* Starts asking, with the git and the guards of `tracking`, from git_tracking_start. */
const UpstreamCopy *git_upstream_start(Arena *arena, ProcessPool *pool, const Process *tracking,
                                       Str work_tree, Str path);

/* Whether a remote has the file with just this text. `copy` may be NULL. */
bool git_upstream_has(Arena *arena, const UpstreamCopy *copy, Str text);

/* Whether git gave no answer because the repository belongs to another user. */
bool git_tracking_distrusts_owner(const Process *process);

/* The probe_environment, with the guards that git needs besides. */
Environment git_environment(Arena *arena, const Host *host, Locator *locator);
