#include "guard/review/bearings.h"

#include "guard/policy/variables.h"
#include "guard/secrets/telltales.h"
#include "platform/path.h"

/* Not `build`, `dist`, `target` or `vendor`, which may as well be written by hand. */
#define TOOLS_FOLDERS                                                                        \
    ".git .hg .svn node_modules bower_components site-packages __pycache__ .venv .tox .nox " \
    ".pytest_cache .mypy_cache .ruff_cache .next .nuxt .turbo .gradle"

Bearings bearings_of(Arena *arena, const Host *host, Str folder)
{
    RunContext run = run_context_detect(arena, host, folder);
    return (Bearings){folder.length ? run.project.resolved : folder, run.home.resolved};
}

bool bearings_in_project(Bearings bearings, Str path)
{
    return bearings.project.length && path_is_within(bearings.project, path);
}

static Str abbreviate(Arena *arena, Bearings bearings, Str path)
{
    if (bearings_in_project(bearings, path)) {
        Str below = path_below(bearings.project, path);
        if (str_starts_with(below, "~"))
            return str_concat(arena, STR("./"), below);
        return below.length ? below : STR(".");
    }
    if (!bearings.home.length || !path_is_within(bearings.home, path))
        return path;
    return str_concat(arena, STR("~"), str_skip(path, bearings.home.length));
}

Str bearings_show(Arena *arena, Bearings bearings, Str path)
{
    return telltales_redact_path(arena, abbreviate(arena, bearings, path));
}

/* `rest` is the path below a .git. These run later, with the user's rights. */
static bool steers_git(Str rest)
{
    return str_is(rest, "config") ||
           (str_starts_with(rest, "hooks/") && !str_ends_with(rest, ".sample"));
}

static Str tools_folder(Bearings bearings, Str path)
{
    bool is_in_project = bearings_in_project(bearings, path);
    Str rest = is_in_project ? path_below(bearings.project, path) : path;
    for (Str name; str_next_field(&rest, '/', &name);) {
        bool is_git = str_is(name, ".git"); /* a linked work tree's lies outside the project */
        if (is_git ? !steers_git(rest) : is_in_project && str_is_one_of(name, TOOLS_FOLDERS))
            return str_slice(path, 0, (size_t)(name.data - path.data) + name.length);
    }
    return STR_EMPTY;
}

Str bearings_routine_place(Bearings bearings, const Change *change)
{
    Str place = change->path;
    if (change->is_agents_own) {
        while (place.length > path_root_length(place) &&
               !path_is_within(path_parent(place), bearings.home))
            place = path_parent(place);
        return place;
    }
    bool came_from_elsewhere =
        change->kind == CHANGE_MOVED && !tools_folder(bearings, change->old_path).length;
    return came_from_elsewhere ? STR_EMPTY : tools_folder(bearings, place);
}
