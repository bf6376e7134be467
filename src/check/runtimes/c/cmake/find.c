#include "check/runtimes/c/cmake/cmake.h"

#include "base/ascii.h"
#include "platform/path.h"

static const char KEYWORDS[] =
    "REQUIRED QUIET EXACT MODULE CONFIG NO_MODULE GLOBAL COMPONENTS OPTIONAL_COMPONENTS NAMES HINTS "
    "PATHS PATH_SUFFIXES DOC CONFIGS NAMES_PER_DIR IMPORTED_TARGET DEFAULT_MSG REQUIRED_VARS "
    "VERSION_VAR FOUND_VAR FAIL_MESSAGE REASON_FAILURE_MESSAGE HANDLE_COMPONENTS CONFIG_MODE "
    "HANDLE_VERSION_RANGE NAME_MISMATCHED";

/* CMake's own modules that look for a program. */
static const struct {
    const char *packages;
    const char *program;
} PROGRAM_PACKAGES[] = {
    {"bison", "bison"},
    {"flex", "flex"},
    {"git", "git"},
    {"perl", "perl"},
    {"doxygen", "doxygen"},
    {"swig", "swig"},
    {"gettext", "msgfmt"},
    {"java", "java"},
    {"ruby", "ruby"},
    {"cuda cudatoolkit", "nvcc"},
    {"python python3 pythoninterp", "python3"},
};

/* Those of its other modules that no row of the catalog stands for. */
static const char OTHER_MODULES[] =
    "avifile bullet cable coin3d cvs cxxtest cygwin dart dcmtk devil envmodules fltk2 gccxml gnuplot "
    "hg hspell htmlhelp ice icotool jasper jni kde3 kde4 latex lttngust matlab mfc motif mpeg mpeg2 "
    "msys octave openacc openscenegraph opensp openthreads osg patch perllibs php4 pike producer "
    "python2 qt qt3 qt4 quicktime rti sdl_gfx sdl_image sdl_mixer sdl_net sdl_sound sdl_ttf "
    "selfpackers squish subversion tclsh tclstub unixcommands wget wish wxwindows xalanc xctest "
    "xmlrpc";

static bool is_keyword(Str word)
{
    return str_is_one_of(word, KEYWORDS) || str_starts_with(word, "NO_");
}

/* The values that follow any of `keywords`, and those from `start` up to the first keyword. */
static StrList values_of(CMake *cmake, StrList arguments, const char *keywords, size_t start)
{
    StrList values = {0};
    bool is_wanted = false;
    for (size_t i = 1; i < arguments.count; i++) {
        Str word = arguments.items[i];
        if (is_keyword(word))
            is_wanted = str_is_one_of(word, keywords);
        else if ((is_wanted |= i == start))
            LIST_PUSH(cmake->arena, &values, word);
    }
    return values;
}

static void set_result(CMake *cmake, Str name, Truth *found)
{
    Logic *logic = cmake->logic;
    cmake_set_in(cmake, cmake->scope, name,
                 text_select(logic, found, text_of(logic, STR("/" UNKNOWN)),
                             text_of(logic, STR("NOTFOUND"))));
}

static void record_package(CMake *cmake, Str name, Truth *found, bool is_required)
{
    Logic *logic = cmake->logic;
    if (is_required) {
        build_require(cmake->build, found);
        found = truth_if(true);
    }
    Str upper = str_upper(cmake->arena, name);
    void **slot = map_slot(cmake->arena, &cmake->packages, upper);
    set_result(cmake, str_concat(cmake->arena, name, STR("_FOUND")), found);
    set_result(cmake, str_concat(cmake->arena, upper, STR("_FOUND")), found);
    *slot = truth_select(logic, logic->reach, found, *slot ? *slot : truth_if(false));
}

static Str versions_of(CMake *cmake, StrList arguments)
{
    Str version = cmake_at(arguments, 1);
    str_cut(version, "...", &version, NULL);
    return ascii_is_digit(str_at(version, 0)) ? str_concat(cmake->arena, STR(">="), version)
                                              : STR_EMPTY;
}

/* Whether a Find module that we have not read may do the looking. */
static bool may_have_module(CMake *cmake, Str name, StrList arguments)
{
    if (cmake_has(arguments, "CONFIG") || cmake_has(arguments, "NO_MODULE"))
        return false;
    return str_is_one_of_any_case(name, OTHER_MODULES) || cmake->has_unread_code ||
           cmake_value(cmake, "CMAKE_MODULE_PATH").length;
}

static Truth *find_with_components(CMake *cmake, Str name, StrList arguments)
{
    Build *build = cmake->build;
    Str versions = versions_of(cmake, arguments);
    Truth *found = may_have_module(cmake, name, arguments) || cmake->has_own_libraries
                       ? build_find_library(build, name, LIBRARY_BY_CMAKE, versions)
                       : build_find_exactly(build, name, LIBRARY_BY_CMAKE, versions);
    StrList components = values_of(cmake, arguments, "REQUIRED COMPONENTS", 0);
    bool is_boost = str_is(name, "Boost");
    FOR_EACH (const Str, component, components) {
        Str full = str_concat(cmake->arena, is_boost ? STR("boost_") : name, *component);
        if (str_is(name, "X11") && build_row(cmake->build, *component, LIBRARY_BY_LINK))
            found = truth_and(cmake->logic, found,
                              build_find_library(build, *component, LIBRARY_BY_LINK, STR_EMPTY));
        else if (build_row(cmake->build, full, LIBRARY_BY_CMAKE) ||
                 str_is_one_of(name, "Qt5 Qt6 KF5 KF6"))
            found = truth_and(cmake->logic, found,
                              build_find_library(build, full, LIBRARY_BY_CMAKE, STR_EMPTY));
    }
    return found;
}

static Truth *find_on_system(CMake *cmake, Str name, StrList arguments)
{
    bool embeds_python = cmake_has(arguments, "Development") && str_starts_with(name, "Python");
    if ((embeds_python || str_is(name, "PythonLibs")) && !str_is(name, "Python2"))
        return cmake->build->is_embedded ? truth_if(true)
                                         : build_find_library(cmake->build, STR("python3-embed"),
                                                              LIBRARY_BY_NAME, STR_EMPTY);
    for (size_t i = 0; i < COUNT_OF(PROGRAM_PACKAGES); i++)
        if (str_is_one_of_any_case(name, PROGRAM_PACKAGES[i].packages))
            return build_find_program(cmake->build, str_from(PROGRAM_PACKAGES[i].program));
    StrList names = values_of(cmake, arguments, "NAMES", 0);
    if (str_is(name, "Qt" UNKNOWN))
        names = str_words(cmake->arena, STR("Qt6 Qt5"));
    if (!names.count)
        return find_with_components(cmake, name, arguments);
    Truth *found = truth_if(false);
    FOR_EACH (const Str, other, names)
        found = truth_or(cmake->logic, found, find_with_components(cmake, *other, arguments));
    return found;
}

/* What the project's own FindNAME.cmake makes of it; NULL where there is none. */
static Truth *find_by_module(CMake *cmake, Str name, StrList arguments)
{
    Arena *arena = cmake->arena;
    Logic *logic = cmake->logic;
    Str key = str_concat(arena, STR("find "), name);
    void **is_inside = map_slot(arena, &cmake->functions, key);
    if (*is_inside || cmake_has(arguments, "CONFIG") || cmake_has(arguments, "NO_MODULE"))
        return NULL;
    cmake_set(cmake, str_concat(arena, name, STR("_FIND_REQUIRED")),
              cmake_has(arguments, "REQUIRED") ? STR("1") : STR_EMPTY);
    cmake_set(cmake, str_concat(arena, name, STR("_FIND_COMPONENTS")),
              str_join(arena, values_of(cmake, arguments, "REQUIRED COMPONENTS", 0), ";"));
    const Library *outer = cmake->seeking;
    cmake->seeking = build_row(cmake->build, name, LIBRARY_BY_CMAKE);
    *is_inside = cmake;
    bool has_module = cmake_include_module(cmake, str_concat(arena, STR("Find"), name));
    *is_inside = NULL;
    cmake->seeking = outer;
    if (!has_module)
        return NULL;
    Str variable = str_concat(arena, name, STR("_FOUND"));
    Truth *found = truth_or(logic, cmake_is_true(cmake, cmake_get(cmake, variable)),
                            cmake_is_true(cmake, cmake_get(cmake, str_upper(arena, variable))));
    /* Where it could not be followed, the name is all there is to go by. */
    if (!truth_sought(logic, found).count && truth_value(logic, found) == PERHAPS)
        found = truth_or(logic, found, find_on_system(cmake, name, arguments));
    return found;
}

/* It counts as found, since a module that is required asks for it anyway. */
static void find_pkg_config(CMake *cmake, StrList arguments)
{
    if (cmake_has(arguments, "REQUIRED"))
        build_require_program(cmake->build, "pkg-config", STR_EMPTY);
    record_package(cmake, STR("PkgConfig"), truth_if(true), false);
    record_package(cmake, STR("PKG_CONFIG"), truth_if(true), false);
}

static void find_package(CMake *cmake, StrList arguments)
{
    Str name = cmake_at(arguments, 0);
    Truth *found = map_get(&cmake->fetched, str_upper(cmake->arena, name))
                       ? truth_if(true)
                       : find_by_module(cmake, name, arguments);
    if (!found)
        found = find_on_system(cmake, name, arguments);
    Str own_folder = cmake_value(cmake, str_concat(cmake->arena, name, STR("_DIR")).data);
    Str hint =
        str_concat(cmake->arena, cmake_after(arguments, "PATHS"), cmake_after(arguments, "HINTS"));
    if (hint.length || str_starts_with(own_folder, BUILD_ROOT) ||
        str_contains(cmake_value(cmake, "CMAKE_PREFIX_PATH"), BUILD_ROOT))
        found = truth_or(cmake->logic, found, truth_of(PERHAPS));
    record_package(cmake, name, found, cmake_has(arguments, "REQUIRED"));
    if (str_is_one_of(name, "PythonInterp PythonLibs"))
        record_package(cmake, STR("PYTHON"), found, false);
}

static void find_modules(CMake *cmake, StrList arguments, bool any)
{
    StrList modules = {0};
    for (size_t i = 1; i < arguments.count; i++)
        if (!is_keyword(arguments.items[i]))
            LIST_PUSH(cmake->arena, &modules, arguments.items[i]);
    Truth *found = build_find_modules(cmake->build, str_join(cmake->arena, modules, " "), any);
    record_package(cmake, cmake_at(arguments, 0), found, cmake_has(arguments, "REQUIRED"));
}

static Truth *find_one(CMake *cmake, Str command, Str name)
{
    if (str_is(command, "find_program"))
        return build_find_program(cmake->build, name);
    if (str_is(command, "find_path") && cmake->seeking && str_ends_with(name, ".h") &&
        !build_row(cmake->build, name, LIBRARY_BY_HEADER))
        return build_find_library(cmake->build, str_from(cmake->seeking->name), LIBRARY_BY_NAME,
                                  STR_EMPTY);
    if (!str_is(command, "find_library"))
        return build_find_library(cmake->build, name, LIBRARY_BY_HEADER, STR_EMPTY);
    return build_find_library(cmake->build, name, LIBRARY_BY_LINK, STR_EMPTY);
}

/* A header may be sought as zip.h with the suffix "minizip", which makes it another library's. */
static Str with_suffix(CMake *cmake, Str header, StrList suffixes)
{
    FOR_EACH (const Str, suffix, suffixes) {
        Str whole = path_join(cmake->arena, *suffix, header);
        if (build_row(cmake->build, whole, LIBRARY_BY_HEADER))
            return whole;
    }
    return header;
}

static void find_file(CMake *cmake, Str command, StrList arguments)
{
    Logic *logic = cmake->logic;
    Str variable = cmake_at(arguments, 0);
    StrList names = values_of(cmake, arguments, "NAMES", 1);
    if (!cmake_has(arguments, "NAMES") && names.count)
        names.count = 1; /* the rest are folders */
    Truth *found = truth_if(false);
    StrList suffixes = {0};
    if (str_is(command, "find_path") && names.count == 1)
        suffixes = values_of(cmake, arguments, "PATH_SUFFIXES", 0);
    FOR_EACH (const Str, name, names)
        found =
            truth_or(logic, found, find_one(cmake, command, with_suffix(cmake, *name, suffixes)));
    FOR_EACH (const Str, argument, arguments)
        if (str_starts_with(*argument, BUILD_ROOT))
            found = truth_of(PERHAPS);
    if (cmake_has(arguments, "REQUIRED"))
        build_require(cmake->build, found);
    Truth *was_found = cmake_is_true(cmake, cmake_get(cmake, variable));
    if (was_found != truth_of(PERHAPS))
        found = truth_or(logic, was_found, found);
    set_result(cmake, variable, found);
}

static void handle_standard_arguments(CMake *cmake, StrList arguments)
{
    Str name = cmake_at(arguments, 0);
    StrList variables = values_of(cmake, arguments, "DEFAULT_MSG REQUIRED_VARS",
                                  is_keyword(cmake_at(arguments, 1)) ? 0 : 2);
    Truth *found = truth_of(variables.count ? SURELY : PERHAPS);
    FOR_EACH (const Str, variable, variables)
        found = truth_and(cmake->logic, found, cmake_is_true(cmake, cmake_get(cmake, *variable)));
    record_package(cmake, name, found, false);
}

bool cmake_find(CMake *cmake, Str command, StrList arguments)
{
    Str first = cmake_at(arguments, 0);
    if (str_is(command, "find_package") && str_is(first, "PkgConfig"))
        find_pkg_config(cmake, arguments);
    else if (str_is(command, "find_package"))
        find_package(cmake, arguments);
    else if (str_is_one_of(command, "pkg_check_modules pkg_search_module"))
        find_modules(cmake, arguments, str_is(command, "pkg_search_module"));
    else if (str_is_one_of(command, "find_library find_path find_file find_program"))
        find_file(cmake, command, arguments);
    else if (str_is(command, "find_package_handle_standard_args"))
        handle_standard_arguments(cmake, arguments);
    else if (str_is_one_of(command, "check_include_file check_include_file_cxx") &&
             build_row(cmake->build, first, LIBRARY_BY_HEADER))
        set_result(cmake, cmake_at(arguments, 1), find_one(cmake, command, first));
    else if (str_is(command, "set_package_properties") &&
             str_is(cmake_after(arguments, "TYPE"), "REQUIRED"))
        build_require(
            cmake->build,
            cmake_is_true(cmake, cmake_get(cmake, str_concat(cmake->arena, first, STR("_FOUND")))));
    else
        return false;
    return true;
}
