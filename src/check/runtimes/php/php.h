/* What the files of PHP share. */
#pragma once

#include "check/project/dependency_needs.h"
#include "check/runtimes/quirks.h"

#define EXTENSION_PREFIX "ext-"

/* What the packages of a composer.lock ask of the platform: each thing once, with the first
 * package that asks as its reason. Those only for development are optional. */
typedef struct ComposerLock {
    bool is_read;
    NeedList php; /* ranges */
    NeedList composer;
    NeedList extensions;
    StrList provided;          /* extensions that some package stands in for */
    LIST(DependencyUse) known; /* packages that catalog/dependencies/composer.h has */
} ComposerLock;

/* `index` is of that table. */
ComposerLock composer_lock_read(const ProjectPart *part, const Map *index);

/* The extension that a requirement such as "ext-dom" or "lib-icu" stands for; otherwise empty. */
Str php_extension_of(Arena *arena, Str requirement);

/* The fewest of `ranges` that rule out all that they do together, beyond what `declared` does. */
NeedList php_binding_ranges(Arena *arena, NeedList ranges, Str declared);

/* Extensions: the parts of Ecosystem's ask_more, imply and judge. */
void php_list_extensions(ToolchainFacts *facts);
void php_imply_unpacker(ToolchainFacts *facts, NeedList *needs);
void php_judge_extensions(const ToolchainFacts *facts, FindingList *findings);

/* Adds to the finding's fix what makes a working PHP load the extensions, named without prefix. */
void php_fix_extensions(const ToolchainFacts *facts, const Subject *php, StrList extensions,
                        Finding *finding);

/* Adds a finding for those that the PHP which the fix of `fault` installs is known to lack. */
void php_foresee_extensions(const ToolchainFacts *facts, const Subject *php, const Finding *fault,
                            FindingList *findings);

/* Packages: records those that a manifest requires, looks for them, and after the extensions are
 * judged says which are absent. */
void vendor_declare(const ProjectPart *part, Str file, const Value *manifest);
void vendor_gather(const CheckContext *check);
void vendor_judge(const CheckContext *check, FindingList *findings);

/* Quirks' fix_version, which keeps Composer to the source of the PHP that it will run on. */
bool php_fix_composer(const ToolchainFacts *facts, const Subject *composer, const Target *target,
                      Finding *finding);
