/* The modules, programs and libraries in a setup.py and in the scripts that it uses. */
#include "base/ascii.h"
#include "check/project/script_text.h"
#include "check/runtimes/python/build.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/setup_flow.h"
#include "check/runtimes/python/setup_script.h"
#include "platform/path.h"

enum { HELPER_LIMIT = 8 };

/* pg_config and its like stand for their libraries. */
static void read_program(ModuleBuild build, Str name)
{
    for (size_t i = 0; str_ends_with(name, "config") && library_at(i); i++)
        if (str_is_one_of(name, library_at(i)->config))
            module_needs_library(&build, str_from(library_at(i)->name), LIBRARY_BY_NAME);
    if (str_is(name, "cmake") && !python_mentions(build.part, "cmake"))
        module_needs_tool(&build, "cmake");

    /* Scripts often have another way for when these are absent. */
    build.is_doubtful = true;
    if (str_is_one_of(name, "pkg-config make swig autoreconf") &&
        !python_builds_with(build.part, str_to_c(build.part->reader.arena, name)))
        module_needs_tool(&build, str_to_c(build.part->reader.arena, name));
    if (str_ends_with(name, "autogen.sh"))
        module_needs_tool(&build, "autoreconf");
}

static bool is_between_name_and_list(char byte)
{
    return ascii_is_space(byte) || str_find_char(STR("\"']=+:"), byte) != STR_NOT_FOUND;
}

/* Whether `before` ends inside a list or call that adds to `libraries`. */
static bool is_linked(Str before)
{
    if (!str_contains(before, "libraries"))
        return false;
    for (Str after; str_cut(before, "libraries", NULL, &after);)
        before = after;
    str_take_while(&before, is_between_name_and_list);
    return (str_take_prefix(&before, ".append(") || str_take_prefix(&before, ".extend(") ||
            str_take_prefix(&before, "[") || str_take_prefix(&before, "(")) &&
           !str_contains_any(before, "] )");
}

static void read_statement(ModuleBuild build, const SetupStatement *statement, bool may_bundle,
                           Map *programs)
{
    enum { CONTEXT = 400 };
    Str code = statement->code;
    bool asks_pkg_config = str_contains_any(code, "pkg-config pkg_config pkgconfig");
    if (str_is(code, "import pkgconfig"))
        read_program(build, STR("pkg-config"));
    ModuleBuild linked = build;
    linked.is_doubtful |= may_bundle || statement->reach != SURELY || str_contains(code, " if ");
    ModuleBuild asked = build;
    asked.is_doubtful = true;
    int line = statement->line;
    for (Str rest = code, text; rest.length;) {
        size_t offset = code.length - rest.length;
        if (!script_take_string(&rest, &text)) {
            line += rest.data[0] == '\n';
            rest = str_skip(rest, 1);
            continue;
        }
        build.source.line = linked.source.line = asked.source.line = line;
        void **seen = map_slot(build.part->reader.arena, programs, text);
        if (!*seen)
            read_program(build, text);
        *seen = programs;
        if (str_take_prefix(&text, "-l") ||
            is_linked(str_slice(code, offset > CONTEXT ? offset - CONTEXT : 0, offset)))
            module_needs_library(&linked, text, LIBRARY_BY_LINK);
        else if (asks_pkg_config)
            module_needs_library(&asked, text, LIBRARY_BY_PKG_CONFIG);
    }
}

/* The programs that a script starts and the libraries that it links, where it gets that far. */
static void read_statements(ModuleBuild build, SetupFlow flow)
{
    Map programs = {0};
    bool may_bundle = setup_flow_find(flow, "\"make\" 'make' \"cmake\" 'cmake' build_clib").reach;
    FOR_EACH (const SetupStatement, statement, flow)
        if (statement->reach != SURELY_NOT)
            read_statement(build, statement, may_bundle, &programs);
}

static SetupFlow flow_of(const ProjectPart *part, Str file, Str entries)
{
    Str text = STR_EMPTY;
    reader_text(&part->reader, file, &text);
    return setup_flow(part->reader.arena, part->reader.project->host, text, entries);
}

/* The modules beside a script to which it leaves a part of the build. */
static StrList helpers_of(const ProjectPart *part, Str text)
{
    StrList files = {0};
    FolderEntryList entries = reader_list(&part->reader, part->folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (str_take_suffix(&name, ".py") && !str_is(name, "setup") && files.count < HELPER_LIMIT &&
            str_contains_any(name, "setup build") && str_find(text, name) != STR_NOT_FOUND)
            LIST_PUSH(part->reader.arena, &files,
                      part_path(part, str_to_c(part->reader.arena, entry->name)));
    }
    return files;
}

/* cffi compiles nothing in its ABI mode, where the module is given no source. */
bool setup_build_read_cffi(ModuleBuild build, Str builder)
{
    const Reader *reader = &build.part->reader;
    str_cut(str_trim(builder), ":", &builder, NULL);
    Str file = path_absolute(reader->arena, build.part->folder, builder);
    if (path_is_absolute(file) || str_starts_with(file, ".."))
        return false;
    SetupFlow flow = flow_of(build.part, file, STR_EMPTY);
    FOR_EACH (const SetupStatement, statement, flow) {
        if (!str_contains(statement->code, "set_source") || str_contains(statement->code, "None"))
            continue;
        build.source = (Source){file, statement->line};
        module_needs_compiler(&build, false);
        build.is_doubtful = true; /* setup.py may bring a copy of the library */
        read_statements(build, flow);
        return true;
    }
    return false;
}

static void declare_compilers(ModuleBuild build, SetupFlow flow)
{
    Certainty has_cxx = SURELY_NOT;
    FOR_EACH (const SetupStatement, statement, flow)
        if (statement->reach > has_cxx &&
            str_contains_any(statement->code, ".cpp\" .cpp' .cc\" .cc' .cxx c++ Pybind11 CppExt"))
            has_cxx = statement->reach;
    if (has_cxx != SURELY)
        module_needs_compiler(&build, false);
    build.is_doubtful |= has_cxx != SURELY;
    if (has_cxx)
        module_needs_compiler(&build, true);
}

#define MODULE_MAKERS "Extension( Pybind11Extension( CppExtension( CMakeExtension( cythonize("

Certainty setup_build_read(const ProjectPart *part, Str file, Str entries)
{
    Str text;
    if (!reader_text(&part->reader, file, &text))
        return SURELY_NOT;
    SetupFlow flow = flow_of(part, file, entries);
    if (setup_flow_forgives_compiler(flow) || str_contains(text, "mypycify"))
        return SURELY_NOT;
    SetupPlace crate = setup_flow_find(flow, "RustExtension(");
    if (crate.reach) {
        SetupLiteral path = {0};
        setup_script_string(text, "path", &path);
        module_needs_rust(&(ModuleBuild){part, {file, crate.line}, crate.reach != SURELY},
                          path.text);
    }
    SetupPlace cffi = setup_flow_find(flow, "cffi_modules");
    SetupLiteralList builders = setup_script_list(part->reader.arena, text, "cffi_modules");
    ModuleBuild build = {part, {file, cffi.line}, cffi.reach != SURELY};
    bool has_cffi =
        cffi.reach && builders.count && setup_build_read_cffi(build, builders.items[0].text);

    SetupPlace given = setup_flow_find(flow, "ext_modules");
    SetupPlace module = setup_flow_find(flow, MODULE_MAKERS);
    build.source.line = module.line;
    StrList helpers = helpers_of(part, text);
    FOR_EACH (const Str, helper, helpers) {
        SetupPlace place = setup_flow_find(flow_of(part, *helper, text), MODULE_MAKERS);
        if (place.reach > module.reach) {
            module = place;
            build.source = (Source){*helper, place.line};
        }
    }
    if (!module.reach && !str_contains_any(text, MODULE_MAKERS)) {
        module = (SetupPlace){given.line, PERHAPS}; /* made somewhere else */
        build.source.line = given.line;
    }
    Certainty builds = certainty_and(given.reach, module.reach);
    if (builds) {
        build.is_doubtful = builds != SURELY;
        declare_compilers(build, flow);
    } else if (has_cffi) {
        builds = cffi.reach;
    } else {
        return SURELY_NOT;
    }
    build.source.file = file;
    read_statements(build, flow);
    FOR_EACH (const Str, helper, helpers)
        read_statements((ModuleBuild){part, {*helper}, true}, flow_of(part, *helper, text));
    return builds;
}
