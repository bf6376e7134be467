#include "check/project/hints/hints.h"

#include "catalog/runtime_mentions.h"
#include "check/project/hints/evidence.h"

/* A runtime that the project requires without saying which version. */
typedef struct OpenRuntime {
    const Runtime *runtime;
    Str folder;
    bool has_range; /* that follows from its dependencies or a file's format */
} OpenRuntime;

typedef LIST(OpenRuntime) OpenRuntimeList;

static OpenRuntimeList open_runtimes(Arena *arena, NeedList needs)
{
    OpenRuntimeList found = {0};
    for (const Runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++) {
        OpenRuntime open = {0};
        bool is_bound = false;
        FOR_EACH (const Need, need, needs) {
            if (need->kind != NEED_RUNTIME || !str_is(need->subject, runtime->tool.name))
                continue;
            bool is_indirect = need->origin == ORIGIN_DEPENDENCY || need->origin == ORIGIN_IMPLIED;
            is_bound |= need->role != ROLE_PRESENCE && !is_indirect;
            open.has_range |= need->role == ROLE_RANGE;
            if (!open.runtime && !need->is_optional) {
                open.runtime = runtime;
                open.folder = need->folder;
            }
        }
        if (open.runtime && !is_bound)
            LIST_PUSH(arena, &found, open);
    }
    return found;
}

static Str line_text(Arena *arena, const Release *line)
{
    return str_format(arena, line->count > 1 ? "%llu.%llu" : "%llu",
                      (unsigned long long)line->parts[0], (unsigned long long)line->parts[1]);
}

/* From the oldest line that anything mentions to the newest. A later one is only doubted where
 * nothing at all speaks for it. */
static void prefer_version(const Evidence *evidence, const OpenRuntime *open)
{
    Arena *arena = evidence->reader.arena;
    const Mention *oldest = NULL;
    const Mention *newest = NULL;
    bool has_ceiling = !open->has_range && !runtime_keeps_compatibility(open->runtime);
    bool has_unknown = false;
    FOR_EACH (const Mention, mention, evidence->mentions)
        has_unknown |= mention->runtime == open->runtime && mention->kind == MENTION_UNKNOWN;
    FOR_EACH (const Mention, mention, evidence->mentions) {
        if (mention->runtime != open->runtime)
            continue;
        has_ceiling &= mention->kind == MENTION_USED;
        if (mention->kind != MENTION_FLOOR && (mention->kind != MENTION_USED || has_unknown))
            continue;
        if (!oldest || release_compare(&mention->line, &oldest->line) < 0)
            oldest = mention;
        if (!newest || release_compare(&mention->line, &newest->line) > 0)
            newest = mention;
    }
    if (!oldest)
        return;

    Str range = line_text(arena, &oldest->line);
    if (!has_ceiling)
        range = str_concat(arena, STR(">="), range);
    else if (newest != oldest)
        range = str_format(arena, "%s - %s", range.data, line_text(arena, &newest->line).data);
    Need need = need_range(str_from(open->runtime->tool.name), ORIGIN_HINT, oldest->source,
                           DIALECT_NPM, range);
    need.role = ROLE_PREFERENCE;
    part_declare(&(ProjectPart){.reader = evidence->reader, .folder = open->folder}, need);
}

static bool compiles(NeedList needs)
{
    FOR_EACH (const Need, need, needs)
        if (need->kind == NEED_LIBRARY
                ? !need->library.is_only_loaded
                : !need->is_optional && str_is_one_of(need->subject, "cc c++"))
            return true;
    return false;
}

static void add_library_name(Arena *arena, const Need *need, Str name, StrList *names)
{
    const Library *library = library_find(name, need->library.spelling);
    str_list_add_once(arena, names, library ? str_from(library->name) : name);
}

static void add_library_names(Arena *arena, NeedList needs, StrList *names)
{
    FOR_EACH (const Need, need, needs) {
        if (need->kind != NEED_LIBRARY)
            continue;
        add_library_name(arena, need, need->subject, names);
        FOR_EACH (const Str, other, need->alternatives)
            add_library_name(arena, need, *other, names);
    }
}

static bool has_package(const Recipe *recipe, Str name)
{
    FOR_EACH (const InstalledPackage, package, recipe->packages)
        if (str_equal(package->name, name) && !package->is_conditional)
            return true;
    return false;
}

static bool has_library(const Recipe *recipe)
{
    FOR_EACH (const InstalledPackage, package, recipe->packages)
        if (library_from_apt(package->name))
            return true;
    return false;
}

/* CI turns on features that a default build does not, so a library counts only if every recipe
 * with any library has it. Where the build's own files name libraries, they would have named this
 * one, and then a lone job's word is not enough. */
static void want_libraries(const Evidence *evidence)
{
    Arena *arena = evidence->reader.arena;
    Project *project = evidence->reader.project;
    LIST(const Recipe *) recipes = {0};
    FOR_EACH (const Recipe, recipe, evidence->recipes)
        if (has_library(recipe))
            LIST_PUSH(arena, &recipes, recipe);
    if (!recipes.count)
        return;
    StrList explained = {0};
    add_library_names(arena, project->needs, &explained);
    add_library_names(arena, project->unchecked, &explained);
    if (explained.count && recipes.count == 1 && !recipes.items[0]->is_guide)
        return;

    FOR_EACH (const InstalledPackage, package, recipes.items[0]->packages) {
        const Library *library = library_from_apt(package->name);
        bool is_wanted = library && !library->is_of_runtime &&
                         !str_list_contains(explained, str_from(library->name));
        for (size_t i = 0; is_wanted && i < recipes.count; i++)
            is_wanted = has_package(recipes.items[i], package->name);
        if (!is_wanted)
            continue;
        Need need =
            need_library(str_from(library->name), LIBRARY_BY_NAME, ORIGIN_HINT, package->source);
        need.reason = str_from(recipes.items[0]->title);
        need.systems = "linux";
        part_declare(&(ProjectPart){.reader = evidence->reader, .is_optional = true}, need);
    }
}

static void list_packages(const Evidence *evidence)
{
    Arena *arena = evidence->reader.arena;
    StrList *packages = &evidence->reader.project->system_packages;
    FOR_EACH (const Recipe, recipe, evidence->recipes)
        FOR_EACH (const InstalledPackage, package, recipe->packages)
            if (!package->is_conditional)
                str_list_add_once(arena, packages, package->name);
}

void hints_read(const ProjectPart *root)
{
    Evidence evidence = {.reader = root->reader};
    NeedList needs = root->reader.project->needs;
    OpenRuntimeList open = open_runtimes(root->reader.arena, needs);
    bool is_compiled = compiles(needs);
    if (!open.count && !is_compiled)
        return;

    /* Of equal evidence the first is cited, and a person learns most from the README. */
    evidence_read_guides(&evidence);
    evidence_read_ci(&evidence);
    evidence_read_containers(&evidence);
    FOR_EACH (const OpenRuntime, runtime, open)
        prefer_version(&evidence, runtime);
    if (is_compiled) {
        list_packages(&evidence);
        want_libraries(&evidence);
    }
}
