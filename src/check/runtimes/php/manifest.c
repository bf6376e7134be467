/* What composer.json and its lockfile ask of the platform. */
#include "catalog/dependencies/composer.h"
#include "check/project/docker.h"
#include "check/project/package_floor.h"
#include "check/runtimes/php/php.h"
#include "version/release.h"

typedef struct Package {
    const ProjectPart *part;
    Str file;
    const Value *manifest;
    const Value *platform; /* what Composer is told to take this machine for */
    Map known;
    ComposerLock lock;
} Package;

/* Composer takes a polyfill for the extension, whether the project or a package offers it. */
static bool is_polyfilled(const Package *package, Str extension)
{
    const Value *manifest = package->manifest;
    if (value_member(value_get(manifest, "provide"), extension) ||
        value_member(value_get(manifest, "replace"), extension) ||
        str_list_contains(package->lock.provided, extension))
        return true;
    Str polyfill = str_replace(package->part->reader.arena, extension, EXTENSION_PREFIX,
                               STR("symfony/polyfill-"));
    return !package->lock.is_read && value_member(value_get(manifest, "require"), polyfill) &&
           str_is_one_of(extension, "ext-ctype ext-iconv ext-mbstring ext-uuid");
}

static void declare_extension(const Package *package, Need need)
{
    const Member *pretence = value_member(package->platform, need.subject);
    bool has_stand_in = is_polyfilled(package, need.subject);
    if (has_stand_in && need.origin == ORIGIN_DEPENDENCY)
        return;
    need.kind = NEED_EXTENSION;
    need.is_optional |= has_stand_in || (pretence && value_is(pretence->value, VALUE_STRING));
    part_declare(package->part, need);
}

static void declare_known(const Package *package, DependencyUse use)
{
    Arena *arena = package->part->reader.arena;
    MemberList required = limited_members(value_get(package->manifest, "require"));
    for (size_t i = 0; map_get(&package->known, use.name) && i < required.count; i++)
        LIST_PUSH(arena, &use.features, required.items[i].key);
    use.is_built = package->lock.is_read;
    NeedList needs = dependency_needs(arena, &package->known, &use);
    FOR_EACH (const Need, need, needs) {
        if (str_starts_with(need->subject, EXTENSION_PREFIX))
            declare_extension(package, *need);
        else
            part_declare(package->part, *need);
    }
}

/* Composer takes an older release where the range has one, so the oldest decides. */
static void declare_floor(const Package *package, Str name, Str range, Source source)
{
    Arena *arena = package->part->reader.arena;
    const PackageFloor *row = composer_floors;
    while (row->names && !str_is_one_of(name, row->names))
        row++;
    Constraint versions = {DIALECT_COMPOSER, range};
    Str oldest;
    if (!row->names || value_get(package->platform, "php") ||
        !constraints_lowest_match(arena, (ConstraintList){&versions, 1}, &oldest) ||
        !package_floor(row, oldest).length)
        return;
    Need need = need_range(STR("php"), ORIGIN_DEPENDENCY, source, DIALECT_COMPOSER,
                           str_concat(arena, STR(">="), package_floor(row, oldest)));
    need.reason = str_format(arena, "%.*s %.*s", STR_ARG(name), STR_ARG(oldest));
    part_declare(package->part, need);
}

static void read_requirements(const Package *package, const char *field)
{
    Arena *arena = package->part->reader.arena;
    MemberList requirements = limited_members(value_get(package->manifest, field));
    FOR_EACH (const Member, requirement, requirements) {
        Str name = str_lower(arena, requirement->key);
        Str extension = php_extension_of(arena, name);
        Source source = {package->file, requirement->line};
        if (extension.length) {
            declare_extension(package, (Need){.subject = extension, .source = source});
        } else if (str_is_one_of(name, "php composer")) {
            part_declare(package->part, need_range(name, ORIGIN_MANIFEST, source, DIALECT_COMPOSER,
                                                   value_text(requirement->value)));
        } else if (!package->lock.is_read) {
            declare_known(package, (DependencyUse){.name = name, .source = source});
            declare_floor(package, name, value_text(requirement->value), source);
        }
    }
}

/* Makes the need one for the lowest version that it allows, or any later. */
static bool keep_floor(Arena *arena, Need *need, Release *floor)
{
    Str lowest;
    if (!constraints_lowest_match(arena, (ConstraintList){&need->constraint, 1}, &lowest))
        return false;
    need->constraint.text = str_concat(arena, STR(">="), lowest);
    return release_parse(lowest, floor);
}

/* With a pretended version of PHP, Composer installs on any. The autoloader that it writes still
 * refuses one below the floor of a package that is not just for development. */
static void declare_php_ranges(const Package *package)
{
    Arena *arena = package->part->reader.arena;
    bool is_pretended = value_is(value_get(package->platform, "php"), VALUE_STRING);
    NeedList ranges = {0};
    FOR_EACH (Need, need, package->lock.php)
        if (!is_pretended || (!need->is_optional && keep_floor(arena, need, &(Release){0})))
            LIST_PUSH(arena, &ranges, *need);
    ranges =
        php_binding_ranges(arena, ranges, value_text(value_at(package->manifest, "require.php")));
    bool is_unchecked =
        str_is(value_text(value_at(package->manifest, "config.platform-check")), "false");
    FOR_EACH (Need, need, ranges) {
        need->is_optional = is_pretended && is_unchecked;
        part_declare(package->part, *need);
    }
}

/* Each version of Composer's two APIs has the number of the release that brought it. */
static void declare_composer_floor(const Package *package)
{
    const Need *highest = NULL;
    Release highest_floor = {{1, UINT64_MAX}};
    FOR_EACH (Need, need, package->lock.composer) {
        Release floor;
        need->is_optional = false;
        if (keep_floor(package->part->reader.arena, need, &floor) &&
            release_compare(&floor, &highest_floor) > 0) {
            highest = need;
            highest_floor = floor;
        }
    }
    if (highest)
        part_declare(package->part, *highest);
}

/* `composer install` takes the packages for development too. */
static void declare_locked(const Package *package)
{
    declare_php_ranges(package);
    declare_composer_floor(package);
    FOR_EACH (Need, need, package->lock.extensions) {
        need->is_optional = false;
        declare_extension(package, *need);
    }
    FOR_EACH (const DependencyUse, use, package->lock.known)
        declare_known(package, *use);
}

/* An empty manifest beside a compose file marks where a container will create the project. */
static bool is_placeholder(const ProjectPart *part)
{
    const Value *manifest =
        reader_parse(&part->reader, part_path(part, "composer.json"), SYNTAX_JSON);
    return manifest && !manifest->members.count &&
           reader_find(&part->reader, part->folder, COMPOSE_FILES).length;
}

static void read_php(const ProjectPart *part)
{
    if (is_placeholder(part))
        return;
    Package package = {part, part_path(part, "composer.json")};
    package.manifest = part_manifest(part, package.file, SYNTAX_JSON);
    package.platform = value_at(package.manifest, "config.platform");
    package.known = dependencies_index(part->reader.arena, composer_dependencies);
    package.lock = composer_lock_read(part, &package.known);

    Source source = {package.file, 0};
    part_declare(part, need_presence(STR("php"), ORIGIN_MANIFEST, source));
    read_requirements(&package, "require");
    read_requirements(&package, "require-dev");
    part_declare(part, need_presence(STR("composer"), ORIGIN_COMPANION, source));
    declare_locked(&package);
    vendor_declare(part, package.file, package.manifest);

    const Value *php = value_get(package.platform, "php");
    if (value_is(php, VALUE_STRING))
        part_declare_unchecked(
            part, need_pin(STR("php"), ORIGIN_MANIFEST, source_of(package.file, php), php->text),
            "it only steers which packages Composer picks");
}

static void imply(ToolchainFacts *facts, NeedList *needs)
{
    php_imply_unpacker(facts, needs);
    vendor_gather(facts->check);
}

static void judge(const ToolchainFacts *facts, FindingList *findings)
{
    php_judge_extensions(facts, findings);
    vendor_judge(facts->check, findings);
}

static const Quirks quirks[] = {
    {"composer", .fix_version = php_fix_composer},
    {0},
};

const Ecosystem php_ecosystem = {
    .manifests = "composer.json",
    .read = read_php,
    .package_folders = "vendor",
    .program_folders = "bin",
    .quirks = quirks,
    .ask_more = php_list_extensions,
    .imply = imply,
    .judge = judge,
};
