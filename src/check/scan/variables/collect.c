#include "check/scan/variables/collect.h"

#include "check/project/services/env_reads.h"
#include "check/scan/standing.h"
#include "check/scan/variables/reads.h"
#include "check/scan/words.h"
#include "platform/path.h"

#include <stdlib.h>

static const char settings_names[] = "config configuration env environment settings";
static const char settings_folders[] = "config settings";

/* Settings for somewhere else than a developer's machine. */
static const char other_stages[] = "deploy heroku prod production stage staging";

void variable_scan_start(Arena *arena, const Project *project, VariableScan *scan)
{
    FOR_EACH (const Need, need, project->needs)
        if (need->kind == NEED_ENV)
            *map_slot(arena, &scan->listed, need->subject) = scan;
}

static bool is_central(Str path)
{
    Str stem;
    str_cut(path_name(path), ".", &stem, NULL);
    return standing_is_entry_point(path) || str_is_one_of(stem, settings_names) ||
           (str_is_one_of(path_name(path_parent(path)), settings_folders) &&
            str_is_one_of(stem, "__init__ application base common dev development index local"));
}

void variable_scan_file(VariableScan *scan, const WalkedFile *file, const SourceText *source)
{
    ReadingPlace place = {&scan->listed, is_central(file->path)};
    if (!place.is_central && !scan->listed.root)
        return;
    VariableReadList reads = variable_reads_examine(file->scratch, source, place);
    if (!reads.count || name_has_word(file->path, other_stages))
        return;
    Arena *arena = &scan->threads[file->thread].arena;
    Str path = str_copy(arena, file->path);
    FOR_EACH (VariableRead, read, reads) {
        read->name = str_copy(arena, read->name);
        read->file = path;
        LIST_PUSH(arena, &scan->threads[file->thread].reads, *read);
    }
}

static int compare_places(const void *left_item, const void *right_item)
{
    const VariableRead *left = left_item, *right = right_item;
    int order = str_compare(left->file, right->file);
    if (!order)
        order = left->line - right->line;
    return order ? order : str_compare(left->name, right->name);
}

void variable_scan_finish(Arena *arena, Project *project, VariableScan *scan)
{
    VariableReadList reads = {0};
    for (size_t thread = 0; thread < WALK_THREAD_LIMIT; thread++) {
        FOR_EACH (VariableRead, read, scan->threads[thread].reads) {
            if (read->reliance == RELIANCE_AT_START &&
                standing_is_aside(arena, project, read->file))
                read->reliance = RELIANCE_IN_FUNCTION;
            read->name = str_copy(arena, read->name);
            read->file = str_copy(arena, read->file);
            LIST_PUSH(arena, &reads, *read);
        }
        arena_free(&scan->threads[thread].arena);
    }
    FOR_EACH (const Str, folder, project->folders)
        env_reads_in_settings(&(Reader){arena, project}, *folder, &reads);
    if (!reads.count)
        return;
    qsort(reads.items, reads.count, sizeof(VariableRead), compare_places);
    env_reads_apply(arena, project, reads);
}
