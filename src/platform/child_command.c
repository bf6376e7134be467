#include "platform/child_command.h"

#include "platform/path.h"

/* Whether `part` is in `whole` with a separator or an end on each side. */
static bool has_part(Arena *arena, Str whole, Str part, char separator)
{
    Str padded_whole = str_format(arena, "%c%.*s%c", separator, STR_ARG(whole), separator);
    Str padded_part = str_format(arena, "%c%.*s%c", separator, STR_ARG(part), separator);
    return str_find(padded_whole, padded_part) != STR_NOT_FOUND;
}

static Str merged_value(Arena *arena, const Host *host, Str old, const ChildVariable *variable)
{
    Str value = variable->value;
    if (variable->merge == MERGE_REPLACE || variable->merge == MERGE_REPLACE_IF_SET || !old.length)
        return value;
    char separator = (char)(variable->merge == MERGE_OPTION_LAST ? ' ' : host_path_separator(host));
    if (variable->merge != MERGE_PATH_FIRST)
        return has_part(arena, old, value, separator)
                   ? old
                   : str_format(arena, "%.*s%c%.*s", STR_ARG(old), separator, STR_ARG(value));
    if (str_equal(str_slice(old, 0, str_find_char(old, separator)), value))
        return old;
    return str_format(arena, "%.*s%c%.*s", STR_ARG(value), separator, STR_ARG(old));
}

Environment child_environment(Arena *arena, const Host *host, const Environment *parent,
                              ChildVariableList variables)
{
    Environment merged = environment_copy(arena, parent);
    FOR_EACH (const ChildVariable, variable, variables) {
        Str old = environment_get(&merged, variable->name);
        if (variable->merge == MERGE_REMOVE)
            environment_unset(&merged, variable->name);
        else if (variable->merge != MERGE_REPLACE_IF_SET || old.length)
            environment_set(arena, &merged, variable->name,
                            merged_value(arena, host, old, variable));
    }
    return merged;
}

Str program_name(Arena *arena, Str command)
{
    Str name = str_lower(arena, path_name(path_from_native(arena, command)));
    Str extension = path_extension(name);
    if (str_is_one_of(extension, "exe cmd bat ps1"))
        name.length -= extension.length + 1;
    return name;
}
