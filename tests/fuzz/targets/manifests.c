/* Every language's reader. The input is files: each starts with a form feed and its path. */
#include "fuzz/target.h"

#include "check/machine/registry_settings.h"
#include "check/runtimes/php/php.h"
#include "check/topics/installation.h"
#include "platform/path.h"
#include "platform/private.h"
#include "platform/store.h"

static bool is_plain_path(Str path)
{
    for (Str name; str_next_field(&path, '/', &name);)
        if (!need_is_program_name(str_skip(name, str_starts_with(name, "."))))
            return false;
    return true;
}

/* Composer's installed.php and mix.lock, which are read without any program's answer. */
static void read_installed(const CheckContext *check)
{
    vendor_gather(check);
    FOR_EACH (PackageSet *const, set, check->project->packages) {
        Installation installation;
        if ((*set)->ecosystem == &elixir_ecosystem &&
            elixir_ecosystem.gather_installation(check, *set, &installation))
            REQUIRE(installation.packages.count <= (*set)->dependencies.count);
    }
}

static void fuzz_one(Arena *arena, Str input)
{
    Str root;
    REQUIRE(folder_create_unique(arena, STR("/tmp/sentinel-env-fuzz-"), &root, NULL));
    REQUIRE(private_file_create(arena, path_join(arena, root, STR(".git")), STR_EMPTY, NULL));
    for (Str file, name; str_next_field(&input, '\f', &file);)
        if (str_next_line(&file, &name) && is_plain_path(name)) {
            Str path = path_join(arena, root, name);
            folder_create(arena, path_parent(path), 0600, NULL);
            private_file_create(arena, path, file, NULL);
        }

    Project project;
    Host host = {0};
    bool is_read = project_read(arena, &host, root, WAY_UNDECIDED, &project, NULL);
    RegistrySettingList settings = {0};
    host.home = root;
    if (is_read) {
        CheckContext check = {arena, &host, &project};
        settings = registry_settings_read(&check);
        read_installed(&check);
    }
    folder_remove_tree(arena, root, NULL);
    REQUIRE(is_read && settings.count <= REGISTRY_SETTING_LIMIT);
    FOR_EACH (const Need, need, project.needs)
        REQUIRE(!need_kinds[need->kind].has_role || need_is_program_name(need->subject));
    FOR_EACH (const Problem, problem, project.problems)
        REQUIRE(problem->error.file.length && problem->error.cause.length);
}
