/* Whether the environment has been made, and can be on this machine. */
#include "check/remedies/fix.h"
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

/* The one that is here, or else the one that the fix for its absence gets. */
static Str conda_program(const CheckContext *check)
{
    for (Str rest = STR("conda mamba micromamba"), name; str_next_word(&rest, &name);)
        if (locate(check->locator, name)->on_path)
            return name;
    for (Str rest = STR("conda mamba micromamba"), name; str_next_word(&rest, &name);) {
        const Copy *copy = locate(check->locator, name)->selected;
        if (copy)
            return str_is(name, "conda") ? name : check_quote_file(check, copy->path);
    }
    Installers installers = installers_find(check->arena, check->host, check->locator);
    return install_add_commands(check, &installers, STR("conda"), &(RemedyList){0})
               ? STR("conda")
               : STR("micromamba");
}

static bool get_conda(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                      Finding *finding)
{
    if (subject->inspection ||
        install_add_commands(facts->check, facts->installers, subject->name, &(RemedyList){0}))
        return false;
    Subject other = {STR("micromamba"), catalog_find(STR("micromamba")),
                     .quirks = quirks_of(STR("micromamba")), .folder = subject->folder};
    fix_tool(facts, &other, target, finding);
    return true;
}

const Quirks conda_quirks[] = {{"conda", .fix_version = get_conda}, {0}};

/* conda's `env update` asks nothing and makes what is not there. The others' does neither. */
static void write_conda_fix(const CheckContext *check, Str name, Installation *installation)
{
    Arena *arena = check->arena;
    const CondaSet *details = installation->set->details;
    const char *program = str_to_c(arena, conda_program(check));
    const char *word = str_to_c(arena, quote_word(arena, host_shell(check->host), name));
    bool is_conda = strcmp(program, "conda") == 0;
    bool creates = !is_conda && !installation->exists;
    Remedy remedy =
        remedy_run_in(STAGE_DEPENDENCIES, installation->set->folder,
                      str_format(arena, "%s env %s %s--name=%s --file %.*s", program,
                                 creates ? "create" : "update", is_conda ? "" : "--yes ", word,
                                 STR_ARG(path_name(details->manifest))));
    if (creates && check->writer->is_script && host_shell(check->host) == SHELL_POSIX)
        remedy.unless = str_format(arena, "%s run --name=%s true >/dev/null 2>&1", program, word);
    LIST_PUSH(arena, &installation->install, remedy);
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
    if (check->writer->is_script)
        installation->wanted_by = ((const CondaSet *)set->details)->manifest;
    if (!is_pixi) {
        write_conda_fix(check, name, installation);
        return true;
    }
    /* It would rewrite a lockfile that is out of date, or of another format than its own. */
    Str lockfile = path_join(arena, path_absolute(arena, root, set->folder), STR("pixi.lock"));
    Str command =
        file_is_regular(arena, lockfile) ? STR("pixi install --frozen") : STR("pixi install");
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
