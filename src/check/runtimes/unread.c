/* Projects whose needs are not read. Their main program is looked up, and the report says that no
 * more was. */
#include "catalog/unread_kinds.h"
#include "check/project/script_text.h"
#include "check/project/settings.h"
#include "check/runtimes/quirks.h"
#include "platform/path.h"

enum { MARK_SEARCH_LIMIT = 64 * 1024 };

/* An Xcode project is a folder. */
static Str find_by_suffix(const Reader *reader, Str folder, const char *suffixes)
{
    FolderEntryList entries = reader_list(reader, folder);
    for (Str rest = str_from(suffixes), suffix; str_next_word(&rest, &suffix);)
        FOR_EACH (const FolderEntry, entry, entries)
            if (entry->name.length > suffix.length && str_has_suffix(entry->name, suffix))
                return path_join(reader->arena, folder, entry->name);
    return STR_EMPTY;
}

static Str file_of(const UnreadKind *kind, const Reader *reader, Str folder)
{
    Str file = reader_find(reader, folder, kind->files);
    if (!file.length)
        file = find_by_suffix(reader, folder, kind->suffixes);
    if (file.length && kind->mark &&
        !str_contains(reader_start(reader, file, MARK_SEARCH_LIMIT), kind->mark))
        return STR_EMPTY;
    return file;
}

/* Languages come before build systems, so the first is what the folder is most about. */
static const UnreadKind *kind_of(const Reader *reader, Str folder)
{
    for (const UnreadKind *kind = unread_kinds; kind->type; kind++)
        if (file_of(kind, reader, folder).length)
            return kind;
    return NULL;
}

static Str find_manifest(const Reader *reader, Str folder)
{
    const UnreadKind *kind = kind_of(reader, folder);
    return kind ? file_of(kind, reader, folder) : STR_EMPTY;
}

bool unread_language_in(const Reader *reader, Str folder)
{
    const UnreadKind *kind = kind_of(reader, folder);
    return kind && !kind->is_build_system;
}

static bool is_build_system(const ProjectPart *part)
{
    return !unread_language_in(&part->reader, part->folder);
}

static bool requires_another(const Project *project)
{
    FOR_EACH (const Need, need, project->needs)
        if (!need->is_optional)
            return true;
    return false;
}

/* The line of .envrc that takes the project's tools from a shell of that kind, if there is one. */
static Source entered_at(const ProjectPart *part, const UnreadKind *kind)
{
    Str file = part_path(part, ".envrc");
    ScriptText script = {0};
    if (kind->direnv)
        reader_text(&part->reader, file, &script.rest);
    for (Str word; script_find(&script, "#", STR("use"));)
        if (!script.before.length && str_next_word(&script.after, &word) &&
            str_is_one_of(word, kind->direnv))
            return (Source){file, script.line};
    return (Source){0};
}

static void read_unread(const ProjectPart *part)
{
    Arena *arena = part->reader.arena;
    Project *project = part->reader.project;
    const UnreadKind *kind = kind_of(&part->reader, part->folder);
    Source source = {file_of(kind, &part->reader, part->folder), 0};
    bool is_secondary = part->is_optional || requires_another(project);
    bool is_another_way = kind->is_build_system && is_secondary;
    if (!is_another_way && !str_list_contains(project->types, str_from(kind->type))) {
        LIST_PUSH(arena, &project->types, str_from(kind->type));
        LIST_PUSH(arena, &project->unread, (UnreadPart){kind, source});
    }

    Str programs = str_from(kind->programs);
    Str usual;
    if (!str_next_word(&programs, &usual))
        return;
    Need need = need_presence(usual, ORIGIN_BUILD_FILE, source);
    need.alternatives = str_words(arena, programs);
    /* A script of the program's name downloads it. */
    need.is_optional = need.is_dispensable = is_secondary || part_has(part, str_to_c(arena, usual));
    Source entered = is_another_way ? entered_at(part, kind) : (Source){0};
    if (entered.file.length) {
        need.source = entered;
        need.reason = STR("the project's development shell");
    }
    if (is_another_way && !entered.file.length) {
        part_declare_unchecked(part, need, "it is only another way to build");
        return;
    }
    part_declare(part, need);
    /* Doubtful, since a launcher may bring its own, and Gleam also compiles to JavaScript. */
    if (kind->runs_on && !is_secondary) {
        Need runtime = need_presence(str_from(kind->runs_on), ORIGIN_IMPLIED, source);
        runtime.reason = usual;
        runtime.is_optional = true;
        part_declare(part, runtime);
    }
}

static Finding unchecked(const CheckContext *check, Str subject, Source source, Str message)
{
    Finding finding = {
        .kind = FINDING_PROJECT_UNCHECKED,
        .status = STATUS_WARN,
        .subject = subject,
        .source = source,
        .message = message,
        .alternative = STR("to list the tools and libraries that it needs, and silence this"),
    };
    LIST_PUSH(check->arena, &finding.fix, check_edit(check, STAGE_ADVICE, STR(SETTINGS_FILE), 0));
    return finding;
}

static const Need *first_need_from(const Project *project, Origin origin)
{
    FOR_EACH (const Need, need, project->needs)
        if (need->origin == origin)
            return need;
    return NULL;
}

static void judge_unread(const ToolchainFacts *facts, FindingList *findings)
{
    const CheckContext *check = facts->check;
    const Project *project = check->project;
    if (!project->is_found)
        return;
    FOR_EACH (const UnreadPart, part, project->unread)
        LIST_PUSH(check->arena, findings,
                  unchecked(check, str_from(part->kind->type), part->source,
                            str_format(check->arena,
                                       "%s's versions, packages and libraries were not checked",
                                       part->kind->title)));
    const Need *builder = first_need_from(project, ORIGIN_BUILD_FILE);
    if (!project->types.count && !first_need_from(project, ORIGIN_SETTINGS))
        LIST_PUSH(check->arena, findings,
                  unchecked(check, project->name, builder ? builder->source : (Source){0},
                            STR("No manifest says what the project is written in, so no runtime "
                                "or compiler was checked")));
}

const Ecosystem unread_ecosystem = {
    .find_manifest = find_manifest,
    .read = read_unread,
    .is_tooling = is_build_system,
    .judge = judge_unread,
};
