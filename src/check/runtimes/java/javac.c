/* Whether the Java that builds is a JDK, and not just a JRE. */
#include "check/remedies/fix.h"
#include "check/runtimes/java/java.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

void javac_gather(ToolchainFacts *facts, Subject *java)
{
    Arena *arena = facts->check->arena;
    JavaFacts *details = java_facts(java);
    if (!java_builder_version(java).length)
        return;
    Str program = details->home ? details->home->install.program : java->inspection->program;
    Str home = path_parent(path_parent(file_real_path(arena, program)));
    /* A JDK 8 keeps its java in jre/. A launcher that is no Java's own says nothing. */
    if (!metadata_has_files(arena, home, "lib/modules|lib/rt.jar") ||
        metadata_has_files(arena, home, "bin/javac|bin/javac.exe") ||
        (str_is(path_name(home), "jre") &&
         metadata_has_files(arena, path_parent(home), "bin/javac|bin/javac.exe")))
        return;
    details->jre = home;
    details->has_compiler_module =
        str_contains(metadata_read_start(arena, home, "release"), COMPILER_MODULE);
    details->has_release_table = metadata_has_files(arena, home, "lib/" RELEASE_TABLE);
    facts_find_installers(facts);
}

static void advise(const ToolchainFacts *facts, const Subject *java, Finding *finding)
{
    Arena *arena = facts->check->arena;
    const JavaFacts *details = java_facts(java);
    Str release = str_format(arena, "%llu", (unsigned long long)java_release(finding->found));
    const char *packages[INSTALLER_COUNT] = {
        str_format(arena, "openjdk-%s-jdk-headless", release.data).data,
        str_format(arena, "java-%s-openjdk-devel", str_is(release, "8") ? "1.8.0" : release.data)
            .data,
        str_format(arena, "jdk%s-openjdk", release.data).data,
        str_format(arena, "openjdk%s-jdk", release.data).data,
    };
    if (str_contains(details->jre, "openjdk") &&
        install_add_system_package(facts->check, facts->installers, packages, &finding->fix))
        return;
    if (details->home)
        LIST_PUSH(arena, &finding->fix, remedy_set(STAGE_OBSTACLES, STR("JAVA_HOME"), STR_EMPTY));
    if (details->home && subject_works(java))
        return;
    Subject alone = *java; /* any other that was found may be a JRE too */
    alone.candidates.count = 0;
    fix_runtime(facts, &alone, &(Target){.version = release, .exact = release}, finding);
}

void javac_judge(const ToolchainFacts *facts, const Subject *java, FindingList *findings)
{
    const JavaFacts *details = java_facts(java);
    const Project *project = facts->check->project;
    const Need *lacking = java_component(project, JAVAC);
    const Need *table = java_component(project, RELEASE_TABLE);
    const Need *need = table ? table : java_component(project, COMPILER_MODULE);
    if (!lacking && (!details->has_compiler_module || (table && !details->has_release_table)))
        lacking = need;
    need = lacking ? lacking : need;
    Str version = java_builder_version(java);
    if (!need || !details->jre.length)
        return;
    /* A toolchain of this very release has to be a JDK; the fix for another release brings one. */
    bool is_optional = need->is_optional || !lacking;
    FOR_EACH (const Demand, demand, java->demands)
        if (demand->need->origin == ORIGIN_TOOLCHAIN && !demand->need->is_optional &&
            java_release(demand->need->constraint.text) == java_release(version))
            is_optional = false;
    if (shortfall_of(facts, java, version).status == STATUS_BLOCK)
        return;
    Finding finding = subject_finding(java, need, STATUS_WARN, FINDING_INCOMPLETE);
    finding.status = is_optional ? STATUS_WARN : STATUS_BLOCK;
    finding.found = version;
    finding.path = details->jre;
    finding.message = str_format(
        facts->check->arena, "Java %.*s is a JRE without javac, %s", STR_ARG(version),
        lacking || !is_optional ? "and the build needs a JDK"
                                : "so Maven compiles, but plugins that start the JDK's tools fail");
    advise(facts, java, &finding);
    LIST_PUSH(facts->check->arena, findings, finding);
}
