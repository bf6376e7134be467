#include "check/scan/standing.h"

#include "catalog/tools.h"
#include "check/scan/words.h"
#include "platform/file.h"
#include "platform/path.h"

enum { MANY_FILES = 5, FULL_README_BYTES = 1024 };

bool standing_is_namesake(Str project, Str program)
{
    for (Str word; name_next_word(&project, &word);)
        if (str_equal_ignoring_case(word, program) ||
            (str_take_prefix(&word, "py") && str_equal_ignoring_case(word, program)))
            return catalog_find(program);
    return false;
}

static Str stem_of(Str name)
{
    str_cut(name, ".", &name, NULL);
    return name;
}

bool standing_is_entry_point(Str file)
{
    Str folder = path_parent(file);
    bool is_near_top = !path_parent(folder).length || str_is(path_parent(folder), "cmd") ||
                       str_is(path_parent(folder), "src");
    Str stem = stem_of(path_name(file));
    return (is_near_top && str_is_one_of(stem, "main __main__ cli")) ||
           ((!folder.length || str_is(folder, "src")) && str_is_one_of(stem, "index app server"));
}

static bool is_in_side_project(Arena *arena, const Project *project, Str file)
{
    for (Str folder = path_parent(file); folder.length; folder = path_parent(folder)) {
        if (str_list_contains(project->folders, folder))
            return false;
        Str manifests = STR("Cargo.toml go.mod package.json pyproject.toml Gemfile");
        Str path = path_join(arena, project->root, folder);
        for (Str name; str_next_word(&manifests, &name);)
            if (file_is_regular(arena, path_join(arena, path, name)))
                return true;
    }
    return false;
}

/* Rust keeps further commands in src/bin and Go in cmd. One is secondary beside a main file, a
 * command named for the project, or one whose name its own extends: rga-fzf beside rga. */
static bool is_in_secondary_command(Arena *arena, const Project *project, Str file)
{
    static const struct {
        const char *folder;
        const char *main_file;
    } layouts[] = {{"src/bin/", "src/main.rs"}, {"cmd/", "main.go"}};

    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Str name = file;
        if (!str_take_prefix(&name, layouts[i].folder) ||
            (str_is(path_extension(file), "go") && !str_ends_with(name, "/main.go")))
            continue;
        str_cut(name, "/", &name, NULL);
        name = stem_of(name);
        if (file_is_regular(arena, path_join(arena, project->root, str_from(layouts[i].main_file))))
            return true;
        FolderEntryList commands = {0};
        folder_list(arena, path_join(arena, project->root, str_from(layouts[i].folder)), &commands,
                    NULL);
        FOR_EACH (const FolderEntry, command, commands) {
            Str other = stem_of(command->name);
            if ((str_equal(other, project->name) && !str_equal(other, name)) ||
                str_has_prefix(name, str_concat(arena, other, STR("-"))))
                return true;
        }
    }
    return false;
}

bool standing_is_aside(Arena *arena, const Project *project, Str file)
{
    return is_in_side_project(arena, project, file) ||
           is_in_secondary_command(arena, project, file);
}

bool standing_has_many_features(Extent extent)
{
    return extent.shipped_files >= MANY_FILES && extent.readme_bytes >= FULL_README_BYTES;
}
