/* Whether the environment has been made, and can be on this machine. */
#include "check/runtimes/conda/conda.h"
#include "check/topics/installation.h"
#include "platform/path.h"
#include "programs/places.h"

/* Where the usual installers keep environments by name. */
static const char *const STORES[] = {
    "$CONDA_ENVS_PATH",  "$MAMBA_ROOT_PREFIX/envs",   "$CONDA_EXE/../../envs", "~/.conda/envs",
    "~/miniforge3/envs", "~/mambaforge/envs",         "~/miniconda3/envs",     "~/anaconda3/envs",
    "~/micromamba/envs", "~/.local/share/mamba/envs",
};

static bool is_environment(Arena *arena, Str folder)
{
    return folder.length && file_is_folder(arena, path_join(arena, folder, STR("conda-meta")));
}

/* The active one, then those that conda has listed, then the usual places. */
static Str find_named(const CheckContext *check, Str name)
{
    Arena *arena = check->arena;
    const Host *host = check->host;
    Str listed = STR_EMPTY;
    file_read(arena, place_expand(arena, host, "~/.conda/environments.txt"), METADATA_FILE_LIMIT,
              &listed, NULL);
    Str rest =
        str_format(arena, "%.*s\n%.*s",
                   STR_ARG(environment_get(&host->environment, "CONDA_PREFIX")), STR_ARG(listed));
    for (Str folder; str_next_line(&rest, &folder);) {
        folder = path_from_native(arena, folder);
        if (str_equal(path_name(folder), name) && is_environment(arena, folder))
            return folder;
    }
    for (size_t i = 0; i < COUNT_OF(STORES); i++) {
        Str store = place_expand(arena, host, STORES[i]);
        if (store.length && is_environment(arena, path_join(arena, store, name)))
            return path_join(arena, store, name);
    }
    return STR_EMPTY;
}

/* Each package leaves NAME-VERSION-BUILD.json. */
static void list_packages(Arena *arena, Str folder, Installation *installation)
{
    Map present = {0};
    FolderEntryList entries;
    folder_list(arena, path_join(arena, folder, STR("conda-meta")), &entries, NULL);
    FOR_EACH (FolderEntry, entry, entries) {
        Str name = str_slice(entry->name, 0, str_find_last_char(entry->name, '-'));
        *map_slot(arena, &present, str_slice(name, 0, str_find_last_char(name, '-'))) = entry;
    }
    FOR_EACH (const Dependency, dependency, installation->set->dependencies)
        LIST_PUSH(arena, &installation->packages,
                  (Installed){dependency, map_get(&present, dependency->name) != NULL});
}

static Str conda_command(const CheckContext *check, const Installation *installation, Str name)
{
    Arena *arena = check->arena;
    const CondaSet *details = installation->set->details;
    Str program = STR("conda");
    for (Str rest = STR("micromamba mamba conda"), other; str_next_word(&rest, &other);)
        if (locate(check->locator, other)->on_path)
            program = other;
    return str_format(arena, "%.*s env %s --name=%s --file %.*s", STR_ARG(program),
                      installation->exists ? "update" : "create",
                      str_to_c(arena, quote_word(arena, host_shell(check->host), name)),
                      STR_ARG(path_name(details->manifest)));
}

bool conda_gather_installation(const CheckContext *check, const PackageSet *set,
                               Installation *installation)
{
    Arena *arena = check->arena;
    Str root = check->project->root;
    bool is_pixi = str_is(set->manager, "pixi");
    /* "base" is everyone's, and in a project's file it only says that none was chosen. */
    bool is_named = need_is_program_name(set->name) && !str_is(set->name, "base");
    Str name = is_named ? set->name : check->project->name;
    Str folder = is_pixi ? path_join(arena, path_absolute(arena, root, set->folder),
                                     STR(".pixi/envs/default"))
                         : find_named(check, name);
    Str active = place_expand(arena, check->host, "$CONDA_PREFIX");
    if (!folder.length && !is_named && is_environment(arena, active))
        return false;
    *installation = (Installation){
        .set = set,
        .place = is_pixi ? path_below(root, folder) : name,
        .noun = is_pixi ? NULL : "conda environment",
        .exists = is_environment(arena, folder),
    };
    if (installation->exists)
        list_packages(arena, folder, installation);
    Str command = is_pixi ? STR("pixi install") : conda_command(check, installation, name);
    LIST_PUSH(arena, &installation->install,
              remedy_run_in(STAGE_DEPENDENCIES, set->folder, command));
    return true;
}

/* pixi falls back on the second, which these systems emulate. */
static const char *platform_names(const Host *host)
{
    static const char *const names[][2] = {
        [OS_LINUX] = {"linux-64", "linux-aarch64"},
        [OS_MACOS] = {"osx-64", "osx-arm64 osx-64"},
        [OS_WINDOWS] = {"win-64", "win-arm64 win-64"},
    };
    bool is_arm = str_is_one_of(host->architecture, "aarch64 arm64");
    return is_arm || str_is(host->architecture, "x86_64") ? names[host->os][is_arm] : NULL;
}

static bool leaves_out(const Value *platforms, const char *names)
{
    MemberList items = limited_members(platforms);
    FOR_EACH (const Member, item, items)
        if (!value_is(item->value, VALUE_STRING) || str_is_one_of(item->value->text, names))
            return false;
    return items.count > 0;
}

void conda_judge(const ToolchainFacts *facts, FindingList *findings)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const char *names = platform_names(check->host);
    FOR_EACH (PackageSet *const, set, check->project->packages) {
        const CondaSet *details = (*set)->ecosystem == &conda_ecosystem ? (*set)->details : NULL;
        if (!details || !names || !leaves_out(details->platforms, names))
            continue;
        Str own = str_words(arena, str_from(names)).items[0];
        Finding finding = {
            .kind = FINDING_PROJECT_PLATFORM,
            .status = STATUS_BLOCK,
            .subject = STR("pixi"),
            .message = str_format(arena, "The workspace's platforms leave out %.*s", STR_ARG(own)),
            .source = source_of(details->manifest, details->platforms),
        };
        Str command = str_concat(arena, STR("pixi workspace platform add "), own);
        LIST_PUSH(arena, &finding.fix, remedy_run_in(STAGE_PERSON, (*set)->folder, command));
        LIST_PUSH(arena, findings, finding);
    }
}
