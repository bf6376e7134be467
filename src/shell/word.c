/* Words: quotes, escapes, variables and substitutions. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "shell/parser.h"

typedef struct WordReader {
    ShellParser *parser;
    ShellNode *node;
    ShellWord *word;
} WordReader;

bool shell_is_delimiter(char byte)
{
    return ascii_is_among(byte, " \t\n;&|<>()");
}

static Str take(ShellParser *parser, size_t count)
{
    Str taken = str_slice(parser->rest, 0, count);
    parser->rest = str_skip(parser->rest, count);
    return taken;
}

/* Takes at least one byte. */
static Str take_until(ShellParser *parser, const char *stops)
{
    size_t count = 1;
    while (count < parser->rest.length && !ascii_is_among(parser->rest.data[count], stops))
        count++;
    return take(parser, count);
}

static Str taken_since(const ShellParser *parser, Str start)
{
    return str_slice(start, 0, start.length - parser->rest.length);
}

static bool unclosed(const ShellParser *parser, const char *what)
{
    return fail(parser->arena, parser->error, "%s is never closed", what);
}

static bool add_text(const WordReader *reader, Str text, bool is_quoted)
{
    LIST_PUSH(reader->parser->arena, reader->word, (WordPart){PART_TEXT, is_quoted, text});
    return true;
}

/* Adds all that was read since `start`: a variable when it has a `name`. */
static bool add_expansion(const WordReader *reader, Str start, Str name, bool is_quoted)
{
    Str text = taken_since(reader->parser, start);
    if (str_is(text, "$(pwd)") || str_is(text, "`pwd`"))
        name = STR("PWD");
    LIST_PUSH(reader->parser->arena, reader->word,
              (WordPart){name.length ? PART_VARIABLE : PART_COMPUTED, is_quoted, text, name});
    return true;
}

static ShellNode *add_substitution(const WordReader *reader)
{
    ShellNode *subshell = ARENA_NEW(reader->parser->arena, ShellNode);
    subshell->kind = NODE_SUBSHELL;
    LIST_PUSH(reader->parser->arena, &reader->node->substitutions, subshell);
    return subshell;
}

static uint32_t take_number(ShellParser *parser, int base, int most_digits)
{
    uint32_t number = 0;
    for (int i = 0; i < most_digits; i++) {
        int digit = ascii_hex_value(str_at(parser->rest, 0));
        if (digit < 0 || digit >= base)
            break;
        number = number * (uint32_t)base + (uint32_t)digit;
        take(parser, 1);
    }
    return number;
}

static void read_c_escape(ShellParser *parser, Buffer *out)
{
    static const char letters[] = "abeEfnrtv\\'\"?";
    static const char meanings[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
    enum { HIGHEST_CODE_POINT = 0x10FFFF };

    char letter = str_at(parser->rest, 0);
    if (letter >= '0' && letter <= '7') {
        buffer_add_char(out, (char)take_number(parser, 8, 3));
    } else if (ascii_is_among(letter, letters)) {
        take(parser, 1);
        buffer_add_char(out, meanings[strchr(letters, letter) - letters]);
    } else if (str_take_prefix(&parser->rest, "x")) {
        buffer_add_char(out, (char)take_number(parser, 16, 2));
    } else if (ascii_is_among(letter, "uU")) {
        take(parser, 1);
        uint32_t character = take_number(parser, 16, letter == 'u' ? 4 : 8);
        utf8_encode(out, character <= HIGHEST_CODE_POINT ? character : UTF8_REPLACEMENT);
    } else {
        buffer_add_char(out, '\\');
    }
}

/* $'...', after its opening. As in the shell, a NUL ends the text. */
static bool read_c_string(const WordReader *reader)
{
    ShellParser *parser = reader->parser;
    Buffer out = {.arena = parser->arena};
    while (!str_take_prefix(&parser->rest, "'")) {
        if (!parser->rest.length)
            return unclosed(parser, "a quote");
        if (str_take_prefix(&parser->rest, "\\"))
            read_c_escape(parser, &out);
        else
            buffer_add(&out, take_until(parser, "\\'"));
    }
    return add_text(reader, str_from(buffer_text(&out).data), true);
}

static bool read_backticks(const WordReader *reader, bool is_quoted)
{
    ShellParser *parser = reader->parser;
    Str start = parser->rest;
    Buffer line = {.arena = parser->arena};
    for (take(parser, 1); !str_take_prefix(&parser->rest, "`");) {
        if (!parser->rest.length)
            return unclosed(parser, "a backtick");
        if (parser->rest.data[0] == '\\' &&
            ascii_is_among(str_at(parser->rest, 1), is_quoted ? "`\\$\"" : "`\\$"))
            take(parser, 1);
        buffer_add(&line, take_until(parser, "`\\"));
    }
    return shell_parse(parser->arena, buffer_text(&line), parser->depth,
                       &add_substitution(reader)->body, parser->error) &&
           add_expansion(reader, start, STR_EMPTY, is_quoted);
}

bool shell_starts_arithmetic(Str text)
{
    if (!str_starts_with(text, "(("))
        return false;
    for (size_t i = 2, open = 1; i < text.length; i++) {
        open += text.data[i] == '(';
        if (text.data[i] == ')' && --open == 0)
            return str_at(text, i + 1) == ')';
    }
    return false;
}

/* The name in "{NAME}", or in a form that gives the same whenever NAME is set. */
static Str braced_name(Str text)
{
    Str rest = str_skip(text, 1);
    if (str_take_while(&rest, ascii_is_identifier).length)
        str_take_prefix(&rest, "[@]");
    else
        str_take_prefix(&rest, "@");
    Str name = str_slice(text, 1, text.length - rest.length);
    str_take_prefix(&rest, ":");
    return ascii_is_among(str_at(rest, 0), "}-?=") ? name : STR_EMPTY;
}

static bool read_bracketed(const WordReader *reader, char closer);

/* From the brace of "${...}", which began at `start`. */
static bool read_braced(const WordReader *reader, Str start, bool is_quoted)
{
    ShellParser *parser = reader->parser;
    Str name = braced_name(parser->rest);
    take(parser, 1 + name.length);
    str_take_prefix(&parser->rest, ":");
    bool has_default =
        name.length && (str_take_prefix(&parser->rest, "-") || str_take_prefix(&parser->rest, "="));
    ShellWord inside = {0};
    if (!read_bracketed(&(WordReader){parser, reader->node, &inside}, '}'))
        return false;
    add_expansion(reader, start, name, is_quoted);
    if (!has_default)
        return true;
    reader->word->items[reader->word->count - 1].default_length = inside.count;
    FOR_EACH (WordPart, part, inside) {
        part->is_quoted |= is_quoted;
        LIST_PUSH(parser->arena, reader->word, *part);
    }
    return true;
}

/* From after the bracket of "$(...)", which began at `start`. */
static bool read_substitution(const WordReader *reader, Str start, bool is_quoted)
{
    ShellParser *parser = reader->parser;
    ShellNode *subshell = add_substitution(reader);
    parser->substitution_depth++;
    if (!shell_read_parenthesized(parser, &subshell->body))
        return false;
    parser->substitution_depth--;
    add_expansion(reader, start, STR_EMPTY, is_quoted);
    reader->word->items[reader->word->count - 1].source = subshell;
    return true;
}

static bool read_dollar(const WordReader *reader, bool is_quoted)
{
    ShellParser *parser = reader->parser;
    Str start = parser->rest;
    take(parser, 1);
    char next = str_at(parser->rest, 0);
    Str name = STR_EMPTY;
    bool ok = true;
    if (next == '{')
        return read_braced(reader, start, is_quoted);
    if (shell_starts_arithmetic(parser->rest)) {
        ok = shell_skip_bracketed(parser, reader->node);
    } else if (str_take_prefix(&parser->rest, "(")) {
        return read_substitution(reader, start, is_quoted);
    } else if (ascii_is_digit(next) || ascii_is_among(next, "@*#?$!-")) {
        name = take(parser, 1);
    } else if (ascii_is_identifier(next)) {
        name = str_take_while(&parser->rest, ascii_is_identifier);
    } else {
        return add_text(reader, STR("$"), true);
    }
    return ok && add_expansion(reader, start, name, is_quoted);
}

/* One piece of text in double quotes or a here-document. `escapable` are the special bytes. */
static bool read_quoted_piece(const WordReader *reader, const char *escapable)
{
    ShellParser *parser = reader->parser;
    char first = parser->rest.data[0];
    if (first == '$')
        return read_dollar(reader, true);
    if (first == '`')
        return read_backticks(reader, true);
    if (str_take_prefix(&parser->rest, "\\\n"))
        return true;
    if (first == '\\' && ascii_is_among(str_at(parser->rest, 1), escapable))
        take(parser, 1);
    return add_text(reader, take_until(parser, escapable), true);
}

static bool read_double_quoted(const WordReader *reader)
{
    ShellParser *parser = reader->parser;
    add_text(reader, STR_EMPTY, true);
    while (!str_take_prefix(&parser->rest, "\"")) {
        if (!parser->rest.length)
            return unclosed(parser, "a quote");
        if (!read_quoted_piece(reader, "$`\\\""))
            return false;
    }
    return true;
}

static bool read_piece(const WordReader *reader)
{
    ShellParser *parser = reader->parser;
    Str text;
    if (str_take_prefix(&parser->rest, "\\\n"))
        return true;
    if (str_take_prefix(&parser->rest, "\\"))
        return add_text(reader, take(parser, 1), true);
    if (str_take_prefix(&parser->rest, "'"))
        return str_cut(parser->rest, "'", &text, &parser->rest) ? add_text(reader, text, true)
                                                                : unclosed(parser, "a quote");
    if (str_take_prefix(&parser->rest, "$'"))
        return read_c_string(reader);
    if (str_take_prefix(&parser->rest, "\"") || str_take_prefix(&parser->rest, "$\""))
        return read_double_quoted(reader);
    if (str_take_prefix(&parser->rest, "<(") || str_take_prefix(&parser->rest, ">("))
        return shell_read_parenthesized(parser, &add_substitution(reader)->body) &&
               add_text(reader, STR("/dev/fd/63"), true);
    if (parser->rest.data[0] == '$')
        return read_dollar(reader, false);
    if (parser->rest.data[0] == '`')
        return read_backticks(reader, false);
    return add_text(reader, take_until(parser, " \t\n;&|<>()\\'\"$`}"), false);
}

/* From after an opening bracket to just after its partner. */
static bool read_bracketed(const WordReader *reader, char closer)
{
    ShellParser *parser = reader->parser;
    if (!shell_descend(parser))
        return false;
    while (str_at(parser->rest, 0) != closer) {
        if (!parser->rest.length)
            return unclosed(parser, "a bracket");
        bool nests = closer == ')' && str_take_prefix(&parser->rest, "(");
        if (!(nests ? read_bracketed(reader, closer) : read_piece(reader)))
            return false;
    }
    take(parser, 1);
    parser->depth--;
    return true;
}

bool shell_skip_bracketed(ShellParser *parser, ShellNode *node)
{
    take(parser, 1);
    return read_bracketed(&(WordReader){parser, node, &(ShellWord){0}}, ')');
}

/* A pattern's "@(", or zsh's "=(". */
static bool bracket_continues(Str so_far)
{
    return ascii_is_among(str_at(so_far, so_far.length - 1), "=@!*+?");
}

bool shell_read_word(ShellParser *parser, ShellNode *node, ShellWord *word)
{
    *word = (ShellWord){0};
    WordReader reader = {parser, node, word};
    for (Str start = parser->rest; parser->rest.length;) {
        Str here = parser->rest;
        if (here.data[0] == '(' && bracket_continues(taken_since(parser, start))) {
            if (!shell_skip_bracketed(parser, node))
                return false;
            add_expansion(&reader, here, STR_EMPTY, false);
        } else if (here.data[0] == '(' && str_contains(taken_since(parser, start), "*")) {
            /* A qualifier of zsh, as in "*.py(N)", only narrows what the pattern matches. */
            if (!shell_skip_bracketed(parser, node))
                return false;
        } else if (shell_is_delimiter(here.data[0]) && !str_starts_with(here, "<(") &&
                   !str_starts_with(here, ">(")) {
            break;
        } else if (!read_piece(&reader)) {
            return false;
        }
    }
    return true;
}

bool shell_read_document(ShellParser *parser, ShellNode *node, ShellWord *word)
{
    *word = (ShellWord){0};
    WordReader reader = {parser, node, word};
    while (parser->rest.length) {
        if (!read_quoted_piece(&reader, "$`\\"))
            return false;
    }
    return true;
}
