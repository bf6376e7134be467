#include "check/runtimes/c/cmake/cmake.h"

#include "base/ascii.h"
#include "platform/path.h"
#include "version/release.h"

typedef struct Block {
    Str file;
    const CMakeCommand *commands; /* all of the file's */
    size_t start;
    size_t end;
} Block;

typedef struct Function {
    Block body;
    StrList parameters; /* its name first */
    bool is_macro;
    bool is_running;
    size_t idle_steps; /* spent on calls that looked for nothing */
} Function;

/* A function that has cost this much for nothing is no longer followed. */
enum { IDLE_STEP_LIMIT = 20000 };

static void run_block(CMake *cmake, Block block);

static Block body_of(Block block, size_t index)
{
    return (Block){block.file, block.commands, index + 1, block.commands[index].next};
}

static Str rooted(CMake *cmake, Str path)
{
    return path.length ? str_concat(cmake->arena, STR(BUILD_ROOT "/"), path) : STR(BUILD_ROOT);
}

/* Sets one of CMake's own variables, which hold wherever they can be read. */
static void define(CMake *cmake, Str name, Str value)
{
    *map_slot(cmake->arena, &cmake->scope->variables, name) = (void *)text_of(cmake->logic, value);
}

/* Runs a file or function, which return() leaves. */
static void run_frame(CMake *cmake, Block block)
{
    Truth *returned = cmake->returned;
    cmake->returned = truth_if(false);
    run_block(cmake, block);
    cmake->returned = returned;
}

static void run_file(CMake *cmake, Str file)
{
    void **slot = map_slot(cmake->arena, &cmake->scripts, file);
    if (!*slot) {
        CMakeScript *script = *slot = ARENA_NEW(cmake->arena, CMakeScript);
        Str text;
        Error error = {0};
        if (reader_text(cmake->build->reader, file, &text) &&
            !cmake_parse(cmake->arena, text, script, &error)) {
            reader_problem(cmake->build->reader, (Source){file, error.line}, "%.*s",
                           STR_ARG(error.cause));
            script->count = 0;
        }
    }
    const CMakeScript *script = *slot;
    Source at = cmake->build->at;
    Str list_folder = cmake_value(cmake, "CMAKE_CURRENT_LIST_DIR");
    define(cmake, STR("CMAKE_CURRENT_LIST_DIR"), rooted(cmake, path_parent(file)));
    run_frame(cmake, (Block){file, script->items, 0, script->count});
    define(cmake, STR("CMAKE_CURRENT_LIST_DIR"), list_folder);
    cmake->build->at = at;
}

static bool run_if_present(CMake *cmake, Str written)
{
    Str file = build_path(cmake->build, cmake->folder, written);
    bool is_present = reader_kind(cmake->build->reader, file) == FILE_REGULAR;
    if (is_present)
        run_file(cmake, file);
    return is_present;
}

bool cmake_include_module(CMake *cmake, Str name)
{
    Str rest = cmake_value(cmake, "CMAKE_MODULE_PATH");
    for (Str folder; str_next_field(&rest, ';', &folder);)
        if (run_if_present(
                cmake, str_format(cmake->arena, "%.*s/%.*s.cmake", STR_ARG(folder), STR_ARG(name))))
            return true;
    return false;
}

static void include(CMake *cmake, StrList arguments)
{
    Str name = cmake_at(arguments, 0);
    if (cmake_include_module(cmake, name) || run_if_present(cmake, name))
        return;
    if (str_starts_with(name, "Find") && !str_starts_with(name, "FindPackage")) {
        Str package = str_skip(name, strlen("Find"));
        cmake_find(cmake, STR("find_package"), (StrList){&package, 1});
    }
    if (str_is(name, "CTest"))
        cmake_set(cmake, STR("BUILD_TESTING"),
                  cmake_value(cmake, "BUILD_TESTING").length ? cmake_value(cmake, "BUILD_TESTING")
                                                             : STR("ON"));
    if (cmake_has(arguments, "OPTIONAL"))
        return;
    build_use_path(cmake->build, cmake->folder, name);
    cmake->has_unread_code |= str_contains(name, "/") || !is_known(name);
}

static void run_folder(CMake *cmake, Str folder)
{
    Scope scope = {.parent = cmake->scope};
    Str outer = cmake->folder;
    cmake->scope = &scope;
    cmake->folder = folder;
    define(cmake, STR("CMAKE_CURRENT_SOURCE_DIR"), rooted(cmake, folder));
    run_file(cmake, reader_path(cmake->build->reader, folder, "CMakeLists.txt"));
    cmake->scope = scope.parent;
    cmake->folder = outer;
}

static void add_subdirectory(CMake *cmake, StrList arguments)
{
    Str written = cmake_at(arguments, 0);
    Str folder = build_path(cmake->build, cmake->folder, written);
    build_use_path(cmake->build, cmake->folder,
                   str_concat(cmake->arena, written, STR("/CMakeLists.txt")));
    bool was_excluded = cmake->is_excluded;
    cmake->is_excluded |= cmake_has(arguments, "EXCLUDE_FROM_ALL");
    if (!reader_has(cmake->build->reader, folder, "CMakeLists.txt"))
        cmake->has_own_libraries = true;
    else if (!str_equal(folder, cmake->folder))
        run_folder(cmake, folder);
    cmake->is_excluded = was_excluded;
}

/* https://cmake.org/cmake/help/v4.0/release/4.0.html#deprecated-and-removed-features */
static void require_cmake(CMake *cmake, StrList arguments)
{
    Build *build = cmake->build;
    Str lowest = cmake_after(arguments, "VERSION");
    Str policies = lowest;
    str_cut(policies, "...", &lowest, &policies);
    Release release;
    if (build->is_embedded || !release_parse(policies.length ? policies : lowest, &release) ||
        truth_value(cmake->logic, cmake->logic->reach) != SURELY)
        return;
    build_require_program(build, "cmake", str_concat(cmake->arena, STR(">="), lowest));
    bool is_dropped = release.parts[0] < 3 || (release.parts[0] == 3 && release.parts[1] < 5);
    if (!is_dropped || cmake_value(cmake, "CMAKE_POLICY_VERSION_MINIMUM").length ||
        environment_get(&build->host->environment, "CMAKE_POLICY_VERSION_MINIMUM").length)
        return;
    Need need = need_range(STR("cmake"), ORIGIN_IMPLIED, build->at, DIALECT_PEP440, STR("<4"));
    need.reason = STR("a cmake_minimum_required below 3.5");
    build_declare(build, need);
}

static void enable_languages(CMake *cmake, StrList arguments)
{
    if (!cmake_has(arguments, "OPTIONAL"))
        FOR_EACH (const Str, language, arguments)
            build_require_language(cmake->build, *language);
}

static void start_project(CMake *cmake, StrList arguments)
{
    Arena *arena = cmake->arena;
    Str name = cmake_at(arguments, 0);
    Str is_top = cmake->has_project ? STR("OFF") : STR("ON");
    if (!cmake->has_project) {
        define(cmake, STR("CMAKE_PROJECT_NAME"), name);
        cmake->build->may_get_libraries |= cmake_value(cmake, "CMAKE_TOOLCHAIN_FILE").length > 0;
    }
    cmake->has_project = true;
    define(cmake, STR("PROJECT_NAME"), name);
    define(cmake, STR("PROJECT_IS_TOP_LEVEL"), is_top);
    define(cmake, str_concat(arena, name, STR("_IS_TOP_LEVEL")), is_top);
    define(cmake, STR("PROJECT_SOURCE_DIR"), rooted(cmake, cmake->folder));
    define(cmake, str_concat(arena, name, STR("_SOURCE_DIR")), rooted(cmake, cmake->folder));

    StrList languages = {0};
    for (size_t i = 1; i < arguments.count; i++) {
        if (str_is_one_of(arguments.items[i], "VERSION DESCRIPTION HOMEPAGE_URL"))
            i++;
        else
            LIST_PUSH(arena, &languages, arguments.items[i]);
    }
    enable_languages(cmake, languages.count ? languages : str_words(arena, STR("C CXX")));
}

static void add_target(CMake *cmake, StrList arguments)
{
    void **slot = map_slot(cmake->arena, &cmake->targets, cmake_at(arguments, 0));
    *slot = truth_or(cmake->logic, *slot ? *slot : truth_if(false), cmake->logic->reach);
    FOR_EACH (const Str, source, arguments)
        if (path_extension(*source).length)
            build_use_path(cmake->build, cmake->folder, *source);
    if (!cmake->is_excluded && !cmake_has(arguments, "EXCLUDE_FROM_ALL") &&
        !cmake_has(arguments, "INTERFACE"))
        FOR_EACH (const Str, source, arguments)
            build_compile(cmake->build, cmake->folder, *source);
    if (cmake_is_true(cmake, cmake_get(cmake, STR("CMAKE_CXX_STANDARD_REQUIRED"))) ==
            truth_if(true) &&
        !cmake_has(arguments, "IMPORTED") && !cmake_has(arguments, "INTERFACE"))
        build_require_standard(cmake->build, str_concat(cmake->arena, STR("c++"),
                                                        cmake_value(cmake, "CMAKE_CXX_STANDARD")));
}

static void add_library(CMake *cmake, StrList arguments)
{
    cmake->has_own_libraries |= !is_known(cmake_at(arguments, 0));
    add_target(cmake, arguments);
}

static void bring_libraries(CMake *cmake, StrList arguments)
{
    (void)arguments;
    cmake->has_own_libraries = true;
}

static void fetch(CMake *cmake, StrList arguments)
{
    cmake->build->downloads = true;
    cmake->has_own_libraries = true;
    Str name =
        cmake_has(arguments, "NAME") ? cmake_after(arguments, "NAME") : cmake_at(arguments, 0);
    if (truth_value(cmake->logic, cmake->logic->reach) == SURELY)
        *map_slot(cmake->arena, &cmake->fetched, str_upper(cmake->arena, name)) = cmake;
    cmake_set(cmake, str_concat(cmake->arena, str_lower(cmake->arena, name), STR("_SOURCE_DIR")),
              STR(UNKNOWN));
}

static void execute_process(CMake *cmake, StrList arguments)
{
    Str line = str_join(cmake->arena, arguments, " ");
    cmake->build->gets_submodules |= str_contains(line, "submodule update");
    cmake->build->may_get_libraries |= str_contains(line, "conan") || str_contains(line, "vcpkg");
    cmake_forget(cmake, STR_EMPTY, arguments);
}

static void message(CMake *cmake, StrList arguments)
{
    if (str_is_one_of(cmake_at(arguments, 0), "FATAL_ERROR SEND_ERROR"))
        build_fail(cmake->build);
}

static void leave_frame(CMake *cmake, StrList arguments)
{
    (void)arguments;
    cmake->returned = truth_or(cmake->logic, cmake->returned, cmake->logic->reach);
}

static void leave_round(CMake *cmake, StrList arguments)
{
    (void)arguments;
    cmake->broken = truth_or(cmake->logic, cmake->broken, cmake->logic->reach);
}

static const struct {
    const char *names;
    void (*run)(CMake *cmake, StrList arguments);
} COMMANDS[] = {
    {"include", include},
    {"add_subdirectory", add_subdirectory},
    {"cmake_minimum_required", require_cmake},
    {"project", start_project},
    {"enable_language", enable_languages},
    {"add_library", add_library},
    {"add_executable target_sources", add_target},
    {"fetchcontent_declare cpmaddpackage cpmfindpackage hunter_add_package", fetch},
    {"link_directories target_link_directories externalproject_add", bring_libraries},
    {"target_link_libraries", cmake_link},
    {"execute_process", execute_process},
    {"message", message},
    {"return", leave_frame},
    {"break continue", leave_round},
};

static void call(CMake *cmake, Function *function, StrList arguments)
{
    Arena *arena = cmake->arena;
    Scope scope = {.parent = cmake->scope};
    if (!function->is_macro)
        cmake->scope = &scope;
    size_t named = function->parameters.count - 1;
    for (size_t i = 0; i < named; i++)
        define(cmake, function->parameters.items[i + 1], cmake_at(arguments, i));
    for (size_t i = 0; i < arguments.count; i++)
        define(cmake, str_format(arena, "ARGV%zu", i), arguments.items[i]);
    StrList others = {0};
    for (size_t i = named; i < arguments.count; i++)
        LIST_PUSH(arena, &others, arguments.items[i]);
    Str outer_others = cmake_value(cmake, "ARGN");
    define(cmake, STR("ARGN"), str_join(arena, others, ";"));
    define(cmake, STR("ARGV"), str_join(arena, arguments, ";"));
    define(cmake, STR("ARGC"), str_format(arena, "%zu", arguments.count));
    size_t steps = cmake->logic->steps;
    size_t searches = cmake->build->searches;
    function->is_running = true;
    if (function->is_macro)
        run_block(cmake, function->body);
    else
        run_frame(cmake, function->body);
    function->is_running = false;
    if (searches == cmake->build->searches)
        function->idle_steps += cmake->logic->steps - steps;
    define(cmake, STR("ARGN"), outer_others);
    cmake->scope = scope.parent;
}

static void run_command(CMake *cmake, const CMakeCommand *command)
{
    StrList arguments = cmake_arguments(cmake, command);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (str_is_one_of(command->name, COMMANDS[i].names)) {
            COMMANDS[i].run(cmake, arguments);
            return;
        }
    }
    if (cmake_assign(cmake, command, arguments) || cmake_find(cmake, command->name, arguments))
        return;
    Function *function = map_get(&cmake->functions, command->name);
    bool is_given_up = function && function->idle_steps > IDLE_STEP_LIMIT;
    cmake->has_own_libraries |= is_given_up;
    if (function && !function->is_running && !is_given_up)
        call(cmake, function, arguments);
    else
        cmake_forget(cmake, command->name, arguments);
}

static size_t run_if(CMake *cmake, Block block, size_t index)
{
    Branches branches = branches_start(cmake->logic);
    for (; !str_is(block.commands[index].name, "endif"); index = block.commands[index].next) {
        const CMakeCommand *command = &block.commands[index];
        cmake->build->at = (Source){block.file, command->line};
        cmake->logic->steps += 1 + command->arguments.count;
        branches_otherwise(cmake->logic, &branches);
        if (!str_is(command->name, "else") && !logic_is_skipping(cmake->logic))
            branches_enter(cmake->logic, &branches, cmake_condition(cmake, command->arguments));
        run_block(cmake, body_of(block, index));
    }
    branches_end(cmake->logic, &branches);
    return index;
}

static StrList loop_items(CMake *cmake, StrList arguments)
{
    StrList items = {0};
    Str mode = str_is(cmake_at(arguments, 1), "IN") ? STR("IN") : STR("ITEMS");
    if (cmake_has(arguments, "RANGE") || cmake_has(arguments, "ZIP_LISTS"))
        return str_words(cmake->arena, STR(UNKNOWN));
    for (size_t i = 1; i < arguments.count; i++) {
        Str word = arguments.items[i];
        if (str_is_one_of(word, "IN LISTS ITEMS")) {
            mode = word;
            continue;
        }
        if (str_is(mode, "LISTS"))
            word = cmake_value(cmake, str_to_c(cmake->arena, word));
        for (Str item; str_next_field(&word, ';', &item) && build_step(cmake->build);)
            LIST_PUSH(cmake->arena, &items, item);
    }
    return items;
}

/* A round whose item is unknown may not happen at all, and while() has one such. */
static void run_loop(CMake *cmake, Block block, size_t index)
{
    const CMakeCommand *command = &block.commands[index];
    StrList arguments = cmake_arguments(cmake, command);
    bool is_while = str_is(command->name, "while");
    StrList items = is_while ? str_words(cmake->arena, STR(UNKNOWN)) : loop_items(cmake, arguments);
    Block body = body_of(block, index);
    bool only_continues = true;
    for (size_t i = body.start; i < body.end; i++)
        only_continues &= !str_is(body.commands[i].name, "break");
    cmake->logic->steps += body.end - body.start;

    Truth *outer = cmake->broken;
    FOR_EACH (const Str, item, items) {
        Branches round = branches_start(cmake->logic);
        branches_enter(cmake->logic, &round, truth_of(is_known(*item) ? SURELY : PERHAPS));
        if (!is_while)
            define(cmake, cmake_at(arguments, 0), *item);
        run_block(cmake, body);
        branches_end(cmake->logic, &round);
        if (only_continues)
            cmake->broken = outer;
    }
    cmake->broken = outer;
}

static void define_function(CMake *cmake, Block block, size_t index)
{
    const CMakeCommand *command = &block.commands[index];
    Function *function = ARENA_NEW(cmake->arena, Function);
    *function = (Function){body_of(block, index), cmake_arguments(cmake, command),
                           str_is(command->name, "macro")};
    if (function->parameters.count)
        *map_slot(cmake->arena, &cmake->functions,
                  str_lower(cmake->arena, function->parameters.items[0])) = function;
}

static void run_block(CMake *cmake, Block block)
{
    Logic *logic = cmake->logic;
    if (logic_is_skipping(logic) || !build_enter(cmake->build))
        return;
    Branches rest = branches_start(logic);
    Truth *returned = truth_if(false);
    Truth *broken = truth_if(false);
    for (size_t i = block.start; i < block.end && build_step(cmake->build); i++) {
        if (returned != cmake->returned || broken != cmake->broken) {
            returned = cmake->returned;
            broken = cmake->broken;
            branches_enter(logic, &rest, truth_or(logic, returned, broken));
            branches_otherwise(logic, &rest);
        }
        if (logic_is_skipping(logic))
            break;
        const CMakeCommand *command = &block.commands[i];
        cmake->build->at = (Source){block.file, command->line};
        if (!command->next) {
            run_command(cmake, command);
        } else if (str_is(command->name, "if")) {
            i = run_if(cmake, block, i);
        } else {
            (str_is_one_of(command->name, "foreach while") ? run_loop : define_function)(cmake,
                                                                                         block, i);
            i = command->next;
        }
    }
    branches_end(logic, &rest);
    build_leave(cmake->build);
}

static void require_generator(Build *build)
{
    Str generator = environment_get(&build->host->environment, "CMAKE_GENERATOR");
    bool is_ninja = str_starts_with(generator, "Ninja");
    Need need = need_presence(is_ninja ? STR("ninja") : STR("make"), ORIGIN_BUILD_FILE, build->at);
    if (!is_ninja) {
        need.systems = "linux macos";
        LIST_PUSH(build->logic.arena, &need.alternatives, STR("ninja"));
    }
    build_declare(build, need);
}

void cmake_read(Build *build)
{
    CMake cmake = {.build = build,
                   .logic = &build->logic,
                   .arena = build->logic.arena,
                   .returned = truth_if(false),
                   .broken = truth_if(false)};
    Str folder = path_parent(build->at.file);
    cmake.scope = &cmake.cache;
    cmake_define_builtins(&cmake);
    define(&cmake, STR("CMAKE_SOURCE_DIR"), rooted(&cmake, folder));
    if (build->is_embedded)
        define(&cmake, STR("SKBUILD"), STR("2"));
    else
        build_require_program(build, "cmake", STR_EMPTY);
    const Environment *environment = &build->host->environment;
    build->may_get_libraries = reader_find(build->reader, folder, "conanfile.txt").length ||
                               environment_get(environment, "CMAKE_TOOLCHAIN_FILE").length ||
                               (reader_has(build->reader, folder, "vcpkg.json") &&
                                environment_get(environment, "VCPKG_ROOT").length);
    run_folder(&cmake, folder);
    Source top = build->at;
    cmake_require_links(&cmake);
    build->at = top;
    if (!build->is_embedded && cmake.has_project)
        require_generator(build);
}
