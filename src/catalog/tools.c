#include "catalog/runtimes.h"
#include "catalog/tool_tables.h"

const Tool *catalog_at(size_t index)
{
    if (index < RUNTIME_COUNT)
        return &runtimes[index].tool;
    index -= RUNTIME_COUNT;
    if (index < language_tool_count)
        return &language_tools[index];
    index -= language_tool_count;
    if (index < build_tool_count)
        return &build_tools[index];
    index -= build_tool_count;
    return index < other_tool_count ? &other_tools[index] : NULL;
}

const Tool *catalog_find(Str name)
{
    const Tool *tool;
    for (size_t i = 0; (tool = catalog_at(i)); i++)
        if (str_is(name, tool->name) || str_is_one_of(name, tool->other_names))
            break;
    return tool;
}

bool catalog_belongs_to_language(const Tool *tool)
{
    for (size_t i = 0; i < RUNTIME_COUNT + language_tool_count; i++)
        if (catalog_at(i) == tool)
            return true;
    return false;
}

bool catalog_serves_development(Str name)
{
    const Tool *tool = catalog_find(name);
    for (size_t i = 0; i < build_tool_count; i++)
        if (tool == &build_tools[i])
            return true;
    return str_is_one_of(name,
                         "black eslint flake8 isort mypy prettier pylint pytest rubocop ruff");
}
