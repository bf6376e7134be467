#include "check/runtimes/go/source.h"

#include "base/ascii.h"

typedef struct Scanner {
    Str rest;
    int line;
    Str token;    /* a word, a string with its quotes, or a symbol; empty at the end */
    Str comments; /* that lead up to the token, with no blank line between */
    int comments_line;
} Scanner;

static Str advance(Scanner *scanner, size_t length)
{
    Str taken = str_slice(scanner->rest, 0, length);
    scanner->line += str_line_at(taken, taken.length) - 1;
    scanner->rest = str_skip(scanner->rest, length);
    return taken;
}

static size_t comment_length(Str text)
{
    if (str_starts_with(text, "//"))
        return str_find_char(text, '\n');
    return str_starts_with(text, "/*") ? str_length_through(text, 2, "*/") : 0;
}

static size_t token_length(Str text)
{
    char first = str_at(text, 0);
    size_t length = 1;
    if (first == '`')
        return str_length_through(text, 1, "`");
    while (ascii_is_quote(first) && length < text.length && text.data[length] != first)
        length += text.data[length] == '\\' ? 2 : 1;
    while (ascii_is_identifier(first) && ascii_is_identifier(str_at(text, length)))
        length++;
    return length + ascii_is_quote(first);
}

static bool next(Scanner *scanner)
{
    scanner->comments = STR_EMPTY;
    for (;;) {
        int line = scanner->line;
        advance(scanner, scanner->rest.length - str_trim_start(scanner->rest).length);
        if (scanner->line > line + 1)
            scanner->comments = STR_EMPTY;
        line = scanner->line;
        Str comment = advance(scanner, comment_length(scanner->rest));
        if (!comment.length)
            break;
        if (!scanner->comments.length) {
            scanner->comments = comment;
            scanner->comments_line = line;
        }
        scanner->comments.length = (size_t)(comment.data - scanner->comments.data) + comment.length;
    }
    scanner->token = advance(scanner, token_length(scanner->rest));
    return scanner->token.length;
}

static void read_constraints(Arena *arena, Str text, GoHeader *header)
{
    for (size_t length; (length = comment_length(text = str_trim_start(text)));) {
        Str comment = str_trim_end(str_slice(text, 0, length));
        if (str_take_prefix(&comment, "//go:build"))
            header->expression = comment;
        else if (str_take_prefix(&comment, "// +build ") || str_take_prefix(&comment, "//+build "))
            LIST_PUSH(arena, &header->options, comment);
        text = str_skip(text, length);
    }
}

static void read_imports(Arena *arena, Scanner *scanner, GoHeader *header)
{
    Scanner keyword = *scanner;
    bool is_group = false;
    while (next(scanner) && !str_is(scanner->token, ")")) {
        Str token = scanner->token;
        is_group |= str_is(token, "(");
        if (token.data[0] != '"' && token.data[0] != '`')
            continue;
        const Scanner *above = scanner->comments.length ? scanner : &keyword;
        GoImport import = {str_slice(token, 1, token.length - 1), scanner->line};
        if (str_is(import.path, "C")) {
            import.preamble = above->comments;
            import.preamble_line = above->comments_line;
        }
        LIST_PUSH(arena, &header->imports, import);
        if (!is_group)
            return;
    }
}

GoHeader go_header(Arena *arena, Str text)
{
    GoHeader header = {0};
    str_take_prefix(&text, "\xEF\xBB\xBF");
    read_constraints(arena, text, &header);
    Scanner scanner = {text, 1};
    if (next(&scanner) && str_is(scanner.token, "package") && next(&scanner))
        header.package = scanner.token;
    while (header.package.length && next(&scanner) && str_is_one_of(scanner.token, "import ;"))
        if (!str_is(scanner.token, ";"))
            read_imports(arena, &scanner, &header);
    header.is_whole = scanner.rest.length > 0;
    return header;
}

/* It relies on the layout that gofmt gives. */
void go_add_declared(Arena *arena, Str text, Map *names)
{
    bool is_in_group = false;
    for (Str line, keyword; str_next_line(&text, &line);) {
        if (!is_in_group || !str_take_prefix(&line, "\t")) {
            is_in_group &= str_at(line, 0) != ')';
            if (!str_cut(line, " ", &keyword, &line) ||
                !str_is_one_of(keyword, "func type const var"))
                continue;
            is_in_group = str_is(line, "(");
        }
        Str name = str_take_while(&line, ascii_is_identifier);
        if (name.length && !str_is_one_of(name, "_ init"))
            *map_slot(arena, names, name) = names;
    }
}

bool go_uses_any(Str text, Str package, const Map *names)
{
    Str before[2] = {0};
    for (Scanner scanner = {text}; next(&scanner);) {
        Str qualifier = str_is(before[1], ".") ? before[0] : STR_EMPTY;
        if (str_equal(qualifier, package) && map_get(names, scanner.token))
            return true;
        before[0] = before[1];
        before[1] = scanner.token;
    }
    return false;
}
