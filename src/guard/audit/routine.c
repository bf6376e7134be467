#include "guard/audit/routine.h"

#include "catalog/imports.h"
#include "formats/json.h"
#include "platform/path.h"

/* A hook cannot tell an import from any other read of the same file. */
static bool is_import(const AuditRecord *record)
{
    for (const ModuleFiles *files = module_files; files->source; files++) {
        if (str_is(record->source, files->source))
            return str_is(record->access, "read") &&
                   str_is_one_of(path_extension(record->target), files->extensions);
    }
    return false;
}

static bool is_cached(const Scope *scope, Str path)
{
    if (!path_is_absolute(path) || str_contains(path, "/../"))
        return false;
    for (const ModuleFiles *files = module_files; files->source; files++) {
        if (str_is_one_of(path_name(path), files->cache_folder) ||
            str_is_one_of(path_name(path_parent(path)), files->cache_folder))
            return true;
    }
    return scope_is_cache(scope, path);
}

/* A rename or a link has two ends, and not every record names the second. */
static bool stays_in_caches(Arena *scratch, const Scope *scope, const AuditRecord *record)
{
    if (!is_cached(scope, record->target))
        return false;
    const Value *arguments = json_parse(scratch, record->arguments, JSON_STRICT, NULL);
    Str new_path = value_text(value_get(arguments, "new_path"));
    if (!new_path.length)
        return !str_starts_with(record->action_name, "rename");
    return is_cached(scope, new_path) && is_cached(scope, value_text(value_get(arguments, "path")));
}

Routine routine_of(Arena *scratch, const Scope *scope, const AuditRecord *record)
{
    if (!str_is(record->decision, "allow") || record->answer.length ||
        !str_is(record->action_type, ACTION_FILE_ACCESS) || record->is_tool_call ||
        record->in_tool.length || source_is_agent(record->source))
        return ROUTINE_NONE;
    if (is_import(record))
        return ROUTINE_IMPORT;
    return stays_in_caches(scratch, scope, record) ? ROUTINE_CACHE : ROUTINE_NONE;
}
