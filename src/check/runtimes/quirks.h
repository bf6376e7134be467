/* Where one program departs from the way that all are read, judged and mended. The generic code
 * asks these in place of comparing names. Any of them may be NULL. */
#pragma once

#include "check/machine/metadata.h"
#include "check/remedies/manager_fix.h"
#include "check/remedies/target.h"
#include "check/runtimes/ecosystem.h"

struct Quirks {
    const char *programs;       /* separated by spaces */
    const char *companion_name; /* what it is typed as where it comes with another program */

    /* Versions. */
    void (*read_metadata)(const ProgramFile *file, Metadata *metadata);
    /* In place of pin_read_plain, for the trimmed text of the need. */
    Pin (*read_pin)(Arena *arena, const Host *host, const Need *need, Str text);
    /* Drops an ending that names a build, and that its dialect would take for a prerelease. */
    Str (*without_build)(Str version);

    /* Gathering. Sets the `environment` or `delegate` that serves `subject->folder`; folders that
     * differ in them get a subject each. */
    void (*choose)(const CheckContext *check, Subject *subject);
    /* For each new subject; may start probes and set `details`. */
    void (*inspect)(ToolchainFacts *facts, Subject *subject);
    /* When something is wrong: adds to or amends the candidates, or finds a substitute. */
    void (*investigate)(ToolchainFacts *facts, Subject *subject);

    /* Judging. True when it has settled whether the program is there, and its version. */
    bool (*judge_instead)(const ToolchainFacts *facts, const Subject *subject,
                          FindingList *findings);
    /* How `version` stands with one demand, given how it would for any other program. */
    Status (*judge_demand)(Arena *arena, const Subject *subject, const Demand *demand, Str version,
                           Status usual);
    /* As judge_supply, where no candidate is in use. */
    bool (*supply)(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                   Finding *finding);
    /* After the subject's other findings. */
    void (*judge_more)(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

    /* Fixes. Gets a version of a tool in place of mise or pipx; false leaves it to the system. */
    bool (*fix_version)(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                        Finding *finding);
    /* Whether apt's version is likely to fail, though it meets all that is known to be asked. */
    bool (*outgrows_apt)(const ToolchainFacts *facts, const Subject *subject);
    /* Comes before an installed version is selected or, failing that, put on PATH. True when it
     * has done the whole job. */
    bool (*use_install)(const ManagerFix *fix, const Install *install, bool can_select);
    /* Follows the commands by which a manager installs and selects a version. */
    void (*after_install)(const ManagerFix *fix);
};

/* Never NULL: most programs have none. */
const Quirks *quirks_of(Str program);
