#include "check/project/project.h"

#include "check/project/docker.h"
#include "check/project/pins.h"
#include "check/project/settings.h"
#include "check/project/workspace.h"
#include "platform/path.h"
#include "platform/repository.h"

/* Subfolders of a project often have these too, so they only count where nothing better does. */
static const char WEAK_MARKERS[] =
    "Makefile GNUmakefile makefile CMakeLists.txt meson.build configure.ac configure.in "
    "configure src/Makefile justfile Justfile "
    ".justfile turbo.json nx.json .env.example .env.template .env.sample .env";

typedef LIST(Project) Candidates;

/* `start` and the folders above it that could be the root. */
static Candidates list_candidates(Arena *arena, Str start, Str home)
{
    Candidates candidates = {0};
    Str top = repository_top(arena, start);
    Str git_root = STR_EMPTY;
    for (Str folder = start;;) {
        LIST_PUSH(arena, &candidates, (Project){.root = folder});
        if (str_equal(folder, top)) {
            git_root = folder;
            break;
        }
        Str parent = path_parent(folder);
        bool is_below_root = str_equal(parent, path_parent(parent));
        if (is_below_root || str_equal(parent, home) || str_equal(folder, home))
            break;
        folder = parent;
    }
    FOR_EACH (Project, candidate, candidates)
        candidate->git_root = git_root;
    return candidates;
}

static bool has_manifest(const Reader *reader)
{
    return ecosystem_any_in(reader, STR_EMPTY) || reader_has(reader, STR_EMPTY, SETTINGS_FILE) ||
           reader_find(reader, STR_EMPTY, DOCKER_FILES " pnpm-workspace.yaml").length;
}

static bool has_weak_marker(const Reader *reader)
{
    return reader_find(reader, STR_EMPTY, WEAK_MARKERS).length || pins_any_in(reader, STR_EMPTY) ||
           workspace_has_plain_parts(reader);
}

/* In a work tree the topmost Makefile is the project's. Outside one, the folders above may be
 * anybody's, so the nearest sign of a project decides. */
static Project *find_nearest(Arena *arena, Candidates candidates)
{
    Project *weak = NULL;
    FOR_EACH (Project, candidate, candidates) {
        Reader reader = {arena, candidate};
        if (has_manifest(&reader))
            return candidate;
        if (has_weak_marker(&reader))
            weak = candidate;
        if (weak && !weak->git_root.length)
            break;
    }
    return weak;
}

Project root_find(Arena *arena, Str start, Str home, Str *asked)
{
    Candidates candidates = list_candidates(arena, start, home);
    Project *nearest = find_nearest(arena, candidates);
    *asked = STR_EMPTY;
    if (!nearest)
        return candidates.items[0];

    Project *root = nearest;
    for (Project *above = nearest + 1; above < candidates.items + candidates.count; above++) {
        if (workspace_lists(&(Reader){arena, above}, path_below(above->root, nearest->root))) {
            root = above;
            break;
        }
    }
    *asked = path_below(root->root, nearest->root);
    root->is_found = true;
    return *root;
}
