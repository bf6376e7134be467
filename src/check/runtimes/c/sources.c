#include "check/runtimes/c/sources.h"

#include "base/ascii.h"

enum { START_LIMIT = 16 * 1024, NESTING_LIMIT = 32 };

typedef struct Scanner {
    Build *build;
    Str rest;
    Source at;
    bool is_in_comment;
    Str directive; /* empty at the end */
    Str operand;
} Scanner;

static bool is_of_header(char byte)
{
    return !ascii_is_quote(byte) && byte != '>';
}

static void note_comments(Scanner *scanner, Str line)
{
    if (!scanner->is_in_comment)
        str_cut(line, "//", &line, NULL);
    while (str_cut(line, scanner->is_in_comment ? "*/" : "/*", NULL, &line))
        scanner->is_in_comment = !scanner->is_in_comment;
}

static void advance(Scanner *scanner)
{
    for (Str line; str_next_line(&scanner->rest, &line);) {
        bool is_code = !scanner->is_in_comment;
        scanner->at.line++;
        if (str_take_prefix(&line, "cdef extern from ")) { /* Cython's way to include */
            line = str_skip(line, 1);
            str_take_prefix(&line, "<");
            scanner->directive = STR("include");
            scanner->operand = str_concat(scanner->build->logic.arena, STR("<"), line);
            return;
        }
        note_comments(scanner, line);
        line = str_trim_start(line);
        if (!is_code || !str_take_prefix(&line, "#"))
            continue;
        line = str_trim_start(line);
        scanner->directive = str_take_while(&line, ascii_is_identifier);
        str_cut(line, "/*", &line, NULL);
        str_cut(line, "//", &line, NULL);
        scanner->operand = str_trim(line);
        if (scanner->directive.length)
            return;
    }
    scanner->directive = STR_EMPTY;
}

static Certainty is_defined(const Scanner *scanner, Str macro)
{
    static const char *const macros[] = {
        [OS_LINUX] = "__linux__ __linux",
        [OS_MACOS] = "__APPLE__ __MACH__",
        [OS_WINDOWS] = "_WIN32 WIN32 _WIN64 __WIN32__",
    };
    for (size_t os = 0; os < COUNT_OF(macros); os++)
        if (str_is_one_of(macro, macros[os]))
            return os == (size_t)scanner->build->host->os ? SURELY : SURELY_NOT;
    return str_is_one_of(macro, "__EMSCRIPTEN__ __ANDROID__ __FreeBSD__ __OpenBSD__ __NetBSD__")
               ? SURELY_NOT
               : PERHAPS;
}

static bool is_guard(const Scanner *scanner, Str macro)
{
    Scanner next = *scanner;
    advance(&next);
    return str_is(next.directive, "define") &&
           str_equal(str_take_while(&next.operand, ascii_is_identifier), macro);
}

static bool is_around_macro(char byte)
{
    return byte == '(' || byte == ')' || ascii_is_space(byte);
}

static Certainty branch_is_taken(const Scanner *scanner)
{
    Str rest = scanner->operand;
    if (str_is(scanner->directive, "else"))
        return SURELY;
    if (str_is(rest, "0"))
        return SURELY_NOT;
    bool is_negated = str_ends_with(scanner->directive, "ndef") || str_take_prefix(&rest, "!");
    str_take_prefix(&rest, "defined");
    str_take_while(&rest, is_around_macro);
    Str macro = str_take_while(&rest, ascii_is_identifier);
    str_take_while(&rest, is_around_macro);
    Certainty defined = rest.length ? PERHAPS : is_defined(scanner, macro);
    if (defined == PERHAPS)
        return is_negated && !rest.length && is_guard(scanner, macro) ? SURELY : PERHAPS;
    return (defined == SURELY) != is_negated ? SURELY : SURELY_NOT;
}

static IncludeList shared_with(Build *build, IncludeList includes, IncludeList others)
{
    IncludeList shared = {0};
    FOR_EACH (const Include, include, includes) {
        const Library *row = build_row(build, include->header, LIBRARY_BY_HEADER);
        bool is_shared = false;
        FOR_EACH (const Include, other, others)
            is_shared |= row && row == build_row(build, other->header, LIBRARY_BY_HEADER);
        if (is_shared)
            LIST_PUSH(build->logic.arena, &shared, *include);
    }
    return shared;
}

static IncludeList read_block(Scanner *scanner, int depth);

/* From an #if to its #endif. */
static IncludeList read_branches(Scanner *scanner, int depth)
{
    IncludeList sure = {0};
    bool is_first = true;
    bool is_settled = false;
    do {
        Certainty is_taken = is_settled ? SURELY_NOT : branch_is_taken(scanner);
        IncludeList branch = read_block(scanner, depth + 1);
        if (is_taken == SURELY_NOT)
            continue;
        sure = is_first ? branch : shared_with(scanner->build, sure, branch);
        is_first = false;
        is_settled = is_taken == SURELY;
    } while (str_starts_with(scanner->directive, "el"));
    return is_settled ? sure : (IncludeList){0};
}

/* From after the directive at hand to the one that ends the block. */
static IncludeList read_block(Scanner *scanner, int depth)
{
    Arena *arena = scanner->build->logic.arena;
    IncludeList includes = {0};
    if (depth > NESTING_LIMIT)
        scanner->rest = STR_EMPTY;
    for (advance(scanner); scanner->directive.length; advance(scanner)) {
        Str header = str_skip(scanner->operand, 1);
        char opening = str_at(scanner->operand, 0);
        if (depth && str_is_one_of(scanner->directive, "else elif elifdef elifndef endif"))
            break;
        if (str_is_one_of(scanner->directive, "if ifdef ifndef")) {
            IncludeList inner = read_branches(scanner, depth);
            FOR_EACH (const Include, include, inner)
                LIST_PUSH(arena, &includes, *include);
        } else if (str_is(scanner->directive, "include") && (opening == '<' || opening == '"')) {
            Include include = {str_take_while(&header, is_of_header), opening == '"', scanner->at};
            LIST_PUSH(arena, &includes, include);
        }
    }
    return includes;
}

IncludeList source_includes(Build *build, Str file)
{
    Scanner scanner = {build, reader_start(build->reader, file, START_LIMIT), {file, 0}};
    return read_block(&scanner, 0);
}
