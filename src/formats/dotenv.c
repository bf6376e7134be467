#include "formats/dotenv.h"

#include "base/ascii.h"

/* Encoders wrap base64 at 60 columns or more. */
enum { WRAPPED_LINE_LENGTH = 60 };

/* How likely the next line is to go on with the value before it. */
typedef enum Continuation {
    CONTINUES_NONE,
    CONTINUES_ODD_KEYS,  /* after a stray line or a line of base64: only well-formed names are keys
                          */
    CONTINUES_NEXT_LINE, /* after a backslash */
    CONTINUES_BRACKET,   /* until the bracket that opened the value is closed */
    CONTINUES_ARMOR,     /* until "-----END" */
    CONTINUES_FOREVER,   /* after a quote that is never closed */
} Continuation;

typedef struct Parser {
    Str text;
    Str rest;
    int line;
    Str heading;
    size_t position;
    Continuation continuation;
    int open_brackets;
    int value_line; /* where the value that raised the doubt starts */
    bool has_malformed_value;
    bool is_in_script; /* more may follow a value on its line */
    Dotenv result;
} Parser;

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'' || byte == '`';
}

bool dotenv_is_conventional_byte(char byte)
{
    return ascii_is_identifier(byte) && !ascii_is_lower(byte);
}

bool dotenv_name_has_word(Str name, const char *words)
{
    for (Str word; str_next_field(&name, '_', &word);)
        if (word.length && str_is_one_of(word, words))
            return true;
    return false;
}

static bool is_base64_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '+' || byte == '/' || byte == '-';
}

static bool is_cross(char byte)
{
    return byte == 'x';
}

static bool is_inside_line(char byte)
{
    return byte != '\n' && byte != '\r';
}

Str dotenv_take_line(Str *rest)
{
    Str line = str_take_while(rest, is_inside_line);
    str_take_prefix(rest, "\r");
    str_take_prefix(rest, "\n");
    return line;
}

/* Takes `KEY=`, `export KEY =` or `KEY: ` from the start of a line. */
static bool take_key(Str *line, Str *key)
{
    Str rest = *line;
    *key = str_take_while(&rest, ascii_is_name);
    if (str_take_while(&rest, ascii_is_blank).length && str_is(*key, "export") &&
        ascii_is_name(str_at(rest, 0))) {
        *key = str_take_while(&rest, ascii_is_name);
        str_take_while(&rest, ascii_is_blank);
    }
    if (!key->length || !(str_take_prefix(&rest, "=") || str_take_prefix(&rest, ": ")))
        return false;
    *line = rest;
    return true;
}

static size_t find_closing_quote(Str text, bool honours_escapes)
{
    for (size_t index = 1; index < text.length; index++) {
        if (text.data[index] == '\\' && honours_escapes)
            index++;
        else if (text.data[index] == text.data[0])
            return index;
    }
    return STR_NOT_FOUND;
}

/* `text` runs from the opening quote to the end of the file. */
static bool take_quoted(Parser *parser, Str text, bool honours_escapes, DotenvEntry *entry)
{
    size_t end = find_closing_quote(text, honours_escapes);
    if (end == STR_NOT_FOUND)
        return false;
    Str rest = str_skip(text, end + 1);
    bool ends_word = ascii_is_blank(str_at(rest, 0)) || str_at(rest, 0) == ';';
    Str tail = str_trim(dotenv_take_line(&rest));
    if (tail.length && tail.data[0] != '#' && !(parser->is_in_script && ends_word))
        return false;

    entry->value = str_slice(text, 1, end);
    entry->comment = tail;
    entry->is_quoted = true;
    entry->is_literal = text.data[0] == '\'';
    for (Str lines = str_slice(text, 0, end + 1); dotenv_take_line(&lines), lines.length;)
        parser->line++;
    parser->rest = rest;
    return true;
}

static void take_unquoted(Str text, DotenvEntry *entry)
{
    size_t end = 0;
    while (end < text.length &&
           !(text.data[end] == '#' && end && ascii_is_blank(text.data[end - 1])))
        end++;
    entry->value = str_trim(str_slice(text, 0, end));
    entry->comment = str_skip(text, end);
}

static int count_open_brackets(Str text)
{
    int open = 0;
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.data[index];
        open += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    }
    return open;
}

static bool ends_in_continuation(Str text)
{
    bool is_windows_path = str_contains(text, ":\\");
    return str_ends_with(text, "\\") && !is_windows_path;
}

static Continuation continuation_after(Parser *parser, Str value)
{
    parser->value_line = parser->line;
    parser->open_brackets = count_open_brackets(value);
    if (str_contains(value, "-----BEGIN") && !str_contains(value, "-----END"))
        return CONTINUES_ARMOR;
    if (parser->open_brackets > 0 && (value.data[0] == '{' || value.data[0] == '['))
        return CONTINUES_BRACKET;
    if (ends_in_continuation(value))
        return CONTINUES_NEXT_LINE;
    if (value.length >= WRAPPED_LINE_LENGTH && str_has_only(value, is_base64_byte))
        return CONTINUES_ODD_KEYS;
    return CONTINUES_NONE;
}

/* `text` is the rest of the line. */
static Continuation take_value(Parser *parser, Str text, DotenvEntry *entry)
{
    Str start = str_trim_start(text);
    bool is_quoted = is_quote(str_at(start, 0));
    if (is_quoted) {
        Str remainder = str_skip(parser->text, (size_t)(start.data - parser->text.data));
        if (take_quoted(parser, remainder, true, entry) ||
            take_quoted(parser, remainder, false, entry))
            return CONTINUES_NONE;
    }
    take_unquoted(text, entry);
    if (!is_quoted)
        return continuation_after(parser, entry->value);

    if (find_closing_quote(start, true) != STR_NOT_FOUND)
        return CONTINUES_NONE;
    parser->value_line = entry->line;
    return CONTINUES_FOREVER;
}

/* Whether the entry could just as well be the last line of some base64, padding and all. */
static bool is_odd(const DotenvEntry *entry)
{
    return !str_has_only(entry->key, dotenv_is_conventional_byte) ||
           (!entry->value.length && !str_contains(entry->key, "_"));
}

/* Moves a doubt past one more line. */
static void follow_continuation(Parser *parser, Str line)
{
    if (parser->continuation == CONTINUES_BRACKET)
        parser->open_brackets += count_open_brackets(line);
    if ((parser->continuation == CONTINUES_BRACKET && parser->open_brackets <= 0) ||
        (parser->continuation == CONTINUES_ARMOR && str_contains(line, "-----END")) ||
        (parser->continuation == CONTINUES_NEXT_LINE && !ends_in_continuation(line)))
        parser->continuation = CONTINUES_NONE;
}

/* Inside a malformed value each line stands alone, and none can open a value of its own. */
static void take_doubtful_value(Str text, DotenvEntry *entry)
{
    take_unquoted(text, entry);
    Str value = entry->value;
    if (is_quote(str_at(value, 0)) && find_closing_quote(value, true) == value.length - 1)
        entry->value = str_slice(value, 1, value.length - 1);
    entry->is_doubtful = true;
}

static void read_entry(Arena *arena, Parser *parser, Str key, Str text)
{
    DotenvEntry entry = {.key = key,
                         .line = parser->line,
                         .heading = parser->heading,
                         .position = parser->position++};
    if (parser->continuation > CONTINUES_ODD_KEYS) {
        take_doubtful_value(text, &entry);
    } else {
        Continuation next = take_value(parser, text, &entry);
        bool is_padding = str_is(text, "=");
        entry.is_doubtful =
            is_padding || (parser->continuation == CONTINUES_ODD_KEYS && is_odd(&entry));
        parser->continuation = next;
        parser->has_malformed_value |= next > CONTINUES_ODD_KEYS;
    }
    entry.last_line = parser->line;
    LIST_PUSH(arena, &parser->result.entries, entry);
}

static void read_comment(Parser *parser, Str line)
{
    if (parser->heading.length && !parser->position)
        parser->heading.length = (size_t)(line.data + line.length - parser->heading.data);
    else
        parser->heading = line;
    parser->position = 0;
}

static void read_line(Arena *arena, Parser *parser)
{
    Str line = str_trim_start(dotenv_take_line(&parser->rest));
    parser->line++;
    bool is_inside_value = parser->continuation > CONTINUES_ODD_KEYS;
    Str text = line;
    Str key = STR_EMPTY;
    if (take_key(&text, &key)) {
        read_entry(arena, parser, key, text);
    } else if (!line.length || line.data[0] == '#') {
        if (line.length)
            read_comment(parser, line);
        else
            parser->heading = STR_EMPTY;
        parser->continuation = is_inside_value ? parser->continuation : CONTINUES_NONE;
    } else if (!is_inside_value && parser->result.entries.count) {
        parser->continuation = CONTINUES_ODD_KEYS;
    }
    if (is_inside_value)
        follow_continuation(parser, str_trim_end(line));
}

static bool has_lone_return(Str text)
{
    while (str_cut(text, "\r", NULL, &text))
        if (!str_starts_with(text, "\n"))
            return true;
    return false;
}

Dotenv dotenv_parse(Arena *arena, Str text)
{
    Parser parser = {.rest = text, .text = text};
    while (parser.rest.length)
        read_line(arena, &parser);

    Dotenv *result = &parser.result;
    if (parser.continuation > CONTINUES_NEXT_LINE) {
        result->fault_line = parser.value_line;
        result->fault = parser.continuation == CONTINUES_FOREVER
                            ? "a quote is opened and never closed"
                            : "a value is opened and never closed";
    }
    result->is_plain = !parser.has_malformed_value && !has_lone_return(text);
    FOR_EACH (DotenvEntry, entry, result->entries)
        *map_slot(arena, &result->by_key, entry->key) = entry;
    return *result;
}

bool dotenv_parse_value(Str text, DotenvEntry *entry)
{
    Parser parser = {.rest = text, .text = text, .is_in_script = true};
    Continuation next = take_value(&parser, dotenv_take_line(&parser.rest), entry);
    if (next != CONTINUES_ODD_KEYS)
        return next == CONTINUES_NONE && (entry->is_quoted || !is_quote(str_at(entry->value, 0)));
    Str line = dotenv_take_line(&parser.rest);
    Str word = str_take_while(&line, is_base64_byte);
    return str_has_only(word, dotenv_is_conventional_byte) ||
           (line.length && !str_is_one_of(line, "= =="));
}

void dotenv_end_values_at_hash(Dotenv *dotenv)
{
    FOR_EACH (DotenvEntry, entry, dotenv->entries)
        if (!entry->is_quoted && !entry->is_doubtful && str_contains(entry->value, "#"))
            str_cut(entry->value, "#", &entry->value, &entry->comment);
}

const DotenvEntry *dotenv_find(const Dotenv *dotenv, Str key)
{
    return map_get(&dotenv->by_key, key);
}

bool dotenv_is_template(Str name)
{
    for (Str word; str_next_run(&name, ascii_is_alphanumeric, &word);) {
        if (str_is_one_of(word, DOTENV_TEMPLATE_WORDS))
            return true;
    }
    return false;
}

bool dotenv_may_hold_secrets(Str name)
{
    str_take_prefix(&name, "#"); /* Emacs saves .env as #.env# */
    return (str_starts_with(name, ".env") || str_ends_with(name, ".env") ||
            str_is(name, ".flaskenv") || str_starts_with(name, ".dev.vars")) &&
           !dotenv_is_template(name);
}

bool dotenv_has_generated_text(Str text)
{
    enum { SHORTEST_GENERATED = 20, SHORTEST_WITH_DIGITS = 12 };
    for (Str word; str_next_run(&text, ascii_is_alphanumeric, &word);) {
        Str rest = word;
        str_take_while(&rest, ascii_is_letter);
        if (word.length >= (rest.length ? SHORTEST_WITH_DIGITS : SHORTEST_GENERATED) &&
            !str_has_only(word, is_cross))
            return true;
    }
    return false;
}
