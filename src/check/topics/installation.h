/* How far one package set is installed, in terms that every language shares. */
#pragma once

#include "check/context.h"

/* A dependency that is looked for, and what was found. */
typedef struct Installed {
    const Dependency *dependency;
    bool is_present;
    Str version; /* empty when it cannot be compared */
} Installed;

/* A browser that a dependency drives, and downloads apart from itself. */
typedef struct AbsentBrowser {
    const Dependency *dependency;
    const char *title; /* of the dependency: "Playwright" */
    Str cache;         /* where it was looked for */
    RemedyList download;
} AbsentBrowser;

typedef struct Installation Installation;

struct Installation {
    const PackageSet *set;
    Str place;        /* "node_modules", ".venv": the subject of its findings */
    const char *noun; /* what to call it where its name does not say: "virtualenv"; or NULL */
    bool exists;
    LIST(Installed) packages;
    RemedyList install; /* what completes it */
    Str misfit;         /* how it was built for another interpreter, to follow its name; or empty */
    RemedyList rebuild; /* what mends that */
    bool is_foreign;    /* the misfit is with the system, not the interpreter */

    /* Any of these may be left empty. */
    StrList stale;    /* "name version" of what the lockfile has in other versions only */
    Source lockfile;  /* where it has the first of those */
    Str unwritable;   /* a folder of it that this user may not write to, relative to the root */
    bool is_anothers; /* that folder's owner may */
    bool is_tracked;  /* by git, so that only a person may change it */
    LIST(AbsentBrowser) absent_browsers;
    Str wanted_by; /* a file that asks for it even where the set has no dependencies */
    /* Writes the fixes above, where they depend on the runtime that `earlier` fixes will leave. */
    void (*write_fixes)(const CheckContext *check, FindingList earlier, Installation *installation);
};

void installation_judge(const CheckContext *check, Installation *installation,
                        FindingList *findings);
