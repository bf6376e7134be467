#include "check/runtimes/java/java.h"

#include "check/runtimes/java/android.h"
#include "platform/path.h"

/* React Native and Flutter run on other platforms without it. */
static bool is_mobile_shell(const ProjectPart *part)
{
    return str_is(path_name(part->folder), "android") &&
           reader_find(&part->reader, path_parent(part->folder), "package.json pubspec.yaml")
               .length;
}

/* Such a project has been read with its build's settings. */
static bool belongs_to_a_build(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    return part->folder.length && !reader_find(reader, part->folder, GRADLE_SETTINGS).length &&
           reader_find(reader, part->is_member ? part->workspace : STR_EMPTY, GRADLE_SETTINGS)
               .length;
}

static void read_java(const ProjectPart *given)
{
    ProjectPart part = *given;
    part.is_optional |= is_mobile_shell(given);
    Str gradle = reader_find(&part.reader, part.folder, GRADLE_BUILDS " " GRADLE_SETTINGS);
    bool has_maven = part_has(&part, "pom.xml");
    if (has_maven)
        maven_read(&part, gradle.length > 0);
    if (gradle.length && !belongs_to_a_build(&part))
        gradle_read(&part, gradle, has_maven);
}

static StrList java_workspace(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    const Value *pom = reader_parse(reader, part_path(part, "pom.xml"), SYNTAX_XML);
    StrList folders = ecosystem_patterns(reader->arena, value_at(pom, "project.modules"), NULL);
    StrList included = gradle_members(part);
    FOR_EACH (const Str, folder, included)
        LIST_PUSH(reader->arena, &folders, *folder);
    return folders;
}

const Need *java_component(const Project *project, const char *name)
{
    FOR_EACH (const Need, need, project->needs)
        if (need->kind == NEED_COMPONENT && str_is(need->subject, name))
            return need;
    return NULL;
}

static void gather_components(ToolchainFacts *facts, NeedList *needs)
{
    (void)needs;
    Subject *java = facts_subject(facts, "java");
    if (!java || !java_facts(java))
        return;
    javac_gather(facts, java);
    android_gather(facts, java);
}

const Ecosystem java_ecosystem = {
    .manifests = "pom.xml " GRADLE_BUILDS " " GRADLE_SETTINGS,
    .read = read_java,
    .workspace = java_workspace,
    .quirks = java_quirks,
    .imply = gather_components,
    .judge = android_judge,
};
