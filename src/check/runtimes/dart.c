/* Dart, and Flutter, which brings a Dart of its own. */
#include "check/runtimes/quirks.h"
#include "check/topics/installation.h"
#include "formats/json.h"
#include "platform/path.h"

static const Value *pubspec(const ProjectPart *part)
{
    return reader_parse(&part->reader, part_path(part, "pubspec.yaml"), SYNTAX_YAML);
}

static bool uses_flutter(const Value *manifest)
{
    MemberList dependencies = limited_members(value_get(manifest, "dependencies"));
    FOR_EACH (const Member, dependency, dependencies)
        if (str_is(value_text(value_get(dependency->value, "sdk")), "flutter"))
            return true;
    return value_at(manifest, "environment.flutter");
}

static Need declared_range(const char *name, Str file, const Value *range)
{
    Str text = str_is(value_text(range), "any") ? STR_EMPTY : value_text(range);
    return need_range(str_from(name), ORIGIN_MANIFEST, source_of(file, range), DIALECT_NPM, text);
}

/* Dart 3 reads "<3.0.0" as "<4.0.0" in a package that has null safety, which came with 2.12. */
static Str as_dart_3_reads(Arena *arena, Constraint range)
{
    return constraint_match(arena, range, STR("2.999.0")) == MATCH_YES &&
                   constraint_match(arena, range, STR("2.11.0")) == MATCH_NO
               ? str_replace(arena, range.text, "<3.0.0", STR("<4.0.0"))
               : range.text;
}

/* Where these are not met, pub looks for older versions of the packages. */
static void read_locked_sdks(const ProjectPart *part, bool is_flutter)
{
    Arena *arena = part->reader.arena;
    Str file = part_path(part, "pubspec.lock");
    Stream *stream = reader_open(&part->reader, file);
    bool is_in_sdks = false;
    for (Str line, name, range; stream && stream_next_line(stream, &line);) {
        if (!str_starts_with(line, " "))
            is_in_sdks = str_is(str_trim(line), "sdks:");
        if (!is_in_sdks || !str_cut(str_trim(line), ": ", &name, &range) ||
            !str_is(name, is_flutter ? "flutter" : "dart"))
            continue;
        range = str_replace(arena, range, "\"", STR_EMPTY);
        Need need =
            need_range(str_copy(arena, name), ORIGIN_IMPLIED, (Source){file, stream->line},
                       DIALECT_NPM, as_dart_3_reads(arena, (Constraint){DIALECT_NPM, range}));
        need.reason = STR("the locked packages");
        need.is_optional = true;
        part_declare(part, need);
    }
    if (stream)
        reader_close(&part->reader, stream);
}

static void read_flutter(const ProjectPart *part, Str file, const Value *manifest)
{
    str_list_add_once(part->reader.arena, &part->reader.project->types, STR("flutter"));
    Need flutter = declared_range("flutter", file, value_at(manifest, "environment.flutter"));
    /* pub ignores an upper bound here, and so takes a lone version for a minimum. */
    Str lowest;
    if (flutter.role == ROLE_RANGE &&
        constraints_lowest_match(part->reader.arena, (ConstraintList){&flutter.constraint, 1},
                                 &lowest))
        flutter.constraint.text = str_concat(part->reader.arena, STR(">="), lowest);
    part_declare(part, flutter);

    Str settings = part_path(part, ".fvmrc");
    const Value *pin = value_get(reader_parse(&part->reader, settings, SYNTAX_JSON), "flutter");
    if (pin)
        part_declare(part, need_pin(flutter.subject, ORIGIN_TOOLCHAIN, source_of(settings, pin),
                                    value_text(pin)));
}

static void read_dependencies(const ProjectPart *part, Str file, const Value *manifest)
{
    static const char *const fields[] = {"dependencies", "dev_dependencies"};
    PackageSet *set = part_packages(part, &dart_ecosystem);
    for (size_t i = 0; set && i < COUNT_OF(fields); i++) {
        set->manager = STR("dart");
        MemberList dependencies = limited_members(value_get(manifest, fields[i]));
        FOR_EACH (const Member, dependency, dependencies)
            LIST_PUSH(part->reader.arena, &set->dependencies,
                      (Dependency){dependency->key, .source = {file, dependency->line},
                                   .folder = part->folder});
    }
}

/* Flutter's commands fetch packages by themselves, as `dart analyze` does not. */
static bool gather_installation(const CheckContext *check, const PackageSet *set,
                                Installation *installation)
{
    Arena *arena = check->arena;
    Str folder = path_join(arena, check->project->root, set->folder);
    *installation = (Installation){set, path_join(arena, set->folder, STR(".dart_tool"))};
    installation->exists = metadata_has_files(arena, folder, ".dart_tool/package_config.json");
    LIST_PUSH(arena, &installation->install,
              remedy_run_in(STAGE_DEPENDENCIES, set->folder,
                            metadata_has_files(arena, folder, "pubspec.lock")
                                ? STR("dart pub get --enforce-lockfile")
                                : STR("dart pub get")));
    return !str_list_contains(check->project->types, STR("flutter"));
}

static void read_dart(const ProjectPart *part)
{
    Str file = part_path(part, "pubspec.yaml");
    const Value *manifest = part_manifest(part, file, SYNTAX_YAML);
    Need dart = declared_range("dart", file, value_at(manifest, "environment.sdk"));
    if (dart.role == ROLE_RANGE)
        dart.constraint.text = as_dart_3_reads(part->reader.arena, dart.constraint);
    part_declare(part, dart);
    if (uses_flutter(manifest))
        read_flutter(part, file, manifest);
    read_locked_sdks(part, uses_flutter(manifest));
    read_dependencies(part, file, manifest);
}

static StrList dart_workspace(const ProjectPart *part)
{
    return ecosystem_patterns(part->reader.arena, value_get(pubspec(part), "workspace"), NULL);
}

static Str version_file(const ProgramFile *program, const char *file)
{
    return probe_find_version(metadata_read_start(program->arena, program->home, file), NULL);
}

/* Flutter's `dart` is a script that downloads the real one into its cache. */
static void read_dart_metadata(const ProgramFile *program, Metadata *metadata)
{
    bool is_flutters = metadata_has_files(program->arena, program->home, "bin/flutter");
    metadata->must_not_run = is_flutters || !metadata_is_native(program);
    metadata->version =
        version_file(program, is_flutters ? "bin/cache/dart-sdk/version" : "version");
}

static void read_flutter_metadata(const ProgramFile *program, Metadata *metadata)
{
    Str text = metadata_read_start(program->arena, program->home, "bin/cache/flutter.version.json");
    const Value *cached = json_parse(program->arena, text, JSON_STRICT, NULL);
    metadata->version = cached ? value_text(value_get(cached, "frameworkVersion"))
                               : version_file(program, "version");
}

/* A Dart from elsewhere would be of no use to a Flutter project. */
static bool comes_with_flutter(const ToolchainFacts *facts, const Subject *subject,
                               FindingList *findings)
{
    (void)findings;
    return !subject->inspection && facts_subject(facts, "flutter");
}

static bool upgrade_flutter(const ToolchainFacts *facts, const Subject *subject,
                            const Demand *unmet, Finding *finding)
{
    const Subject *flutter = facts_subject(facts, "flutter");
    if (!unmet || unmet->need->role != ROLE_RANGE || !subject_works(flutter) ||
        flutter->inspection->selection.manager)
        return false;
    Release found;
    Release lowest;
    if (!release_parse(finding->found, &found) ||
        !release_parse(target_for(facts, subject, unmet).exact, &lowest) ||
        release_compare(&found, &lowest) > 0)
        return false;
    LIST_PUSH(facts->check->arena, &finding->fix,
              remedy_run(STAGE_RUNTIMES, STR("flutter upgrade")));
    return true;
}

static const Quirks quirks[] = {
    {"dart", .read_metadata = read_dart_metadata, .judge_instead = comes_with_flutter,
     .supply = upgrade_flutter},
    {"flutter", .read_metadata = read_flutter_metadata, .supply = upgrade_flutter},
    {0},
};

const Ecosystem dart_ecosystem = {
    .manifests = "pubspec.yaml",
    .read = read_dart,
    .workspace = dart_workspace,
    .gather_installation = gather_installation,
    .quirks = quirks,
};
