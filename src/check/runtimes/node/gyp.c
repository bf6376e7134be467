#include "check/runtimes/node/gyp.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "formats/scanner.h"

static void advance(Scanner *scanner)
{
    if (scanner->text.data[scanner->offset++] != '\n')
        return;
    scanner->line++;
    scanner->line_start = scanner->offset;
}

/* The next byte that is neither white space nor in a comment. */
static char peek(Scanner *scanner)
{
    for (bool is_comment = false; !scanner_at_end(scanner); advance(scanner)) {
        char byte = scanner_peek(scanner);
        is_comment = byte == '#' || (is_comment && byte != '\n');
        if (!is_comment && !ascii_is_space(byte) && byte != '\\')
            return byte;
    }
    return '\0';
}

static bool take(Scanner *scanner, char byte)
{
    peek(scanner);
    return scanner_take(scanner, byte);
}

/* Strings that follow each other are one. */
static bool read_string(Scanner *scanner, Str *text)
{
    Buffer joined = {.arena = scanner->arena};
    while (ascii_is_quote(peek(scanner))) {
        char mark = scanner_peek(scanner);
        const char triple[] = {mark, mark, mark, '\0'};
        const char *quote = str_starts_with(scanner_rest(scanner), triple) ? triple : triple + 2;
        scanner_take_text(scanner, quote);
        for (bool is_escaped = false; is_escaped || !scanner_take_text(scanner, quote);) {
            char byte = scanner_peek(scanner);
            if (scanner_at_end(scanner) || (byte == '\n' && !is_escaped && quote != triple))
                return scanner_fail(scanner, "a string is not closed on this line");
            is_escaped = byte == '\r' ? is_escaped : byte == '\\' && !is_escaped;
            buffer_add_char(&joined, byte);
            advance(scanner);
        }
    }
    *text = buffer_text(&joined);
    return true;
}

static Value *read_value(Scanner *scanner, int depth);

static bool read_members(Scanner *scanner, Value *container, char closer, int depth)
{
    while (!take(scanner, closer)) {
        Member member = {.line = scanner->line, .value = read_value(scanner, depth)};
        if (member.value && container->type == VALUE_OBJECT) {
            member.key = member.value->text;
            if (!take(scanner, ':'))
                return scanner_fail_expected(scanner, "':'");
            member.value = read_value(scanner, depth);
        }
        if (!member.value)
            return false;
        LIST_PUSH(scanner->arena, &container->members, member);
        if (!take(scanner, ',') && peek(scanner) != closer)
            return scanner_fail_expected(scanner, "',' or a closing bracket");
    }
    return true;
}

static Value *read_value(Scanner *scanner, int depth)
{
    char first = peek(scanner);
    Value *value = scanner_new_value(scanner, VALUE_STRING);
    if (ascii_is_quote(first))
        return read_string(scanner, &value->text) ? value : NULL;
    if (first != '{' && first != '[' && first != '(') {
        value->type = VALUE_INTEGER;
        value->text = scanner_take_while(scanner, ascii_is_name);
        return value->text.length || scanner_fail_expected(scanner, "a value") ? value : NULL;
    }
    if (depth == GYP_DEPTH_LIMIT) {
        scanner_fail(scanner, "is nested too deeply");
        fail_as(scanner->error, ERROR_CODE_PAST_LIMIT);
        return NULL;
    }
    scanner->offset++;
    value->type = first == '{' ? VALUE_OBJECT : VALUE_ARRAY;
    return read_members(scanner, value, strchr("{}[]()", first)[1], depth + 1) ? value : NULL;
}

const Value *gyp_parse(Arena *arena, Str text, Error *error)
{
    Scanner scanner = scanner_start(arena, text, error);
    const Value *value = read_value(&scanner, 0);
    return value && (!peek(&scanner) || scanner_fail(&scanner, "text after the end")) ? value
                                                                                      : NULL;
}
