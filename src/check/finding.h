/* What a check concludes. Text here is raw: each output format escapes it in its own way. */
#pragma once

#include "check/project/need.h"
#include "check/remedies/remedy.h"

/* From best to worst. */
typedef enum Status { STATUS_PASS, STATUS_WARN, STATUS_BLOCK } Status;

typedef enum FindingKind {
#define SECTION(title)
#define FINDING(constant, ...) FINDING_##constant,
#include "catalog/findings.def"
#undef FINDING
#undef SECTION
} FindingKind;

typedef struct Finding {
    FindingKind kind;
    bool is_about_runtime;
    Status status;
    Str subject;
    Str message; /* one line, without the source; the report adds that, and a pass's tick */
    Str note;    /* shown in brackets in place of the source: "matches pnpm-lock.yaml" */
    Source source;
    Str required;
    Str found;
    Str path;
    int tier;          /* of the lookup that found `path`; 0 for none */
    Str cause;         /* the subject of the finding that carries this one: Bundler's is Ruby */
    Str stops;         /* another program that cannot do its job until this is mended */
    bool is_optional;  /* the project does without it, so a plan leaves it out unless asked */
    bool is_essential; /* a variable that the project cannot start without */
    RemedyList fix;    /* in order; never empty unless it passes */
    Str alternative;   /* prose that follows the fix: "or change PORT in .env" */
    StrList hints;
    StrList guidance; /* other ways to install it, on this system and others */
} Finding;

typedef LIST(Finding) FindingList;

const char *status_name(Status status);

/* The name that reports and settings know its kind by: "runtime.version". */
Str finding_rule(const Finding *finding);

/* Whether a plan carries out its fix, and that makes the program or folder. */
bool finding_provides(const Finding *finding, Str thing);

/* Whether some rule starts with `family` and a dot. */
bool finding_family_exists(Str family);
