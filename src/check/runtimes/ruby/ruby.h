/* What the files of Ruby share. */
#pragma once

#include "check/project/dependency_needs.h"
#include "check/runtimes/quirks.h"

/* Whether `bundle install` takes a gem, from least to most certain. */
typedef enum Standing { STANDING_LEFT_OUT, STANDING_DOUBTFUL, STANDING_SURE } Standing;

/* The section of the lockfile that lists a gem. */
typedef enum Supply { SUPPLY_INDEX, SUPPLY_GIT, SUPPLY_PATH } Supply;

typedef struct Gem {
    Str name;
    Source source;
    Standing standing;
    bool is_named;    /* by the Gemfile or a gemspec */
    Str requirement;  /* there */
    bool is_compiled; /* by order, whatever builds it publishes */
    Str version;      /* in the lockfile */
    bool has_source;  /* which lists it for no platform in particular */
    StrList builds;   /* and for these: "x86_64-linux-gnu" */
    Supply supply;
    bool is_locked_root; /* among its DEPENDENCIES, even if only for another platform */
    LIST(struct Gem *) dependencies;
} Gem;

typedef Gem *GemPointer;

/* The gems of one Gemfile. */
typedef struct Bundle {
    const ProjectPart *part;
    Map by_name;
    LIST(GemPointer) gems;
    bool is_locked;
    StrList platforms; /* that the lockfile was resolved for */
    Map known;         /* the index of catalog/dependencies/gems.h */
} Bundle;

/* The bundle's gem of that name, which is added if need be. */
Gem *bundle_gem(Bundle *bundle, Str name);

/* One of Bundler's settings in the part's .bundle/config, or else a variable: "BUNDLE_PATH". */
Str bundle_setting(const ProjectPart *part, const char *name);

/* Removes `"a", "b"` from the start of `*text` and joins the strings. Empty for interpolation. */
Str ruby_take_requirements(Arena *arena, Str *text);

/* Adds the gems that a Gemfile names, and those of `gemspec` if it asks for them. */
void gemfile_read_gems(Bundle *bundle, Str file, Str gemspec);

/* After that: adds the locked gems, and declares the versions that wrote the lockfile. */
void gem_lock_read(Bundle *bundle, Str file);

/* After both: declares the Ruby that the gems need, and keeps them for ruby_imply. */
void gems_declare(Bundle *bundle);

/* Declares what it takes to compile the extension of the part's own gem. */
void gems_declare_own_extension(const ProjectPart *part, Source source);

/* After both too: records the gems that should be found installed. */
void bundler_declare(const Bundle *bundle, Str lockfile);

/* For one of RubyGems' platforms: "x86_64-linux-gnu", "arm64-darwin-23", "x64-mingw-ucrt". */
bool ruby_has_this_platform(const Host *host, StrList platforms);

/* The parts of Ecosystem's imply, its judge, and Quirks' judge_more. */
void ruby_imply(ToolchainFacts *facts, NeedList *needs);
void bundler_gather(const ToolchainFacts *facts, NeedList *needs);
void bundler_judge(const ToolchainFacts *facts, FindingList *findings);
void ruby_judge_headers(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

/* Of the Ruby that a subject has selected. */

/* Whether it is absent or will not do, so that what it has says nothing of the one to come. */
bool ruby_is_to_be_replaced(const ToolchainFacts *facts, const Subject *ruby);

/* Whether it, or the one to come, is the system's own package. */
bool ruby_is_the_systems(const ToolchainFacts *facts, const Subject *ruby);

/* The folders that hold the .gemspec files of its gems, for the Gemfile in the project's `folder`.
 * `bundle_path` is Bundler's setting there, or empty. */
StrList ruby_specification_folders(const CheckContext *check, const Subject *ruby, Str folder,
                                   Str bundle_path);

/* False unless its installation is laid out in a known way. */
bool ruby_lacks_headers(const CheckContext *check, const Subject *ruby);
