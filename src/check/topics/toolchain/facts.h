/* What is gathered about runtimes and tools, shared by the files that judge it. */
#pragma once

#include "check/machine/inventory.h"
#include "check/remedies/install.h"
#include "check/runtimes/ecosystem.h"
#include "check/topics/toolchain.h"
#include "check/topics/toolchain/pin.h"

typedef struct Demand {
    const Need *need;
    Pin pin; /* where the need is a pin, or a preference without a dialect */
    PinList fallbacks;
} Demand;

/* Another installed version of a runtime. */
typedef struct Candidate {
    Install install; /* whose manager may be none */
    const Answer *answer;
    const char *used_by; /* what would pick it without being told: "uv"; otherwise NULL */
    const Copy *copy;    /* where it was found by name; otherwise NULL */
} Candidate;

/* A folder of the project's with a runtime of its own, such as a virtualenv. */
typedef struct ProjectEnvironment {
    Str folder; /* empty where there is none that still works */
    Str version;
    bool is_active;
} ProjectEnvironment;

/* Another release that the selected copy hands over to in this project. */
typedef struct Delegate {
    Str name; /* empty where there is none */
    Str version;
} Delegate;

typedef const Inspection *InspectionPointer;

/* One program and all that is asked of it. Where a version manager gives two workspace members
 * different versions, each is a subject. */
typedef struct Subject {
    Str name;
    const Tool *tool;       /* NULL outside the catalog */
    const Runtime *runtime; /* NULL for a tool */
    const Quirks *quirks;
    bool is_first; /* of its name */
    Str folder;    /* of the one member that asks; otherwise empty, for the root */
    LIST(Demand) demands;

    const Lookup *lookup;
    const Inspection *inspection;   /* of the selected copy; NULL when there is none */
    LIST(InspectionPointer) rivals; /* other copies that nobody arranged on purpose */
    ProjectEnvironment environment;
    Delegate delegate;
    const void *details; /* what else its language's file has gathered */

    /* Looked for only when something is wrong. */
    bool is_investigated;
    LIST(Candidate) candidates;
    Str substitute; /* what does the job of a missing tool: the project's own copy, another tool */
    Str fallback;   /* an installed package manager that could do without the lockfile */
} Subject;

typedef Subject *SubjectPointer;

struct ToolchainFacts {
    const CheckContext *check;
    Inventory *inventory;
    size_t needs_seen;
    LIST(SubjectPointer) subjects;

    /* Looked for only when something may be wrong. */
    const Installers *installers;
    Str own_path;

    bool wants_one_manager; /* since each runtime would otherwise choose its own */
};

/* The first subject of that name, or NULL. */
Subject *facts_subject(const ToolchainFacts *facts, const char *name);

/* The demand that a finding about the subject as a whole cites: a required one if there is one. */
const Need *subject_main_need(const Subject *subject);

/* The first need from `origin`, or NULL. */
const Need *subject_need_from(const Subject *subject, Origin origin);

/* Whether only the project's code or documentation asks for it. */
bool subject_is_only_wrapped(const Subject *subject);

/* The first pin in one of the manager's files, or NULL. */
const Need *subject_pin_for(const Subject *subject, const Manager *manager);

/* The first pin whose builds only its own manager can install, or NULL. */
const Need *subject_exclusive_pin(const Subject *subject);

/* Whether it has such a pin, which goes unheeded since the copy in use is no shim. */
bool subject_lacks_pins_manager(const Subject *subject);

/* The first pin in a declaration, which the tool itself enforces; or NULL. */
const Need *subject_declared_pin(const Subject *subject);

bool subject_works(const Subject *subject);

/* "Node.js", "pnpm". */
Str subject_title(const Subject *subject);

/* A finding about the subject, citing `need` and the selected copy.
 * An optional need makes a BLOCK a WARN. */
Finding subject_finding(const Subject *subject, const Need *need, Status status, FindingKind kind);

/* Text as one word of a fix. */
Str facts_quote(const ToolchainFacts *facts, Str word);
Str facts_quote_path(const ToolchainFacts *facts, Str path);
