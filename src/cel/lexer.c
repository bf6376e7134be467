#include "cel/lexer.h"

#include "base/ascii.h"
#include "base/utf8.h"

#include <math.h>
#include <stdlib.h>

typedef struct Lexer {
    const CelCompiler *compiler;
    Str rest;
    size_t open_brackets;
} Lexer;

/* The opening of a string or bytes literal. */
typedef struct Quoting {
    bool is_bytes;
    bool is_raw;
    Str quote;
} Quoting;

static size_t offset_of(const Lexer *lexer)
{
    return lexer->compiler->source.length - lexer->rest.length;
}

static void advance(Lexer *lexer, size_t count)
{
    lexer->rest = str_skip(lexer->rest, count);
}

static void skip_blanks(Lexer *lexer)
{
    str_take_while(&lexer->rest, ascii_is_space);
    while (str_starts_with(lexer->rest, "//")) {
        str_cut(lexer->rest, "\n", NULL, &lexer->rest);
        str_take_while(&lexer->rest, ascii_is_space);
    }
}

static bool is_hex_digit(char byte)
{
    return ascii_hex_value(byte) >= 0;
}

/* False when there is a byte that is no digit in this base, or on overflow. */
static bool read_digits(Str digits, unsigned base, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = (unsigned)ascii_hex_value(digits.data[i]);
        if (digit >= base || *number > (UINT64_MAX - digit) / base)
            return false;
        *number = *number * base + digit;
    }
    return true;
}

/* Takes a fraction, an exponent or both, and says whether there was either. */
static bool take_double_ending(Lexer *lexer)
{
    size_t start = offset_of(lexer);
    if (str_at(lexer->rest, 0) == '.' && ascii_is_digit(str_at(lexer->rest, 1))) {
        advance(lexer, 1);
        str_take_while(&lexer->rest, ascii_is_digit);
    }
    size_t digits = str_at(lexer->rest, 1) == '+' || str_at(lexer->rest, 1) == '-' ? 2 : 1;
    if (ascii_lower(str_at(lexer->rest, 0)) == 'e' && ascii_is_digit(str_at(lexer->rest, digits))) {
        advance(lexer, digits);
        str_take_while(&lexer->rest, ascii_is_digit);
    }
    return offset_of(lexer) > start;
}

static bool read_number(Lexer *lexer, CelToken *token)
{
    const CelCompiler *compiler = lexer->compiler;
    bool is_hex = is_hex_digit(str_at(lexer->rest, 2)) && str_take_prefix(&lexer->rest, "0x");
    Str digits = str_take_while(&lexer->rest, is_hex ? is_hex_digit : ascii_is_digit);
    bool fits;
    if (!is_hex && take_double_ending(lexer)) {
        Str text = str_slice(compiler->source, token->offset, offset_of(lexer));
        token->value = cel_double(strtod(str_to_c(compiler->arena, text), NULL));
        fits = isfinite(token->value.number);
    } else {
        bool is_unsigned = str_take_prefix(&lexer->rest, "u") || str_take_prefix(&lexer->rest, "U");
        token->value.kind = is_unsigned ? CEL_UINT : CEL_INT;
        fits = read_digits(digits, is_hex ? 16 : 10, &token->value.unsigned_integer);
    }
    return fits || cel_fail(compiler, token->offset, "the number is out of range");
}

static bool take_opening_quote(Lexer *lexer, Quoting *quoting)
{
    Str rest = lexer->rest;
    quoting->is_bytes = str_take_prefix(&rest, "b") || str_take_prefix(&rest, "B");
    quoting->is_raw = str_take_prefix(&rest, "r") || str_take_prefix(&rest, "R");
    char quote = str_at(rest, 0);
    if (quote != '"' && quote != '\'')
        return false;
    quoting->quote =
        str_slice(rest, 0, str_at(rest, 1) == quote && str_at(rest, 2) == quote ? 3 : 1);
    lexer->rest = str_skip(rest, quoting->quote.length);
    return true;
}

static bool read_escape(Lexer *lexer, bool is_bytes, Buffer *out)
{
    char letter = str_at(lexer->rest, 1);
    size_t simple = str_find_char(STR("abfnrtv\\?\"'`"), letter);
    if (simple != STR_NOT_FOUND) {
        buffer_add_char(out, "\a\b\f\n\r\t\v\\?\"'`"[simple]);
        advance(lexer, 2);
        return true;
    }

    bool is_octal = letter >= '0' && letter <= '3';
    bool is_unicode = !is_bytes && ascii_lower(letter) == 'u';
    size_t length = 4;
    if (is_unicode)
        length = letter == 'u' ? 6 : 10;
    uint64_t code;
    if (!(is_octal || is_unicode || ascii_lower(letter) == 'x') || lexer->rest.length < length ||
        !read_digits(str_slice(lexer->rest, is_octal ? 1 : 2, length), is_octal ? 8 : 16, &code) ||
        code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return cel_fail(lexer->compiler, offset_of(lexer),
                        "invalid escape; for a backslash, write two or use a raw string: r'\\.'");
    if (is_bytes)
        buffer_add_char(out, (char)code);
    else
        utf8_encode(out, (uint32_t)code);
    advance(lexer, length);
    return true;
}

static bool read_quoted(Lexer *lexer, Quoting quoting, CelToken *token)
{
    Buffer out = {.arena = lexer->compiler->arena};
    while (!str_has_prefix(lexer->rest, quoting.quote)) {
        char byte = str_at(lexer->rest, 0);
        bool ends_line = byte == '\n' || byte == '\r';
        if (lexer->rest.length == 0 || (ends_line && quoting.quote.length == 1))
            return cel_fail(lexer->compiler, token->offset, "the string has no closing quote");
        if (byte == '\\' && !quoting.is_raw) {
            if (!read_escape(lexer, quoting.is_bytes, &out))
                return false;
        } else {
            buffer_add_char(&out, ends_line ? '\n' : byte);
            advance(lexer, str_starts_with(lexer->rest, "\r\n") ? 2 : 1);
        }
    }
    advance(lexer, quoting.quote.length);
    token->value = quoting.is_bytes ? cel_bytes(buffer_text(&out)) : cel_string(buffer_text(&out));
    return true;
}

static void read_word(Lexer *lexer, CelToken *token)
{
    Str word = str_take_while(&lexer->rest, ascii_is_identifier);
    if (str_is(word, "true") || str_is(word, "false"))
        token->value = cel_bool(str_is(word, "true"));
    else if (str_is(word, "null"))
        token->value = cel_null();
    else
        token->kind = str_is(word, "in") ? TOKEN_SYMBOL : TOKEN_NAME;
}

static bool may_be_in_quoted_name(char byte)
{
    return ascii_is_identifier(byte) || byte == '.' || byte == '-' || byte == '/' || byte == ' ';
}

static bool read_quoted_name(Lexer *lexer, CelToken *token)
{
    token->kind = TOKEN_QUOTED_NAME;
    Str name = str_take_while(&lexer->rest, may_be_in_quoted_name);
    return (name.length > 0 && str_take_prefix(&lexer->rest, "`")) ||
           cel_fail(lexer->compiler, token->offset, "invalid name between backticks");
}

static bool read_symbol(Lexer *lexer, CelToken *token)
{
    const CelCompiler *compiler = lexer->compiler;
    char byte = lexer->rest.data[0];
    token->kind = TOKEN_SYMBOL;
    if (str_is_one_of(str_slice(lexer->rest, 0, 2), "== != <= >= && ||")) {
        advance(lexer, 2);
        return true;
    }
    if (byte == '=' || byte == '&' || byte == '|')
        return cel_fail(compiler, token->offset, "unexpected '%c'; did you mean '%c%c'?", byte,
                        byte, byte);
    if (str_find_char(STR("()[]{}<>+-*/%!?:.,"), byte) == STR_NOT_FOUND) {
        uint32_t code_point;
        Str character = str_slice(lexer->rest, 0, utf8_decode(lexer->rest, &code_point));
        Str shown = utf8_printable(compiler->arena, character);
        return cel_fail(compiler, token->offset, "unexpected '%.*s'", STR_ARG(shown));
    }

    size_t limit = compiler->environment->nesting_limit;
    if ((byte == '(' || byte == '[' || byte == '{') && ++lexer->open_brackets > limit && limit)
        return cel_fail(compiler, token->offset, "brackets are nested more than %zu deep", limit);
    if ((byte == ')' || byte == ']' || byte == '}') && lexer->open_brackets > 0)
        lexer->open_brackets--;
    advance(lexer, 1);
    return true;
}

static bool read_token(Lexer *lexer, CelToken *token)
{
    char first = lexer->rest.data[0];
    Quoting quoting;
    if (ascii_is_digit(first) || (first == '.' && ascii_is_digit(str_at(lexer->rest, 1))))
        return read_number(lexer, token);
    if (take_opening_quote(lexer, &quoting))
        return read_quoted(lexer, quoting, token);
    if (str_take_prefix(&lexer->rest, "`"))
        return read_quoted_name(lexer, token);
    if (!ascii_is_identifier(first))
        return read_symbol(lexer, token);
    read_word(lexer, token);
    return true;
}

const CelToken *cel_tokenize(const CelCompiler *compiler, Arena *scratch)
{
    size_t invalid = utf8_find_invalid(compiler->source);
    if (invalid != STR_NOT_FOUND) {
        cel_fail(compiler, invalid, "the expression is not valid UTF-8");
        return NULL;
    }
    Lexer lexer = {.compiler = compiler, .rest = compiler->source};
    LIST(CelToken) tokens = {0};
    size_t end = 0;
    for (skip_blanks(&lexer); lexer.rest.length > 0; skip_blanks(&lexer)) {
        CelToken token = {.kind = TOKEN_LITERAL, .offset = offset_of(&lexer)};
        if (!read_token(&lexer, &token))
            return NULL;
        end = offset_of(&lexer);
        token.text = str_slice(compiler->source, token.offset, end);
        LIST_PUSH(scratch, &tokens, token);
    }
    LIST_PUSH(scratch, &tokens, (CelToken){.kind = TOKEN_END, .offset = end});
    return tokens.items;
}
