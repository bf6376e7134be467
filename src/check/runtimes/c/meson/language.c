/* Statements and expressions, worked out as they are parsed. A branch that is not taken is parsed
 * with a reach that never holds. */
#include "check/runtimes/c/meson/meson.h"

#include "base/ascii.h"
#include "formats/scanner.h"

typedef struct Parser {
    Meson *meson;
    Str file;
    Scanner scanner;
    Str token; /* the next one, with any quotes; empty at the end */
    int line;  /* of that token */
    bool has_failed;
} Parser;

static bool is_in_line(char byte)
{
    return byte && byte != '\n';
}

static void skip_string(Scanner *scanner)
{
    const char *quote = scanner_take_text(scanner, "'''") ? "'''" : "'";
    scanner->offset += !quote[1];
    while (!scanner_at_end(scanner) && !scanner_take_text(scanner, quote)) {
        if (!quote[1])
            scanner_take(scanner, '\\');
        if (!scanner_take(scanner, '\n') && !scanner_at_end(scanner))
            scanner->offset++;
    }
}

static void advance(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    size_t before = scanner->offset;
    for (char byte;
         (byte = scanner_peek(scanner)) == '#' || byte == '\\' || ascii_is_space(byte);) {
        scanner_take(scanner, byte);
        if (byte == '#')
            scanner_take_while(scanner, is_in_line);
    }
    size_t start = scanner->offset;
    parser->line = scanner->line;
    Str word = scanner_take_while(scanner, ascii_is_identifier);
    if (scanner_peek(scanner) == '\'' && (!word.length || str_is(word, "f"))) {
        skip_string(scanner);
    } else if (!word.length && !scanner_at_end(scanner)) {
        scanner->offset++;
        if (str_is_one_of(scanner_since(scanner, start), "= ! < > +"))
            scanner_take(scanner, '=');
    }
    parser->token = scanner_since(scanner, start);
    parser->meson->logic->steps += (scanner->offset - before) / 32;
    if (parser->has_failed || !build_step(parser->meson->build))
        parser->token = STR_EMPTY;
}

static bool take(Parser *parser, const char *tokens)
{
    bool is_next = str_is_one_of(parser->token, tokens);
    if (is_next)
        advance(parser);
    return is_next;
}

static const MesonValue *fail_expecting(Parser *parser, const char *wanted)
{
    if (!parser->has_failed && !parser->meson->build->is_cut_short)
        reader_problem(parser->meson->build->reader, (Source){parser->file, parser->line},
                       "expected %s", wanted);
    parser->has_failed = true;
    parser->token = STR_EMPTY;
    return &meson_unknown;
}

static void expect(Parser *parser, const char *token)
{
    if (!take(parser, token))
        fail_expecting(parser, str_format(parser->meson->arena, "'%s'", token).data);
}

static bool is_followed_by(const Parser *parser, const char *tokens)
{
    Parser ahead = *parser;
    advance(&ahead);
    return str_is_one_of(ahead.token, tokens);
}

static const MesonValue *read_expression(Parser *parser);

static const MesonValue *read_list(Parser *parser, const char *end)
{
    Meson *meson = parser->meson;
    MesonValue list = {MESON_LIST};
    while (parser->token.length && !str_is(parser->token, end)) {
        MesonEntry entry = {0};
        if (*end == ')' && is_followed_by(parser, ":")) {
            entry.key = parser->token;
            advance(parser);
            advance(parser);
        } else if (*end == '}') {
            entry.key = meson_string(meson, read_expression(parser));
            expect(parser, ":");
        }
        entry.value = read_expression(parser);
        LIST_PUSH(meson->arena, &list.entries, entry);
        if (!take(parser, ","))
            break;
    }
    expect(parser, end);
    return meson_new(meson, list);
}

/* `object` is NULL for a function. */
static const MesonValue *read_call(Parser *parser, const MesonValue *object)
{
    Meson *meson = parser->meson;
    Str name = parser->token;
    Source at = {parser->file, parser->line};
    advance(parser);
    expect(parser, "(");
    const MesonValue *arguments = read_list(parser, ")");
    if (logic_is_skipping(meson->logic) || parser->has_failed)
        return &meson_unknown;
    meson->build->at = at;
    return object ? meson_call_method(meson, object, name, arguments)
                  : meson_call(meson, name, arguments);
}

static const MesonValue *variable(Meson *meson, Str name)
{
    const MesonValue *value = map_get(&meson->variables, name);
    return value ? value : &meson_unknown;
}

static const MesonValue *read_primary(Parser *parser)
{
    Meson *meson = parser->meson;
    Str token = parser->token;
    if (take(parser, "[ {"))
        return read_list(parser, str_is(token, "[") ? "]" : "}");
    if (take(parser, "(")) {
        const MesonValue *inner = read_expression(parser);
        expect(parser, ")");
        return inner;
    }
    if (!ascii_is_identifier(str_at(token, 0)) && str_at(token, 0) != '\'')
        return fail_expecting(parser, "a value");
    if (!str_ends_with(token, "'") && is_followed_by(parser, "("))
        return read_call(parser, NULL);
    advance(parser);
    if (str_is_one_of(token, "true false"))
        return meson_boolean(meson, truth_if(str_is(token, "true")));
    if (!str_starts_with(token, "'"))
        return variable(meson, token);
    size_t quotes = str_starts_with(token, "'''") ? 3 : 1;
    return meson_text(meson, MESON_STRING, str_slice(token, quotes, token.length - quotes));
}

static const MesonValue *read_operand(Parser *parser)
{
    Meson *meson = parser->meson;
    bool is_negated = false;
    while (take(parser, "not -"))
        is_negated = !is_negated;
    const MesonValue *value = read_primary(parser);
    for (;;) {
        if (take(parser, ".")) {
            value = read_call(parser, value);
        } else if (take(parser, "[")) {
            Str key = meson_string(meson, read_expression(parser));
            expect(parser, "]");
            meson->logic->steps += value->entries.count / 8;
            value = is_known(key) ? meson_entry(value, key) : NULL;
            value = value ? value : &meson_unknown;
        } else {
            return is_negated ? meson_boolean(meson, truth_not(meson->logic, meson_truth(value)))
                              : value;
        }
    }
}

static const MesonValue *read_sum(Parser *parser)
{
    Meson *meson = parser->meson;
    const MesonValue *value = read_operand(parser);
    for (Str sign = parser->token; take(parser, "+ - * / %"); sign = parser->token) {
        if (str_is(sign, "/"))
            value = meson_add(meson, value, meson_text(meson, MESON_STRING, sign));
        value = meson_add(meson, value, read_operand(parser));
    }
    return value;
}

static const MesonValue *read_comparison(Parser *parser)
{
    Meson *meson = parser->meson;
    const MesonValue *left = read_sum(parser);
    Str sign = parser->token;
    if (!take(parser, "== != < <= > >= in not"))
        return left;
    if (str_is(sign, "not"))
        expect(parser, "in");
    const MesonValue *right = read_sum(parser);
    Truth *truth = truth_of(PERHAPS);
    if (str_is_one_of(sign, "== !="))
        truth = meson_equals(meson, left, right);
    else if (str_is_one_of(sign, "in not"))
        truth = meson_contains(meson, right, left);
    return meson_boolean(meson,
                         str_is_one_of(sign, "!= not") ? truth_not(meson->logic, truth) : truth);
}

/* The right side is only run where the left has not settled it. */
static const MesonValue *read_chain(Parser *parser, bool is_or)
{
    Logic *logic = parser->meson->logic;
    const MesonValue *value = is_or ? read_chain(parser, false) : read_comparison(parser);
    while (take(parser, is_or ? "or" : "and")) {
        Truth *left = meson_truth(value);
        Branches branches = branches_start(logic);
        branches_enter(logic, &branches, is_or ? truth_not(logic, left) : left);
        Truth *right = meson_truth(is_or ? read_chain(parser, false) : read_comparison(parser));
        branches_end(logic, &branches);
        value = meson_boolean(parser->meson,
                              is_or ? truth_or(logic, left, right) : truth_and(logic, left, right));
    }
    return value;
}

static const MesonValue *read_expression(Parser *parser)
{
    Meson *meson = parser->meson;
    if (!build_enter(meson->build))
        return fail_expecting(parser, "less nesting");
    const MesonValue *value = read_chain(parser, true);
    if (take(parser, "?")) {
        Branches branches = branches_start(meson->logic);
        branches_enter(meson->logic, &branches, meson_truth(value));
        const MesonValue *then = read_expression(parser);
        expect(parser, ":");
        branches_otherwise(meson->logic, &branches);
        const MesonValue *otherwise = read_expression(parser);
        branches_end(meson->logic, &branches);
        value = meson_select(meson, meson_truth(value), then, otherwise);
    }
    build_leave(meson->build);
    return value;
}

static void assign(Meson *meson, Str name, const MesonValue *value)
{
    if (logic_is_skipping(meson->logic))
        return;
    void **slot = map_slot(meson->arena, &meson->variables, name);
    *slot = (void *)(*slot ? meson_select(meson, meson->logic->reach, value, *slot) : value);
}

static void read_block(Parser *parser);

static void read_if(Parser *parser)
{
    Logic *logic = parser->meson->logic;
    Branches branches = branches_start(logic);
    do {
        branches_enter(logic, &branches, meson_truth(read_expression(parser)));
        read_block(parser);
        branches_otherwise(logic, &branches);
    } while (take(parser, "elif"));
    if (take(parser, "else"))
        read_block(parser);
    expect(parser, "endif");
    branches_end(logic, &branches);
}

static void read_round(Parser *parser, Certainty happens)
{
    Meson *meson = parser->meson;
    Truth *outer = meson->continued;
    Branches round = branches_start(meson->logic);
    branches_enter(meson->logic, &round, truth_of(happens));
    read_block(parser);
    branches_end(meson->logic, &round);
    meson->continued = outer;
}

static void read_foreach(Parser *parser)
{
    Meson *meson = parser->meson;
    Str key_name = STR_EMPTY;
    Str name = parser->token;
    advance(parser);
    if (take(parser, ",")) {
        key_name = name;
        name = parser->token;
        advance(parser);
    }
    expect(parser, ":");
    const MesonValue *list = read_expression(parser);
    Parser start = *parser;
    void **key = map_slot(meson->arena, &meson->variables, key_name);
    void **value = map_slot(meson->arena, &meson->variables, name);
    *key = *value = NULL;
    read_round(parser, list->type == MESON_LIST ? SURELY_NOT : PERHAPS);
    bool may_break = str_contains(scanner_since(&parser->scanner, start.scanner.offset), "break");
    FOR_EACH (const MesonEntry, entry, list->entries) {
        Parser round = start;
        *key = (void *)meson_text(meson, MESON_STRING, entry->key);
        *value = (void *)entry->value;
        if (!logic_is_skipping(meson->logic))
            read_round(&round, may_break && entry != list->entries.items ? PERHAPS : SURELY);
    }
    expect(parser, "endforeach");
}

static void read_statement(Parser *parser)
{
    Meson *meson = parser->meson;
    Str name = parser->token;
    if (take(parser, "if")) {
        read_if(parser);
    } else if (take(parser, "foreach")) {
        read_foreach(parser);
    } else if (take(parser, "break continue")) {
        meson->continued = truth_or(meson->logic, meson->continued, meson->logic->reach);
    } else if (is_followed_by(parser, "= +=")) {
        advance(parser);
        bool adds = str_is(parser->token, "+=");
        advance(parser);
        const MesonValue *value = read_expression(parser);
        assign(meson, name, adds ? meson_add(meson, variable(meson, name), value) : value);
    } else {
        read_expression(parser);
    }
}

static void read_block(Parser *parser)
{
    Meson *meson = parser->meson;
    Logic *logic = meson->logic;
    if (!build_enter(meson->build))
        return;
    Branches rest = branches_start(logic);
    while (parser->token.length && !str_is_one_of(parser->token, "elif else endif endforeach")) {
        Truth *done = meson->done;
        Truth *continued = meson->continued;
        read_statement(parser);
        if (done != meson->done || continued != meson->continued) {
            branches_enter(logic, &rest, truth_or(logic, meson->done, meson->continued));
            branches_otherwise(logic, &rest);
        }
    }
    branches_end(logic, &rest);
    build_leave(meson->build);
}

void meson_run_file(Meson *meson, Str file)
{
    Str text;
    if (!reader_text(meson->build->reader, file, &text))
        return;
    Truth *done = meson->done;
    Source at = meson->build->at;
    Parser parser = {meson, file, scanner_start(meson->arena, text, NULL)};
    meson->build->at = (Source){file, 1};
    advance(&parser);
    read_block(&parser);
    if (parser.token.length)
        fail_expecting(&parser, "a statement");
    meson->done = done;
    meson->build->at = at;
}
