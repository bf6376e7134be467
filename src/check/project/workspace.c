#include "check/project/workspace.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "formats/gitignore.h"
#include "platform/path.h"

/* How far `**` is followed, and how many folders all patterns together may visit. */
enum { WILDCARD_DEPTH = 4, VISIT_LIMIT = 20000 };

static const char MAIN_PARTS[] = "frontend backend front-end back-end client server src-tauri";
static const char SIDE_PARTS[] = "web webapp ui api app admin dashboard desktop worker";
static const char CONTAINERS[] = "apps services packages pkgs";
static const char INSTALLED[] =
    "node_modules bower_components vendor third_party third-party target dist venv site-packages";
static const char ASIDES[] =
    "example examples sample samples demo demos fixture fixtures test tests testdata e2e spec "
    "doc docs documentation website playground playgrounds sandbox template templates "
    "bench benches benchmark benchmarks fuzz tutorial tutorials";

typedef struct Search {
    const Reader *reader;
    Str start;
    WorkspaceFolderList parts;
    Map seen;
    size_t visits;
    bool is_cut_short;
} Search;

/* One declared workspace. */
typedef struct Workspace {
    const Ecosystem *ecosystem;
    WorkspaceFolder owner;
    StrList patterns;
    const Gitignore *members;
} Workspace;

/* By any word of the name, so that "integration-tests" and "__fixtures__" count. */
static bool is_aside(Arena *arena, Str name)
{
    if (str_starts_with(name, ".") || str_is_one_of(name, INSTALLED))
        return true;
    for (Str rest = str_lower(arena, name), word;
         str_next_run(&rest, ascii_is_alphanumeric, &word);)
        if (str_is_one_of(word, ASIDES))
            return true;
    return false;
}

static bool is_within_aside(Arena *arena, Str path)
{
    for (Str name; str_next_field(&path, '/', &name);)
        if (is_aside(arena, name))
            return true;
    return false;
}

static void cut_short(Search *search, Str folder, const char *limit)
{
    Str cause =
        str_format(search->reader->arena, "and later folders lie past the limit of %s", limit);
    if (!search->is_cut_short)
        reader_skip(search->reader, (Source){folder, 0}, cause);
    search->is_cut_short = true;
}

static void add_part(Search *search, WorkspaceFolder part)
{
    Arena *arena = search->reader->arena;
    void **seen = map_slot(arena, &search->seen, part.folder);
    if (!*seen && search->parts.count <= WORKSPACE_MEMBER_LIMIT)
        LIST_PUSH(arena, &search->parts, part);
    else if (!*seen)
        cut_short(search, part.folder, "2,000 workspace members");
    *seen = search;
}

/* The subfolders that could be parts. Links are not followed, so no walk loops or leaves. */
static StrList subfolders(const Reader *reader, Str folder)
{
    StrList paths = {0};
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries)
        if (entry->kind == FILE_FOLDER && !is_aside(reader->arena, entry->name))
            LIST_PUSH(reader->arena, &paths, path_join(reader->arena, folder, entry->name));
    return paths;
}

/* Workspace patterns are matched as anchored lines of a .gitignore, whose wildcards are the same.
 */
static Workspace read_workspace(const Reader *reader, const Ecosystem *ecosystem,
                                WorkspaceFolder owner)
{
    Arena *arena = reader->arena;
    Workspace workspace = {.ecosystem = ecosystem, .owner = owner};
    if (!ecosystem->workspace)
        return workspace;
    StrList written =
        ecosystem->workspace(&(ProjectPart){.reader = *reader, .folder = owner.folder});
    if (written.count > LIST_LENGTH_LIMIT)
        written.count = LIST_LENGTH_LIMIT;
    Buffer included = {.arena = arena};
    Buffer excluded = {.arena = arena};
    FOR_EACH (const Str, item, written) {
        Str pattern = *item;
        bool excludes = str_take_prefix(&pattern, "!");
        pattern = path_normalize(arena, str_replace(arena, pattern, "\\", STR("/")));
        if (path_is_absolute(pattern) || str_is(pattern, ".") || str_starts_with(pattern, ".."))
            continue;
        buffer_format(excludes ? &excluded : &included, "%s/%.*s\n", excludes ? "!" : "",
                      STR_ARG(pattern));
        if (!excludes)
            LIST_PUSH(arena, &workspace.patterns, pattern);
    }
    buffer_add(&included, buffer_text(&excluded));
    workspace.members = gitignore_parse(arena, NULL, owner.folder, buffer_text(&included));
    return workspace;
}

static bool is_member(const Reader *reader, const Workspace *workspace, Str folder)
{
    return folder.length && gitignore_matches(workspace->members, folder, true) &&
           ecosystem_manifest(workspace->ecosystem, reader, folder).length;
}

static void add_if_member(Search *search, const Workspace *workspace, Str folder)
{
    if (is_member(search->reader, workspace, folder))
        add_part(search, (WorkspaceFolder){.folder = folder,
                                           .is_optional = workspace->owner.is_optional,
                                           .member_of = workspace->ecosystem,
                                           .workspace = workspace->owner.folder});
}

static void visit(Search *search, const Workspace *workspace, Str folder, int levels)
{
    if (search->visits++ > VISIT_LIMIT) {
        cut_short(search, folder, "20,000 folders searched for workspace members");
        return;
    }
    add_if_member(search, workspace, folder);
    StrList below = levels > 0 ? subfolders(search->reader, folder) : (StrList){0};
    FOR_EACH (const Str, subfolder, below)
        visit(search, workspace, *subfolder, levels - 1);
}

/* Walks from the pattern's last literal folder, only as deep as its wildcards reach. */
static void expand(Search *search, const Workspace *workspace, Str pattern)
{
    Arena *arena = search->reader->arena;
    Str folder = workspace->owner.folder;
    int levels = 0;
    for (Str name; str_next_field(&pattern, '/', &name);) {
        if (str_is(name, "**"))
            levels += WILDCARD_DEPTH;
        else if (levels || str_contains(name, "*") || str_contains(name, "?") ||
                 str_contains(name, "["))
            levels++;
        else
            folder = path_join(arena, folder, name);
    }
    if (!is_within_aside(arena, folder))
        visit(search, workspace, folder, levels);
}

static void add_declared_members(Search *search, WorkspaceFolder owner)
{
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++) {
        Workspace workspace = read_workspace(search->reader, *ecosystem, owner);
        FOR_EACH (const Str, pattern, workspace.patterns)
            expand(search, &workspace, *pattern);
        add_if_member(search, &workspace, search->start);
    }
}

/* A folder with its own .git is another project that merely lies here. */
static bool is_plain_part(const Reader *reader, Str folder)
{
    return ecosystem_any_in(reader, folder) && !reader_has_folder(reader, folder, ".git");
}

static void add_plain_part(Search *search, Str folder, bool is_optional)
{
    if (map_get(&search->seen, folder) || !is_plain_part(search->reader, folder))
        return;
    WorkspaceFolder part = {.folder = folder, .is_optional = is_optional};
    add_part(search, part);
    add_declared_members(search, part);
}

static void add_plain_parts(Search *search)
{
    const Reader *reader = search->reader;
    bool root_has_language = ecosystem_any_in(reader, STR_EMPTY);
    bool has_workspace = search->parts.count > 1;
    StrList folders = subfolders(reader, STR_EMPTY);
    FOR_EACH (const Str, folder, folders) {
        Str name = str_lower(reader->arena, *folder);
        if (str_is_one_of(name, MAIN_PARTS))
            add_plain_part(search, *folder, false);
        else if (str_is_one_of(name, SIDE_PARTS))
            add_plain_part(search, *folder, root_has_language);
        if (!str_is_one_of(name, CONTAINERS))
            continue;
        StrList inside = subfolders(reader, *folder);
        FOR_EACH (const Str, subfolder, inside)
            add_plain_part(search, *subfolder, has_workspace);
    }

    /* In a repository with no manifest at the top, any folder may be the one that matters. */
    if (root_has_language || !str_equal(reader->project->root, reader->project->git_root))
        return;
    size_t candidates = search->parts.count - 1;
    FOR_EACH (const Str, folder, folders)
        candidates += is_plain_part(reader, *folder);
    FOR_EACH (const Str, folder, folders)
        add_plain_part(search, *folder, candidates > 1 || str_is_one_of(*folder, "scripts tools"));
}

WorkspaceFolderList workspace_parts(const Reader *reader, Str start)
{
    Search search = {.reader = reader, .start = start};
    add_part(&search, (WorkspaceFolder){0});
    add_declared_members(&search, (WorkspaceFolder){0});
    add_plain_parts(&search);
    return search.parts;
}

bool workspace_lists(const Reader *reader, Str folder)
{
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++) {
        Workspace workspace = read_workspace(reader, *ecosystem, (WorkspaceFolder){0});
        if (is_member(reader, &workspace, folder))
            return true;
    }
    return false;
}

bool workspace_has_plain_parts(const Reader *reader)
{
    Search search = {.reader = reader};
    add_part(&search, (WorkspaceFolder){0});
    add_plain_parts(&search);
    return search.parts.count > 1;
}
