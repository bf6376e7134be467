#include "check/scan/code/literal.h"

#include "base/ascii.h"

enum { INTERPOLATION_DEPTH_LIMIT = 16 };

typedef struct Quoting {
    Str closer;
    char nests_with;   /* the opening bracket, where brackets delimit */
    char interpolates; /* the byte that comes before `{` */
    bool is_raw;
    bool is_one_line;
    bool has_classes; /* in which the closer stands for itself */
} Quoting;

static size_t quoted_length(Str text, Quoting quoting, int depth);

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'' || byte == '`';
}

/* Of the code in an interpolation, up to its closing brace. */
static size_t interpolation_length(Str text, char interpolates, int depth)
{
    size_t at = 0;
    for (int braces = 0; at < text.length && (braces || text.data[at] != '}'); at++) {
        char byte = text.data[at];
        braces += (byte == '{') - (byte == '}');
        if (is_quote(byte) && depth < INTERPOLATION_DEPTH_LIMIT) {
            Quoting inner = {str_slice(text, at, at + 1), .interpolates = interpolates,
                             .is_one_line = byte != '`'};
            at += 1 + quoted_length(str_skip(text, at + 1), inner, depth + 1);
        }
    }
    return at;
}

/* Of the contents, which start `text`. */
static size_t quoted_length(Str text, Quoting quoting, int depth)
{
    int nesting = 0;
    bool is_in_class = false;
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (byte == '\n' && quoting.is_one_line)
            return at;
        if (byte == '\\' && !quoting.is_raw)
            at++;
        else if (quoting.has_classes && (is_in_class || byte == '['))
            is_in_class = byte != ']';
        else if (byte && byte == quoting.interpolates && str_at(text, at + 1) == '{')
            at += 2 + interpolation_length(str_skip(text, at + 2), byte, depth);
        else if (byte && byte == quoting.nests_with)
            nesting++;
        else if (byte == str_at(quoting.closer, 0) &&
                 str_has_prefix(str_skip(text, at), quoting.closer) && nesting-- == 0)
            return at;
    }
    return text.length;
}

static Str take_quoted(TokenWriter *writer, size_t opener_length, Quoting quoting)
{
    tokens_consume(writer, opener_length);
    Str contents = tokens_consume(writer, quoted_length(writer->rest, quoting, 0));
    if (str_has_prefix(writer->rest, quoting.closer))
        tokens_consume(writer, quoting.closer.length);
    return contents;
}

static bool add_quoted(TokenWriter *writer, TokenKind kind, size_t opener_length, Quoting quoting)
{
    int first_line = writer->line;
    tokens_add(writer, kind, take_quoted(writer, opener_length, quoting));
    writer->tokens.items[writer->tokens.count - 1].line = first_line;
    return true;
}

static void skip_block_comment(TokenWriter *writer, bool nests)
{
    Str text = writer->rest;
    size_t at = 2;
    for (int depth = 1; depth && at < text.length; at++) {
        bool opens = nests && text.data[at] == '/' && str_at(text, at + 1) == '*';
        bool closes = text.data[at] == '*' && str_at(text, at + 1) == '/';
        depth += opens - closes;
        at += opens || closes;
    }
    tokens_consume(writer, at);
}

bool lex_comment(TokenWriter *writer, Language language)
{
    Str text = writer->rest;
    char first = str_at(text, 0);
    char second = str_at(text, 1);
    bool uses_hash = language == LANGUAGE_PYTHON || language == LANGUAGE_RUBY;
    bool is_shebang = first == '#' && second == '!' && str_at(text, 2) != '[';
    if (is_shebang || (uses_hash ? first == '#' : first == '/' && second == '/'))
        tokens_skip_line(writer);
    else if (!uses_hash && first == '/' && second == '*')
        skip_block_comment(writer, language == LANGUAGE_RUST);
    else if (language == LANGUAGE_RUBY && str_starts_with(text, "=begin"))
        tokens_skip_document(writer, STR("=end"));
    else if (language == LANGUAGE_RUBY && str_starts_with(text, "__END__"))
        tokens_consume(writer, text.length);
    else
        return false;
    return true;
}

/* Where a value may start, `/` and `%` are not operators. */
static bool expects_value(const TokenWriter *writer)
{
    const Token *last = tokens_last(writer);
    if (last->kind == TOKEN_NAME)
        return token_is_any(last, "return case when if unless and or not in split match");
    return tokens_at_statement_start(writer) || (last->kind == TOKEN_MARK && !token_is(last, "<"));
}

static bool lex_pattern(TokenWriter *writer)
{
    if (str_at(writer->rest, 0) != '/' || !expects_value(writer))
        return false;
    return add_quoted(writer, TOKEN_STRING, 1,
                      (Quoting){STR("/"), .is_one_line = true, .has_classes = true});
}

static bool lex_python(TokenWriter *writer)
{
    Str text = writer->rest;
    size_t prefix = 0;
    while (prefix < 2 && ascii_is_among(ascii_lower(str_at(text, prefix)), "rbfu"))
        prefix++;
    char quote = str_at(text, prefix);
    if (quote != '"' && quote != '\'')
        return false;
    size_t size = str_at(text, prefix + 1) == quote && str_at(text, prefix + 2) == quote ? 3 : 1;
    Quoting quoting = {str_slice(text, prefix, prefix + size), .is_one_line = size == 1};
    return add_quoted(writer, TOKEN_STRING, prefix + size, quoting);
}

static bool lex_javascript_or_go(TokenWriter *writer, bool is_go)
{
    char quote = str_at(writer->rest, 0);
    if (!is_quote(quote))
        return !is_go && lex_pattern(writer);
    Quoting quoting = {str_slice(writer->rest, 0, 1), .is_one_line = quote != '`',
                       .is_raw = is_go && quote == '`',
                       .interpolates = !is_go && quote == '`' ? '$' : '\0'};
    return add_quoted(writer, TOKEN_STRING, 1, quoting);
}

static bool is_hash(char byte)
{
    return byte == '#';
}

static bool lex_rust(TokenWriter *writer)
{
    Str text = writer->rest;
    if (str_at(text, 0) == '\'') {
        bool is_lifetime = ascii_is_identifier(str_at(text, 1)) && str_at(text, 2) != '\'';
        return !is_lifetime &&
               add_quoted(writer, TOKEN_STRING, 1, (Quoting){STR("'"), .is_one_line = true});
    }
    text = str_skip(text, str_at(text, 0) == 'b');
    bool is_raw = str_at(text, 0) == 'r';
    text = str_skip(text, is_raw);
    Str hashes = is_raw ? str_take_while(&text, is_hash) : STR_EMPTY;
    if (str_at(text, 0) != '"')
        return false;
    Quoting quoting = {is_raw ? str_concat(writer->arena, STR("\""), hashes) : STR("\""),
                       .is_raw = is_raw};
    return add_quoted(writer, TOKEN_STRING, writer->rest.length - text.length + 1, quoting);
}

/* %w[a b], %x(command), %q{text}, %r|pattern| */
static bool lex_percent_literal(TokenWriter *writer)
{
    static const char openers[] = "([{<|/!";
    static const char closers[] = ")]}>|/!";
    char type = ascii_lower(str_at(writer->rest, 1));
    size_t size = ascii_is_letter(type) ? 3 : 2;
    char delimiter = str_at(writer->rest, size - 1);
    const char *opener = delimiter ? strchr(openers, delimiter) : NULL;
    if (!opener || (size == 2 && !expects_value(writer)))
        return false;
    Quoting quoting = {{closers + (opener - openers), 1}};
    quoting.nests_with = delimiter == quoting.closer.data[0] ? '\0' : delimiter;
    if (type != 'w')
        return add_quoted(writer, type == 'x' ? TOKEN_COMMAND : TOKEN_STRING, size, quoting);

    Str words = take_quoted(writer, size, quoting);
    tokens_add(writer, TOKEN_OPEN, STR("["));
    for (Str word; writer->tokens.count < TOKEN_LIMIT && str_next_word(&words, &word);) {
        tokens_add(writer, TOKEN_STRING, word);
        tokens_add(writer, TOKEN_MARK, STR(","));
    }
    tokens_close(writer);
    return true;
}

static bool lex_ruby(TokenWriter *writer)
{
    char first = str_at(writer->rest, 0);
    if (first == '%')
        return lex_percent_literal(writer);
    if ((first == '$' || first == '?') && is_quote(str_at(writer->rest, 1))) {
        tokens_add(writer, TOKEN_NAME, tokens_consume(writer, 2));
        return true;
    }
    if (!is_quote(first))
        return lex_pattern(writer);
    Quoting quoting = {str_slice(writer->rest, 0, 1), .interpolates = first == '\'' ? '\0' : '#'};
    return add_quoted(writer, first == '`' ? TOKEN_COMMAND : TOKEN_STRING, 1, quoting);
}

bool lex_literal(TokenWriter *writer, Language language)
{
    switch (language) {
    case LANGUAGE_PYTHON:
        return lex_python(writer);
    case LANGUAGE_RUST:
        return lex_rust(writer);
    case LANGUAGE_RUBY:
        return lex_ruby(writer);
    default:
        return lex_javascript_or_go(writer, language == LANGUAGE_GO);
    }
}
