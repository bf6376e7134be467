/* A Gradle build, read whole from its top: one project's toolchain or plugin bears on the rest. */
#include "base/ascii.h"
#include "catalog/dependencies/jvm.h"
#include "check/runtimes/java/android.h"
#include "check/runtimes/java/gradle_script.h"
#include "check/runtimes/java/java.h"
#include "platform/path.h"
#include "version/release.h"

enum { CONVENTION_LIMIT = 300, CONVENTION_DEPTH = 14 };

#define WRAPPER_PROPERTIES "gradle/wrapper/gradle-wrapper.properties"

static const WrapperScript wrapper = {
    "gradlew", WRAPPER_PROPERTIES " gradle/wrapper/gradle-wrapper.jar", "gradle", "wrapper"};

typedef struct Gradle {
    JavaBuild build;
    Arena *arena;
    GradleNames names;
    StatementList settings;
    StatementList statements; /* of the projects, and then of the convention plugins */
    size_t convention_start;
    size_t convention_files;
    bool has_groovy; /* among the scripts that always run */
    bool has_maven;
} Gradle;

static StatementList read_settings(const ProjectPart *part)
{
    StatementList settings = {0};
    Str file = reader_find(&part->reader, part->folder, GRADLE_SETTINGS);
    if (file.length)
        gradle_script_read(&part->reader, file, NULL, &settings);
    return settings;
}

/* The folders that `include ":a", ":b:c"` or the like names. */
static StrList folders_named(Arena *arena, const Statement *statement, const char *method)
{
    StrList folders = {0};
    Str rest = statement->text;
    if (!str_is(str_take_while(&rest, ascii_is_identifier), method))
        return folders;
    for (Str name; gradle_next_string(&rest, &name) && folders.count < LIST_LENGTH_LIMIT;) {
        str_take_prefix(&name, ":");
        name = path_normalize(arena, str_replace(arena, name, ":", STR("/")));
        if (!path_is_absolute(name) && !str_starts_with(name, "."))
            LIST_PUSH(arena, &folders, name);
    }
    return folders;
}

StrList gradle_members(const ProjectPart *part)
{
    StrList members = {0};
    StatementList settings = read_settings(part);
    FOR_EACH (const Statement, statement, settings) {
        StrList folders = folders_named(part->reader.arena, statement, "include");
        FOR_EACH (const Str, folder, folders)
            LIST_PUSH(part->reader.arena, &members, *folder);
    }
    return members;
}

static void read_project(Gradle *gradle, Str folder, bool is_doubtful)
{
    const Reader *reader = &gradle->build.part->reader;
    Str file = reader_find(reader, folder, GRADLE_BUILDS);
    if (!file.length)
        return;
    size_t first = gradle->statements.count;
    gradle_script_read(reader, file, &gradle->names, &gradle->statements);
    for (size_t i = first; i < gradle->statements.count; i++)
        gradle->statements.items[i].is_doubtful |= is_doubtful;
    gradle->has_groovy |= !is_doubtful && str_ends_with(file, ".gradle");
}

static void read_conventions(Gradle *gradle, Str folder, int depth)
{
    const Reader *reader = &gradle->build.part->reader;
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (gradle->convention_files++ > CONVENTION_LIMIT)
            return;
        Str path = path_join(gradle->arena, folder, entry->name);
        if (entry->kind == FILE_FOLDER && depth < CONVENTION_DEPTH &&
            !str_is_one_of(entry->name, "build test .gradle .kotlin resources"))
            read_conventions(gradle, path, depth + 1);
        else if (entry->kind == FILE_REGULAR &&
                 str_is_one_of(path_extension(entry->name), "gradle kts kt"))
            gradle_script_read(reader, path, &gradle->names, &gradle->statements);
    }
}

static void read_scripts(Gradle *gradle)
{
    const ProjectPart *part = gradle->build.part;
    Map seen = {0};
    size_t count = 0;
    StrList conventions = str_words(gradle->arena, STR("buildSrc gradle"));
    gradle->settings = read_settings(part);
    read_project(gradle, part->folder, false);
    FOR_EACH (const Statement, statement, gradle->settings) {
        gradle->has_groovy |= str_ends_with(statement->source.file, ".gradle");
        StrList folders = folders_named(gradle->arena, statement, "include");
        FOR_EACH (const Str, folder, folders) {
            void **slot = map_slot(gradle->arena, &seen, *folder);
            if (!*slot && count++ < LIST_LENGTH_LIMIT)
                read_project(gradle, path_join(gradle->arena, part->folder, *folder),
                             statement->is_doubtful);
            *slot = gradle;
        }
        folders = folders_named(gradle->arena, statement, "includeBuild");
        if (folders.count && conventions.count < CONVENTION_LIMIT &&
            !str_starts_with(folders.items[0], "gradle/"))
            str_list_add_once(gradle->arena, &conventions, folders.items[0]);
    }
    gradle->convention_start = gradle->statements.count;
    FOR_EACH (const Str, folder, conventions)
        read_conventions(gradle, path_join(gradle->arena, part->folder, *folder), 0);
}

static bool is_convention(const Gradle *gradle, const Statement *statement)
{
    return statement >= gradle->statements.items + gradle->convention_start;
}

static bool mentions(StatementList statements, const char *text)
{
    FOR_EACH (const Statement, statement, statements)
        if (str_contains(statement->text, text))
            return true;
    return false;
}

/* The version that follows the first of the space-separated `words` in the statement. */
static Str version_after(const Gradle *gradle, const Statement *statement, const char *words)
{
    for (Str rest = str_from(words), word, after; str_next_word(&rest, &word);)
        if (str_find(statement->text, word) != STR_NOT_FOUND &&
            gradle_find_word(statement->text, str_to_c(gradle->arena, word), &after))
            return gradle_evaluate(&gradle->names, after);
    return STR_EMPTY;
}

static bool has_setting(const Gradle *gradle, const char *key)
{
    return map_get(&gradle->names.values, str_from(key)) != NULL;
}

static void declare_toolchain(const Gradle *gradle, Source source, Str version, bool is_doubtful)
{
    Need need = need_pin(STR("java"), ORIGIN_TOOLCHAIN, source, version);
    need.is_optional = is_doubtful || gradle->has_maven ||
                       has_setting(gradle, "org.gradle.java.home") ||
                       has_setting(gradle, "org.gradle.java.installations.paths") ||
                       has_setting(gradle, "org.gradle.java.installations.fromEnv");
    part_declare(gradle->build.part, need);
}

/* Gradle finds a toolchain wherever it is installed. It downloads one with a resolver, and before
 * version 8 without. A convention plugin may be unused, unless they all agree. */
static void read_toolchains(Gradle *gradle, Str gradle_version)
{
    static const char words[] = "JavaLanguageVersion.of jvmToolchain";
    bool is_downloaded =
        mentions(gradle->settings, "resolver") || mentions(gradle->settings, "toolchain") ||
        mentions(gradle->statements, "foojay") || str_starts_with(gradle_version, "6.") ||
        str_starts_with(gradle_version, "7.");
    StrList versions = {0};
    FOR_EACH (const Statement, statement, gradle->statements) {
        Str version = version_after(gradle, statement, words);
        if (java_release(version) && versions.count < 2)
            str_list_add_once(gradle->arena, &versions, version);
        if (str_contains(statement->text, "languageVersion") &&
            str_is(statement->block, "toolchain"))
            gradle->build.compiler = DOES_NOT_BIND;
    }
    FOR_EACH (const Statement, statement, gradle->statements) {
        Str version = version_after(gradle, statement, words);
        if (!java_release(version) || str_ends_with(statement->block, "Launcher") ||
            str_is_one_of(statement->block, "javaToolchains launcher"))
            continue;
        gradle->build.compiler = DOES_NOT_BIND;
        declare_toolchain(gradle, statement->source, version,
                          is_downloaded || statement->is_doubtful ||
                              (is_convention(gradle, statement) && versions.count > 1));
    }
}

/* Since Gradle 8.8, this file may choose the JDK that Gradle itself runs on. */
static void read_daemon_jdk(Gradle *gradle)
{
    const ProjectPart *part = gradle->build.part;
    Source source = {part_path(part, "gradle/gradle-daemon-jvm.properties"), 0};
    Str text = reader_start(&part->reader, source.file, READER_FILE_LIMIT);
    Str version = java_property(gradle->arena, text, "toolchainVersion", &source.line);
    if (has_setting(gradle, "org.gradle.java.home"))
        gradle->build.tool = gradle->build.compiler = MAY_BIND;
    if (!java_release(version))
        return;
    gradle->build.tool = gradle->build.compiler = DOES_NOT_BIND;
    declare_toolchain(gradle, source, version, str_contains(text, "toolchainUrl"));
}

static void declare_gradles_jdks(const Gradle *gradle, Source source, Str version)
{
    Release release;
    if (gradle->build.tool == DOES_NOT_BIND || !release_parse(version, &release))
        return;
    const GradleRelease *row = gradle_releases;
    for (Release since; row->since; row++)
        if (release_parse(str_from(row->since), &since) && release_compare(&release, &since) >= 0)
            break;
    if (!row->since)
        return;
    Leeway *leeway = ARENA_NEW(gradle->arena, Leeway);
    *leeway = (Leeway){(uint64_t)row->oldest_jdk, (uint64_t)row->fatal_jdk};
    if (!gradle->has_groovy && leeway->fatal < KOTLIN_SCRIPT_FATAL_JDK)
        leeway->fatal = row->newest_jdk && row->newest_jdk < ENCAPSULATED_JDK
                            ? ENCAPSULATED_JDK
                            : KOTLIN_SCRIPT_FATAL_JDK;
    Str jdks = row->newest_jdk
                   ? str_format(gradle->arena, "%d - %d", row->oldest_jdk, row->newest_jdk)
                   : str_format(gradle->arena, ">=%d", row->oldest_jdk);
    Need need = need_range(STR("java"), ORIGIN_IMPLIED, source, DIALECT_NPM, jdks);
    need.reason = str_concat(gradle->arena, STR("Gradle "), version);
    need.is_optional = gradle->build.tool == MAY_BIND || gradle->has_maven;
    need.details = leeway;
    part_declare(gradle->build.part, need);
}

static JavaBuild build_at(const Gradle *gradle, const Statement *statement)
{
    JavaBuild build = gradle->build;
    if (statement->is_doubtful || is_convention(gradle, statement) || gradle->has_maven) {
        build.tool = build.tool == BINDS ? MAY_BIND : build.tool;
        build.compiler = build.compiler == BINDS ? MAY_BIND : build.compiler;
    }
    return build;
}

static void read_level(const Gradle *gradle, const Statement *statement)
{
    JavaBuild build = build_at(gradle, statement);
    Str level =
        version_after(gradle, statement, "sourceCompatibility targetCompatibility options.release");
    java_declare_level_floor(&build, statement->source, level);
    java_declare_level_ceiling(&build, statement->source, level);
}

/* What `libs.plugins.a.b` or `libs.a.b` stands for. */
static bool read_accessor(const Gradle *gradle, Str accessor, Str *name, Str *version)
{
    str_cut(accessor, ")", &accessor, NULL);
    str_cut(accessor, " ", &accessor, NULL);
    const char *table = str_take_prefix(&accessor, "plugins.") ? "plugins" : "libraries";
    const Value *entry = gradle_catalog_entry(&gradle->names, table, accessor);
    const Value *id = value_get(entry, "id") ? value_get(entry, "id") : value_get(entry, "module");
    const Member *shared = value_member(value_get(gradle->names.catalog, "versions"),
                                        value_text(value_at(entry, "version.ref")));
    *name = value_text(id);
    *version = value_text(shared ? shared->value : value_get(entry, "version"));
    if (value_is(entry, VALUE_STRING))
        *name = entry->text;
    else if (!id)
        *name = str_format(gradle->arena, "%s:%s",
                           str_to_c(gradle->arena, value_text(value_get(entry, "group"))),
                           str_to_c(gradle->arena, value_text(value_get(entry, "name"))));
    return entry != NULL;
}

/* The plugin or library that a statement names, and its version. */
static bool artifact_of(const Gradle *gradle, const Statement *statement, Str *name, Str *version)
{
    Str rest = statement->text;
    Str accessor;
    *version = STR_EMPTY;
    if (!str_is_one_of(statement->block, "plugins dependencies") && !str_starts_with(rest, "apply"))
        return false;
    if (!str_cut(rest, "libs.", NULL, &accessor) ||
        !read_accessor(gradle, accessor, name, version)) {
        if (!gradle_next_string(&rest, name))
            return false;
        if (str_starts_with(statement->text, "kotlin"))
            *name = str_concat(gradle->arena, STR("org.jetbrains.kotlin."), *name);
        if (gradle_find_word(rest, "version", &rest))
            *version = gradle_evaluate(&gradle->names, rest);
    }
    size_t colon = str_find_last_char(*name, ':');
    if (!version->length && colon != STR_NOT_FOUND) {
        *version = gradle_evaluate(&gradle->names, str_skip(*name, colon + 1));
        *name = str_slice(*name, 0, colon);
    }
    return true;
}

/* Of the places that show an Android project, the first that is sure, or else the first. */
static void note_android(AndroidUse *use, const Statement *statement)
{
    if (!use->source.file.length || (use->is_doubtful && !statement->is_doubtful)) {
        use->source = statement->source;
        use->is_doubtful = statement->is_doubtful;
    }
}

static bool is_applied(const Statement *statement)
{
    Str switched;
    return !gradle_find_word(statement->text, "apply", &switched) ||
           !gradle_find_word(switched, "false", NULL);
}

/* A convention plugin that applies Android's is known by its name. */
static bool applies_android(const Statement *statement, Str plugin)
{
    return (str_contains(plugin, "android.application") ||
            str_contains(plugin, "android.library")) &&
           is_applied(statement);
}

/* As one of Kotlin's several targets, of which the others build without the SDK. */
static bool targets_android(const Statement *statement, Str plugin)
{
    return str_is(plugin, "com.android.kotlin.multiplatform.library") && is_applied(statement);
}

static void read_statements(const Gradle *gradle)
{
    AndroidUse android = {0};
    AndroidUse target = {.is_optional = true};
    FOR_EACH (const Statement, statement, gradle->statements) {
        read_level(gradle, statement);
        Str name = STR_EMPTY;
        Str version;
        JavaBuild build = build_at(gradle, statement);
        if (artifact_of(gradle, statement, &name, &version))
            java_declare_artifact(&build, statement->source, name, version);
        if (!is_convention(gradle, statement) &&
            (applies_android(statement, name) ||
             (str_is(statement->text, "android") && !statement->block.length)))
            note_android(&android, statement);
        else if (!is_convention(gradle, statement) && targets_android(statement, name))
            note_android(&target, statement);
        if (!android.platform.length)
            android.platform = version_after(gradle, statement, "compileSdk compileSdkVersion");
        android.has_native_code |= str_is(statement->text, "externalNativeBuild");
    }
    if (target.source.file.length && (!android.source.file.length || android.is_doubtful))
        android = target;
    if (android.source.file.length)
        android_declare(gradle->build.part, android);
}

/* The version of Gradle that the wrapper fetches; empty without one. */
static Str read_wrapper(const Gradle *gradle, Source *source)
{
    const ProjectPart *part = gradle->build.part;
    Str version = java_wrapper_version(part, WRAPPER_PROPERTIES, source);
    WrapperScript *script = ARENA_NEW(gradle->arena, WrapperScript);
    *script = wrapper;
    script->is_optional = gradle->has_maven;
    if (version.length)
        script->remake = str_concat(gradle->arena, STR("wrapper --gradle-version "), version).data;
    return wrapper_script_read(part, script) ? version : STR_EMPTY;
}

void gradle_read(const ProjectPart *part, Str file, bool has_maven)
{
    Gradle gradle = {{part}, part->reader.arena, gradle_names_read(part), .has_maven = has_maven};
    Source source = {file, 0};
    part_declare(part, need_presence(STR("java"), ORIGIN_MANIFEST, source));
    Need program = need_presence(STR("gradle"), ORIGIN_MANIFEST, source);
    program.is_optional = has_maven;
    java_declare_builder(part, program, &wrapper);

    Source wrapper_source;
    Str version = read_wrapper(&gradle, &wrapper_source);
    read_scripts(&gradle);
    read_daemon_jdk(&gradle);
    declare_gradles_jdks(&gradle, wrapper_source, version);
    read_toolchains(&gradle, version);
    read_statements(&gradle);
    part_declare(part, (Need){NEED_COMPONENT, STR(JAVAC), source,
                              .is_optional = has_maven || gradle.build.compiler != BINDS});
}
