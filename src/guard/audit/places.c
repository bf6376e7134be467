#include "guard/audit/places.h"

#include "base/map.h"
#include "platform/file.h"
#include "platform/path.h"

#include <stdlib.h>

/* More places than this in one folder are listed as that folder. */
enum { MOST_SIBLINGS = 3 };

/* Places are separated by "|", and those that do not start with a slash are in the home. */
#define SHARED_FOLDERS                                                                    \
    ".config|.local|.local/share|.local/state|.local/lib|.var|.var/app|snap|Library|"     \
    "Library/Application Support|Library/Preferences|Library/Logs|AppData|AppData/Local|" \
    "AppData/Roaming|Documents|Desktop|Downloads|/var/lib|/var/log|/var/cache|/var/opt|/run/user"

static const struct {
    const char *caution;
    const char *places;
} sensitive[] = {
    {"programs there run later, outside the run",
     "bin|.local/bin|.cargo/bin|go/bin|.bun/bin|.deno/bin|.yarn/bin|.nvm|.pyenv|.rbenv|.rustup|.asdf|"
     ".volta|.sdkman|.local/share/mise|.local/share/pipx|.local/share/uv/tools|.local/lib|"
     ".local/share/applications|.oh-my-zsh|/usr|/bin|/sbin|/lib|/opt|/boot|/Applications"},
    {"settings there can start programs",
     ".gitconfig|.config/git|.npmrc|.yarnrc|.yarnrc.yml|.config/pip|.pip|.cargo/config.toml|"
     ".cargo/config|.cargo/env|.m2/settings.xml|.gradle/init.d|.gradle/gradle.properties|.config/go/env|"
     ".config/systemd|.config/autostart|.config/environment.d|.config/direnv|.config/mise|"
     ".config/fish|.config/zsh|.config/nvim|.vim|.vimrc|.emacs|.emacs.d|.tmux.conf|.vscode|"
     ".config/Code|Library/LaunchAgents|/etc|/var/spool|/proc|/sys|/dev"},
    {"it holds keys or tokens",
     ".ssh|.gnupg|.aws|.azure|.kube|.docker|.netrc|.git-credentials|.pypirc|.config/gh|"
     ".config/glab-cli|.cargo/credentials|.cargo/credentials.toml|.config/pypoetry|.gem/credentials|"
     ".terraform.d|.oci|.composer/auth.json|.config/composer|.config/gcloud|.password-store|.local/share/keyrings"},
};

static Str next_place(Arena *arena, const Host *host, Str *places)
{
    Str place = STR_EMPTY;
    return str_next_field(places, '|', &place) ? path_join(arena, host->home, place) : place;
}

/* Whether one of the places is in `folder` but not the same; or else, whether it is around it. */
static bool meets(Arena *arena, const Host *host, const char *places, Str folder, bool looks_inside)
{
    Str rest = str_from(places);
    for (Str place; (place = next_place(arena, host, &rest)).length;) {
        if (looks_inside ? place.length > folder.length && path_is_within(folder, place)
                         : path_is_within(place, folder))
            return true;
    }
    return false;
}

static bool holds_repositories(Arena *arena, Str folder)
{
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str git = str_format(arena, "%.*s/%.*s/.git", STR_ARG(folder), STR_ARG(entry->name));
        if (entry->kind == FILE_FOLDER && file_is_folder(arena, git))
            return true;
    }
    return false;
}

const char *place_caution(Arena *arena, const Surroundings *surroundings, Str place)
{
    const Host *host = surroundings->host;
    for (size_t i = 0; i < COUNT_OF(sensitive); i++) {
        if (meets(arena, host, sensitive[i].places, place, false) ||
            meets(arena, host, sensitive[i].places, place, true))
            return sensitive[i].caution;
    }
    Str rest = environment_get(&host->environment, "PATH");
    for (Str folder; str_next_field(&rest, host_path_separator(host), &folder);) {
        folder = path_normalize(arena, path_from_native(arena, folder));
        if (path_is_within(folder, place) || path_is_within(place, folder))
            return sensitive[0].caution;
    }
    return holds_repositories(arena, place) ? "it holds other repositories" : NULL;
}

static bool is_shared(Arena *arena, const Surroundings *surroundings, Str folder)
{
    const Host *host = surroundings->host;
    bool is_broad = path_parent(folder).length <= path_root_length(folder) ||
                    path_is_within(folder, host->home) ||
                    path_is_within(folder, surroundings->project);
    Str rest = STR(SHARED_FOLDERS);
    for (Str place; !is_broad && (place = next_place(arena, host, &rest)).length;)
        is_broad = str_equal(place, folder);
    for (size_t i = 0; !is_broad && i < COUNT_OF(sensitive); i++)
        is_broad = meets(arena, host, sensitive[i].places, folder, true);
    return is_broad;
}

Str place_for_file(Arena *arena, const Surroundings *surroundings, Str path)
{
    Str folder = path_parent(path);
    if (!is_shared(arena, surroundings, folder))
        return folder;
    bool is_at_root = folder.length <= path_root_length(path);
    return !is_at_root && is_shared(arena, surroundings, path) ? STR_EMPTY : path;
}

static int compare_paths(const void *left, const void *right)
{
    return str_compare(*(const Str *)left, *(const Str *)right);
}

static size_t depth_of(Str path)
{
    size_t depth = 0;
    for (size_t i = 0; i < path.length; i++)
        depth += path.data[i] == '/';
    return depth;
}

static Str start_of(Str path, size_t depth)
{
    for (size_t own = depth_of(path); own > depth; own--)
        path = path_parent(path);
    return path;
}

static StrList drop_nested(Arena *arena, StrList places)
{
    Map listed = {0};
    StrList kept = {0};
    qsort(places.items, places.count, sizeof(Str), compare_paths);
    FOR_EACH (const Str, place, places) {
        Str above = *place;
        while (above.length > path_root_length(above) && !map_get(&listed, above))
            above = path_parent(above);
        if (!map_get(&listed, above) && map_add(arena, &listed, *place))
            LIST_PUSH(arena, &kept, *place);
    }
    return kept;
}

StrList places_merge(Arena *arena, const Surroundings *surroundings, StrList places)
{
    if (!places.count)
        return places;
    size_t deepest = 0;
    places = drop_nested(arena, places);
    FOR_EACH (const Str, place, places)
        deepest = depth_of(*place) > deepest ? depth_of(*place) : deepest;
    for (size_t depth = deepest; depth-- > 1; places = drop_nested(arena, places)) {
        /* Sorted, all that are in one folder stand together. */
        for (size_t i = 0; i + MOST_SIBLINGS < places.count; i++) {
            Str folder = start_of(places.items[i], depth);
            if (folder.length < places.items[i].length &&
                path_is_within(folder, places.items[i + MOST_SIBLINGS]) &&
                !is_shared(arena, surroundings, folder))
                places.items[i] = folder;
        }
    }
    return places;
}
