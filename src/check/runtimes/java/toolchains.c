/* Gradle runs on one JDK and may compile with others, which it finds wherever they are. */
#include "check/remedies/fix.h"
#include "check/runtimes/java/java.h"
#include "check/topics/toolchain/shortfall.h"

static const Candidate *jdk_for(const Subject *java, const Need *toolchain)
{
    FOR_EACH (const Candidate, candidate, java->candidates)
        if (candidate->answer->health == HEALTH_WORKING &&
            java_release(candidate->answer->version) == java_release(toolchain->constraint.text))
            return candidate;
    return NULL;
}

/* A toolchain that another JDK serves stays a warning here, for java_supply_toolchain to name. */
Status java_judge_demand(Arena *arena, const Subject *java, const Demand *demand, Str version,
                         Status usual)
{
    (void)arena;
    const Need *need = demand->need;
    const Leeway *leeway = need->details;
    uint64_t release = java_release(version);
    if (usual == STATUS_BLOCK && leeway && release >= leeway->oldest && release < leeway->fatal)
        return STATUS_WARN;
    if (usual == STATUS_WARN && need->origin == ORIGIN_TOOLCHAIN &&
        release != java_release(need->constraint.text))
        return jdk_for(java, need) ? STATUS_WARN : STATUS_BLOCK;
    return usual;
}

/* The toolchain that no JDK here serves, a required one first; or NULL. */
static const Need *unserved_toolchain(const Subject *java)
{
    const Need *unserved = NULL;
    FOR_EACH (const Demand, demand, java->demands) {
        const Need *need = demand->need;
        if (need->origin == ORIGIN_TOOLCHAIN && !jdk_for(java, need) &&
            java_release(need->constraint.text) != java_release(java_builder_version(java)) &&
            (!unserved || (unserved->is_optional && !need->is_optional)))
            unserved = need;
    }
    return unserved;
}

/* How the JDK that starts Gradle stands with all but the toolchains. */
static Shortfall shortfall_to_run(const ToolchainFacts *facts, const Subject *java)
{
    Subject runner = *java;
    runner.demands.count = runner.demands.capacity = 0;
    runner.demands.items = NULL;
    FOR_EACH (const Demand, demand, java->demands)
        if (demand->need->origin != ORIGIN_TOOLCHAIN)
            LIST_PUSH(facts->check->arena, &runner.demands, *demand);
    return shortfall_of(facts, &runner, java_builder_version(java));
}

bool java_supply_toolchain(const ToolchainFacts *facts, const Subject *java, const Demand *unmet,
                           Finding *finding)
{
    Arena *arena = facts->check->arena;
    const Need *toolchain = subject_need_from(java, ORIGIN_TOOLCHAIN);
    bool is_about_toolchain = unmet && unmet->need->origin == ORIGIN_TOOLCHAIN;
    if (!toolchain || !java_builder_version(java).length ||
        (!is_about_toolchain && shortfall_to_run(facts, java).demand))
        return false;

    const Need *unserved = unserved_toolchain(java);
    if (unserved) {
        Str release = unserved->constraint.text;
        *finding = subject_finding(java, unserved, STATUS_BLOCK, FINDING_VERSION);
        finding->message =
            str_format(arena, "Java %s installed but JDK %.*s %s by Gradle's toolchain",
                       str_to_c(arena, java_builder_version(java)), STR_ARG(release),
                       unserved->is_optional ? "wanted" : "required");
        Target target = {.version = release, .exact = release};
        LIST_PUSH(arena, &target.constraints, (Constraint){DIALECT_NPM, release});
        fix_runtime(facts, java, &target, finding);
        return true;
    }
    toolchain = is_about_toolchain ? unmet->need : toolchain;
    const Candidate *jdk = jdk_for(java, toolchain);
    if (!jdk)
        return false;
    *finding = subject_finding(java, toolchain, STATUS_PASS, FINDING_VERSION);
    finding->found = jdk->answer->version;
    finding->path = jdk->install.program;
    finding->tier = 0;
    finding->message = str_concat(arena, STR("Java "), finding->found);
    finding->note = STR("used by Gradle");
    return true;
}
