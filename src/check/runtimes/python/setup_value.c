#include "check/runtimes/python/setup_value.h"

#include "base/ascii.h"
#include "check/project/script_text.h"

enum { TEXT_LIMIT = 256 };

typedef struct Parser {
    const SetupScope *scope;
    Str rest;
    int depth;
    bool is_lost;
} Parser;

/* Calls stand here without their brackets. */
static const struct {
    const char *names;
    const char *values[3]; /* by Os; the first serves for those left out */
} CONSTANTS[] = {
    {"sys.platform", {"linux", "darwin", "win32"}},
    {"platform.system", {"Linux", "Darwin", "Windows"}},
    {"os.name", {"posix", "posix", "nt"}},
    /* As a script's own helpers usually name them. */
    {"LINUX IS_LINUX", {"1", "", ""}},
    {"MACOS OSX IS_MAC IS_MACOS IS_OSX", {"", "1", ""}},
    {"WINDOWS WIN IS_WIN IS_WINDOWS", {"", "", "1"}},
    {"POSIX", {"1", "1", ""}},
    {"BSD FREEBSD OPENBSD NETBSD SUNOS AIX PYPY IS_PYPY", {""}},
    {"platform.python_implementation python_implementation", {"CPython"}},
    {"sys.implementation.name", {"cpython"}},
    {"sys.builtin_module_names", {"sys "}},
    {"sys.argv", {"setup.py bdist_wheel "}},
    {"__name__", {"__main__"}},
    {"True", {"1"}},
    {"False None 0", {""}},
};

static SetupValue known(Str text)
{
    return (SetupValue){text.length <= TEXT_LIMIT, text};
}

static SetupValue boolean(bool holds)
{
    return known(holds ? STR("1") : STR_EMPTY);
}

static Certainty truth_of(SetupValue value)
{
    if (!value.is_known)
        return PERHAPS;
    return value.text.length ? SURELY : SURELY_NOT;
}

static bool take(Parser *parser, const char *token)
{
    Str rest = str_trim_start(parser->rest);
    if (parser->is_lost || !str_take_prefix(&rest, token) ||
        (ascii_is_letter(token[0]) && ascii_is_identifier(str_at(rest, 0))))
        return false;
    parser->rest = rest;
    return true;
}

static SetupValue read_or(Parser *parser);

typedef struct Items {
    SetupValue first;
    SetupValue second;
    SetupValue all;
    size_t count;
} Items;

/* After an opening bracket. */
static Items read_items(Parser *parser, const char *closer)
{
    Items items = {.all = known(STR_EMPTY)};
    parser->is_lost |= ++parser->depth > MARKER_DEPTH_LIMIT;
    while (!parser->is_lost && !take(parser, closer)) {
        parser->is_lost = items.count && !take(parser, ",");
        if (take(parser, closer))
            break;
        SetupValue item = read_or(parser);
        if (items.count < 2)
            *(items.count ? &items.second : &items.first) = item;
        items.count++;
        items.all = items.all.is_known && item.is_known
                        ? known(str_format(parser->scope->arena, "%.*s%.*s ",
                                           STR_ARG(items.all.text), STR_ARG(item.text)))
                        : (SetupValue){0};
    }
    parser->depth--;
    return items;
}

static SetupValue variable_of_host(const Parser *parser, SetupValue name, SetupValue otherwise)
{
    if (!name.is_known)
        return name;
    const SetupScope *scope = parser->scope;
    Str text = environment_get(&scope->host->environment, str_to_c(scope->arena, name.text));
    return text.length ? known(text) : otherwise;
}

static SetupValue call_method(const Parser *parser, SetupValue object, Str name, Items arguments)
{
    if (object.is_known && str_is(name, "lower"))
        return known(str_lower(parser->scope->arena, object.text));
    if (str_is(name, "strip"))
        return object;
    if (!object.is_known || !str_is(name, "startswith") || !arguments.first.is_known)
        return (SetupValue){0};
    for (Str start; str_next_word(&arguments.first.text, &start);)
        if (str_has_prefix(object.text, start))
            return boolean(true);
    return boolean(false);
}

static SetupValue look_up(const Parser *parser, Str name)
{
    const SetupValue *value = map_get(&parser->scope->variables, name);
    if (value)
        return *value;
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++) {
        const char *own = CONSTANTS[i].values[parser->scope->host->os];
        if (str_is_one_of(name, CONSTANTS[i].names))
            return known(str_from(own ? own : CONSTANTS[i].values[0]));
    }
    return ascii_is_digit(str_at(name, 0)) ? known(name) : (SetupValue){0};
}

static SetupValue call(const Parser *parser, Str name, Items arguments)
{
    if (str_is_one_of(name, "os.environ.get environ.get os.getenv getenv"))
        return variable_of_host(parser, arguments.first,
                                arguments.count > 1 ? arguments.second : boolean(false));
    if (str_is(name, "int") && arguments.first.is_known && str_is(arguments.first.text, "0"))
        return boolean(false);
    if (str_is_one_of(name, "bool int"))
        return arguments.first;
    if (str_is(name, "hasattr") && str_starts_with(arguments.second.text, "pypy"))
        return boolean(false);
    SetupValue constant = arguments.count ? (SetupValue){0} : look_up(parser, name);
    size_t dot = str_find_last_char(name, '.');
    if (constant.is_known || dot == STR_NOT_FOUND)
        return constant;
    return call_method(parser, look_up(parser, str_slice(name, 0, dot)), str_skip(name, dot + 1),
                       arguments);
}

static bool is_of_name(char byte)
{
    return ascii_is_identifier(byte) || byte == '.';
}

static SetupValue read_atom(Parser *parser)
{
    Str text;
    if (take(parser, "["))
        return read_items(parser, "]").all;
    if (take(parser, "{"))
        return read_items(parser, "}").all;
    if (take(parser, "(")) {
        Items items = read_items(parser, ")");
        return items.count == 1 ? items.first : items.all;
    }
    parser->rest = str_trim_start(parser->rest);
    if (script_take_string(&parser->rest, &text))
        return known(text);
    text = str_take_while(&parser->rest, is_of_name);
    parser->is_lost |= !text.length;
    return take(parser, "(") ? call(parser, text, read_items(parser, ")")) : look_up(parser, text);
}

static SetupValue read_operand(Parser *parser)
{
    SetupValue value = read_atom(parser);
    for (;;) {
        if (take(parser, "[")) {
            parser->is_lost |= !str_cut(parser->rest, "]", NULL, &parser->rest);
            value.is_known = false;
        } else if (take(parser, ".")) {
            Str name = str_take_while(&parser->rest, ascii_is_identifier);
            value = take(parser, "(") ? call_method(parser, value, name, read_items(parser, ")"))
                                      : (SetupValue){0};
        } else {
            return value;
        }
    }
}

static SetupValue read_comparison(Parser *parser)
{
    SetupValue left = read_operand(parser);
    if (take(parser, "<=") || take(parser, ">=") || take(parser, "<") || take(parser, ">")) {
        read_operand(parser);
        return (SetupValue){0};
    }
    bool is_negated = take(parser, "!=");
    bool is_equality = is_negated || take(parser, "==") || take(parser, "is");
    is_negated |= take(parser, "not");
    if (!is_equality && !take(parser, "in"))
        return left;
    if (take(parser, "os.environ")) {
        left = variable_of_host(parser, left, boolean(false));
        return left.is_known ? boolean((left.text.length > 0) != is_negated) : left;
    }
    SetupValue right = read_operand(parser);
    if (!left.is_known || !right.is_known)
        return (SetupValue){0};
    Str item = str_ends_with(right.text, " ")
                   ? str_concat(parser->scope->arena, left.text, STR(" "))
                   : left.text;
    bool holds = is_equality ? str_equal(left.text, right.text)
                             : left.text.length && str_find(right.text, item) != STR_NOT_FOUND;
    return boolean(holds != is_negated);
}

static SetupValue read_not(Parser *parser)
{
    bool is_negated = take(parser, "not");
    SetupValue value = read_comparison(parser);
    return is_negated && value.is_known ? boolean(!value.text.length) : value;
}

/* `decisive` is the truth that ends the chain, whatever else is in it. */
static SetupValue read_chain(Parser *parser, const char *word, Certainty decisive,
                             SetupValue (*read)(Parser *))
{
    SetupValue value = read(parser);
    while (take(parser, word)) {
        SetupValue next = read(parser);
        if (truth_of(value) != decisive && (value.is_known || truth_of(next) == decisive))
            value = next;
    }
    return value;
}

static SetupValue read_and(Parser *parser)
{
    return read_chain(parser, "and", SURELY_NOT, read_not);
}

static SetupValue read_or(Parser *parser)
{
    return read_chain(parser, "or", SURELY, read_and);
}

SetupValue setup_value(const SetupScope *scope, Str expression)
{
    Parser parser = {scope, expression};
    SetupValue value = read_or(&parser);
    return parser.is_lost || str_trim(parser.rest).length ? (SetupValue){0} : value;
}

Certainty setup_truth(const SetupScope *scope, Str expression)
{
    return truth_of(setup_value(scope, expression));
}
