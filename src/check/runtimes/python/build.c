#include "check/runtimes/python/build.h"

#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/python.h"
#include "platform/path.h"

static Need on_grounds(const ModuleBuild *build, Need need)
{
    need.reason = STR("the project's extension modules");
    need.is_optional = build->is_doubtful;
    return need;
}

Need module_needs_tool(const ModuleBuild *build, const char *name)
{
    Need need = on_grounds(build, need_presence(str_from(name), ORIGIN_BUILD_FILE, build->source));
    part_declare(build->part, need);
    return need;
}

void module_needs_compiler(const ModuleBuild *build, bool is_cxx)
{
    Need compiler = module_needs_tool(build, is_cxx ? "c++" : "cc");
    part_declare(build->part, interpreter_headers_need(&compiler));
}

void module_needs_library(const ModuleBuild *build, Str name, LibrarySpelling spelling)
{
    if (library_find(name, spelling))
        part_declare(build->part, on_grounds(build, need_library(name, spelling, ORIGIN_BUILD_FILE,
                                                                 build->source)));
}

void module_needs_rust(const ModuleBuild *build, Str manifest)
{
    const Reader *reader = &build->part->reader;
    module_needs_tool(build, "rustc");
    module_needs_tool(build, "cc");
    ProjectPart crate = *build->part;
    crate.folder = path_parent(path_absolute(reader->arena, crate.folder, manifest));
    crate.is_member = false;
    crate.is_optional |= build->is_doubtful;
    if (manifest.length && !path_is_absolute(crate.folder) &&
        !str_starts_with(crate.folder, "..") && !str_equal(crate.folder, build->part->folder) &&
        part_has(&crate, "Cargo.toml"))
        rust_ecosystem.read(&crate);
}
