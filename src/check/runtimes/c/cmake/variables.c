#include "check/runtimes/c/cmake/cmake.h"

#include "base/ascii.h"

enum { NAME_LIMIT = 128 };

void cmake_define_builtins(CMake *cmake)
{
    static const char *const by_system[] = {
        [OS_LINUX] = "CMAKE_SYSTEM_NAME=Linux CMAKE_HOST_SYSTEM_NAME=Linux CMAKE_SYSTEM=Linux "
                     "UNIX=1 LINUX=1 CMAKE_HOST_UNIX=1 CMAKE_HOST_LINUX=1 CMAKE_HOST_WIN32= "
                     "CMAKE_HOST_APPLE= CMAKE_C_COMPILER_ID=GNU CMAKE_CXX_COMPILER_ID=GNU",
        [OS_MACOS] = "CMAKE_SYSTEM_NAME=Darwin CMAKE_HOST_SYSTEM_NAME=Darwin CMAKE_SYSTEM=Darwin "
                     "UNIX=1 APPLE=1 CMAKE_HOST_UNIX=1 CMAKE_HOST_APPLE=1 CMAKE_HOST_WIN32=",
        [OS_WINDOWS] =
            "CMAKE_SYSTEM_NAME=Windows CMAKE_HOST_SYSTEM_NAME=Windows WIN32=1 "
            "CMAKE_HOST_WIN32=1 CMAKE_HOST_UNIX= CMAKE_HOST_APPLE= MSVC=" UNKNOWN " MINGW=" UNKNOWN,
    };
    Str rest =
        str_format(cmake->arena, "%s CMAKE_SIZEOF_VOID_P=8 CMAKE_SYSTEM_PROCESSOR=%.*s",
                   by_system[cmake->build->host->os], STR_ARG(cmake->build->host->architecture));
    for (Str word, name, value; str_next_word(&rest, &word) && str_cut(word, "=", &name, &value);)
        cmake_set(cmake, name, value);
}

/* FindX11 looks for each extension, and names the results like X11_Xrandr_INCLUDE_PATH. */
static const Text *result_of_x11(CMake *cmake, Str name)
{
    Logic *logic = cmake->logic;
    Str link;
    if (!map_get(&cmake->packages, STR("X11")) || !str_take_prefix(&name, "X11_") ||
        !str_cut(name, "_", &link, &name) || !str_is_one_of(name, "FOUND LIB INCLUDE_PATH") ||
        !build_row(cmake->build, link, LIBRARY_BY_LINK))
        return NULL;
    return text_select(logic, build_find_library(cmake->build, link, LIBRARY_BY_LINK, STR_EMPTY),
                       text_of(logic, STR("/" UNKNOWN)), text_of(logic, STR(UNDEFINED)));
}

/* What a package sets besides NAME_FOUND, going by the start of the variable's name. */
static const Text *result_of_package(CMake *cmake, Str name)
{
    Logic *logic = cmake->logic;
    if (name.length > NAME_LIMIT)
        return NULL;
    name = str_upper(cmake->arena, name);
    for (size_t end = name.length; end-- > 0;) {
        Truth *found =
            name.data[end] == '_' ? map_get(&cmake->packages, str_slice(name, 0, end)) : NULL;
        if (!found)
            continue;
        if (str_is_one_of(str_skip(name, end + 1),
                          "FOUND LIBRARY LIBRARIES LINK_LIBRARIES INCLUDE_DIR EXECUTABLE"))
            return text_select(logic, found, text_of(logic, STR("/" UNKNOWN)),
                               text_of(logic, STR(UNDEFINED)));
        return text_unknown(logic);
    }
    return NULL;
}

const Text *cmake_get(CMake *cmake, Str name)
{
    static const char unset[] =
        "CMAKE_MODULE_PATH CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE CMAKE_CROSSCOMPILING "
        "CMAKE_BUILD_TYPE CMAKE_C_STANDARD CMAKE_CXX_STANDARD CMAKE_CXX_STANDARD_REQUIRED "
        "CMAKE_POLICY_VERSION_MINIMUM CMAKE_CONFIGURATION_TYPES";
    static const char other_systems[] = "WIN32 APPLE UNIX LINUX MSVC MINGW MSYS CYGWIN ANDROID IOS "
                                        "EMSCRIPTEN BSD HAIKU WINCE XCODE VCPKG_TOOLCHAIN";
    for (const Scope *scope = cmake->scope; scope; scope = scope->parent) {
        const Text *value = map_get(&scope->variables, name);
        if (value)
            return value;
    }
    const Text *result = result_of_x11(cmake, name);
    result = result ? result : result_of_package(cmake, name);
    if (result)
        return result;
    bool is_cmakes = str_starts_with(name, "CMAKE_") || str_starts_with(name, "PROJECT_") ||
                     str_ends_with(name, "_BINARY_DIR");
    bool may_be_set =
        is_cmakes || !is_known(name) || (cmake->has_unread_code && ascii_is_upper(str_at(name, 0)));
    if (may_be_set && !str_is_one_of(name, unset) && !str_is_one_of(name, other_systems))
        return text_unknown(cmake->logic);
    return text_of(cmake->logic, STR(UNDEFINED));
}

Str cmake_value(CMake *cmake, const char *name)
{
    Str value = text_here(cmake->logic, cmake_get(cmake, str_from(name)));
    return str_is(value, UNDEFINED) ? STR_EMPTY : value;
}

void cmake_set_in(CMake *cmake, Scope *scope, Str name, const Text *value)
{
    Logic *logic = cmake->logic;
    if (!name.length || !is_known(name))
        return;
    if (truth_value(logic, logic->reach) != SURELY)
        value = text_select(logic, logic->reach, value, cmake_get(cmake, name));
    *map_slot(cmake->arena, &scope->variables, name) = (void *)value;
}

void cmake_set(CMake *cmake, Str name, Str value)
{
    cmake_set_in(cmake, cmake->scope, name, text_of(cmake->logic, value));
}

static const Text *as_expanded(Logic *logic, const Text *text)
{
    const Text *first = text_of(logic, str_is(text->value, UNDEFINED) ? STR_EMPTY : text->value);
    return text->otherwise
               ? text_select(logic, text->when, first, as_expanded(logic, text->otherwise))
               : first;
}

static const Text *expand(CMake *cmake, Str *rest, bool is_name);

static const Text *expand_reference(CMake *cmake, Str *rest, bool is_environment)
{
    Logic *logic = cmake->logic;
    if (!build_enter(cmake->build))
        return text_unknown(logic);
    Str name = text_here(logic, expand(cmake, rest, true));
    build_leave(cmake->build);
    if (!is_environment)
        return as_expanded(logic, cmake_get(cmake, name));
    /* The value may be a secret, so it is never taken. */
    Str value = environment_get(&cmake->build->host->environment, str_to_c(cmake->arena, name));
    return text_of(logic, value.length ? STR(UNKNOWN) : STR_EMPTY);
}

static bool is_plain(char byte)
{
    return byte != '$' && byte != '}' && byte != '\\';
}

static const Text *expand(CMake *cmake, Str *rest, bool is_name)
{
    Logic *logic = cmake->logic;
    const Text *text = text_of(logic, str_take_while(rest, is_plain));
    while (rest->length && !(is_name && str_take_prefix(rest, "}")) && build_step(cmake->build)) {
        bool is_environment = str_take_prefix(rest, "$ENV{");
        if (is_environment || str_take_prefix(rest, "${") || str_take_prefix(rest, "$CACHE{")) {
            text = text_concat(logic, text, expand_reference(cmake, rest, is_environment));
            continue;
        }
        str_take_prefix(rest, "\\");
        Str start = *rest;
        *rest = str_skip(*rest, 1);
        Str literal = str_slice(start, 0, 1 + str_take_while(rest, is_plain).length);
        text = text_concat(logic, text, text_of(logic, literal));
    }
    return text;
}

const Text *cmake_expand(CMake *cmake, CMakeArgument argument)
{
    return argument.quoting == QUOTING_BRACKETS ? text_of(cmake->logic, argument.text)
                                                : expand(cmake, &argument.text, false);
}

StrList cmake_arguments(CMake *cmake, const CMakeCommand *command)
{
    StrList arguments = {0};
    FOR_EACH (const CMakeArgument, argument, command->arguments) {
        Str text = text_here(cmake->logic, cmake_expand(cmake, *argument));
        if (argument->quoting != QUOTING_NONE)
            LIST_PUSH(cmake->arena, &arguments, text);
        else
            for (Str item; str_next_field(&text, ';', &item) && build_step(cmake->build);)
                if (item.length)
                    LIST_PUSH(cmake->arena, &arguments, item);
    }
    return arguments;
}

Str cmake_at(StrList arguments, size_t index)
{
    return index < arguments.count ? arguments.items[index] : STR_EMPTY;
}

Str cmake_after(StrList arguments, const char *keyword)
{
    for (size_t i = 0; i < arguments.count; i++)
        if (str_is(arguments.items[i], keyword))
            return cmake_at(arguments, i + 1);
    return STR_EMPTY;
}

bool cmake_has(StrList arguments, const char *keyword)
{
    return str_list_contains(arguments, str_from(keyword));
}

static Str join(CMake *cmake, StrList arguments, size_t start, size_t end)
{
    return start < end
               ? str_join(cmake->arena, (StrList){arguments.items + start, end - start}, ";")
               : STR_EMPTY;
}

/* As option() and set(CACHE) do, unless there is a value already. */
static void set_default(CMake *cmake, Str name, const Text *value)
{
    Logic *logic = cmake->logic;
    for (Scope *scope = cmake->scope; scope; scope = scope->parent) {
        const Text *old = map_get(&scope->variables, name);
        if (!old)
            continue;
        Truth *is_new = text_equals(logic, old, text_of(logic, STR(UNDEFINED)));
        cmake_set_in(cmake, scope, name, text_select(logic, is_new, value, old));
        return;
    }
    cmake_set_in(cmake, &cmake->cache, name, value);
}

static void run_set(CMake *cmake, const CMakeCommand *command, StrList arguments)
{
    Str name = cmake_at(arguments, 0);
    size_t end = 1;
    while (end < arguments.count && !str_is_one_of(arguments.items[end], "CACHE PARENT_SCOPE"))
        end++;
    const Text *value =
        text_of(cmake->logic, end > 1 ? join(cmake, arguments, 1, end) : STR(UNDEFINED));
    if (end == 2 && str_is(arguments.items[1], UNKNOWN) && command->arguments.count > 1)
        value = cmake_expand(cmake, command->arguments.items[1]); /* keeps its conditions */

    if (str_is(cmake_at(arguments, end), "PARENT_SCOPE"))
        cmake_set_in(cmake, cmake->scope->parent, name, value);
    else if (end >= arguments.count)
        cmake_set_in(cmake, cmake->scope, name, value);
    else if (end > 1 && !cmake_has(arguments, "FORCE") && !cmake_has(arguments, "INTERNAL"))
        set_default(cmake, name, value);
    else
        for (Scope *scope = cmake->scope; scope; scope = scope->parent)
            if (scope == &cmake->cache || map_get(&scope->variables, name))
                cmake_set_in(cmake, scope, name, value);
}

static const Text *written_argument(CMake *cmake, const CMakeCommand *command, size_t index)
{
    return index < command->arguments.count ? cmake_expand(cmake, command->arguments.items[index])
                                            : text_of(cmake->logic, STR("OFF"));
}

/* Its fourth argument is a list of conditions, as text. */
static void run_dependent_option(CMake *cmake, const CMakeCommand *command, StrList arguments)
{
    Logic *logic = cmake->logic;
    Truth *is_offered = truth_if(true);
    for (Str rest = cmake_at(arguments, 3), condition; str_next_field(&rest, ';', &condition);) {
        CMakeScript script;
        Str text = str_format(cmake->arena, "x(%.*s)", STR_ARG(condition));
        is_offered = truth_and(logic, is_offered,
                               cmake_parse(cmake->arena, text, &script, NULL)
                                   ? cmake_condition(cmake, script.items[0].arguments)
                                   : truth_of(PERHAPS));
    }
    set_default(cmake, cmake_at(arguments, 0),
                text_select(logic, is_offered, written_argument(cmake, command, 2),
                            written_argument(cmake, command, 4)));
}

/* What is added under a doubtful condition is unknown, but what was there stays. */
static void append(CMake *cmake, Str name, Str items)
{
    Logic *logic = cmake->logic;
    const Text *old = as_expanded(logic, cmake_get(cmake, name));
    Str plain = text_here(logic, old);
    if (old->otherwise || !plain.length || truth_value(logic, logic->reach) == SURELY) {
        cmake_set(cmake, name,
                  plain.length
                      ? str_format(cmake->arena, "%.*s;%.*s", STR_ARG(plain), STR_ARG(items))
                      : items);
        return;
    }
    *map_slot(cmake->arena, &cmake->scope->variables, name) =
        (void *)text_concat(logic, old, text_of(logic, STR(";" UNKNOWN)));
}

static void run_parse_arguments(CMake *cmake, StrList arguments)
{
    bool has_argv = str_is(cmake_at(arguments, 0), "PARSE_ARGV");
    size_t first = has_argv ? 2 : 0;
    Str prefix = str_concat(cmake->arena, cmake_at(arguments, first), STR("_"));
    const char *lists[3];
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Str names = str_replace(cmake->arena, cmake_at(arguments, first + 1 + i), ";", STR(" "));
        lists[i] = str_to_c(cmake->arena, names);
        for (Str name; str_next_word(&names, &name);)
            cmake_set(cmake, str_concat(cmake->arena, prefix, name), STR(UNDEFINED));
    }
    Str rest = has_argv ? cmake_value(cmake, "ARGN") : join(cmake, arguments, 4, arguments.count);
    Str target = str_concat(cmake->arena, prefix, STR("UNPARSED_ARGUMENTS"));
    cmake_set(cmake, target, STR(UNDEFINED));
    for (Str item; str_next_field(&rest, ';', &item) && build_step(cmake->build);) {
        cmake->logic->steps += (strlen(lists[0]) + strlen(lists[1]) + strlen(lists[2])) / 32;
        if (str_is_one_of(item, lists[0]))
            cmake_set(cmake, str_concat(cmake->arena, prefix, item), STR("TRUE"));
        else if (str_is_one_of(item, lists[1]) || str_is_one_of(item, lists[2]))
            target = str_concat(cmake->arena, prefix, item);
        else
            append(cmake, target, item);
    }
}

static Str item_at(Str list, Str index)
{
    uint64_t left;
    if (!is_known(list) || !str_to_number(index, &left))
        return STR(UNKNOWN);
    for (Str item; str_next_field(&list, ';', &item); left--)
        if (!left)
            return item;
    return STR(UNKNOWN);
}

static Str value_of(CMake *cmake, Str name)
{
    return cmake_value(cmake, str_to_c(cmake->arena, name));
}

/* Unlike set(), this leaves alone a variable of the same name that is not in the cache. */
static void run_set_cached(CMake *cmake, Str name, Str value)
{
    cmake_set_in(cmake, &cmake->cache, name, text_of(cmake->logic, value));
}

bool cmake_assign(CMake *cmake, const CMakeCommand *command, StrList arguments)
{
    Str name = command->name;
    Str first = cmake_at(arguments, 0);
    Str second = cmake_at(arguments, 1);
    if (str_is_one_of(name, "set unset"))
        run_set(cmake, command, arguments);
    else if (str_is(name, "option"))
        set_default(cmake, first, written_argument(cmake, command, 2));
    else if (str_is(name, "cmake_dependent_option"))
        run_dependent_option(cmake, command, arguments);
    else if (str_is(name, "cmake_parse_arguments"))
        run_parse_arguments(cmake, arguments);
    else if (str_is(name, "list") && str_is_one_of(first, "APPEND PREPEND INSERT"))
        append(cmake, second,
               join(cmake, arguments, str_is(first, "INSERT") ? 3 : 2, arguments.count));
    else if (str_is(name, "list") && str_is(first, "GET") && arguments.count == 4)
        cmake_set(cmake, arguments.items[3], item_at(value_of(cmake, second), arguments.items[2]));
    else if (str_is(name, "set_property") && str_is(first, "CACHE") &&
             cmake_has(arguments, "VALUE"))
        run_set_cached(cmake, second, cmake_after(arguments, "VALUE"));
    else if (str_is(name, "string") && str_is(first, "APPEND") && arguments.count == 3)
        cmake_set(cmake, second,
                  str_concat(cmake->arena, value_of(cmake, second), arguments.items[2]));
    else if (str_is(name, "get_filename_component") && arguments.count == 3 &&
             str_starts_with(second, BUILD_ROOT) &&
             str_is_one_of(arguments.items[2], "ABSOLUTE REALPATH"))
        cmake_set(cmake, first, second);
    else if (str_is(name, "string") && str_is(first, "TOUPPER"))
        cmake_set(cmake, cmake_at(arguments, 2), str_upper(cmake->arena, second));
    else if (str_is(name, "string") && str_is(first, "TOLOWER"))
        cmake_set(cmake, cmake_at(arguments, 2), str_lower(cmake->arena, second));
    else if (str_is(name, "string") && str_is(first, "COMPARE") && str_is(second, "EQUAL"))
        cmake_set_in(cmake, cmake->scope, cmake_at(arguments, 4),
                     text_select(cmake->logic,
                                 text_equals(cmake->logic, written_argument(cmake, command, 2),
                                             written_argument(cmake, command, 3)),
                                 text_of(cmake->logic, STR("1")), text_of(cmake->logic, STR("0"))));
    else
        return str_is(name, "list") && str_is_one_of(first, "REMOVE_DUPLICATES SORT");
    return true;
}

static bool starts_with_any(Str text, const char *prefixes)
{
    for (Str rest = str_from(prefixes), prefix; str_next_word(&rest, &prefix);)
        if (str_has_prefix(text, prefix))
            return true;
    return false;
}

void cmake_forget(CMake *cmake, Str command, StrList arguments)
{
    if (starts_with_any(command,
                        "add_ target_ set_ mark_ message install configure_ include_ link_ "
                        "feature_ source_ enable_ export cmake_policy"))
        return;
    FOR_EACH (const Str, argument, arguments) {
        Str rest = *argument;
        str_take_while(&rest, ascii_is_identifier);
        bool is_input = str_is(command, "list") && argument == arguments.items + 1 &&
                        str_is_one_of(arguments.items[0], "GET LENGTH FIND JOIN");
        if (!rest.length && !is_input && !str_is_one_of(*argument, "WIN32 APPLE UNIX"))
            cmake_set(cmake, *argument, STR(UNKNOWN));
    }
}
