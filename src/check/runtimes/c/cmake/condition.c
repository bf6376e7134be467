#include "check/runtimes/c/cmake/cmake.h"

#include "base/ascii.h"

typedef struct Condition {
    CMake *cmake;
    CMakeArgumentList arguments;
    size_t next;
} Condition;

static bool is_false_constant(Str value)
{
    return !value.length || str_ends_with(value, "-NOTFOUND") ||
           str_is_one_of_any_case(value, "0 off no false n ignore notfound " UNDEFINED);
}

static Certainty is_true(Str value, Str unused)
{
    (void)unused;
    if (!is_known(value))
        return value.data[0] == UNKNOWN[0] ? PERHAPS : SURELY;
    return is_false_constant(value) ? SURELY_NOT : SURELY;
}

Truth *cmake_is_true(CMake *cmake, const Text *value)
{
    return text_test(cmake->logic, value, is_true, STR_EMPTY);
}

static bool is_next(const Condition *condition, const char *keywords)
{
    if (condition->next >= condition->arguments.count)
        return false;
    const CMakeArgument *next = &condition->arguments.items[condition->next];
    return next->quoting == QUOTING_NONE && str_is_one_of(next->text, keywords);
}

static bool take(Condition *condition, const char *keywords)
{
    bool is_there = is_next(condition, keywords);
    condition->next += is_there;
    return is_there;
}

static CMakeArgument take_any(Condition *condition)
{
    return condition->next < condition->arguments.count
               ? condition->arguments.items[condition->next++]
               : (CMakeArgument){0};
}

static Str take_text(Condition *condition)
{
    return text_here(condition->cmake->logic, cmake_expand(condition->cmake, take_any(condition)));
}

/* A bare word is the variable of that name where there is one, and otherwise itself. */
static const Text *operand(CMake *cmake, CMakeArgument argument)
{
    const Text *text = cmake_expand(cmake, argument);
    if (argument.quoting != QUOTING_NONE || text->otherwise)
        return text;
    const Text *value = cmake_get(cmake, text->value);
    return !value->otherwise && str_is(value->value, UNDEFINED) ? text : value;
}

/* Only alternatives of plain words, with or without anchors, are understood. */
static Certainty matches(Str value, Str pattern)
{
    bool at_start = str_take_prefix(&pattern, "^");
    bool at_end = str_take_suffix(&pattern, "$");
    if (str_starts_with(pattern, "(") && str_take_suffix(&pattern, ")"))
        pattern = str_skip(pattern, 1);
    Certainty best = is_known(value) ? SURELY_NOT : PERHAPS;
    for (Str word; is_known(value) && str_next_field(&pattern, '|', &word);) {
        bool starts = at_start && !str_starts_with(word, ".*");
        bool ends = at_end && !str_ends_with(word, ".*");
        str_take_prefix(&word, ".*");
        str_take_suffix(&word, ".*");
        Str rest = word;
        str_take_while(&rest, ascii_is_identifier);
        if (rest.length)
            best = PERHAPS;
        else if (str_find(value, word) != STR_NOT_FOUND &&
                 (!starts || str_has_prefix(value, word)) && (!ends || str_has_suffix(value, word)))
            return SURELY;
    }
    return best;
}

static Certainty holds_item(Str list, Str item)
{
    Certainty otherwise = is_known(list) && is_known(item) ? SURELY_NOT : PERHAPS;
    for (Str one; is_known(item) && str_next_field(&list, ';', &one);)
        if (str_equal(one, item))
            return SURELY;
    return otherwise;
}

static Truth *compare_numbers(Str left, Str test, Str right)
{
    uint64_t first;
    uint64_t second;
    if (!str_to_number(left, &first) || !str_to_number(right, &second))
        return truth_of(PERHAPS);
    if (first == second)
        return truth_if(str_ends_with(test, "EQUAL"));
    return truth_if(str_contains(test, first < second ? "LESS" : "GREATER"));
}

static Truth *compare_compiler(CMake *cmake, bool is_cpp, Str test, Str version)
{
    uint64_t major;
    if (cmake->build->host->os != OS_LINUX ||
        !str_is_one_of(test, "VERSION_LESS VERSION_GREATER_EQUAL") ||
        !str_to_number(str_take_while(&version, ascii_is_digit), &major) || major > 99)
        return truth_of(PERHAPS);
    Truth *is_recent = build_find_compiler(cmake->build, is_cpp, (int)major);
    return str_is(test, "VERSION_LESS") ? truth_not(cmake->logic, is_recent) : is_recent;
}

static Truth *read_comparison(Condition *condition, CMakeArgument first)
{
    CMake *cmake = condition->cmake;
    Logic *logic = cmake->logic;
    const Text *left = operand(cmake, first);
    Str test = take_any(condition).text;
    if (str_is(test, "MATCHES"))
        return text_test(logic, left, matches, take_text(condition));
    if (str_is(test, "IN_LIST"))
        return text_test(logic, cmake_get(cmake, take_text(condition)), holds_item,
                         text_here(logic, left));
    const Text *right = operand(cmake, take_any(condition));
    if (str_is_one_of(first.text, "CMAKE_C_COMPILER_VERSION CMAKE_CXX_COMPILER_VERSION "
                                  "${CMAKE_C_COMPILER_VERSION} ${CMAKE_CXX_COMPILER_VERSION}"))
        return compare_compiler(cmake, str_contains(first.text, "CXX"), test,
                                text_here(logic, right));
    if (!str_is_one_of(test, "STREQUAL PATH_EQUAL"))
        return compare_numbers(text_here(logic, left), test, text_here(logic, right));
    return text_equals(logic, left, right);
}

static Truth *read_word(CMake *cmake, CMakeArgument argument)
{
    const Text *text = cmake_expand(cmake, argument);
    Str word = text->value;
    bool is_constant = is_false_constant(word) || ascii_is_digit(str_at(word, 0)) ||
                       str_is_one_of_any_case(word, "on yes true y");
    bool is_name = !is_constant && !text->otherwise && argument.quoting == QUOTING_NONE;
    return cmake_is_true(cmake, is_name ? cmake_get(cmake, word) : text);
}

static Truth *is_defined(CMake *cmake, Str name)
{
    Logic *logic = cmake->logic;
    if (str_take_prefix(&name, "ENV{") && str_take_suffix(&name, "}"))
        return truth_if(
            environment_get(&cmake->build->host->environment, str_to_c(cmake->arena, name)).length);
    if (str_take_prefix(&name, "CACHE{"))
        str_take_suffix(&name, "}");
    return truth_not(logic,
                     text_equals(logic, cmake_get(cmake, name), text_of(logic, STR(UNDEFINED))));
}

static Truth *is_target(CMake *cmake, Str name)
{
    Truth *known = map_get(&cmake->targets, name);
    Str package = name;
    bool is_imported = str_cut(name, "::", &package, NULL);
    if (!known && is_imported)
        known = map_get(&cmake->packages, str_upper(cmake->arena, package));
    if (known)
        return known;
    bool may_be_defined = !is_known(name) || cmake->has_unread_code ||
                          map_get(&cmake->packages, str_upper(cmake->arena, package));
    return truth_of(may_be_defined ? PERHAPS : SURELY_NOT);
}

static Truth *read_alternatives(Condition *condition);

static Truth *read_test(Condition *condition)
{
    CMake *cmake = condition->cmake;
    bool is_negated = is_next(condition, "NOT");
    if (take(condition, "NOT (")) {
        if (!build_enter(cmake->build))
            return truth_of(PERHAPS);
        Truth *inner = is_negated ? truth_not(cmake->logic, read_test(condition))
                                  : read_alternatives(condition);
        build_leave(cmake->build);
        if (!is_negated)
            take(condition, ")");
        return inner;
    }
    if (take(condition, "DEFINED"))
        return is_defined(cmake, take_text(condition));
    if (take(condition, "TARGET"))
        return is_target(cmake, take_text(condition));
    if (take(condition, "EXISTS IS_DIRECTORY")) {
        Str path = take_text(condition);
        return path.length
                   ? build_find_path(cmake->build, build_path(cmake->build, cmake->folder, path))
                   : truth_if(false);
    }
    if (take(condition, "COMMAND POLICY TEST IS_ABSOLUTE IS_SYMLINK")) {
        take_any(condition);
        return truth_of(PERHAPS);
    }
    CMakeArgument first = take_any(condition);
    if (condition->next >= condition->arguments.count || is_next(condition, "AND OR )"))
        return read_word(cmake, first);
    return read_comparison(condition, first);
}

/* CMake gives AND no precedence over OR. */
static Truth *read_alternatives(Condition *condition)
{
    Logic *logic = condition->cmake->logic;
    Truth *truth = read_test(condition);
    while (is_next(condition, "AND OR")) {
        bool needs_both = str_is(take_any(condition).text, "AND");
        Truth *next = read_test(condition);
        truth = needs_both ? truth_and(logic, truth, next) : truth_or(logic, truth, next);
    }
    return truth;
}

Truth *cmake_condition(CMake *cmake, CMakeArgumentList arguments)
{
    Condition condition = {cmake, arguments};
    Truth *truth = read_alternatives(&condition);
    return condition.next == arguments.count ? truth : truth_of(PERHAPS);
}
