#include "check/scan/code/lexer.h"

#include "base/ascii.h"
#include "check/scan/code/literal.h"

typedef struct Lexer {
    TokenWriter out;
    Language language;
    bool is_on_new_line;
    bool awaits_block;    /* a Python or Ruby header has begun */
    size_t indent;        /* Python: of the statement's first line */
    LIST(size_t) indents; /* Python: of each open block's header */
    StrList documents;    /* Ruby: the terminators of here-documents that start on the next line */
} Lexer;

static const char *const long_marks[] = {"===", "!==", "...", "==", "!=", "=>", "::", ":=", "||",
                                         "&&",  "??",  "+=",  "<=", ">=", "->", "=~", "!~"};

static bool is_blank(char byte)
{
    return byte != '\n' && ascii_is_space(byte);
}

static bool is_name_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '$' || byte == '@' || (uint8_t)byte >= 0x80;
}

static void open_block(Lexer *lexer)
{
    tokens_add(&lexer->out, TOKEN_OPEN, STR("{"));
    lexer->awaits_block = false;
}

static void end_statement(Lexer *lexer)
{
    if (lexer->awaits_block && lexer->language == LANGUAGE_RUBY)
        open_block(lexer);
    lexer->awaits_block = false;
    tokens_break(&lexer->out);
}

static bool closes_block(const Token *token)
{
    return token->kind == TOKEN_CLOSE && token_is(token + token->to_partner, "{");
}

/* Whether the line that starts here goes on with the statement before it. */
static bool continues_statement(const Lexer *lexer)
{
    const Token *last = tokens_last(&lexer->out);
    char next = str_at(lexer->out.rest, 0);
    if (lexer->language == LANGUAGE_PYTHON)
        return false;
    if (ascii_is_among(next, lexer->language == LANGUAGE_RUBY ? ".&" : ".&|?:{"))
        return true;
    if (lexer->language == LANGUAGE_RUST)
        return !closes_block(last) && !token_is(last, ",");
    if (last->kind == TOKEN_MARK)
        return token_is_any(last, ", = := || && ?? + . ? : =>") && !token_is(last - 1, "$");
    return lexer->language == LANGUAGE_JAVASCRIPT &&
           (token_is(last, "else") ||
            (last->kind == TOKEN_CLOSE && token_is(last + last->to_partner - 1, "if")));
}

static void begin_line(Lexer *lexer, size_t indent)
{
    lexer->is_on_new_line = false;
    if (!tokens_in_block(&lexer->out) || continues_statement(lexer))
        return;
    end_statement(lexer);
    lexer->indent = indent;
    while (lexer->indents.count && lexer->indents.items[lexer->indents.count - 1] >= indent) {
        lexer->indents.count--;
        tokens_close(&lexer->out);
        tokens_break(&lexer->out);
    }
}

static void end_line(Lexer *lexer)
{
    tokens_consume(&lexer->out, 1);
    FOR_EACH (const Str, terminator, lexer->documents)
        tokens_skip_document(&lexer->out, *terminator);
    lexer->documents.count = 0;
    lexer->is_on_new_line = true;
}

static void add_ruby_name(Lexer *lexer, Str name)
{
    TokenWriter *out = &lexer->out;
    const Token *last = tokens_last(out);
    bool starts_value = tokens_at_statement_start(out) || token_is_any(last, "= || && +=");
    bool is_symbol = token_is(last, ":") && last->text.data + 1 == name.data;
    if (is_symbol || token_is_any(last, ". def") || str_at(out->rest, 0) == ':') {
        tokens_add(out, TOKEN_NAME, name);
    } else if (str_is(name, "end")) {
        tokens_close(out);
    } else if (str_is(name, "do") || (lexer->awaits_block && str_is(name, "then"))) {
        open_block(lexer);
    } else if (str_is_one_of(name, "else elsif when ensure") ||
               (starts_value && str_is_one_of(name, "rescue in"))) {
        tokens_close(out);
        tokens_break(out);
        tokens_add(out, TOKEN_NAME, name);
        lexer->awaits_block = true;
    } else {
        tokens_add(out, TOKEN_NAME, name);
        lexer->awaits_block |= str_is_one_of(name, "def class module begin case") ||
                               (starts_value && str_is_one_of(name, "if unless while until for"));
    }
}

static void lex_name(Lexer *lexer)
{
    TokenWriter *out = &lexer->out;
    Str name = str_take_while(&out->rest, is_name_byte);
    if (lexer->language == LANGUAGE_RUBY) {
        char next = str_at(out->rest, 0);
        if ((next == '?' || next == '!') && str_at(out->rest, 1) != '=')
            name.length += tokens_consume(out, 1).length;
        add_ruby_name(lexer, name);
        return;
    }
    if (lexer->language != LANGUAGE_PYTHON) {
        if (closes_block(tokens_last(out)) && str_is_one_of(name, "else catch finally"))
            tokens_break(out);
    } else if (tokens_at_statement_start(out) && tokens_in_block(out)) {
        lexer->awaits_block = str_is_one_of(
            name, "if elif else for while try except finally with def class async match case");
    }
    tokens_add(out, TOKEN_NAME, name);
}

static bool lex_document_start(Lexer *lexer)
{
    Str text = lexer->out.rest;
    if (!str_take_prefix(&text, "<<"))
        return false;
    bool is_indented = str_take_prefix(&text, "~") || str_take_prefix(&text, "-");
    bool is_quoted = str_take_prefix(&text, "'") || str_take_prefix(&text, "\"");
    Str terminator = str_take_while(&text, ascii_is_identifier);
    if (!terminator.length || !(is_indented || ascii_is_upper(terminator.data[0])))
        return false;
    lexer->out.rest = str_skip(text, is_quoted);
    LIST_PUSH(lexer->out.arena, &lexer->documents, terminator);
    tokens_add(&lexer->out, TOKEN_STRING, STR_EMPTY);
    return true;
}

static Str take_mark(TokenWriter *out)
{
    for (size_t i = 0; i < COUNT_OF(long_marks); i++)
        if (long_marks[i][0] == out->rest.data[0] && str_starts_with(out->rest, long_marks[i]))
            return tokens_consume(out, strlen(long_marks[i]));
    return tokens_consume(out, 1);
}

/* Ruby's `def name = value` has no `end`; `def name=(value)` has. */
static bool starts_endless_method(const Lexer *lexer, Str mark)
{
    const Token *last = tokens_last(&lexer->out);
    return lexer->awaits_block && str_is(mark, "=") && mark.data[-1] == ' ' &&
           tokens_in_block(&lexer->out) &&
           token_is(last + last->to_partner - 1 - !!last->to_partner, "def");
}

static void lex_mark(Lexer *lexer)
{
    TokenWriter *out = &lexer->out;
    bool is_python = lexer->language == LANGUAGE_PYTHON;
    Str mark = take_mark(out);
    char byte = mark.length == 1 ? mark.data[0] : '\0';
    if (byte == '(' || byte == '[' || byte == '{') {
        tokens_add(out, TOKEN_OPEN, is_python && byte == '{' ? STR("[") : mark);
    } else if (byte == ')' || byte == ']' || byte == '}') {
        tokens_close(out);
    } else if (byte == ';' && lexer->language != LANGUAGE_GO && tokens_in_block(out)) {
        end_statement(lexer);
    } else if (byte == ':' && is_python && lexer->awaits_block && tokens_in_block(out)) {
        LIST_PUSH(out->arena, &lexer->indents, lexer->indent);
        open_block(lexer);
    } else if (byte == '\\') {
        str_take_prefix(&out->rest, "\r");
        tokens_consume(out, 1);
    } else if (byte != '?' || lexer->language != LANGUAGE_JAVASCRIPT ||
               str_at(out->rest, 0) != '.') {
        if (lexer->language == LANGUAGE_RUBY && starts_endless_method(lexer, mark))
            lexer->awaits_block = false;
        tokens_add(out, TOKEN_MARK, mark);
    }
}

static void lex_token(Lexer *lexer)
{
    if (lex_literal(&lexer->out, lexer->language))
        return;
    if (is_name_byte(lexer->out.rest.data[0]))
        lex_name(lexer);
    else if (lexer->language != LANGUAGE_RUBY || !lex_document_start(lexer))
        lex_mark(lexer);
}

const Token *lex_code(Arena *arena, Language language, Str text)
{
    Lexer lexer = {.out = tokens_begin(arena, text), .language = language};
    while (tokens_want_more(&lexer.out)) {
        size_t indent = str_take_while(&lexer.out.rest, is_blank).length;
        if (!lexer.out.rest.length || lexer.out.rest.data[0] == '\n') {
            end_line(&lexer);
        } else if (!lex_comment(&lexer.out, language)) {
            if (lexer.is_on_new_line)
                begin_line(&lexer, indent);
            lex_token(&lexer);
        }
    }
    return tokens_finish(&lexer.out);
}
