#include "check/runtimes/c/cmake/syntax.h"

#include "base/ascii.h"
#include "formats/scanner.h"

static void advance(Scanner *scanner)
{
    if (!scanner_take(scanner, '\n') && !scanner_at_end(scanner))
        scanner->offset++;
}

/* Takes [[text]] or [=[text]=], if that comes next and ends. */
static bool take_brackets(Scanner *scanner, Str *inside)
{
    Str rest = scanner_rest(scanner);
    if (!str_take_prefix(&rest, "["))
        return false;
    size_t level = 0;
    while (str_take_prefix(&rest, "="))
        level++;
    if (!str_take_prefix(&rest, "["))
        return false;
    Str equals = str_slice(scanner->text, scanner->offset + 1, scanner->offset + 1 + level);
    size_t length = str_find(rest, str_format(scanner->arena, "]%.*s]", STR_ARG(equals)));
    *inside = str_slice(rest, 0, length);
    size_t end = scanner->offset + inside->length + 2 * (level + 2);
    while (scanner->offset < end && !scanner_at_end(scanner))
        advance(scanner);
    return true;
}

static void skip_spaces_and_comments(Scanner *scanner)
{
    for (Str comment;;) {
        if (ascii_is_space(scanner_peek(scanner)))
            advance(scanner);
        else if (!scanner_take(scanner, '#'))
            return;
        else if (!take_brackets(scanner, &comment))
            while (!scanner_at_end(scanner) && scanner_peek(scanner) != '\n')
                advance(scanner);
    }
}

static void skip_to_closing_quote(Scanner *scanner)
{
    while (!scanner_at_end(scanner) && scanner_peek(scanner) != '"') {
        scanner_take(scanner, '\\');
        advance(scanner);
    }
}

static CMakeArgument read_argument(Scanner *scanner)
{
    CMakeArgument argument = {.quoting = QUOTING_BRACKETS};
    if (take_brackets(scanner, &argument.text))
        return argument;
    size_t start = scanner->offset;
    if (scanner_take(scanner, '"')) {
        skip_to_closing_quote(scanner);
        argument = (CMakeArgument){scanner_since(scanner, start + 1), QUOTING_QUOTES};
        advance(scanner);
        return argument;
    }
    if (scanner_take(scanner, '(') || scanner_take(scanner, ')'))
        return (CMakeArgument){scanner_since(scanner, start)};
    for (char byte; !scanner_at_end(scanner); advance(scanner)) {
        byte = scanner_peek(scanner);
        if (ascii_is_space(byte) || byte == '(' || byte == ')' || byte == '#')
            break;
        if (scanner_take(scanner, '"'))
            skip_to_closing_quote(scanner);
        else
            scanner_take(scanner, '\\');
    }
    return (CMakeArgument){scanner_since(scanner, start)};
}

static bool read_command(Scanner *scanner, CMakeCommand *command)
{
    Str name = scanner_take_while(scanner, ascii_is_identifier);
    *command = (CMakeCommand){str_lower(scanner->arena, name), scanner->line};
    if (!name.length)
        return scanner_fail_expected(scanner, "a command");
    scanner_take_while(scanner, ascii_is_blank);
    if (!scanner_take(scanner, '('))
        return scanner_fail_expected(scanner, "'('");
    for (size_t depth = 1;;) {
        skip_spaces_and_comments(scanner);
        if (scanner_at_end(scanner))
            return fail_at(scanner->arena, scanner->error, command->line, 0,
                           "the command's ')' is missing");
        depth += scanner_peek(scanner) == '(';
        if (scanner_peek(scanner) == ')' && !--depth)
            return scanner_take(scanner, ')');
        LIST_PUSH(scanner->arena, &command->arguments, read_argument(scanner));
    }
}

static bool link_blocks(Arena *arena, CMakeScript script, Error *error)
{
    static const char blocks[] = "if foreach while function macro";
    LIST(CMakeCommand *) open = {0};
    FOR_EACH (CMakeCommand, command, script) {
        Str ended = command->name;
        bool is_branch = str_is_one_of(ended, "elseif else");
        if (is_branch || (str_take_prefix(&ended, "end") && str_is_one_of(ended, blocks))) {
            Str started = open.count ? open.items[open.count - 1]->name : STR_EMPTY;
            if (str_starts_with(started, "else"))
                started = STR("if");
            if (!str_equal(started, is_branch ? STR("if") : ended))
                return fail_at(arena, error, command->line, 0, "%s() ends no block of its kind",
                               command->name.data);
            open.items[--open.count]->next = (size_t)(command - script.items);
        }
        if (is_branch || str_is_one_of(command->name, blocks))
            LIST_PUSH(arena, &open, command);
    }
    return !open.count || fail_at(arena, error, open.items[0]->line, 0, "%s() is never ended",
                                  open.items[0]->name.data);
}

bool cmake_parse(Arena *arena, Str text, CMakeScript *script, Error *error)
{
    Scanner scanner = scanner_start(arena, text, error);
    *script = (CMakeScript){0};
    for (skip_spaces_and_comments(&scanner); !scanner_at_end(&scanner);) {
        CMakeCommand command;
        if (!read_command(&scanner, &command))
            return false;
        LIST_PUSH(arena, script, command);
        skip_spaces_and_comments(&scanner);
    }
    return link_blocks(arena, *script, error);
}
