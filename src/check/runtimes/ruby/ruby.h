/* What the files of Ruby share. */
#pragma once

#include "check/project/dependency_needs.h"
#include "check/runtimes/quirks.h"

/* Whether `bundle install` takes a gem, from least to most certain. */
typedef enum Standing { STANDING_LEFT_OUT, STANDING_DOUBTFUL, STANDING_SURE } Standing;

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

/* One of Bundler's settings in the part's .bundle/config: "BUNDLE_PATH". */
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

/* Ecosystem's imply, and Quirks' judge_more. */
void ruby_imply(ToolchainFacts *facts, NeedList *needs);
void ruby_judge_headers(const ToolchainFacts *facts, const Subject *subject, FindingList *findings);

/* Of the Ruby that a subject has selected. */

/* The folders that hold the .gemspec files of its gems. `bundle_path` is absolute. */
StrList ruby_specification_folders(const CheckContext *check, const Subject *ruby, Str bundle_path);

/* False unless its installation is laid out in a known way. */
bool ruby_lacks_headers(const CheckContext *check, const Subject *ruby);
