/* Where a package set is installed, and the remedies that make that virtualenv and fill it.
 *
 * uv makes its own. For the rest it is made with `venv`, in the project, where each of them looks
 * first: left to themselves they take the Python that they run on, and their current releases
 * cannot make a virtualenv for an old one. */
#pragma once

#include "check/runtimes/python/virtualenv.h"

/* The Python that a virtualenv is made from, in words of a command. */
typedef struct BasePython {
    Str command; /* that starts it */
    Str uv;      /* that starts uv, where that is to supply it instead */
    Str version; /* or path, by which uv is asked for it; empty to let uv choose */
} BasePython;

typedef struct Destination {
    const PackageSet *set;
    Virtualenv present;      /* without a folder where there is none to use */
    Str fresh;               /* where one would be made; absolute */
    BasePython usual;        /* unless the fix for Python brings another */
    bool is_poetrys_to_make; /* it is set to ignore one in the project */
    bool lacks_pip;
    bool is_half_made; /* without ensurepip, `venv` gives up before it writes the scripts */
    bool has_uv;
    bool is_for_shell;     /* the one that the user's shell should be left in */
    bool can_be_activated; /* the present one: it has the script, and is not active yet */
} Destination;

/* The name by which findings know the virtualenv that `destination_add_making` makes. */
Str destination_fresh_name(const CheckContext *check, const Destination *destination);

/* Makes a virtualenv, in place of the present one if there is any. */
void destination_add_making(const CheckContext *check, const Destination *destination,
                            BasePython python, RemedyList *fix);

/* Installs the packages: into the virtualenv just made, or else into the present one. */
void destination_add_packages(const CheckContext *check, const Destination *destination,
                              bool is_fresh, RemedyList *fix);

/* Runs a module of that virtualenv's Python, in the set's folder. */
Remedy destination_run(const CheckContext *check, const Destination *destination, bool is_fresh,
                       const char *arguments);
