/* Finding the virtualenv that a project would use, and what is installed in it. Nothing in it is
 * run. The dependencies are judged by the one that their manager uses. So is the runtime, or
 * failing that by any under a usual name, which the user can activate. */
#pragma once

#include "check/context.h"

#define VIRTUALENV_NAMES ".venv venv env .env"

typedef struct Virtualenv {
    Str folder;             /* absolute; empty when there is none */
    bool is_uncertain;      /* there is one, but which cannot be told; or none is used */
    bool must_be_elsewhere; /* than in the project, by Poetry's settings */
    Str version;            /* of the interpreter that made it; empty when unknown */
    bool has_lost_interpreter;
    bool sees_system_packages;
} Virtualenv;

/* What the pyvenv.cfg in `folder` says. */
Virtualenv virtualenv_read(Arena *arena, Str folder);

/* Whether its interpreter would start, and has a known version. */
bool virtualenv_works(const Virtualenv *virtualenv);

/* The script that puts a shell in the one at `folder`. */
Str virtualenv_activation(Arena *arena, const Host *host, Str folder);

/* The one that the set's manager installs into: in the project, active, or in its own store. */
Virtualenv virtualenv_of_packages(const CheckContext *check, const PackageSet *set);

/* The nearest inside the project that works, from one of its folders up: at each level its
 * manager's, and then any under a usual name. */
Virtualenv virtualenv_nearest(const CheckContext *check, Str folder);

/* The Python packages that are installed from exactly this folder of the project, or NULL. */
const PackageSet *virtualenv_package_set(const Project *project, Str folder);

typedef struct Distribution {
    Str version;
    Str folder;
    Str record; /* in that folder: "NAME-VERSION.dist-info" */
} Distribution;

/* The Pythons that it says it runs on; may be empty. */
Str distribution_python_range(Arena *arena, const Distribution *distribution);

/* From each installed package's normalised name to its Distribution. */
Map virtualenv_packages(Arena *arena, const Host *host, const Virtualenv *virtualenv);
