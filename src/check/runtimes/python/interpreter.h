/* The Python that would install a package set, and whether it is whole. Systems package `venv` and
 * the headers apart from it. */
#pragma once

#include "check/topics/toolchain/facts.h"

typedef struct Interpreter {
    Str version;      /* may be empty */
    bool is_guess;    /* the system is yet to supply one, which may be of a later line */
    bool is_stand_in; /* for one that is absent or will not do */
    bool is_to_come;  /* a fix installs it */
    bool is_foreseen; /* none is here, and a fix takes the system's package */
    Str package;      /* of the system, without its ending: "python3", "python3.12" */
    bool lacks_venv;
    bool lacks_headers;
    bool is_venv_needed; /* pip has no environment to install into yet */
    bool has_way_around; /* without `venv`: uv, virtualenv, or a pip that may install anyway */
} Interpreter;

/* The subject by which that folder's Python is judged, or NULL. */
const Subject *interpreter_subject(const ToolchainFacts *facts, Str folder);

Interpreter interpreter_gather(ToolchainFacts *facts, const PackageSet *set);

/* The one that a fix gets in place of `present`, once the dependencies have asked for `ranges`.
 * False where `present` will do. */
bool interpreter_foresee(ToolchainFacts *facts, const PackageSet *set, const Interpreter *present,
                         NeedList ranges, Interpreter *successor);

/* Whether the Python at `program` is seen to have what puts pip into a virtualenv. */
bool interpreter_has_ensurepip(Arena *arena, Str program, Str version);

/* A need for Python.h, on the grounds of `compiler`. */
Need interpreter_headers_need(const Need *compiler);

/* Adds the findings about what python_imply has gathered. */
void python_judge(const ToolchainFacts *facts, FindingList *findings);

/* Whether one of those says how to get pip, so that its absence needs no finding of its own. */
bool interpreter_covers_pip(const ToolchainFacts *facts);
