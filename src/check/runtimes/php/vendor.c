/* Whether Composer has installed the project's packages. */
#include "check/runtimes/php/php.h"
#include "check/topics/installation.h"
#include "platform/path.h"

enum { RECORD_LIMIT = 4 << 20 };

static void add_dependencies(const ProjectPart *part, PackageSet *set, Str file,
                             const Value *listed, bool is_for_development)
{
    Arena *arena = part->reader.arena;
    MemberList requirements = limited_members(listed);
    FOR_EACH (const Member, requirement, requirements)
        if (str_contains(requirement->key, "/"))
            LIST_PUSH(arena, &set->dependencies,
                      (Dependency){str_lower(arena, requirement->key),
                                   .source = {file, requirement->line}, .folder = part->folder,
                                   .is_for_development = is_for_development});
}

/* The set's details are its Installation. */
void vendor_declare(const ProjectPart *part, Str file, const Value *manifest)
{
    Arena *arena = part->reader.arena;
    PackageSet *set = part_packages(part, &php_ecosystem);
    if (!set)
        return;
    set->manager = STR("composer");
    add_dependencies(part, set, file, value_get(manifest, "require"), false);
    add_dependencies(part, set, file, value_get(manifest, "require-dev"), true);
    Str folder = environment_get(&part->reader.project->host->environment, "COMPOSER_VENDOR_DIR");
    if (!folder.length)
        folder = value_text(value_at(manifest, "config.vendor-dir"));
    Installation *installation = ARENA_NEW(arena, Installation);
    *installation = (Installation){
        set, path_normalize(
                 arena, path_join(arena, part->folder, folder.length ? folder : STR("vendor")))};
    set->details = installation;
}

/* Each package of installed.php, and each that one stands in for, is a line `'name' => array(`. */
static Map recorded_packages(Arena *arena, Str record)
{
    Map names = {0};
    for (Str line, name; str_next_line(&record, &line);)
        if (str_cut(line, "'", NULL, &line) && str_cut(line, "' =>", &name, NULL))
            *map_slot(arena, &names, name) = arena;
    return names;
}

static void gather_one(const CheckContext *check, Installation *installation)
{
    Arena *arena = check->arena;
    Str folder = path_absolute(arena, check->project->root, installation->place);
    installation->exists = file_is_regular(arena, path_join(arena, folder, STR("autoload.php")));
    Str record; /* which Composer 1 does not write */
    if (!installation->exists ||
        !file_read(arena, path_join(arena, folder, STR("composer/installed.php")), RECORD_LIMIT,
                   &record, NULL))
        return;
    Map names = recorded_packages(arena, record);
    bool has_development = !str_contains(record, "'dev' => false");
    FOR_EACH (const Dependency, dependency, installation->set->dependencies)
        if (has_development || !dependency->is_for_development)
            LIST_PUSH(arena, &installation->packages,
                      (Installed){dependency, map_get(&names, dependency->name) != NULL});
}

void vendor_gather(const CheckContext *check)
{
    FOR_EACH (PackageSet *const, set, check->project->packages)
        if ((*set)->ecosystem == &php_ecosystem)
            gather_one(check, (*set)->details);
}

/* Composer installs nothing while an extension is missing. */
static bool waits_for_person(FindingList findings)
{
    FOR_EACH (const Finding, finding, findings)
        if (finding->kind == FINDING_EXTENSION && finding->status == STATUS_BLOCK &&
            remedies_count_automatic(finding->fix) < finding->fix.count)
            return true;
    return false;
}

void vendor_judge(const CheckContext *check, FindingList *findings)
{
    /* Unasked, it turns the project's plugins off for root. */
    Str command = check->host->is_administrator && check->host->os != OS_WINDOWS
                      ? STR("COMPOSER_ALLOW_SUPERUSER=1 composer install --no-interaction")
                      : STR("composer install --no-interaction");
    Stage stage = waits_for_person(*findings) ? STAGE_PERSON : STAGE_DEPENDENCIES;
    FOR_EACH (PackageSet *const, set, check->project->packages) {
        if ((*set)->ecosystem != &php_ecosystem)
            continue;
        Installation installation = *(const Installation *)(*set)->details;
        LIST_PUSH(check->arena, &installation.install,
                  remedy_run_in(stage, (*set)->folder, command));
        installation_judge(check, &installation, findings);
    }
}
