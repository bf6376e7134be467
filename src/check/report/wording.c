#include "check/report/wording.h"

#include "base/utf8.h"
#include "catalog/runtimes.h"
#include "catalog/unread_kinds.h"
#include "check/project/way.h"

Str wording_id(Arena *arena, const CheckResult *result, const Finding *finding)
{
    return str_format(arena, "ENV-%03d", (int)(finding - result->findings.items) + 1);
}

const char *wording_verdict(Status verdict)
{
    static const char *const verdicts[] = {
        [STATUS_PASS] = "READY", [STATUS_WARN] = "READY WITH WARNINGS", [STATUS_BLOCK] = "BLOCKED"};
    return verdicts[verdict];
}

/* A type without a row of its own is named after a tool, or else stands for itself. */
Str wording_type(Arena *arena, Str type)
{
    for (const Runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++)
        if (str_is(type, runtime->type))
            return str_from(runtime->tool.title);
    for (const UnreadKind *kind = unread_kinds; kind->type; kind++)
        if (str_is(type, kind->type))
            return str_from(kind->title);
    const Tool *tool = catalog_find(type);
    if (tool && tool->title)
        return str_from(tool->title);
    return str_concat(arena, str_upper(arena, str_slice(type, 0, 1)), str_skip(type, 1));
}

Str wording_project_type(Arena *arena, const Project *project)
{
    StrList titles = {0};
    FOR_EACH (const Str, type, project->types)
        LIST_PUSH(arena, &titles, wording_type(arena, *type));
    if (titles.count == 0)
        return project->is_found ? STR("Other") : STR("None found");
    Str joined = str_join(arena, titles, ", ");
    return titles.count == 1 ? joined : str_format(arena, "Multi (%s)", joined.data);
}

Str wording_way(Arena *arena, const Project *project)
{
    if (!project->way_reason.length)
        return STR_EMPTY;
    return str_format(arena, "%s, because %.*s", way_name(project->way),
                      STR_ARG(project->way_reason));
}

Str wording_aside(Arena *arena, const Finding *finding)
{
    if (finding->note.length || finding->status == STATUS_PASS)
        return finding->note;
    if (finding->source.line == 0)
        return finding->source.file;
    return str_concat(arena, finding->source.file, str_format(arena, ":%d", finding->source.line));
}

Str wording_tally(Arena *arena, const CheckResult *result)
{
    size_t blocks = check_count(result, STATUS_BLOCK);
    size_t warnings = check_count(result, STATUS_WARN);
    StrList parts = {0};
    if (blocks)
        LIST_PUSH(arena, &parts, str_format(arena, "%zu blocking", blocks));
    if (warnings)
        LIST_PUSH(arena, &parts,
                  str_format(arena, "%zu warning%s", warnings, warnings == 1 ? "" : "s"));
    LIST_PUSH(arena, &parts, str_format(arena, "%zu passed", check_count(result, STATUS_PASS)));
    if (result->silenced)
        LIST_PUSH(arena, &parts,
                  str_format(arena, "%zu silenced by .sentinel-env.toml", result->silenced));
    return str_join(arena, parts, ", ");
}

Str wording_place(Arena *arena, const Finding *finding)
{
    if (finding->tier == TIER_NONE)
        return finding->path;
    return str_format(arena, "%.*s, tier %d: %s", STR_ARG(finding->path), finding->tier,
                      tier_name((Tier)finding->tier));
}

Str wording_unadvised(Arena *arena, const Entry *entry)
{
    return str_format(arena, "check --verbose has the fix%s for %zu more",
                      entry->unadvised == 1 ? "" : "es", entry->unadvised);
}

InstructionList wording_instructions(const Writer *writer, RemedyList fix)
{
    InstructionList steps = {0};
    StrList commands = writer_commands(writer, fix);
    FOR_EACH (Str, command, commands) {
        bool is_comment = str_take_prefix(command, "# ");
        LIST_PUSH(writer->arena, &steps, (Instruction){*command, !is_comment});
    }
    return steps;
}
