#include "check/scan/code/lexer.h"

#include "base/ascii.h"

/* What an open bracket or block is, as far as the lexer must know to close it. */
typedef enum Scope {
    SCOPE_PLAIN,
    SCOPE_PATTERNS,  /* of a `case`, between its arms */
    SCOPE_ARM,       /* of a `case` */
    SCOPE_IN_STRING, /* "$( ... ) and the string goes on" */
    SCOPE_BACKTICKS,
} Scope;

typedef struct ShellLexer {
    TokenWriter out;
    Scope scopes[TOKEN_DEPTH_LIMIT + 1];
    bool awaits_patterns;
    StrList documents; /* the terminators of here-documents that start on the next line */
} ShellLexer;

static Scope current_scope(const ShellLexer *lexer)
{
    return lexer->scopes[lexer->out.depth];
}

static void open_scope(ShellLexer *lexer, Str bracket, Scope scope)
{
    tokens_add(&lexer->out, TOKEN_OPEN, bracket);
    lexer->scopes[lexer->out.depth] = scope;
}

/* `if a; then` is one statement. */
static void open_body(ShellLexer *lexer, Scope scope)
{
    if (tokens_last(&lexer->out)->kind == TOKEN_BREAK)
        lexer->out.tokens.count--;
    open_scope(lexer, STR("{"), scope);
}

static bool ends_word(char byte)
{
    return ascii_is_space(byte) || ascii_is_among(byte, ";&|()<>`\"'");
}

static Str take_word(TokenWriter *out)
{
    Str text = out->rest;
    size_t at = 0;
    for (int braces = 0; at < text.length; at++) {
        char byte = text.data[at];
        bool starts_command = byte == '$' && str_at(text, at + 1) == '(';
        if (byte == '\n' || (!braces && (ends_word(byte) || starts_command)))
            break;
        braces += (byte == '$' && str_at(text, at + 1) == '{') - (braces && byte == '}');
        at += byte == '\\';
    }
    return tokens_consume(out, at);
}

/* Up to the closing quote, or to a command inside the string. */
static void lex_double_quoted(ShellLexer *lexer)
{
    TokenWriter *out = &lexer->out;
    size_t at = 0;
    while (at < out->rest.length && out->rest.data[at] != '"' &&
           !str_starts_with(str_skip(out->rest, at), "$("))
        at += out->rest.data[at] == '\\' ? 2 : 1;
    if (at || str_at(out->rest, 0) == '"')
        tokens_add(out, TOKEN_STRING, str_slice(out->rest, 0, at));
    tokens_consume(out, at);
    if (str_take_prefix(&out->rest, "$("))
        open_scope(lexer, STR("("), SCOPE_IN_STRING);
    else
        tokens_consume(out, 1);
}

static void lex_single_quoted(TokenWriter *out)
{
    size_t length = str_find_char(out->rest, '\'');
    tokens_add(out, TOKEN_STRING, str_slice(out->rest, 0, length));
    tokens_consume(out, length);
    tokens_consume(out, 1);
}

static bool lex_keyword(ShellLexer *lexer, Str word)
{
    TokenWriter *out = &lexer->out;
    if (str_is_one_of(word, "then do")) {
        open_body(lexer, SCOPE_PLAIN);
    } else if (str_is_one_of(word, "fi done esac }")) {
        if (str_is(word, "esac") && current_scope(lexer) == SCOPE_ARM)
            tokens_close(out);
        tokens_close(out);
    } else if (str_is_one_of(word, "else elif")) {
        tokens_close(out);
        tokens_break(out);
        tokens_add(out, TOKEN_NAME, word);
        if (str_is(word, "else"))
            open_body(lexer, SCOPE_PLAIN);
    } else {
        lexer->awaits_patterns |= str_is(word, "case");
        return false;
    }
    return true;
}

static void lex_word(ShellLexer *lexer)
{
    TokenWriter *out = &lexer->out;
    Str word = take_word(out);
    Str value = word;
    Str name = str_take_while(&value, ascii_is_identifier);
    if (tokens_at_statement_start(out) && lex_keyword(lexer, word))
        return;
    if (str_is(word, "{")) {
        open_body(lexer, SCOPE_PLAIN);
    } else if (lexer->awaits_patterns && str_is(word, "in")) {
        lexer->awaits_patterns = false;
        open_body(lexer, SCOPE_PATTERNS);
    } else if (name.length && str_take_prefix(&value, "=")) {
        tokens_add(out, TOKEN_NAME, name);
        tokens_add(out, TOKEN_MARK, STR("="));
        if (value.length)
            tokens_add(out, TOKEN_NAME, value);
    } else if (!ascii_is_digit(str_at(word, 0)) || str_at(out->rest, 0) != '>') {
        tokens_add(out, TOKEN_NAME, word);
    }
}

static bool is_redirection_byte(char byte)
{
    return byte == '<' || byte == '>' || byte == '&' || byte == '-';
}

static bool is_before_terminator(char byte)
{
    return byte == ' ' || byte == '"' || byte == '\'' || byte == '\\';
}

static void lex_redirection(ShellLexer *lexer)
{
    TokenWriter *out = &lexer->out;
    if (str_is_one_of(str_take_while(&out->rest, is_redirection_byte), "<< <<-")) {
        Str before = str_trim(str_take_while(&out->rest, is_before_terminator));
        Str terminator = take_word(out);
        if (before.length && before.data[0] != '\\')
            tokens_consume(out, 1);
        if (terminator.length && !ascii_is_digit(terminator.data[0]))
            LIST_PUSH(out->arena, &lexer->documents, terminator);
        return;
    }
    str_take_prefix(&out->rest, " ");
    take_word(out);
}

static void lex_closing_bracket(ShellLexer *lexer)
{
    Scope scope = current_scope(lexer);
    if (scope == SCOPE_PATTERNS)
        open_scope(lexer, STR("{"), SCOPE_ARM);
    else if (!tokens_in_block(&lexer->out))
        tokens_close(&lexer->out);
    if (scope == SCOPE_IN_STRING && !str_take_prefix(&lexer->out.rest, "\""))
        lex_double_quoted(lexer);
}

static void lex_separator(ShellLexer *lexer, char byte)
{
    TokenWriter *out = &lexer->out;
    if (byte == ';' && str_take_prefix(&out->rest, ";") && current_scope(lexer) == SCOPE_ARM)
        tokens_close(out);
    if (!token_is_any(tokens_last(out), "| || &&"))
        tokens_break(out);
    if (byte != '\n')
        return;
    FOR_EACH (const Str, terminator, lexer->documents)
        tokens_skip_document(out, *terminator);
    lexer->documents.count = 0;
}

static void lex_punctuation(ShellLexer *lexer, char byte)
{
    TokenWriter *out = &lexer->out;
    if (byte == '"')
        lex_double_quoted(lexer);
    else if (byte == '\'')
        lex_single_quoted(out);
    else if (byte == '`' && current_scope(lexer) == SCOPE_BACKTICKS)
        tokens_close(out);
    else if (byte == '(' && token_is(tokens_last(out), "=") && out->rest.length &&
             out->rest.data[-2] == '=')
        open_scope(lexer, STR("["), SCOPE_PLAIN); /* an array */
    else if (byte == '`' || (byte == '(' && current_scope(lexer) != SCOPE_PATTERNS))
        open_scope(lexer, STR("("), byte == '`' ? SCOPE_BACKTICKS : SCOPE_PLAIN);
    else if (byte == ')')
        lex_closing_bracket(lexer);
    else if (byte == '|')
        tokens_add(out, TOKEN_MARK, str_take_prefix(&out->rest, "|") ? STR("||") : STR("|"));
    else if (byte == '&' && str_take_prefix(&out->rest, "&"))
        tokens_add(out, TOKEN_MARK, STR("&&"));
    else if (byte == '\n' || byte == ';' || byte == '&')
        lex_separator(lexer, byte);
}

const Token *lex_shell(Arena *arena, Str text)
{
    ShellLexer lexer = {.out = tokens_begin(arena, text)};
    TokenWriter *out = &lexer.out;
    while (tokens_want_more(out)) {
        char byte = out->rest.data[0];
        if (byte == '#')
            tokens_skip_line(out);
        else if (byte == '\\' && ascii_is_space(str_at(out->rest, 1)))
            tokens_consume(out, str_at(out->rest, 1) == '\r' ? 3 : 2);
        else if (byte == '<' || byte == '>' || str_starts_with(out->rest, "&>"))
            lex_redirection(&lexer);
        else if (ends_word(byte) || str_starts_with(out->rest, "$("))
            lex_punctuation(&lexer, tokens_consume(out, 1).data[0]);
        else
            lex_word(&lexer);
    }
    return tokens_finish(out);
}
