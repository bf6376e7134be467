/* What the files of Java share. */
#pragma once

#include "check/project/wrapper_script.h"
#include "check/runtimes/quirks.h"

/* The components that a build needs of a JDK. A JRE may have all but the first, as Debian's does,
 * and Maven then compiles with it. */
#define JAVAC "javac"
#define COMPILER_MODULE "jdk.compiler"
#define RELEASE_TABLE "ct.sym" /* which the module reads for --release */

/* How far the JDK that starts the build tool is the one that has to suit. */
typedef enum Binding { BINDS, MAY_BIND, DOES_NOT_BIND } Binding;

typedef struct JavaBuild {
    const ProjectPart *part;
    Binding tool;          /* for what runs in the build tool */
    Binding compiler;      /* for what is compiled */
    bool has_unread_rules; /* which may ask for more than its level, so that CI has a say */
} JavaBuild;

/* 8 for "1.8" or "8.0.1"; 0 for what is no version. */
uint64_t java_release(Str version);

/* Declare the JDKs that compile a source or target level: none that is older, and none that has
 * dropped it. */
void java_declare_level_floor(const JavaBuild *build, Source source, Str level);
void java_declare_level_ceiling(const JavaBuild *build, Source source, Str level);

/* Declares the JDKs that a row of catalog/dependencies/jvm.h gives, if there is one. */
void java_declare_artifact(const JavaBuild *build, Source source, Str name, Str version);

/* Declares the build tool that `need` is for, unless the project's wrapper script fetches it. */
void java_declare_builder(const ProjectPart *part, Need need, const WrapperScript *wrapper);

/* The version in the `distributionUrl` of a wrapper's properties; empty where there is none. */
Str java_wrapper_version(const ProjectPart *part, const char *properties, Source *source);

/* A key's value in the text of a .properties file, with an escaped backslash read as a slash; empty
 * where there is none. `line` may be NULL. */
Str java_property(Arena *arena, Str text, const char *key, int *line);

/* With two build systems, either will do. */
void maven_read(const ProjectPart *part, bool has_gradle);
void gradle_read(const ProjectPart *part, Str file, bool has_maven);

/* The folders of the projects that a settings file includes. */
StrList gradle_members(const ProjectPart *part);

#define GRADLE_BUILDS "build.gradle build.gradle.kts"
#define GRADLE_SETTINGS "settings.gradle settings.gradle.kts"

/* The details of a range's need where a JDK beyond it may still work. */
typedef struct Leeway {
    uint64_t oldest;
    uint64_t fatal; /* the first release that does not */
} Leeway;

/* The details of the subject. */
typedef struct JavaFacts {
    const Candidate *home; /* in JAVA_HOME, unless that is the selected copy */
    Str jre;               /* the folder of the Java that builds, where it has no javac */
    bool has_compiler_module;
    bool has_release_table;
    const struct AndroidSdk *android;
} JavaFacts;

JavaFacts *java_facts(const Subject *java);

/* The version of the Java that Maven and Gradle start; empty where none works. */
Str java_builder_version(const Subject *java);

/* The project's first need for a component, or NULL. */
const Need *java_component(const Project *project, const char *name);

extern const Quirks java_quirks[];

/* The compiler: gathering once Java has answered, and judging. */
void javac_gather(ToolchainFacts *facts, Subject *java);
void javac_judge(const ToolchainFacts *facts, const Subject *java, FindingList *findings);

/* Quirks' judge_demand and supply. */
Status java_judge_demand(Arena *arena, const Subject *java, const Demand *demand, Str version,
                         Status usual);
bool java_supply_toolchain(const ToolchainFacts *facts, const Subject *java, const Demand *unmet,
                           Finding *finding);
