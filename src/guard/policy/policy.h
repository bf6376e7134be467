/* The policies of one run, and their decisions.
 *
 * An action must pass each of these by itself: our own files are never written; the user's policy;
 * the project's; and the machine's floor. So none can loosen another. A Policy belongs to one
 * thread.
 */
#pragma once

#include "catalog/agents.h"
#include "guard/policy/question.h"

/* Denies what cannot be understood. No rule of a policy can overrule it. */
#define UNREADABLE_RULE "unreadable-request"

/* A run's open questions lie in a folder of this name. No run may change any such folder, so none
 * can answer for another, whatever its home or its policy. */
#define QUESTIONS_FOLDER "sentinel-env-questions"

#define SECRET_FILES_RULE "secret-files"
#define SECRET_FILES_CAUSE "holds a secret, so the run may not change it"

typedef struct Policy Policy;

typedef struct PolicyOptions {
    Str file;           /* absolute, or a preset's name; empty to look in the usual places */
    Str project_folder; /* the working directory when empty */
    /* Absolute files and folders that may never be written: the log, bootstrap and cached hooks.
     * Every policy file, and every one that would take over if created, is added to these. */
    StrList protected_paths;
    bool is_alone;      /* without the project's policies and the floor; never for a run */
    const Agent *agent; /* that the run starts, whose own hosts stay open; may be NULL */
} PolicyOptions;

typedef LIST(Error) WarningList;

/* What a policy's `confine` asks for, in order of strictness. */
typedef enum Confinement { CONFINEMENT_OFF, CONFINEMENT_WANTED, CONFINEMENT_REQUIRED } Confinement;

/* In order of strictness. */
typedef enum Ruling { RULING_ALLOW, RULING_APPROVAL_REQUIRED, RULING_DENY } Ruling;

typedef struct Decision {
    Ruling ruling;
    Str rule_name;   /* empty only when no rule matched and the default allowed */
    Str rule_id;     /* "<policy>-rule-<index>" for a rule from a file */
    Str policy_file; /* or a preset's name; empty for the built-in policy and our own checks */
    Str rule_file;   /* the same, or one that it extends */
    int rule_line;
    Str reason;    /* a phrase that names the rule; it may hold users' text */
    bool is_final; /* it stands even when only observing: a protected file, a malformed request */
    Action action; /* the one that decided; when all are allowed, the request's own */
    int64_t outranking_priority; /* with which a rule of that policy would come first */
    ActionList actions;          /* all of the request's; none when it is final */
    QuestionList questions;      /* all that a person would have to approve; none unless it asks */
} Decision;

/* `arena` and `host` must outlive the policy. One that does not load is an error with file, line
 * and column. */
Policy *policy_load(Arena *arena, const Host *host, const PolicyOptions *options, Error *error);

/* Releases the history and the protected paths. `policy` may be NULL. */
void policy_free(Policy *policy);

/* Adds to `protected_paths` after loading. */
void policy_protect(Policy *policy, Str path);

/* The same for a file that holds a secret, under the rule SECRET_FILES_RULE. */
void policy_protect_secret_file(Policy *policy, Str path);

/* What loading ignored or found idle, with file, line and column. */
WarningList policy_warnings(Arena *arena, const Policy *policy);

/* Which policies apply: "the built-in policy", "~/mine.yaml and ./sentinel-gate.yaml". */
Str policy_describe(Arena *arena, const Policy *policy);

/* Whether any has `secrets`, or hides variables. */
bool policy_conceals(const Policy *policy);

/* Whether any rule asks for approval. */
bool policy_asks(const Policy *policy);

/* False when a rule looks at the time or the history, so that an answer may not be reused. */
bool policy_is_cacheable(const Policy *policy);

/* The strictest that any of the policies asks for, or any but the user's own. */
Confinement policy_confinement(const Policy *policy, bool ignores_user);

/* Whether the project has all of the home folder in it, and that changes what may be done there. */
bool policy_project_holds_home(Policy *policy);

/* Finds which rules an exact request can skip. Says whether reads must be stopped: a rule could
 * deny one, or a secret be masked. */
bool policy_prepare_for_kernel(Policy *policy);

/* Normalises the request and judges each of its actions; the strictest ruling wins. It cannot fail:
 * a request that cannot be understood is denied. An allowed request joins the run's history, whose
 * size is bounded. `now_us` is the wall clock. The result lives in `arena` and points at `request`.
 */
Decision policy_decide(Policy *policy, Arena *arena, const ActionRequest *request, int64_t now_us);

/* What policy_decide would say, adding nothing to the history. */
Decision policy_preview(Policy *policy, Arena *arena, const ActionRequest *request, int64_t now_us);

/* What the floor alone would say, where there is one. */
bool policy_has_floor(const Policy *policy);
Decision policy_preview_floor(Policy *policy, Arena *arena, const ActionRequest *request,
                              int64_t now_us);

/* Adds to the history a request that went ahead although policy_decide did not allow it. */
void policy_remember(Policy *policy, const Decision *decision, int64_t now_us);

/* "allow", "approval_required" or "deny". */
Str ruling_name(Ruling ruling);

/* "false", "true" or "required", as `confine` is written. */
Str confinement_setting(Confinement confinement);
