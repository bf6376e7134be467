/* A pom.xml, with the parents that the project holds. Which profiles are active is not worked
 * out: they only widen the range of JDKs. */
#include "catalog/dependencies/jvm.h"
#include "check/runtimes/java/java.h"
#include "platform/path.h"

/* Properties and parents may refer to one another, and so in a circle. */
enum { PROPERTY_EXPANSION_LIMIT = 8, VERSION_LENGTH_LIMIT = 256, PARENT_LIMIT = 8 };

enum { ENTRY_WORK = 16 };

#define WRAPPER_PROPERTIES ".mvn/wrapper/maven-wrapper.properties"

/* It downloads its jar when that is absent. */
static const WrapperScript wrapper = {"mvnw", WRAPPER_PROPERTIES, "mvn", "-N wrapper:wrapper"};

/* An element, and the file that it is in. */
typedef struct Element {
    Str file;
    const Value *value;
} Element;

typedef struct Pom {
    JavaBuild build;
    Arena *arena;
    LIST(Element) lineage; /* this project, then its parents */
    Element outside;       /* the <parent> that comes from a repository, if one does */
    bool has_gradle;
} Pom;

static Element child(Element element, const char *path)
{
    return (Element){element.file, value_at(element.value, path)};
}

static Str text_at(const Value *value, const char *path)
{
    return value_text(value_at(value, path));
}

static Source place_of(Element element)
{
    return source_of(element.file, element.value);
}

/* Every module goes through its parents' lists again. */
static MemberList entries(const Pom *pom, const Value *list)
{
    MemberList all = limited_members(list);
    bool may_go_on =
        reader_spend(&pom->build.part->reader, pom->lineage.items[0].file, ENTRY_WORK * all.count);
    return may_go_on ? all : (MemberList){0};
}

static Element local_parent(const Reader *reader, Element parent)
{
    const Value *relative = value_get(parent.value, "relativePath");
    Str file = path_absolute(reader->arena, path_parent(parent.file),
                             relative ? value_text(relative) : STR(".."));
    if ((relative && !value_text(relative).length) || path_is_absolute(file) ||
        str_starts_with(file, ".."))
        return (Element){0};
    if (!str_ends_with(file, ".xml"))
        file = reader_path(reader, str_is(file, ".") ? STR_EMPTY : file, "pom.xml");
    const Value *project = value_get(reader_parse(reader, file, SYNTAX_XML), "project");
    bool is_meant = str_equal(text_at(project, "artifactId"), text_at(parent.value, "artifactId"));
    return (Element){file, is_meant ? project : NULL};
}

static void read_lineage(Pom *pom, Element project)
{
    while (pom->lineage.count < PARENT_LIMIT) {
        LIST_PUSH(pom->arena, &pom->lineage, project);
        pom->outside = child(project, "parent");
        project = pom->outside.value ? local_parent(&pom->build.part->reader, pom->outside)
                                     : (Element){0};
        if (!project.value)
            return;
    }
}

static Element property(const Pom *pom, Str name)
{
    FOR_EACH (const Element, project, pom->lineage) {
        const Value *properties = value_get(project->value, "properties");
        if (!reader_spend(&pom->build.part->reader, project->file, value_members(properties).count))
            break;
        const Member *member = value_member(properties, name);
        if (member)
            return (Element){project->file, member->value};
    }
    return (Element){0};
}

/* The text with each ${property} replaced; empty when one is defined outside the project. */
static Str expand(const Pom *pom, Element element)
{
    Str text = value_text(element.value);
    for (int round = 0; round < PROPERTY_EXPANSION_LIMIT && text.length < VERSION_LENGTH_LIMIT;
         round++) {
        Str before;
        Str name;
        Str after;
        if (!str_cut(text, "${", &before, &after))
            return text;
        const Value *value = str_cut(after, "}", &name, &after) ? property(pom, name).value : NULL;
        if (!value)
            break;
        text = str_concat(pom->arena, str_concat(pom->arena, before, value_text(value)), after);
    }
    return STR_EMPTY;
}

static const Value *plugin_in(const Pom *pom, const Value *project, const char *list,
                              const char *name)
{
    MemberList plugins = entries(pom, value_at(project, list));
    FOR_EACH (const Member, plugin, plugins)
        if (str_is(text_at(plugin->value, "artifactId"), name))
            return plugin->value;
    return NULL;
}

static const char *const PLUGIN_LISTS[] = {"build.plugins", "build.pluginManagement.plugins"};

/* A setting of the compiler, such as "release", as one project or profile configures it. */
static const Value *configured_setting(const Pom *pom, const Value *project, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(PLUGIN_LISTS); i++) {
        const Value *plugin = plugin_in(pom, project, PLUGIN_LISTS[i], "maven-compiler-plugin");
        const Value *setting = value_get(value_get(plugin, "configuration"), name);
        if (setting)
            return setting;
    }
    return NULL;
}

static Element compiler_setting(const Pom *pom, const char *name)
{
    FOR_EACH (const Element, project, pom->lineage)
        if (configured_setting(pom, project->value, name))
            return (Element){project->file, configured_setting(pom, project->value, name)};
    return property(pom, str_format(pom->arena, "maven.compiler.%s", name));
}

/* The levels that a build may end up compiling at. */
typedef struct LevelSpan {
    Element lowest;
    Element highest;
} LevelSpan;

static void widen(const Pom *pom, LevelSpan *span, Element level)
{
    uint64_t release = java_release(expand(pom, level));
    if (release && release < java_release(expand(pom, span->lowest)))
        span->lowest = level;
    if (release > java_release(expand(pom, span->highest)))
        span->highest = level;
}

/* One that waits for a property of the command line does not. */
static bool may_activate_itself(const Value *profile)
{
    Str name = text_at(profile, "activation.property.name");
    return value_get(profile, "activation") &&
           (!name.length || str_starts_with(name, "!") || str_starts_with(name, "env.") ||
            str_starts_with(text_at(profile, "activation.property.value"), "!"));
}

/* A profile may set a level, or the property that `level` names. */
static void widen_by_profile(const Pom *pom, LevelSpan *span, Element level, Element profile)
{
    widen(pom, span, (Element){profile.file, configured_setting(pom, profile.value, "release")});
    widen(pom, span, (Element){profile.file, configured_setting(pom, profile.value, "source")});
    MemberList properties = entries(pom, value_get(profile.value, "properties"));
    FOR_EACH (const Member, each, properties)
        if (str_is_one_of(each->key, "maven.compiler.release maven.compiler.source") ||
            str_find(value_text(level.value), each->key) != STR_NOT_FOUND)
            widen(pom, span, (Element){profile.file, each->value});
}

static LevelSpan span_of(const Pom *pom, Element level)
{
    LevelSpan span = {level, level};
    FOR_EACH (const Element, project, pom->lineage) {
        MemberList profiles = entries(pom, value_get(project->value, "profiles"));
        FOR_EACH (const Member, profile, profiles)
            if (may_activate_itself(profile->value))
                widen_by_profile(pom, &span, level, (Element){project->file, profile->value});
    }
    return span;
}

/* A project that only gathers modules compiles nothing at a level that the JDK has dropped. */
static void declare_level(const Pom *pom, Element level, bool is_doubtful)
{
    if (!java_release(expand(pom, level)))
        return;
    JavaBuild build = pom->build;
    if (is_doubtful)
        build.compiler = MAY_BIND;
    LevelSpan span = span_of(pom, level);
    java_declare_level_floor(&build, place_of(span.lowest), expand(pom, span.lowest));
    if (!str_is(text_at(pom->lineage.items[0].value, "packaging"), "pom"))
        java_declare_level_ceiling(&build, place_of(span.highest), expand(pom, span.highest));
}

static bool has_boot_parent(const Pom *pom)
{
    return str_is(text_at(pom->outside.value, "artifactId"), "spring-boot-starter-parent");
}

static void read_levels(const Pom *pom)
{
    Element release = compiler_setting(pom, "release");
    Element source = compiler_setting(pom, "source");
    Element target = compiler_setting(pom, "target");
    Element java_version = property(pom, STR("java.version"));
    bool has_release = value_text(release.value).length > 0;
    if (has_release) {
        declare_level(pom, release, false);
    } else {
        declare_level(pom, source, false);
        declare_level(pom, target, false);
        /* It means what a parent makes of it, and Spring Boot's makes it the release. */
        if ((!source.value && !target.value) || has_boot_parent(pom))
            declare_level(pom, java_version, !pom->outside.value);
    }

    const ProjectPart *part = pom->build.part;
    Str component = has_release || pom->outside.value ? STR(RELEASE_TABLE) : STR(COMPILER_MODULE);
    if (str_is(expand(pom, compiler_setting(pom, "fork")), "true"))
        component = STR(JAVAC);
    part_declare(part, (Need){NEED_COMPONENT,
                              component,
                              {pom->lineage.items[0].file, 0},
                              .is_optional = pom->build.compiler != BINDS});
}

static Need pom_range(const Pom *pom, const char *subject, Element element)
{
    return need_range(str_from(subject), ORIGIN_MANIFEST, place_of(element), DIALECT_MAVEN,
                      expand(pom, element));
}

static void declare_maven(const Pom *pom, Need need)
{
    need.is_optional |= pom->has_gradle;
    /* Either would do, but a plan must get one, and apt's Gradle is too old for most builds. */
    if (pom->has_gradle && need.role == ROLE_PRESENCE && !part_has(pom->build.part, "gradlew"))
        need.origin = ORIGIN_BUILD_FILE;
    java_declare_builder(pom->build.part, need, &wrapper);
}

/* Before 3.9, Maven's own choice of compiler plugin asks for level 5, which JDK 9 dropped. */
static void read_default_level(const Pom *pom)
{
    const ProjectPart *part = pom->build.part;
    if (pom->outside.value || !reader_has_folder(&part->reader, part->folder, "src/main/java"))
        return;
    FOR_EACH (const Element, project, pom->lineage) {
        Str text;
        if (!reader_text(&part->reader, project->file, &text) ||
            str_contains_any(text, "maven-compiler-plugin maven.compiler."))
            return;
    }
    Need need = need_range(STR("mvn"), ORIGIN_IMPLIED, (Source){pom->lineage.items[0].file, 0},
                           DIALECT_MAVEN, STR("3.9"));
    need.reason = STR("a POM that sets no source level, on JDK 9 or later");
    need.is_optional = true;
    declare_maven(pom, need);
}

static Need enforced(const Pom *pom, Element configuration, const char *subject, const char *name)
{
    Element rule = child(child(configuration, "rules"), name);
    Need need = pom_range(pom, subject, child(rule, "version"));
    need.is_optional = str_is(expand(pom, child(configuration, "fail")), "false") ||
                       str_is(expand(pom, child(configuration, "skip")), "true") ||
                       str_is(expand(pom, property(pom, STR("enforcer.skip"))), "true") ||
                       str_is(text_at(rule.value, "level"), "WARN");
    return need;
}

static void read_enforcer_rules(const Pom *pom, Element holder)
{
    Element configuration = child(holder, "configuration");
    Need java = enforced(pom, configuration, "java", "requireJavaVersion");
    Need maven = enforced(pom, configuration, "mvn", "requireMavenVersion");
    if (java.role == ROLE_RANGE)
        part_declare(pom->build.part, java);
    if (maven.role == ROLE_RANGE)
        declare_maven(pom, maven);
}

static void read_enforcer(const Pom *pom, Element project)
{
    for (size_t i = 0; i < COUNT_OF(PLUGIN_LISTS); i++) {
        const Value *plugin =
            plugin_in(pom, project.value, PLUGIN_LISTS[i], "maven-enforcer-plugin");
        read_enforcer_rules(pom, (Element){project.file, plugin});
        MemberList executions = entries(pom, value_get(plugin, "executions"));
        FOR_EACH (const Member, execution, executions)
            read_enforcer_rules(pom, (Element){project.file, execution->value});
    }
}

static Str coordinates(const Pom *pom, Element artifact)
{
    return str_format(pom->arena, "%s:%s",
                      str_to_c(pom->arena, expand(pom, child(artifact, "groupId"))),
                      str_to_c(pom->arena, text_at(artifact.value, "artifactId")));
}

/* Its own, or the one that a <dependencyManagement> gives it. */
static Element version_of(const Pom *pom, Element artifact)
{
    Element version = child(artifact, "version");
    FOR_EACH (const Element, project, pom->lineage) {
        MemberList managed =
            entries(pom, value_at(project->value, "dependencyManagement.dependencies"));
        for (size_t i = 0; !version.value && i < managed.count; i++)
            if (str_equal(text_at(managed.items[i].value, "artifactId"),
                          text_at(artifact.value, "artifactId")))
                version = child((Element){project->file, managed.items[i].value}, "version");
    }
    return version;
}

static void read_lombok(const Pom *pom, Element artifact)
{
    Element version = version_of(pom, artifact);
    Str name = coordinates(pom, artifact);
    if (!version.value && has_boot_parent(pom)) {
        version = property(pom, STR("lombok.version"));
        if (!version.value) {
            version = child(pom->outside, "version");
            name = STR(BOOTS_LOMBOK);
        }
    }
    java_declare_artifact(&pom->build, place_of(artifact), name, expand(pom, version));
}

static void read_artifact(const Pom *pom, Element artifact)
{
    Element version = child(artifact, "version");
    if (str_is(text_at(artifact.value, "artifactId"), "lombok"))
        read_lombok(pom, artifact);
    else if (version.value)
        java_declare_artifact(&pom->build, place_of(version), coordinates(pom, artifact),
                              expand(pom, version));
}

/* Of what is only managed, a bill of materials alone is surely used. */
static void read_artifacts(const Pom *pom, Element project)
{
    static const char *const lists[] = {"dependencyManagement.dependencies", "dependencies",
                                        "build.plugins"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        MemberList artifacts = entries(pom, value_at(project.value, lists[i]));
        FOR_EACH (const Member, artifact, artifacts)
            if (i > 0 || str_is(text_at(artifact->value, "scope"), "import"))
                read_artifact(pom, (Element){project.file, artifact->value});
    }
}

static void read_compiler_plugin(const Pom *pom, Element project)
{
    const Value *plugin = plugin_in(pom, project.value, "build.plugins", "maven-compiler-plugin");
    MemberList artifacts = entries(pom, value_get(plugin, "dependencies"));
    FOR_EACH (const Member, artifact, artifacts)
        read_artifact(pom, (Element){project.file, artifact->value});
}

static void read_known_parent(const Pom *pom)
{
    Element version = child(pom->outside, "version");
    Str name = coordinates(pom, pom->outside);
    for (const MavenParent *row = maven_parents; row->name; row++) {
        Constraint since = {DIALECT_MAVEN, str_from(row->since)};
        if (!str_is(name, row->name) ||
            constraint_match(pom->arena, since, expand(pom, version)) != MATCH_YES)
            continue;
        Need need = need_range(STR("mvn"), ORIGIN_IMPLIED, place_of(version), DIALECT_MAVEN,
                               str_from(row->maven));
        need.reason = STR("its parent POM");
        need.is_optional = property(pom, STR("minimalMavenBuildVersion")).value != NULL;
        declare_maven(pom, need);
        return;
    }
}

/* The newer script has no jar, and downloads with Java where it must. */
static void declare_downloader(const ProjectPart *part)
{
    Str file = part_path(part, wrapper.name);
    Str text;
    if (!reader_text(&part->reader, file, &text) || !str_contains(text, "maven-wrapper.jar") ||
        part_has(part, ".mvn/wrapper/maven-wrapper.jar") ||
        part_has(part, ".mvn/wrapper/MavenWrapperDownloader.java"))
        return;
    Need need = need_presence(STR("curl"), ORIGIN_BUILD_FILE, (Source){file, 0});
    need.alternatives = str_words(part->reader.arena, STR("wget"));
    need.reason = STR("downloading the wrapper's jar");
    need.systems = "linux macos";
    need.is_optional = true;
    part_declare(part, need);
}

static void read_wrapper(const Pom *pom)
{
    ProjectPart part = *pom->build.part;
    part.is_optional |= pom->has_gradle;
    if (!wrapper_script_read(&part, &wrapper))
        return;
    declare_downloader(&part);
    Source source;
    Str version = java_wrapper_version(&part, WRAPPER_PROPERTIES, &source);
    java_declare_artifact(&pom->build, source, STR("org.apache.maven:apache-maven"), version);
}

void maven_read(const ProjectPart *part, bool has_gradle)
{
    Str file = part_path(part, "pom.xml");
    Element project = {file, value_get(part_manifest(part, file, SYNTAX_XML), "project")};
    Pom pom = {{part}, part->reader.arena, .has_gradle = has_gradle};
    read_lineage(&pom, project);
    pom.build.has_unread_rules = pom.outside.value && !has_boot_parent(&pom);
    /* Maven's toolchains choose among JDKs that we do not know of. */
    FOR_EACH (const Element, each, pom.lineage)
        if (plugin_in(&pom, each->value, "build.plugins", "maven-toolchains-plugin"))
            pom.build.compiler = MAY_BIND;

    FOR_EACH (const Element, each, pom.lineage)
        read_enforcer(&pom, *each);
    read_levels(&pom);
    read_default_level(&pom);
    read_artifact(&pom, pom.outside);
    read_known_parent(&pom);
    read_artifacts(&pom, project);
    read_compiler_plugin(&pom, project);
    if (!part->is_member)
        read_wrapper(&pom);

    Source source = {file, 0};
    part_declare(part, need_presence(STR("java"), ORIGIN_MANIFEST, source));
    Element model = child(project, "modelVersion");
    Need maven = need_presence(STR("mvn"), ORIGIN_MANIFEST, source);
    declare_maven(&pom, maven);
    if (str_is(value_text(model.value), "4.1.0")) {
        maven =
            need_range(STR("mvn"), ORIGIN_IMPLIED, place_of(model), DIALECT_MAVEN, STR("4-alpha"));
        maven.reason = STR("model version 4.1.0");
        declare_maven(&pom, maven);
    }
}
