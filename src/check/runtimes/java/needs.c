/* The needs that Maven's and Gradle's builds have in common. */
#include "base/ascii.h"
#include "catalog/dependencies/jvm.h"
#include "check/runtimes/java/java.h"
#include "platform/path.h"
#include "version/release.h"

uint64_t java_release(Str version)
{
    Release release;
    if (!release_parse(version, &release))
        return 0;
    return release.parts[0] == 1 ? release.parts[1] : release.parts[0];
}

static void declare(const JavaBuild *build, Need need, Binding binding)
{
    need.is_optional |= binding == MAY_BIND;
    if (binding != DOES_NOT_BIND)
        part_declare(build->part, need);
}

static void declare_implied(const JavaBuild *build, Source source, Str jdks, Str reason,
                            Binding binding)
{
    Need need = need_range(STR("java"), ORIGIN_IMPLIED, source, DIALECT_NPM, jdks);
    need.reason = reason;
    declare(build, need, binding);
}

void java_declare_level_floor(const JavaBuild *build, Source source, Str level)
{
    Need need = need_range(STR("java"), ORIGIN_MANIFEST, source, DIALECT_MAVEN, level);
    if (build->has_unread_rules) {
        need.origin = ORIGIN_IMPLIED;
        need.reason = STR("the source level");
    }
    if (java_release(level))
        declare(build, need, build->compiler);
}

void java_declare_level_ceiling(const JavaBuild *build, Source source, Str level)
{
    Arena *arena = build->part->reader.arena;
    int last = java_release(level) ? jdk_last_for_level(java_release(level)) : 0;
    if (last)
        declare_implied(build, source, str_format(arena, "<=%d", last),
                        str_concat(arena, STR("source level "), level), build->compiler);
}

void java_declare_artifact(const JavaBuild *build, Source source, Str name, Str version)
{
    Arena *arena = build->part->reader.arena;
    for (const JvmArtifact *row = jvm_artifacts; row->title; row++) {
        Constraint versions = {DIALECT_MAVEN, str_from(row->versions)};
        if (!str_is_one_of(name, row->names) ||
            constraint_match(arena, versions, version) != MATCH_YES)
            continue;
        Binding binding = row->is_for_compiler ? build->compiler : build->tool;
        declare_implied(build, source, str_from(row->jdks),
                        str_format(arena, "%s %.*s", row->title, STR_ARG(version)),
                        row->is_doubtful && binding == BINDS ? MAY_BIND : binding);
        if (!row->is_doubtful)
            return;
    }
}

void java_declare_builder(const ProjectPart *part, Need need, const WrapperScript *wrapper)
{
    if (part_has(part, wrapper->name) || reader_has(&part->reader, STR_EMPTY, wrapper->name) ||
        (part->is_member && reader_has(&part->reader, part->workspace, wrapper->name)))
        part_declare_unchecked(part, need, "the project's wrapper script fetches it");
    else
        part_declare(part, need);
}

static bool is_in_key(char byte)
{
    return byte != '=' && byte != ':' && !ascii_is_blank(byte);
}

/* The INI reader would fold a key's case, and take an indented key for part of a value. */
Str java_property(Arena *arena, Str text, const char *key, int *line)
{
    Str value = STR_EMPTY;
    int number = 1;
    for (Str entry; str_next_line(&text, &entry); number++) {
        entry = str_trim(entry);
        if (!str_is(str_take_while(&entry, is_in_key), key))
            continue;
        entry = str_trim(entry);
        value =
            str_trim(str_skip(entry, str_starts_with(entry, "=") || str_starts_with(entry, ":")));
        if (line)
            *line = number;
    }
    value = str_replace(arena, value, "\\\\", STR("/"));
    return str_replace(arena, value, "\\", STR_EMPTY);
}

Str java_wrapper_version(const ProjectPart *part, const char *properties, Source *source)
{
    *source = (Source){part_path(part, properties), 0};
    Str text = reader_start(&part->reader, source->file, READER_FILE_LIMIT);
    Str name = path_name(java_property(part->reader.arena, text, "distributionUrl", &source->line));
    if (!str_is_one_of(str_take_until(&name, ascii_is_digit), "gradle- apache-maven-"))
        return STR_EMPTY;
    str_cut(name, "-bin.", &name, NULL);
    str_cut(name, "-all.", &name, NULL);
    return need_is_program_name(name) ? name : STR_EMPTY;
}
