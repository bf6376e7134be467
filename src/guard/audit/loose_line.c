#include "guard/audit/loose_line.h"

#include "base/ascii.h"
#include "guard/audit/word.h"

#define STATEMENT_STARTS                                                                        \
    "alter create grant insert update select delete drop pragma attach declare begin with use " \
    "import from const var"
#define SENTENCE_WORDS "a an and are for in is it of on that the this to was when with"

typedef struct LineReader {
    Str text;
    size_t at;
    TextKind kind;
    char *values; /* of all the words, one after the other */
    size_t *offsets;
    size_t used;
} LineReader;

/* Of the quote that closes the one at `start`, or the text's length. */
static size_t closing_quote(Str text, size_t start)
{
    size_t at = start + 1;
    while (at < text.length && text.data[at] != text.data[start])
        at += text.data[at] == '\\' && text.data[start] == '"' ? 2 : 1;
    return at < text.length ? at : text.length;
}

static bool is_apostrophe(Str text, size_t at)
{
    return text.data[at] == '\'' && at > 0 && ascii_is_letter(text.data[at - 1]) &&
           ascii_is_letter(str_at(text, at + 1));
}

TextKind text_kind(Str text)
{
    text = str_trim_start(text);
    Str rest = text;
    Str first = str_take_while(&rest, ascii_is_letter);
    if (word_is_structure(text) ||
        (ascii_is_space(str_at(rest, 0)) && str_is_one_of_any_case(first, STATEMENT_STARTS)))
        return TEXT_CODE;
    TextKind kind = TEXT_UNKNOWN;
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        char before = at ? text.data[at - 1] : ' ';
        if (ascii_is_quote(byte) && !is_apostrophe(text, at))
            at = closing_quote(text, at);
        else if (byte == '(' && ascii_is_identifier(before) && str_at(text, at + 1) != ')')
            return TEXT_CODE;
        else if (ascii_is_among(byte, "|=>$") ||
                 (byte == '-' && before == ' ' && !ascii_is_space(str_at(text, at + 1))))
            kind = TEXT_SHELL;
    }
    for (Str word; kind == TEXT_UNKNOWN && str_next_word(&text, &word);) {
        if (ascii_is_lower(word.data[0]) && str_is_one_of_any_case(word, SENTENCE_WORDS))
            return TEXT_PROSE;
    }
    return kind;
}

static void take_byte(LineReader *reader)
{
    reader->offsets[reader->used] = reader->at;
    reader->values[reader->used++] = reader->text.data[reader->at++];
}

/* At "(". */
static void take_substitution(LineReader *reader)
{
    Str text = reader->text;
    size_t end = reader->at;
    for (size_t depth = 0; end < text.length; end++) {
        if (ascii_is_quote(text.data[end]) && !is_apostrophe(text, end))
            end = closing_quote(text, end);
        depth += str_at(text, end) == '(';
        if (str_at(text, end) == ')' && --depth == 0)
            break;
    }
    while (reader->at <= end && reader->at < text.length)
        take_byte(reader);
}

static void take_quoted(LineReader *reader, LineWord *word)
{
    Str text = reader->text;
    char quote = text.data[reader->at++];
    if (!word->quote)
        word->quote = quote;
    bool has_escapes = quote == '"' || reader->kind == TEXT_CODE;
    while (reader->at < text.length && text.data[reader->at] != quote) {
        char byte = text.data[reader->at];
        char next = str_at(text, reader->at + 1);
        if (has_escapes && byte == '\\' && (next == quote || ascii_is_among(next, "\\$`")))
            reader->at++;
        take_byte(reader);
        if (byte == '$' && next == '(' && quote == '"' && reader->kind == TEXT_SHELL)
            take_substitution(reader);
    }
    reader->at++;
}

static bool is_separator(const LineReader *reader, char byte)
{
    if (ascii_is_alphanumeric(byte))
        return false;
    if (reader->kind == TEXT_PROSE)
        return ascii_is_space(byte);
    return ascii_is_space(byte) ||
           ascii_is_among(byte, reader->kind == TEXT_CODE ? "(),;=:[]{}<>+|&" : ";&|)<>`");
}

static bool is_at_substitution(const LineReader *reader)
{
    Str rest = str_skip(reader->text, reader->at);
    return reader->kind == TEXT_SHELL && str_starts_with(rest, "<(");
}

static void take_word(LineReader *reader, LineWord *word)
{
    Str text = reader->text;
    size_t start = reader->at;
    size_t first = reader->used;
    bool is_shell = reader->kind == TEXT_SHELL;
    if (is_at_substitution(reader))
        take_byte(reader);
    while (reader->at < text.length && !is_separator(reader, text.data[reader->at])) {
        char byte = text.data[reader->at];
        bool is_quote = ascii_is_quote(byte) || (byte == '`' && reader->kind == TEXT_CODE);
        if (is_quote && reader->kind == TEXT_CODE && reader->at > start)
            break;
        if (is_quote && (reader->at == start || (reader->kind != TEXT_PROSE &&
                                                 closing_quote(text, reader->at) < text.length))) {
            take_quoted(reader, word);
            if (reader->kind == TEXT_CODE)
                break;
        } else if (byte == '(' && is_shell) {
            take_substitution(reader);
        } else {
            reader->at += byte == '\\' && reader->at + 1 < text.length &&
                          !ascii_is_alphanumeric(text.data[reader->at + 1]);
            take_byte(reader);
        }
    }
    word->value = (Str){reader->values + first, reader->used - first};
    word->offsets = reader->offsets + first;
}

/* Passes what stands between two words of a shell line. False at a word. */
static bool skip_operator(LineReader *reader, LineWord *last, LineWord *next)
{
    Str rest = str_skip(reader->text, reader->at);
    char byte = rest.data[0];
    size_t length = 1;
    bool is_brace =
        ascii_is_among(byte, "{}") && (rest.length == 1 || is_separator(reader, rest.data[1]));
    if (is_at_substitution(reader))
        return false;
    if (byte == '\\' && str_at(rest, 1) == '\n') {
        length = 2;
    } else if (byte == '<' || byte == '>') {
        while (ascii_is_among(str_at(rest, length), "<>&"))
            length++;
        next->is_input = str_starts_with(rest, "<<<");
        next->is_file = !next->is_input;
    } else if (is_brace || (byte == '(' && last->end) || ascii_is_among(byte, ";&|)`\n")) {
        length += byte == '|' && str_at(rest, 1) == '|';
        if (byte == '|' && length == 1)
            last->end = '|';
        else if (!last->end)
            last->end = ';';
        if (is_brace || ascii_is_among(byte, "()`"))
            next->is_in_group = byte == '`' ? !next->is_in_group : ascii_is_among(byte, "({");
    } else if (!ascii_is_space(byte)) {
        return false;
    }
    reader->at += length;
    return true;
}

static bool skip_punctuation(LineReader *reader, LineWord *last, LineWord *next)
{
    char byte = reader->text.data[reader->at];
    if (!is_separator(reader, byte))
        return false;
    if (!ascii_is_space(byte)) {
        next->before = byte;
        if (!last->after)
            last->after = byte;
    }
    reader->at++;
    return true;
}

LineWords loose_line_read(Arena *arena, Str text, TextKind kind)
{
    LineReader reader = {text, 0, kind, ARENA_ARRAY(arena, char, text.length),
                         ARENA_ARRAY(arena, size_t, text.length)};
    LineWords words = {0};
    LineWord none = {.end = ';'};
    LineWord next = {0};
    while (reader.at < text.length) {
        LineWord *last = words.count ? &words.items[words.count - 1] : &none;
        if (kind == TEXT_SHELL ? skip_operator(&reader, last, &next)
                               : skip_punctuation(&reader, last, &next))
            continue;
        next.is_file &= !is_at_substitution(&reader);
        take_word(&reader, &next);
        LIST_PUSH(arena, &words, next);
        next = (LineWord){.is_in_group = next.is_in_group};
    }
    return words;
}

void loose_line_mark(Str text, LineWords words, bool *hidden)
{
    FOR_EACH (const LineWord, word, words) {
        for (size_t i = 0; word->hidden && i < word->value.length; i++) {
            size_t at = word->offsets[i];
            if (!word->hidden[i])
                continue;
            hidden[at] = true;
            if (at && text.data[at - 1] == '\\' && (!i || word->offsets[i - 1] != at - 1))
                hidden[at - 1] = true;
        }
    }
}
