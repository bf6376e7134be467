#include "check/runtimes/python/setup_flow.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "check/runtimes/python/setup_value.h"

/* Moves a string to `code`. Of a long one only the quotes and line ends are kept. */
static void move_string(Str *rest, Buffer *code)
{
    const char triple[] = {rest->data[0], rest->data[0], rest->data[0], '\0'};
    bool is_long = str_starts_with(*rest, triple);
    const char *quote = is_long ? triple : triple + 2;
    str_take_prefix(rest, quote);
    buffer_add_char(code, triple[0]);
    while (rest->length && !str_take_prefix(rest, quote) && (is_long || rest->data[0] != '\n')) {
        Str piece = str_slice(*rest, 0, rest->data[0] == '\\' && rest->length > 1 ? 2 : 1);
        if (!is_long || str_ends_with(piece, "\n"))
            buffer_add(code, piece);
        *rest = str_skip(*rest, piece.length);
    }
    buffer_add_char(code, triple[0]);
}

static void move_statement(Str *rest, Buffer *code)
{
    for (size_t depth = 0; rest->length && (depth || rest->data[0] != '\n');) {
        char byte = rest->data[0];
        if (ascii_is_quote(byte)) {
            move_string(rest, code);
        } else if (byte == '#') {
            *rest = str_skip(*rest, str_find_char(*rest, '\n'));
        } else if (str_take_prefix(rest, "\\\n") || str_take_prefix(rest, "\\\r\n")) {
            buffer_add_char(code, '\n');
        } else {
            depth += byte == '(' || byte == '[' || byte == '{';
            depth -= depth && (byte == ')' || byte == ']' || byte == '}');
            buffer_add_char(code, byte);
            *rest = str_skip(*rest, 1);
        }
    }
}

static SetupFlow split(Arena *arena, Str rest)
{
    SetupFlow flow = {0};
    Buffer code = {arena};
    for (int line = 1; rest.length;) {
        size_t indent = str_take_while(&rest, ascii_is_blank).length;
        code.length = 0;
        move_statement(&rest, &code);
        Str text = buffer_text(&code);
        if (str_trim(text).length)
            LIST_PUSH(arena, &flow,
                      (SetupStatement){str_copy(arena, str_trim_end(text)), line, indent});
        line += str_line_at(text, text.length);
        rest = str_skip(rest, 1);
    }
    return flow;
}

static Str keyword(const SetupStatement *statement)
{
    Str code = statement->code;
    return str_take_while(&code, ascii_is_identifier);
}

static size_t block_end(SetupFlow flow, size_t head)
{
    size_t end = head + 1;
    while (end < flow.count && flow.items[end].indent > flow.items[head].indent)
        end++;
    return end;
}

typedef struct Definition {
    size_t head;
    Certainty reach; /* the surest call so far */
} Definition;

typedef struct Walk {
    SetupScope scope;
    SetupFlow flow;
    Map definitions;
    int depth;
} Walk;

static Certainty run_block(Walk *walk, size_t head, Certainty outer);

/* A function that is only named, as a class's methods are, may or may not be called. */
static void run_calls(Walk *walk, Str code, Certainty reach)
{
    while (code.length) {
        str_take_until(&code, ascii_is_identifier);
        Definition *called =
            map_get(&walk->definitions, str_take_while(&code, ascii_is_identifier));
        Certainty truth = certainty_and(reach, str_at(code, 0) == '(' ? SURELY : PERHAPS);
        if (called && truth > called->reach) {
            called->reach = truth;
            run_block(walk, called->head, truth);
        }
    }
}

static void define(Walk *walk, size_t head, Certainty reach)
{
    Str rest = walk->flow.items[head].code;
    str_take_while(&rest, ascii_is_identifier);
    rest = str_trim_start(rest);
    Definition *definition = ARENA_NEW(walk->scope.arena, Definition);
    definition->head = head;
    *map_slot(walk->scope.arena, &walk->definitions, str_take_while(&rest, ascii_is_identifier)) =
        definition;
    if (str_contains(rest, "self") || str_is(keyword(&walk->flow.items[head]), "class"))
        run_block(walk, head, definition->reach = certainty_and(reach, PERHAPS));
}

/* A variable that is changed in any way but a certain `=` is no longer known. */
static void assign(Walk *walk, Str code, Certainty reach)
{
    Str name = str_take_while(&code, ascii_is_identifier);
    code = str_trim_start(code);
    if (str_at(code, 0) == ':')
        code = str_skip(code, str_find_char(code, '='));
    bool is_plain = str_take_prefix(&code, "=");
    if (!is_plain && !map_get(&walk->scope.variables, name))
        return;
    SetupValue *value = ARENA_NEW(walk->scope.arena, SetupValue);
    if (is_plain && reach == SURELY)
        *value = setup_value(&walk->scope, code);
    *map_slot(walk->scope.arena, &walk->scope.variables, name) = value;
}

/* Whether the block under a statement is entered. `untaken` says whether no earlier branch was. */
static Certainty enter(Walk *walk, const SetupStatement *head, Certainty *untaken)
{
    Str word = keyword(head);
    Str condition = str_skip(head->code, word.length);
    Certainty truth = SURELY;
    if (!str_is_one_of(word, "elif else except"))
        *untaken = SURELY;
    if (str_is_one_of(word, "if elif"))
        truth =
            setup_truth(&walk->scope, str_slice(condition, 0, str_find_last_char(condition, ':')));
    else if (str_is(word, "except"))
        truth = PERHAPS;
    Certainty entered = certainty_and(*untaken, truth);
    if (!str_is(word, "try"))
        *untaken = certainty_and(*untaken, certainty_not(truth));
    return entered;
}

/* Gives whether the block is left at its end, and not by `return`. */
static Certainty run_block(Walk *walk, size_t head, Certainty outer)
{
    size_t end = head == SIZE_MAX ? walk->flow.count : block_end(walk->flow, head);
    Certainty goes_on = SURELY;
    Certainty untaken = SURELY;
    if (outer == SURELY_NOT || walk->depth == SETUP_DEPTH_LIMIT)
        return goes_on;
    walk->depth++;
    for (size_t i = head + 1; i < end && goes_on != SURELY_NOT; i = block_end(walk->flow, i)) {
        SetupStatement *statement = &walk->flow.items[i];
        Str word = keyword(statement);
        Certainty entered = enter(walk, statement, &untaken);
        Certainty reach = certainty_and(certainty_and(outer, goes_on), entered);
        statement->reach = certainty_or(reach, statement->reach);
        if (reach == SURELY_NOT)
            continue;
        if (str_is_one_of(word, "def class")) {
            define(walk, i, reach);
            continue;
        }
        run_calls(walk, statement->code, reach);
        assign(walk, statement->code, reach);
        Certainty returns =
            str_is(word, "return") ? SURELY : certainty_not(run_block(walk, i, reach));
        goes_on = certainty_and(goes_on, certainty_not(certainty_and(entered, returns)));
    }
    walk->depth--;
    return goes_on;
}

SetupFlow setup_flow(Arena *arena, const Host *host, Str script, Str entries)
{
    Walk walk = {{arena, host}, split(arena, str_slice(script, 0, SETUP_SIZE_LIMIT))};
    run_block(&walk, SIZE_MAX, SURELY);
    run_calls(&walk, entries, SURELY);
    return walk.flow;
}

/* Where the first of the names starts, or STR_NOT_FOUND. */
static size_t find_name(Str code, const char *names)
{
    for (Str rest = str_from(names), name; str_next_word(&rest, &name);) {
        size_t offset = str_find(code, name);
        if (offset != STR_NOT_FOUND && !(offset && ascii_is_identifier(code.data[offset - 1])))
            return offset;
    }
    return STR_NOT_FOUND;
}

SetupPlace setup_flow_find(SetupFlow flow, const char *names)
{
    SetupPlace best = {0};
    FOR_EACH (const SetupStatement, statement, flow) {
        Str code = statement->code;
        size_t offset = find_name(code, names);
        if (offset == STR_NOT_FOUND || str_is_one_of(keyword(statement), "import from class def") ||
            str_ends_with(code, "= []") || str_ends_with(code, "= None"))
            continue;
        Str line = str_skip(code, offset);
        str_cut(line, "\n", &line, NULL);
        Certainty reach =
            certainty_and(statement->reach, str_contains(line, " if ") ? PERHAPS : SURELY);
        if (reach > best.reach)
            best = (SetupPlace){statement->line + str_line_at(code, offset) - 1, reach};
    }
    return best;
}

/* Whether the handler at `head` passes its exception on, whatever happens. */
static bool raises_again(SetupFlow flow, size_t head)
{
    for (size_t i = head + 1, end = block_end(flow, head); i < end; i = block_end(flow, i))
        if (str_is(flow.items[i].code, "raise") || str_starts_with(flow.items[i].code, "sys.exit("))
            return true;
    return false;
}

/* Whether the `try` of the `except` at `index` only finds out what the compiler can do. */
static bool tries_a_probe(SetupFlow flow, size_t index)
{
    while (index-- && !str_is_one_of(keyword(&flow.items[index]), "try except"))
        if (str_contains_any(flow.items[index].code, ".compile( .has_function( .try_compile("))
            return true;
    return false;
}

bool setup_flow_forgives_compiler(SetupFlow flow)
{
    for (size_t i = 0; i < flow.count; i++) {
        Str code = flow.items[i].code;
        if (find_name(code, "optional=") != STR_NOT_FOUND && !str_contains(code, "optional=False"))
            return true;
        if (!str_is(keyword(&flow.items[i]), "except") || !i || tries_a_probe(flow, i))
            continue;
        Str tried = flow.items[i - 1].code;
        if (find_name(code, "CCompilerError CompileError BuildFail ext_errors") != STR_NOT_FOUND ||
            find_name(tried, "build_extension build_ext.run( super().run(") != STR_NOT_FOUND)
            return !raises_again(flow, i);
    }
    return false;
}
