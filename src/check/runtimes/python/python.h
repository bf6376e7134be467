/* What the files about Python share, and what other readers ask of its manifests. */
#pragma once

#include "check/runtimes/python/lockfile.h"
#include "check/runtimes/quirks.h"

/* A package manager other than pip. Any field after the first four may be NULL. */
typedef struct PythonManager {
    const char *name;
    const char *lockfile;
    const char *install;
    const char *install_locked; /* which leaves the lockfile as it is */
    const char *lock;           /* NULL where installing copes with one that is out of date */
    const char *manifest;       /* its own, which shows it where there is no lockfile */
    const char *table;          /* of pyproject.toml, which does the same */
    const char *settings;       /* its own file in a project */
    const char *version_field;  /* in that file, or else in the table */
} PythonManager;

/* The likeliest to be meant first. Ends with a zeroed row. */
extern const PythonManager python_managers[];

/* The file that pip is to install from, relative to the part; or the empty string. */
Str python_requirements_file(const ProjectPart *part);

/* Whether the part requires the package, to run or to build. `package` is in normal form. */
bool python_mentions(const ProjectPart *part, const char *package);

/* The direct dependencies that a plain install with `manager` brings on every machine: none with an
 * environment marker, and no extras. For pip they are those of requirements.txt, if there is one.
 */
DependencyList python_packages_read(const ProjectPart *part, Str manager);

/* A direct dependency, with what decides whether and how it is installed. */
typedef struct Wanted {
    Dependency dependency;
    StrList extras;
    Str marker;
    bool is_doubtful; /* the package itself asks for it, but its requirements file may not */
} Wanted;

typedef LIST(Wanted) WantedList;

/* As python_packages_read, but with those under a marker too. `lists_itself` is set to whether
 * pip's requirements include the project. */
WantedList python_wanted_read(const ProjectPart *part, Str manager, bool *lists_itself);

/* The `details` of a package set. */
typedef struct PythonSet {
    const PythonManager *manager; /* NULL for pip */
    Str manifest;
    Str requirements; /* as python_requirements_file gives it */
    bool is_installable;
    bool lists_itself; /* in those requirements */
    bool has_lockfile;
    WantedList wanted;
    PythonLock lock;
    StrList groups;           /* that a plain install brings... */
    bool are_groups_left_out; /* ...or that it does not */
    const Value *pyproject;
    const Value *settings; /* the manager's own file in the project, or NULL */

    struct Destination *destination; /* added by python_gather_installation */

    /* Added by python_imply. */
    const struct Interpreter *interpreter;
    const struct Interpreter *successor; /* that a fix puts in its place, or NULL */
    FindingList misfits;                 /* packages that are not made for this system */
} PythonSet;

/* The part's pyproject.toml, or NULL. */
const Value *python_pyproject(const ProjectPart *part);

/* As written, or the empty string. `source` is set to its place. */
Str python_project_name(const ProjectPart *part, Source *source);

/* Whether [build-system] requires one of the space-separated packages. */
bool python_builds_with(const ProjectPart *part, const char *packages);

/* The dialects judge interpreters, whose versions have at most three numbers and nothing more. */
bool python_is_comparable(Str version);

/* Declares what it takes to compile the project's own extension modules. */
void python_extensions_read(const ProjectPart *part);

/* Adds what the dependencies need of this machine and of its Python. */
void python_imply(ToolchainFacts *facts, NeedList *needs);

bool python_gather_installation(const CheckContext *check, const PackageSet *set,
                                Installation *installation);

extern const Quirks python_quirks[];
