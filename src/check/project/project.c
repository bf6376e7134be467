#include "check/project/project.h"

#include "check/project/docker.h"
#include "check/project/hints/hints.h"
#include "check/project/pins.h"
#include "check/project/readers.h"
#include "check/project/settings.h"
#include "check/project/way.h"
#include "check/project/workspace.h"
#include "check/runtimes/c/c.h"
#include "platform/path.h"

#define C_SUFFIXES ".c .cc .cpp"
#define C_BUILD_FILES "CMakeLists.txt meson.build configure.ac"

enum { NEED_LIMIT = 500 };

static bool is_tooling(const Ecosystem *ecosystem, const ProjectPart *part)
{
    return ecosystem->is_tooling && ecosystem->is_tooling(part);
}

static bool is_written_in_c(const Reader *reader)
{
    return reader_find_suffix(reader, STR_EMPTY, C_SUFFIXES).length ||
           reader_find_suffix(reader, STR("src"), C_SUFFIXES).length ||
           reader_find(reader, STR_EMPTY, C_BUILD_FILES).length;
}

bool project_has_unread_language(const Reader *reader)
{
    return unread_language_in(reader, STR_EMPTY) || is_written_in_c(reader);
}

/* Whether another language, C included, is what this folder is really written in. */
static bool is_secondary(const Ecosystem *ecosystem, const ProjectPart *part)
{
    if (reader_find(&part->reader, part->folder, C_BUILD_FILES).length)
        return is_tooling(ecosystem, part);
    for (const Ecosystem *const *other = ecosystems; *other; other++)
        if (*other != ecosystem && ecosystem_manifest(*other, &part->reader, part->folder).length &&
            !is_tooling(*other, part))
            return is_tooling(ecosystem, part);
    return false;
}

/* Returns whether the project is written in C or C++. */
static bool read_c(const ProjectPart *root)
{
    Str file = c_build_file(&root->reader);
    if (file.length) {
        LIST_PUSH(root->reader.arena, &root->reader.project->types, ecosystem_type(&c_ecosystem));
        c_read_project(root, file);
    }
    return file.length > 0;
}

static ProjectPart part_of(const Reader *reader, const WorkspaceFolder *entry)
{
    return (ProjectPart){
        .reader = *reader, .folder = entry->folder, .is_optional = entry->is_optional};
}

static void read_languages(const Reader *reader, const WorkspaceFolder *entry)
{
    for (const Ecosystem *const *row = ecosystems; *row; row++) {
        const Ecosystem *ecosystem = *row;
        if (!ecosystem_manifest(ecosystem, reader, entry->folder).length)
            continue;
        ProjectPart part = part_of(reader, entry);
        part.is_member = entry->member_of == ecosystem;
        part.workspace = entry->workspace;
        part.is_optional |= entry->member_of ? !part.is_member : is_secondary(ecosystem, &part);
        if (ecosystem_type(ecosystem).length)
            str_list_add_once(reader->arena, &reader->project->types, ecosystem_type(ecosystem));
        if (ecosystem->read)
            ecosystem->read(&part);
    }
}

/* A project may be no more than a pin file. */
static void add_pinned_types(const Reader *reader)
{
    for (const Runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++)
        FOR_EACH (const Need, need, reader->project->needs)
            if (!need->is_optional && need->kind == NEED_RUNTIME &&
                str_is(need->subject, runtime->tool.name))
                str_list_add_once(reader->arena, &reader->project->types, str_from(runtime->type));
}

/* Pins, Docker and build tools matter more or less by what else there is, so languages go first. */
static void read_parts(const Reader *reader, Str asked)
{
    WorkspaceFolderList parts = workspace_parts(reader, asked);
    ProjectPart root = {.reader = *reader};
    repository_read(&root);
    bool is_c = read_c(&root);
    if (is_c && !asked.length)
        parts.count = 1; /* its build runs whatever it needs of the others */
    FOR_EACH (WorkspaceFolder, entry, parts) {
        if (entry->folder.length && !reader_spend(reader, entry->folder, 0))
            break;
        LIST_PUSH(reader->arena, &reader->project->folders, entry->folder);
        entry->is_optional |= is_c; /* bindings, documentation and scripts */
        read_languages(reader, entry);
    }

    bool has_language = reader->project->types.count > 0;
    bool requires_language = false;
    FOR_EACH (const Need, need, reader->project->needs)
        requires_language |= !need->is_optional;
    FOR_EACH (const WorkspaceFolder, entry, parts) {
        ProjectPart part = part_of(reader, entry);
        part.is_member = entry->member_of && !str_equal(entry->folder, asked);
        pins_read(&part, has_language);
        databases_read(&part);
        submodule_uses_read(&part);
    }
    pins_read_inherited(&root);
    add_pinned_types(reader);
    bool has_solution = reader_find_suffix(reader, STR_EMPTY, ".sln").length; /* of C++, say */
    docker_read(&root, has_language || has_solution || project_has_unread_language(reader));
    build_tools_read(&root, requires_language || has_solution);
    hints_read(&root);
}

static void drop_other_systems(Project *project, Os os)
{
    size_t kept = 0;
    FOR_EACH (const Need, need, project->needs)
        if (need_holds_on(need, os))
            project->needs.items[kept++] = *need;
    project->needs.count = kept;
}

static void drop_repeats_and_excess(const Reader *reader)
{
    Project *project = reader->project;
    project->needs = needs_without_repeats(reader->arena, project->needs);
    project->unchecked = needs_without_repeats(reader->arena, project->unchecked);
    if (project->needs.count <= NEED_LIMIT)
        return;
    Source source = project->needs.items[NEED_LIMIT].source;
    Str cause = str_format(reader->arena, "the project asks for more than %d runtimes and tools",
                           NEED_LIMIT);
    reader_skip(reader, source, cause);
    project->needs.count = NEED_LIMIT;
}

bool project_read(Arena *arena, const Host *host, Str folder, Way way, Project *project,
                  Error *error)
{
    FolderEntryList entries;
    if (!folder_list(arena, folder, &entries, error))
        return false;
    Str asked;
    Str home = host->home.length ? file_real_path(arena, host->home) : STR_EMPTY;
    *project = root_find(arena, file_real_path(arena, folder), home, &asked);
    project->name = path_name(project->root);
    project->host = host;
    project->way = way;

    Reader reader = {arena, project};
    if (project->is_found)
        read_parts(&reader, asked);
    else
        LIST_PUSH(arena, &project->folders, STR_EMPTY);
    Need git = need_presence(STR("git"), ORIGIN_MANIFEST, (Source){0});
    git.is_optional = !project->is_found;
    part_declare(&(ProjectPart){.reader = reader}, git);

    settings_read(&reader);
    drop_other_systems(project, host->os);
    drop_repeats_and_excess(&reader);
    project_read_services(arena, host, project);
    way_apply(&reader);
    settings_apply(&reader);
    return true;
}
