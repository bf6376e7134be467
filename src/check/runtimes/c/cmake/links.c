#include "check/runtimes/c/cmake/cmake.h"

typedef struct Link {
    Str name;
    Source source;
} Link;

void cmake_link(CMake *cmake, StrList arguments)
{
    /* What nothing else links is never built. */
    if (cmake_has(arguments, "INTERFACE") ||
        truth_value(cmake->logic, cmake->logic->reach) != SURELY)
        return;
    for (size_t i = 1; i < arguments.count; i++)
        if (is_known(arguments.items[i]))
            LIST_PUSH(cmake->arena, &cmake->links, (Link){arguments.items[i], cmake->build->at});
}

static Truth *find_linked(CMake *cmake, Str name)
{
    Truth *defined = map_get(&cmake->targets, name);
    Str package;
    Str target;
    if (str_cut(name, "::", &package, &target)) {
        package = str_upper(cmake->arena, str_is(package, "PkgConfig") ? target : package);
        Truth *found = map_get(&cmake->packages, package);
        return found ? truth_or(cmake->logic, found, defined ? defined : truth_if(false))
                     : truth_if(true);
    }
    if (defined)
        return truth_if(true);
    str_take_prefix(&name, "-l");
    if (!build_row(cmake->build, name, LIBRARY_BY_LINK))
        return truth_if(true);
    return build_find_library(cmake->build, name, LIBRARY_BY_LINK, STR_EMPTY);
}

void cmake_require_links(CMake *cmake)
{
    cmake->build->downloads |= cmake->has_own_libraries || cmake->has_unread_code;
    if (cmake->has_own_libraries || cmake->has_unread_code)
        return;
    FOR_EACH (const Link, link, cmake->links) {
        if (!build_step(cmake->build))
            return;
        cmake->build->at = link->source;
        build_require(cmake->build, find_linked(cmake, link->name));
    }
}
