/* The project's own extension modules, in setup.py, setup.cfg and pyproject.toml. */
#include "catalog/libraries.h"
#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/setup_script.h"
#include "platform/path.h"

/* Something that compiles, and the grounds for what it needs. */
typedef struct Build {
    const ProjectPart *part;
    Source source;
    bool is_doubtful;
} Build;

static Need on_grounds(const Build *build, Need need)
{
    need.reason = STR("the project's extension modules");
    need.is_optional = build->is_doubtful;
    return need;
}

static Need declare_tool(const Build *build, const char *name)
{
    Need need = on_grounds(build, need_presence(str_from(name), ORIGIN_BUILD_FILE, build->source));
    part_declare(build->part, need);
    return need;
}

static void declare_compiler(const Build *build, bool is_cxx)
{
    Need compiler = declare_tool(build, is_cxx ? "c++" : "cc");
    part_declare(build->part, interpreter_headers_need(&compiler));
}

/* One outside the catalog may be Windows' own, or built by the project. */
static void declare_library(const Build *build, Str name, LibrarySpelling spelling)
{
    if (library_find(name, spelling))
        part_declare(build->part, on_grounds(build, need_library(name, spelling, ORIGIN_BUILD_FILE,
                                                                 build->source)));
}

/* `manifest` is relative to the part. One beside pyproject.toml is read as any other is. */
static void declare_rust(const Build *build, Str manifest)
{
    const Reader *reader = &build->part->reader;
    declare_tool(build, "rustc");
    declare_tool(build, "cc");
    ProjectPart crate = *build->part;
    crate.folder = path_parent(path_absolute(reader->arena, crate.folder, manifest));
    crate.is_member = false;
    crate.is_optional |= build->is_doubtful;
    if (manifest.length && !path_is_absolute(crate.folder) &&
        !str_starts_with(crate.folder, "..") && !str_equal(crate.folder, build->part->folder) &&
        part_has(&crate, "Cargo.toml"))
        rust_ecosystem.read(&crate);
}

static bool contains_any(Str text, const char *words)
{
    for (Str rest = str_from(words), word; str_next_word(&rest, &word);)
        if (str_find(text, word) != STR_NOT_FOUND)
            return true;
    return false;
}

static bool is_quoted_in(Arena *arena, Str text, Str word)
{
    return contains_any(text,
                        str_format(arena, "\"%.*s\" '%.*s'", STR_ARG(word), STR_ARG(word)).data);
}

/* What the script starts: pg_config and its like stand for their libraries. */
static void read_programs(Build build, Str text)
{
    Arena *arena = build.part->reader.arena;
    for (size_t i = 0; contains_any(text, "_config -config") && library_at(i); i++)
        for (Str rest = str_from(library_at(i)->config), name; str_next_word(&rest, &name);)
            if (is_quoted_in(arena, text, name))
                declare_library(&build, str_from(library_at(i)->name), LIBRARY_BY_NAME);
    if (is_quoted_in(arena, text, STR("cmake")) && !python_mentions(build.part, "cmake"))
        declare_tool(&build, "cmake");

    /* Scripts often have another way for when these are absent. */
    build.is_doubtful = true;
    if (is_quoted_in(arena, text, STR("pkg-config")) || str_contains(text, "import pkgconfig"))
        declare_tool(&build, "pkg-config");
    if (is_quoted_in(arena, text, STR("make")))
        declare_tool(&build, "make");
}

/* A module beside setup.py to which that leaves the extensions, or else setup.py itself. */
static Str find_script(const ProjectPart *part)
{
    Str file = part_path(part, "setup.py");
    Str text;
    if (!reader_text(&part->reader, file, &text) || str_contains(text, "Extension("))
        return file;
    FolderEntryList entries = reader_list(&part->reader, part->folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (!str_take_suffix(&name, ".py") || !contains_any(name, "setup build") ||
            str_find(text, str_concat(part->reader.arena, STR("import "), name)) == STR_NOT_FOUND)
            continue;
        Str other = part_path(part, str_to_c(part->reader.arena, entry->name));
        Str code;
        if (reader_text(&part->reader, other, &code) && str_contains(code, "Extension("))
            return other;
    }
    return file;
}

static void read_script(const ProjectPart *part, Str file)
{
    Str text;
    if (!reader_text(&part->reader, file, &text) || setup_script_forgives_compiler(text))
        return;
    SetupPlace crate = setup_script_find(text, "RustExtension(");
    if (crate.line) {
        SetupLiteral path = {0};
        setup_script_string(text, "path", &path);
        declare_rust(&(Build){part, {file, crate.line}, crate.is_conditional}, path.text);
    }

    SetupPlace module = setup_script_find(
        text, "Extension( Pybind11Extension( CppExtension( CMakeExtension( cythonize(");
    if (!module.line) {
        /* Made elsewhere, or by cffi, which compiles nothing in its ABI mode. */
        module = setup_script_find(text, "ext_modules cffi_modules");
        module.is_conditional = true;
    }
    if (!module.line || !contains_any(text, "ext_modules cffi_modules") ||
        str_contains(text, "mypycify"))
        return;
    Build build = {part, {file, module.line}, module.is_conditional};
    declare_compiler(&build,
                     contains_any(text, ".cpp\" .cpp' .cc\" .cc' .cxx c++ Pybind11 CppExt"));
    read_programs(build, text);

    SetupLiteralList libraries = setup_script_list(part->reader.arena, text, "libraries");
    build.is_doubtful |= setup_script_find(text, "libraries").is_conditional;
    FOR_EACH (const SetupLiteral, library, libraries) {
        build.source.line = library->line;
        declare_library(&build, library->text, LIBRARY_BY_LINK);
    }
}

static void read_declared_module(const ProjectPart *part, Str file, const Value *module)
{
    Build build = {part, source_of(file, module)};
    bool is_cxx = str_is(value_text(value_get(module, "language")), "c++");
    MemberList items = limited_members(value_get(module, "sources"));
    FOR_EACH (const Member, item, items)
        is_cxx |= str_is_one_of(path_extension(value_text(item->value)), "cpp cc cxx");
    declare_compiler(&build, is_cxx);
    items = limited_members(value_get(module, "libraries"));
    FOR_EACH (const Member, item, items)
        declare_library(&build, value_text(item->value), LIBRARY_BY_LINK);
}

static void read_setuptools(const ProjectPart *part, Str file, const Value *tools)
{
    MemberList modules = limited_members(value_at(tools, "setuptools.ext-modules"));
    FOR_EACH (const Member, module, modules)
        if (!value_is_true(value_get(module->value, "optional")))
            read_declared_module(part, file, module->value);
    modules = limited_members(value_at(tools, "setuptools-rust.ext-modules"));
    FOR_EACH (const Member, module, modules)
        if (module == modules.items && !value_is_true(value_get(module->value, "optional")))
            declare_rust(&(Build){part, source_of(file, module->value)},
                         value_text(value_get(module->value, "path")));

    Str settings = part_path(part, "setup.cfg");
    const Value *cffi =
        value_at(reader_parse(&part->reader, settings, SYNTAX_INI), "options.cffi_modules");
    if (cffi)
        declare_compiler(&(Build){part, source_of(settings, cffi), true}, false);
    read_script(part, find_script(part));
}

void python_extensions_read(const ProjectPart *part)
{
    Str file = part_path(part, "pyproject.toml");
    const Value *tools = value_get(python_pyproject(part), "tool");
    const Value *backend = value_at(python_pyproject(part), "build-system.build-backend");
    Str name = value_text(backend);
    Build build = {part, source_of(file, backend), part->is_member};
    if (str_is(value_text(value_at(tools, "uv.package")), "false"))
        return;
    if (str_is(name, "maturin"))
        declare_rust(&build, value_text(value_at(tools, "maturin.manifest-path")));
    else if (str_is_one_of(name, "scikit_build_core.build mesonpy py_build_cmake.build"))
        declare_compiler(&build, python_builds_with(part, "pybind11 nanobind"));
    else if (!backend || str_starts_with(name, "setuptools") ||
             value_at(python_pyproject(part), "build-system.backend-path"))
        read_setuptools(part, file, tools);
}
