/* A remedy: one thing to do about a finding, as data. It becomes shell text last, in writer.h, so
 * that equal remedies merge and their order follows from their stage. */
#pragma once

#include "catalog/managers.h"

/* In the order of a plan. A remedy before STAGE_PERSON is carried out unasked, so it must ask
 * nothing, change no tracked file, end no process and be safe to repeat, and the only words of the
 * project's in it may be paths and versions. */
typedef enum Stage {
    STAGE_OBSTACLES, /* a variable, a search path or a folder's owner that is in the way */
    STAGE_SYSTEM,
    STAGE_RUNTIMES,
    STAGE_TOOLS,
    STAGE_SUBMODULES,
    STAGE_ENVIRONMENTS, /* that dependencies are installed into */
    STAGE_DEPENDENCIES,
    STAGE_DOWNLOADS, /* that an installed dependency makes itself */
    STAGE_VARIABLES,
    STAGE_SERVICES,
    STAGE_PERSON, /* a plan only lists it, and with it whatever follows it in the same fix */
    STAGE_ADVICE, /* the project runs without it, so a plan leaves it out */
} Stage;

typedef enum RemedyKind {
    REMEDY_RUN,     /* `text` is one command or pipeline, with its words quoted */
    REMEDY_INSTALL, /* `text` is packages of `installer`'s, quoted and separated by spaces */
    REMEDY_SET,     /* `variable` to `text`, for the user's shell; an empty one unsets it */
    REMEDY_PREPEND, /* the folder `text` to the search path in `variable` */
    REMEDY_TELL,    /* `text` is a sentence without apostrophes; quote a project's words in it */
} RemedyKind;

typedef struct Remedy {
    RemedyKind kind;
    Stage stage;
    Str text;
    Installer installer;
    Str variable;

    /* Any of the rest may be left out. */
    bool is_in_project; /* it runs in `folder`, without moving the user's shell */
    Str folder;         /* relative to the root */
    bool needs_administrator;
    bool runs_download; /* it fetches an installer and runs it */
    bool may_fail;      /* its status says nothing */
    Str unless;         /* a test that succeeds once it is done, where repeating it would harm */
    Str provides; /* a program or folder; of several that provide one, a plan takes the first */
    Str program;  /* without which it cannot run */
    const Manager *manager; /* whose command it is */
    const char *caution;    /* for whoever reads the plan */
} Remedy;

typedef LIST(Remedy) RemedyList;

Remedy remedy_run(Stage stage, Str command);
Remedy remedy_run_in(Stage stage, Str folder, Str command);
Remedy remedy_run_as_administrator(Stage stage, Str command);
Remedy remedy_set(Stage stage, Str variable, Str value);
Remedy remedy_prepend(Stage stage, const char *variable, Str folder);

/* What no command can do. A fix shows it as a comment. */
Remedy remedy_tell(Stage stage, Str sentence);

/* The same text for remedies that are equal. */
Str remedy_key(Arena *arena, const Remedy *remedy);

bool remedy_is_system_package(const Remedy *remedy);

/* Adds each of `more` that is not there yet. */
void remedies_add(Arena *arena, RemedyList *remedies, RemedyList more);

/* Whether one of them is that manager's command. */
bool remedies_use(RemedyList remedies, const Manager *manager);

/* How many of them, from the start, need no person. */
size_t remedies_count_automatic(RemedyList remedies);
