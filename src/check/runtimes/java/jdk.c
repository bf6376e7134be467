/* Finding, judging and choosing among the installations of Java. */
#include "base/ascii.h"
#include "check/remedies/fix.h"
#include "check/runtimes/java/java.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "programs/places.h"

JavaFacts *java_facts(const Subject *java)
{
    return (JavaFacts *)java->details;
}

Str java_builder_version(const Subject *java)
{
    const Candidate *home = java_facts(java)->home;
    if (home)
        return home->answer->health == HEALTH_WORKING ? home->answer->version : STR_EMPTY;
    return subject_works(java) ? java->inspection->answer->version : STR_EMPTY;
}

static void read_metadata(const ProgramFile *program, Metadata *metadata)
{
    if (metadata_is_native(program) &&
        metadata_has_files(
            program->arena, program->home,
            "lib/modules lib/server/libjvm.so|lib/server/libjvm.dylib|bin/server/jvm.dll"))
        metadata->version = metadata_field(
            metadata_read_start(program->arena, program->home, "release"), "JAVA_VERSION");
}

/* Drops what only names the usual build, as in "temurin-21.0.2+13", and reads 1.8 as 8. */
static Pin read_pin(Arena *arena, const Host *host, const Need *need, Str text)
{
    (void)host;
    str_take_prefix(&text, "prefix:");
    while (!ascii_is_digit(str_at(text, 0)) && str_contains(text, "-") &&
           !str_contains(text, "graalvm"))
        str_cut(text, "-", NULL, &text);
    Pin pin = pin_read_plain(arena, need, text);
    if (pin.release.parts[0] != 1 || pin.release.count < 2)
        return pin;
    return pin_of_release(PIN_RELEASE,
                          str_format(arena, "%llu", (unsigned long long)pin.release.parts[1]));
}

/* The java program of the JDK or JRE at `home`; empty when there is none. */
static Str java_in(const ToolchainFacts *facts, Str home)
{
    Arena *arena = facts->check->arena;
    Str program = path_join(
        arena, home, facts->check->host->os == OS_WINDOWS ? STR("bin/java.exe") : STR("bin/java"));
    return home.length && file_is_executable(arena, program) ? program : STR_EMPTY;
}

static void inspect_java_home(ToolchainFacts *facts, Subject *subject)
{
    const CheckContext *check = facts->check;
    subject->details = ARENA_NEW(check->arena, JavaFacts);
    Str program = java_in(facts, place_expand(check->arena, check->host, "$JAVA_HOME"));
    Str real_path = program.length ? file_real_path(check->arena, program) : STR_EMPTY;
    if (!real_path.length || path_is_within(check->project->root, real_path) ||
        (subject->inspection && str_equal(real_path, subject->inspection->copy->real_path)))
        return;
    Candidate *home = ARENA_NEW(check->arena, Candidate);
    *home = (Candidate){{.program = program},
                        inventory_ask(facts->inventory, subject->name, program),
                        "Maven and Gradle through JAVA_HOME"};
    java_facts(subject)->home = home;
}

static void find_jdks(ToolchainFacts *facts, Subject *subject)
{
    static const struct {
        const char *folder;
        const char *inside;
    } places[] = {
        {"/usr/lib/jvm", ""},
        {"/Library/Java/JavaVirtualMachines", "Contents/Home"},
        {"$ProgramFiles/Eclipse Adoptium", ""},
        {"$ProgramFiles/Java", ""},
        {"$GRADLE_USER_HOME/jdks|~/.gradle/jdks", ""},
        {"~/.jdks", ""},
    };
    Arena *arena = facts->check->arena;
    const Host *host = facts->check->host;
    const Candidate *java_home = java_facts(subject)->home;
    if (java_home)
        LIST_PUSH(arena, &subject->candidates, *java_home);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Str folder = place_expand(arena, host, places[i].folder);
        FolderEntryList entries = {0};
        folder_list(arena, folder, &entries, NULL);
        FOR_EACH (const FolderEntry, entry, entries) {
            Str home =
                path_join(arena, path_join(arena, folder, entry->name), str_from(places[i].inside));
            Str program = entry->kind == FILE_FOLDER ? java_in(facts, home) : STR_EMPTY;
            if (program.length)
                subject_add_candidate(facts, subject, (Install){.program = program}, NULL);
        }
    }
}

static bool is_replaced_by_a_fix(FindingList findings)
{
    FOR_EACH (const Finding, finding, findings)
        FOR_EACH (const Remedy, remedy, finding->fix)
            if (str_is(remedy->variable, "JAVA_HOME"))
                return true;
    return false;
}

/* When the judged copy falls short too, its own finding says so. */
static bool describe_shortfall(const ToolchainFacts *facts, const Subject *subject,
                               Finding *finding)
{
    const Candidate *home = java_facts(subject)->home;
    const Answer *answer = home ? home->answer : NULL;
    bool has_builder = subject_need_from(subject, ORIGIN_MANIFEST) &&
                       !subject_need_from(subject, ORIGIN_TOOLCHAIN);
    if (!has_builder || !answer || !answer->version.length || !subject_works(subject) ||
        shortfall_of(facts, subject, subject->inspection->answer->version).demand)
        return false;
    const Demand *unmet = shortfall_of(facts, subject, answer->version).demand;
    if (!unmet)
        return false;
    const Need *need = unmet->need;
    finding->source = need->source;
    finding->required = need->constraint.text;
    finding->found = answer->version;
    finding->message =
        str_format(facts->check->arena,
                   "JAVA_HOME gives Maven and Gradle Java %.*s, but the project asks for %.*s",
                   STR_ARG(answer->version), STR_ARG(need->constraint.text));
    return true;
}

/* Maven, Gradle and their wrappers start the Java in JAVA_HOME, whatever is on PATH. It only
 * warns, as ~/.mavenrc, a parent POM or Gradle's own settings may choose yet another. */
static void judge_java_home(const ToolchainFacts *facts, const Subject *subject,
                            FindingList *findings)
{
    Arena *arena = facts->check->arena;
    Str home = place_expand(arena, facts->check->host, "$JAVA_HOME");
    if (!home.length || is_replaced_by_a_fix(*findings))
        return;
    Finding finding = {
        .kind = FINDING_RUNTIME_HOME,
        .is_about_runtime = true,
        .status = STATUS_WARN,
        .subject = subject->name,
        .message = str_format(arena, "JAVA_HOME is %.*s, which has no bin/java", STR_ARG(home)),
        .path = home,
        .alternative = STR("or set it to a suitable JDK's folder"),
    };
    if (java_in(facts, home).length && !describe_shortfall(facts, subject, &finding))
        return;
    LIST_PUSH(arena, &finding.fix, remedy_set(STAGE_OBSTACLES, STR("JAVA_HOME"), STR_EMPTY));
    LIST_PUSH(arena, findings, finding);
}

static void judge_more(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    if (!subject->is_first)
        return;
    javac_judge(facts, subject, findings);
    judge_java_home(facts, subject, findings);
}

/* A link such as /usr/bin/java is in no JDK's folder, and a JDK 8 keeps its java in jre/. */
static Str home_of(Arena *arena, Str program)
{
    Str real_path = file_real_path(arena, program);
    Str home =
        path_parent(path_parent(str_ends_with(real_path, "/bin/java") ? real_path : program));
    return str_is(path_name(home), "jre") ? path_parent(home) : home;
}

static bool set_java_home(const ManagerFix *fix, const Install *install, bool can_select)
{
    Arena *arena = fix->facts->check->arena;
    Str home = path_to_native(arena, home_of(arena, install->program));
    if (!can_select || environment_get(&fix->facts->check->host->environment, "JAVA_HOME").length)
        manager_fix_add(fix, remedy_set(STAGE_RUNTIMES, STR("JAVA_HOME"), home));
    return false;
}

/* A manager's shims change what is on PATH, but not what Maven and Gradle go by. */
static void drop_java_home(const ManagerFix *fix)
{
    if (environment_get(&fix->facts->check->host->environment, "JAVA_HOME").length)
        manager_fix_add(fix, remedy_set(STAGE_RUNTIMES, STR("JAVA_HOME"), STR_EMPTY));
}

const Quirks java_quirks[] = {
    {"java", .read_metadata = read_metadata, .read_pin = read_pin, .inspect = inspect_java_home,
     .investigate = find_jdks, .judge_demand = java_judge_demand, .supply = java_supply_toolchain,
     .judge_more = judge_more, .use_install = set_java_home, .after_install = drop_java_home},
    {0},
};
