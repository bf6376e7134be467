#include "check/project/script_text.h"
#include "check/runtimes/quirks.h"

/* Moves to the value of a field of build.zig.zon. */
static bool find_field(const ProjectPart *part, Str name, Str *value, Source *source)
{
    ScriptText script = {0};
    *source = (Source){part_path(part, "build.zig.zon")};
    reader_text(&part->reader, source->file, &script.rest);
    while (script_find(&script, "//", name)) {
        *value = str_trim_start(script.after);
        source->line = script.line;
        if (str_ends_with(script.before, ".") && str_take_prefix(value, "=")) {
            *value = str_trim_start(*value);
            return true;
        }
    }
    return false;
}

/* Zig does not enforce its minimum, but every minor release breaks most programs. */
static void read_minimum(const ProjectPart *part)
{
    Arena *arena = part->reader.arena;
    Str value;
    Str version;
    Source source;
    Release release;
    if (!find_field(part, STR("minimum_zig_version"), &value, &source) ||
        !script_take_string(&value, &version) || !release_parse(version, &release))
        return;
    Str line = str_format(arena, "%llu.%llu", (unsigned long long)release.parts[0],
                          (unsigned long long)release.parts[1]);
    part_declare(part, need_range(STR("zig"), ORIGIN_MANIFEST, source, DIALECT_NPM,
                                  str_concat(arena, STR(">="), line)));
    Need same_line = need_pin(STR("zig"), ORIGIN_MANIFEST, source, line);
    same_line.role = ROLE_PREFERENCE;
    part_declare(part, same_line);
}

/* From 0.14, a package's name is an enum literal. Neither form is read by the other's Zig. */
static void read_format(const ProjectPart *part)
{
    Str value;
    Source source;
    if (!find_field(part, STR("name"), &value, &source))
        return;
    bool is_literal = str_starts_with(value, ".");
    Need need = need_range(STR("zig"), ORIGIN_IMPLIED, source, DIALECT_NPM,
                           is_literal ? STR(">=0.14") : STR("<0.14"));
    need.reason = STR("the way that the package's name is written");
    part_declare(part, need);
}

/* Only a call at the top of its function is likely to be made at all. */
static void read_system_libraries(const ProjectPart *part, Str file)
{
    ScriptText script = {0};
    reader_text(&part->reader, file, &script.rest);
    while (script_find(&script, "//", STR("linkSystemLibrary"))) {
        Str name;
        if (str_starts_with(script.before, "     ") || str_contains(script.before, "if ") ||
            !str_take_prefix(&script.after, "(") || !script_take_string(&script.after, &name) ||
            !need_is_program_name(name))
            continue;
        Need need =
            need_library(name, LIBRARY_BY_LINK, ORIGIN_BUILD_FILE, (Source){file, script.line});
        need.is_optional = true;
        part_declare(part, need);
    }
}

static void read_zig(const ProjectPart *part)
{
    Str file = part_path(part, "build.zig");
    part_declare(part, need_presence(STR("zig"), ORIGIN_MANIFEST, (Source){file, 0}));
    read_minimum(part);
    read_format(part);
    read_system_libraries(part, file);
}

/* C libraries offer it as one more way to be built. */
static bool is_zig_tooling(const ProjectPart *part)
{
    return !reader_find_suffix(&part->reader, part_path(part, "src"), ".zig").length;
}

/* Where there is no Zig yet, the one to install is of the preferred line too. */
static void imply_line(ToolchainFacts *facts, NeedList *needs)
{
    const Subject *zig = facts_subject(facts, "zig");
    if (!zig || zig->inspection)
        return;
    FOR_EACH (const Demand, demand, zig->demands) {
        Need hint = *demand->need;
        if (hint.role != ROLE_PREFERENCE || hint.origin != ORIGIN_MANIFEST)
            continue;
        hint.origin = ORIGIN_HINT;
        hint.constraint.dialect = DIALECT_NPM;
        LIST_PUSH(facts->check->arena, needs, hint);
    }
}

const Ecosystem zig_ecosystem = {
    .manifests = "build.zig",
    .read = read_zig,
    .is_tooling = is_zig_tooling,
    .imply = imply_line,
};
