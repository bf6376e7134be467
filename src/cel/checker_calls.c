/* Chooses the overloads that a call can reach, and prepares the calls that have quicker forms. */
#include "cel/checker.h"

#include "base/suggest.h"
#include "cel/comparison.h"
#include "cel/library.h"
#include "cel/regex.h"

bool cel_function_exists(const CelEnvironment *environment, Str name)
{
    return cel_next_function(environment, &(CelFunctionCursor){name}) != NULL;
}

static Str without_dot(Str name)
{
    str_take_prefix(&name, ".");
    return name;
}

static Str describe_signature(Arena *arena, const CelFunction *function)
{
    return cel_describe_call(arena, str_from(function->name), function->parameters,
                             function->arity);
}

static Str describe_actual(Arena *arena, const CelNode *call)
{
    CelKind *kinds = ARENA_ARRAY(arena, CelKind, call->operands.count);
    for (size_t i = 0; i < call->operands.count; i++)
        kinds[i] = call->operands.items[i]->type.kind;
    return cel_describe_call(arena, call->name, kinds, call->operands.count);
}

/* Says what was probably meant: another signature, or another name. */
static Str explain_unresolved(const CelCompiler *compiler, const CelNode *call)
{
    Arena *arena = compiler->arena;
    Str name = without_dot(call->name);
    StrList signatures = {0};
    StrList names = {0};
    CelFunctionCursor cursor = {0};
    for (const CelFunction *function;
         (function = cel_next_function(compiler->environment, &cursor));) {
        Str candidate = without_dot(str_from(function->name));
        if (str_equal(candidate, name))
            LIST_PUSH(arena, &signatures, describe_signature(arena, function));
        else if (candidate.length > 2) /* not an operator */
            LIST_PUSH(arena, &names, candidate);
    }
    if (signatures.count > 0) {
        Str actual = describe_actual(arena, call);
        Str expected = str_join(arena, signatures, ", ");
        return str_format(arena, "no such overload: %.*s; there is %.*s", STR_ARG(actual),
                          STR_ARG(expected));
    }
    for (Str macros = STR("all exists exists_one filter has map"), macro;
         str_next_word(&macros, &macro);) {
        if (!str_equal(macro, name))
            LIST_PUSH(arena, &names, macro);
    }
    Str advice = suggest_phrase(arena, name, names);
    return str_format(arena, "unknown function '%.*s'%.*s", STR_ARG(name), STR_ARG(advice));
}

static bool can_reach(const CelNode *call, const CelFunction *function)
{
    if (function->arity != call->operands.count)
        return false;
    for (size_t i = 0; i < function->arity; i++) {
        if (!cel_kinds_overlap(call->operands.items[i]->type.kind, function->parameters[i]))
            return false;
    }
    return true;
}

/* Returns whether all of them are built in, and so depend on their arguments alone. */
static bool collect_overloads(const CelCompiler *compiler, CelNode *call)
{
    bool built_in = true;
    CelFunctionCursor cursor = {call->name};
    for (const CelFunction *function;
         (function = cel_next_function(compiler->environment, &cursor));) {
        if (!can_reach(call, function))
            continue;
        call->type.kind = call->overloads.count == 0
                              ? function->result
                              : cel_common_kind(call->type.kind, function->result);
        built_in = built_in && cursor.library > 0;
        LIST_PUSH(compiler->arena, &call->overloads, function);
    }
    return built_in;
}

/* What signatures cannot say: the types that follow from a container's elements. */
static void refine_type(CelNode *call)
{
    CelNode **operands = call->operands.items;
    if (str_is(call->name, "[]"))
        call->type.kind = operands[0]->type.element;
    else if (str_is(call->name, "+"))
        call->type.element = cel_common_kind(operands[0]->type.element, operands[1]->type.element);
    else if (str_is(call->name, ".split"))
        call->type.element = CEL_STRING;
}

static bool can_be_equal(CelKind left, CelKind right)
{
    return cel_kinds_overlap(left, right) || left == CEL_NULL || right == CEL_NULL ||
           (cel_is_number(left) && cel_is_number(right));
}

/* Comparisons take any kinds, but with some their result is a foregone conclusion. */
static bool check_comparison(const CelCompiler *compiler, const CelNode *call)
{
    if (!str_is_one_of(call->name, "== != < <= > >= in"))
        return true;
    CelKind left = call->operands.items[0]->type.kind;
    CelType container = call->operands.items[1]->type;
    CelKind right = container.kind;
    if (str_is(call->name, "in"))
        right = container.kind == CEL_LIST ? container.element : CEL_ANY;
    bool needs_order = call->name.data[0] == '<' || call->name.data[0] == '>';
    if (can_be_equal(left, right) &&
        (!needs_order || (cel_has_order(left) && cel_has_order(right))))
        return true;
    return cel_fail(compiler, call->offset, "'%.*s' cannot compare %s with %s", STR_ARG(call->name),
                    cel_kind_name(left), cel_kind_name(right));
}

static bool is_constant_string(const CelNode *node)
{
    return node->kind == NODE_CONSTANT && node->value.kind == CEL_STRING;
}

/* Deals now with a second operand that is a constant string. */
static bool specialize(const CelCompiler *compiler, CelNode *call)
{
    if (call->operands.count != 2 || !is_constant_string(call->operands.items[1]))
        return true;
    CelNode *constant = call->operands.items[1];
    Error error;
    int offset;
    if (str_is(call->name, "==")) {
        call->kind = NODE_IS_TEXT;
        call->value = constant->value;
    } else if (str_is(without_dot(call->name), "matches")) {
        call->regex = cel_regex_compile(compiler->arena, constant->value.text, &error);
        if (!call->regex)
            return cel_refuse(compiler, constant, error.cause);
        call->kind = NODE_MATCHES;
    } else if (str_starts_with(call->name, ".get") &&
               !cel_parse_zone(compiler->arena, constant->value.text, &offset, &error)) {
        return cel_refuse(compiler, constant, error.cause);
    }
    return true;
}

bool cel_check_call(const CelCompiler *compiler, CelNode *call)
{
    bool built_in = collect_overloads(compiler, call);
    if (call->overloads.count == 0)
        return cel_refuse(compiler, call, explain_unresolved(compiler, call));
    if (!built_in)
        return true;

    refine_type(call);
    if ((compiler->environment->strict && !check_comparison(compiler, call)) ||
        !specialize(compiler, call))
        return false;
    cel_fold(compiler, call);
    if (call->value.kind == CEL_ERROR && str_is_one_of(call->name, "timestamp duration"))
        return cel_refuse(compiler, call, call->value.text);
    return true;
}
