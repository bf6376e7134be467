/* Many files read a variable and few insist on one, so reads are found in the text, and a file is
 * lexed only for a read that may be a demand. */
#include "check/scan/variables/reads.h"

#include "base/ascii.h"
#include "check/scan/code/failure.h"
#include "check/scan/code/lexer.h"
#include "check/scan/code/reach.h"
#include "formats/dotenv.h"

enum {
    FUEL = 1000 * 1000,
    READ_LIMIT = 2048,
    LINE_REACH = 200,    /* bytes before a read in which its line is looked at */
    FAILURE_REACH = 600, /* and after it, in which a failure may be its own */
};

/* A read is `opener`, the name and, where the opener ends in a bracket, the closing one. */
static const struct {
    Language language;
    const char *opener;
    bool raises; /* while the variable is unset, unless a second argument is given */
    bool assigns;
} forms[] = {
    {LANGUAGE_PYTHON, "environ[", .raises = true},
    {LANGUAGE_PYTHON, "environ.get("},
    {LANGUAGE_PYTHON, "environ.setdefault(", .assigns = true},
    {LANGUAGE_PYTHON, "getenv("},
    {LANGUAGE_JAVASCRIPT, "process.env."},
    {LANGUAGE_JAVASCRIPT, "process.env["},
    {LANGUAGE_JAVASCRIPT, "meta.env."},
    {LANGUAGE_JAVASCRIPT, "Bun.env."},
    {LANGUAGE_JAVASCRIPT, "Deno.env.get("},
    {LANGUAGE_GO, "Getenv("},
    {LANGUAGE_GO, "LookupEnv("},
    {LANGUAGE_GO, "Setenv(", .assigns = true},
    {LANGUAGE_RUST, "env::var("},
    {LANGUAGE_RUST, "env::var_os("},
    {LANGUAGE_RUST, "dotenvy::var("},
    {LANGUAGE_RUST, "env::set_var(", .assigns = true},
    {LANGUAGE_RUBY, "ENV.fetch(", .raises = true},
    {LANGUAGE_RUBY, "ENV["},
};

/* Every opener of a language holds one of these. */
static const char *const needles[LANGUAGE_COUNT][4] = {
    [LANGUAGE_PYTHON] = {"environ", "getenv("},
    [LANGUAGE_JAVASCRIPT] = {".env"},
    [LANGUAGE_GO] = {"etenv(", "pEnv("},
    [LANGUAGE_RUST] = {"::var", "::set_var("},
    [LANGUAGE_RUBY] = {"ENV"},
};

/* What may follow a read. */
static const char fallback_marks[] = ", || ?? or .unwrap_or( .unwrap_or_else( .presence";
static const char test_marks[] = "&& and ? == .present? .is_ok() .ok()";
static const char assignment_marks[] = "= ||= ?\?=";

static const char test_openings[] = "if if( !! Boolean( bool(";
static const char failure_words[] = "throw raise exit Exit abort assert panic Fatal .expect( "
                                    ".unwrap() bail! )? Errorf errors.New";
static const char empty_values[] = "\"\" '' `` None null nil undefined";

typedef struct Site {
    size_t row; /* of `forms` */
    Str name;
    Str before; /* on its line */
    Str after;  /* without the closing bracket and the space that follows */
    bool has_second_argument;
} Site;

typedef struct Examiner {
    Code code; /* without a file until one read needs it */
    Str text;
    ReadingPlace place;
} Examiner;

static bool take_any(Str *text, const char *marks)
{
    for (Str rest = str_from(marks), mark; str_next_word(&rest, &mark);) {
        Str after = str_skip(*text, mark.length);
        bool is_cut = ascii_is_letter(mark.data[mark.length - 1])
                          ? ascii_is_identifier(str_at(after, 0))
                          : str_is(mark, "=") && str_starts_with(after, "=");
        if (str_has_prefix(*text, mark) && !is_cut) {
            *text = str_trim_start(after);
            return true;
        }
    }
    return false;
}

static bool starts_with_any(Str text, const char *marks)
{
    return take_any(&text, marks);
}

static bool parse_site(Str text, size_t start, size_t row, Site *site)
{
    Str rest = str_skip(text, start);
    if (!str_take_prefix(&rest, forms[row].opener))
        return false;
    bool is_call = rest.data && rest.data[-1] != '.';
    if (is_call) {
        rest = str_trim_start(rest);
        if (!str_take_while(&rest, ascii_is_quote).length)
            return false;
    }
    *site = (Site){row, str_take_while(&rest, dotenv_is_conventional_byte)};
    if (!ascii_is_upper(str_at(site->name, 0)) || ascii_is_lower(str_at(rest, 0)) ||
        (is_call && !str_take_while(&rest, ascii_is_quote).length))
        return false;
    rest = str_trim_start(rest);
    site->has_second_argument = is_call && str_starts_with(rest, ",");
    site->after = is_call && !site->has_second_argument ? str_trim_start(str_skip(rest, 1)) : rest;
    Str before = str_slice(text, start > LINE_REACH ? start - LINE_REACH : 0, start);
    site->before = str_skip(before, str_find_last_char(before, '\n') + 1);
    return true;
}

/* The read whose opener holds the needle at `offset`. */
static bool find_site(Language language, Str text, size_t offset, Site *site)
{
    for (size_t row = 0; row < COUNT_OF(forms); row++) {
        size_t length = forms[row].language == language ? strlen(forms[row].opener) : 0;
        for (size_t back = 0; back < length && back <= offset; back++)
            if (text.data[offset - back] == forms[row].opener[0] &&
                parse_site(text, offset - back, row, site))
                return true;
    }
    return false;
}

static bool has_default(const Site *site)
{
    Str after = site->after;
    if (str_starts_with(after, ",") && !site->has_second_argument)
        return false;
    if (forms[site->row].raises)
        return site->has_second_argument || starts_with_any(after, "{ do");
    if (!take_any(&after, fallback_marks) || starts_with_any(after, empty_values))
        return false;
    /* A name could be another variable, or a way to fail. */
    char next = str_at(after, 0);
    return ascii_is_quote(next) || next == '`' || next == '|' || ascii_is_digit(next) ||
           (site->has_second_argument && !str_starts_with(after, "os."));
}

/* Only a test for presence: after one for absence, code often just complains. */
static bool is_tested(const Site *site)
{
    Str before = site->before;
    while (before.length && (ascii_is_name(before.data[before.length - 1])))
        before.length--;
    before = str_trim_end(before);
    if (str_ends_with(before, "not") ||
        (str_ends_with(before, "!") && !str_ends_with(before, "!!")))
        return false;
    Str after = site->after;
    if (take_any(&after, "=== == is"))
        return !starts_with_any(after, empty_values) && !str_starts_with(after, "not");
    if (starts_with_any(after, test_marks) && !starts_with_any(after, "?? ?. ?;"))
        return true;
    if (str_ends_with(before, "if ("))
        return true;
    for (Str rest = str_from(test_openings), opening; str_next_word(&rest, &opening);)
        if (str_has_suffix(before, opening))
            return !starts_with_any(after, ".blank? .nil? .is_err() .is_none()");
    return false;
}

/* TypeScript's `process.env.NAME!`. */
static bool is_asserted(const Site *site)
{
    return forms[site->row].language == LANGUAGE_JAVASCRIPT && str_starts_with(site->after, "!") &&
           !str_starts_with(site->after, "!=");
}

static bool may_be_demand(const Site *site)
{
    return forms[site->row].raises || is_asserted(site) ||
           str_contains_any(site->before, failure_words) ||
           str_contains_any(str_slice(site->after, 0, FAILURE_REACH), failure_words) ||
           str_starts_with(site->after, "?");
}

/* The token that is the name and no more, so none in a comment or inside a longer string. */
static const Token *find_token(Examiner *examiner, Str name)
{
    Code *code = &examiner->code;
    if (!code->file)
        code->file = screen_is_written_by_hand(code->language, examiner->text)
                         ? lex_code(code->arena, code->language, examiner->text)
                         : lex_code(code->arena, code->language, STR_EMPTY);
    if (!code_spend(code, span_inside(code->file)))
        return NULL;
    FOR_EACH_TOKEN (token, span_inside(code->file))
        if (token->text.data == name.data)
            return token;
    return NULL;
}

static Reliance weigh_demand(Examiner *examiner, const Site *site)
{
    Code *code = &examiner->code;
    const Token *token = find_token(examiner, site->name);
    if (!token)
        return RELIANCE_UNKNOWN;
    if (token->kind == TOKEN_STRING && token_parent(token) != code->file)
        token = token_parent(token) - 1;
    /* Python's `environ[NAME] if NAME in environ else other` tests after it reads. */
    bool fails = forms[site->row].raises
                     ? !span_find((Span){token, statement_around(token).end}, "if")
                     : is_asserted(site) || code_weigh_look_up(code, token) == STRENGTH_STRONG;
    if (!fails || code_reach(code, token) != STRENGTH_STRONG)
        return RELIANCE_UNKNOWN;
    Function function = code_function_around(code, token);
    bool is_at_load = !function.body || (function.name && token_is_any(function.name, "main init"));
    if (!is_at_load)
        return RELIANCE_IN_FUNCTION;
    return examiner->place.is_central ? RELIANCE_AT_START : RELIANCE_IN_MODULE;
}

static Reliance weigh(Examiner *examiner, const Site *site)
{
    if (starts_with_any(str_trim_start(site->before), "// # *"))
        return RELIANCE_UNKNOWN;
    if (forms[site->row].assigns || starts_with_any(site->after, assignment_marks))
        return RELIANCE_ASSIGNED;
    if (!examiner->place.is_central && !map_get(examiner->place.listed, site->name))
        return RELIANCE_UNKNOWN;
    if (has_default(site))
        return RELIANCE_DEFAULTED;
    if (!forms[site->row].raises && is_tested(site))
        return RELIANCE_TESTED;
    return may_be_demand(site) ? weigh_demand(examiner, site) : RELIANCE_UNKNOWN;
}

VariableReadList variable_reads_examine(Arena *arena, const SourceText *source, ReadingPlace place)
{
    VariableReadList reads = {0};
    Language language = source->language;
    if (!needles[language][0])
        return reads;
    Examiner examiner = {{arena, language, source->os, NULL, FUEL}, source->text, place};
    size_t offset = 0, counted = 0, seen = 0;
    int line = 1;
    for (; seen < READ_LIMIT; seen++, offset++) {
        size_t gap = screen_find(str_skip(source->text, offset), needles[language]);
        if (gap == STR_NOT_FOUND)
            break;
        offset += gap;
        Site site;
        Reliance reliance = find_site(language, source->text, offset, &site)
                                ? weigh(&examiner, &site)
                                : RELIANCE_UNKNOWN;
        if (!reliance)
            continue;
        line += str_line_at(str_skip(source->text, counted), offset - counted) - 1;
        counted = offset;
        bool takes_blank = forms[site.row].raises || language == LANGUAGE_RUST;
        LIST_PUSH(arena, &reads, (VariableRead){site.name, reliance, takes_blank, .line = line});
    }
    if (seen || place.is_central)
        variable_schema_examine(arena, source, place, &reads);
    return reads;
}
