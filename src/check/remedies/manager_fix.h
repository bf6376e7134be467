/* Writing the commands of a version manager. */
#pragma once

#include "check/topics/toolchain/facts.h"

/* A fix in the making. */
typedef struct ManagerFix {
    const ToolchainFacts *facts;
    const Subject *subject;
    Finding *finding;
    const Manager *manager;
    Str run; /* the word that starts the manager */
    Str version;
    Str exact;
} ManagerFix;

/* The manager whose shim the shell runs for the subject, or NULL. */
const Manager *subject_manager(const Subject *subject);

/* The word that runs a version manager, installed or not. */
Str fix_manager_word(const ToolchainFacts *facts, const Manager *manager);

/* A path as the first word of a command. */
Str fix_program_word(const ToolchainFacts *facts, Str path);

void manager_fix_add(const ManagerFix *fix, Remedy remedy);

/* Whether this machine has the manager, or a way to get it. */
bool manager_is_at_hand(const ToolchainFacts *facts, const Manager *manager);

/* Makes the fix use a manager that is at hand, installing it or loading it if need be. */
void manager_fix_use(ManagerFix *fix, const Manager *manager);

/* Fills in a command's placeholders, each quoted. It is a person's to run where it would hand the
 * manager a name from outside the catalog, or something else than a version. */
Remedy manager_fix_expand(const ManagerFix *fix, const char *pattern);

/* The same, to run in the subject's folder. */
Remedy manager_fix_expand_there(const ManagerFix *fix, const char *pattern);

/* Whether it can outrank whatever selected the present version, and the remedy that does. */
bool manager_selects(const Manager *manager);
Remedy manager_fix_select(const ManagerFix *fix);

/* Adds nothing where the manager is in charge already, or has no shims. */
void manager_fix_add_shims(const ManagerFix *fix);

/* Lets the manager read one of the project's files, which it may then run commands from. */
void manager_fix_add_trust(const ManagerFix *fix, Str file);
