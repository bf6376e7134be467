/* The project's own extension modules, by its build backend. */
#include "catalog/dependencies/pypi.h"
#include "check/project/dependency_needs.h"
#include "check/runtimes/c/c.h"
#include "check/runtimes/python/build.h"
#include "check/runtimes/python/python.h"
#include "formats/requirement.h"
#include "platform/path.h"

enum { FOLDER_LIMIT = 32 };

static void read_declared_module(const ProjectPart *part, Str file, const Value *module)
{
    ModuleBuild build = {part, source_of(file, module)};
    bool is_cxx = str_is(value_text(value_get(module, "language")), "c++");
    MemberList items = limited_members(value_get(module, "sources"));
    FOR_EACH (const Member, item, items)
        is_cxx |= str_is_one_of(path_extension(value_text(item->value)), "cpp cc cxx");
    module_needs_compiler(&build, is_cxx);
    items = limited_members(value_get(module, "libraries"));
    FOR_EACH (const Member, item, items)
        module_needs_library(&build, value_text(item->value), LIBRARY_BY_LINK);
}

static Certainty read_setuptools(const ProjectPart *part, Str file, const Value *tools)
{
    Certainty builds = SURELY_NOT;
    MemberList modules = limited_members(value_at(tools, "setuptools.ext-modules"));
    FOR_EACH (const Member, module, modules) {
        if (value_is_true(value_get(module->value, "optional")))
            continue;
        read_declared_module(part, file, module->value);
        builds = SURELY;
    }
    modules = limited_members(value_at(tools, "setuptools-rust.ext-modules"));
    FOR_EACH (const Member, module, modules)
        if (module == modules.items && !value_is_true(value_get(module->value, "optional")))
            module_needs_rust(&(ModuleBuild){part, source_of(file, module->value)},
                              value_text(value_get(module->value, "path")));

    Str settings = part_path(part, "setup.cfg");
    const Value *cffi =
        value_at(reader_parse(&part->reader, settings, SYNTAX_INI), "options.cffi_modules");
    if (cffi)
        setup_build_read_cffi((ModuleBuild){part}, value_text(cffi));
    Certainty by_script = setup_build_read(part, part_path(part, "setup.py"), STR_EMPTY);
    return certainty_or(builds, by_script);
}

/* An override for a build that failed is how scikit-build-core falls back on plain Python. */
static bool has_fallback(const Value *tools)
{
    MemberList overrides = limited_members(value_at(tools, "scikit-build.overrides"));
    FOR_EACH (const Member, override, overrides)
        if (value_is_true(value_at(override->value, "if.failed")))
            return true;
    return false;
}

static void read_native_build(const ModuleBuild *build, const Value *tools, bool is_meson)
{
    ProjectPart part = *build->part;
    module_needs_compiler(build, python_builds_with(&part, "pybind11 nanobind"));
    /* Options given here replace the build's defaults. */
    part.is_optional |= build->is_doubtful || value_at(tools, "scikit-build.cmake.args") ||
                        value_at(tools, "scikit-build.cmake.define") ||
                        value_at(tools, "scikit-build.cmake.source-dir") ||
                        value_at(tools, "meson-python.args.setup") ||
                        value_get(tools, "py-build-cmake");
    StrList brought = {0};
    MemberList listed = limited_members(value_at(python_pyproject(&part), "build-system.requires"));
    FOR_EACH (const Member, package, listed)
        LIST_PUSH(part.reader.arena, &brought, value_text(package->value));
    c_read_build(&part, part_path(&part, is_meson ? "meson.build" : "CMakeLists.txt"),
                 str_join(part.reader.arena, brought, " "));
}

static Certainty read_backend(const ProjectPart *part)
{
    Str file = part_path(part, "pyproject.toml");
    const Value *tools = value_get(python_pyproject(part), "tool");
    const Value *backend = value_at(python_pyproject(part), "build-system.build-backend");
    Str name = value_text(backend);
    ModuleBuild build = {part, source_of(file, backend), part->is_member};
    /* uv then installs only its dependencies, but pip still builds it. */
    bool is_left_unbuilt = str_is(value_text(value_at(tools, "uv.package")), "false");
    if ((is_left_unbuilt && (!backend || part_has(part, "uv.lock"))) || has_fallback(tools))
        return SURELY_NOT;
    build.is_doubtful |= is_left_unbuilt;
    if (!backend || str_starts_with(name, "setuptools") ||
        value_at(python_pyproject(part), "build-system.backend-path"))
        return read_setuptools(part, file, tools);
    const Value *script = value_at(tools, "poetry.build");
    Str path = value_text(value_is(script, VALUE_OBJECT) ? value_get(script, "script") : script);
    if (str_starts_with(name, "poetry") && need_is_program_name(path))
        return setup_build_read(part, part_path(part, str_to_c(part->reader.arena, path)),
                                STR("build("));
    if (str_is(name, "maturin"))
        module_needs_rust(&build, value_text(value_at(tools, "maturin.manifest-path")));
    else if (str_is_one_of(name, "scikit_build_core.build mesonpy py_build_cmake.build"))
        read_native_build(&build, tools, str_is(name, "mesonpy"));
    else
        return SURELY_NOT;
    return build.is_doubtful ? PERHAPS : SURELY;
}

/* A clone of a package that the catalog knows needs what its source release does. */
static bool read_own_row(const ProjectPart *part, Certainty builds)
{
    Arena *arena = part->reader.arena;
    DependencyUse use = {.is_built = !builds, .is_doubtful = builds != SURELY};
    use.name = requirement_normalize_name(arena, python_project_name(part, &use.source));
    if (!use.name.length)
        return false;
    Map known = dependencies_index(arena, pypi_dependencies);
    NeedList needs = dependency_needs(arena, &known, &use);
    FOR_EACH (const Need, need, needs)
        if (need->kind == NEED_LIBRARY || builds)
            part_declare(part, *need);
    return needs.count;
}

/* `parent`, and those of its folders that are packages, or all of them. */
static void add_folders(const Reader *reader, Str parent, bool takes_all, StrList *folders)
{
    LIST_PUSH(reader->arena, folders, parent);
    FolderEntryList entries = reader_list(reader, parent);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str folder = path_join(reader->arena, parent, entry->name);
        if (entry->kind == FILE_FOLDER && folders->count < FOLDER_LIMIT &&
            !str_is_one_of(entry->name, "test tests") &&
            (takes_all || reader_has(reader, folder, "__init__.py")))
            LIST_PUSH(reader->arena, folders, folder);
    }
}

static StrList source_folders(const ProjectPart *part)
{
    StrList folders = {0};
    add_folders(&part->reader, part->folder, false, &folders);
    add_folders(&part->reader, part_path(part, "src"), true, &folders);
    return folders;
}

void python_extensions_read(const ProjectPart *part)
{
    Certainty builds = read_backend(part);
    if (part->is_member || read_own_row(part, builds))
        return;
    if (builds && part_has(part, "setup.py"))
        c_read_includes(part, source_folders(part));
    else if (python_is_binding(part))
        python_binding_read(part, source_folders(part));
}
