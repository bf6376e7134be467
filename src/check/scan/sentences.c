#include "check/scan/sentences.h"

#include "base/ascii.h"

enum { HEADING_LEVELS = 6, WORD_LIMIT = 120, CODE_INDENT = 4 };

typedef struct TextReader {
    Arena *arena;
    void (*visit)(const Sentence *, void *);
    void *context;
    Sentence sentence;
    Str headings[HEADING_LEVELS];
    bool has_title;
    Str closer; /* of the code block or comment being skipped */
    int line;
} TextReader;

static void end_sentence(TextReader *reader)
{
    if (reader->sentence.words.count)
        reader->visit(&reader->sentence, reader->context);
    reader->sentence.words.count = 0;
    reader->sentence.starts_item = false;
}

static void add_word(TextReader *reader, Str text, bool is_marked)
{
    if (text.length && reader->sentence.words.count < WORD_LIMIT)
        LIST_PUSH(reader->arena, &reader->sentence.words, (Word){text, reader->line, is_marked});
}

static Str take_word(Str *text)
{
    size_t length = 1;
    for (char byte; (byte = str_at(*text, length)); length++) {
        bool joins = strchr("-.'_/+:", byte) && (ascii_is_alphanumeric(str_at(*text, length + 1)) ||
                                                 str_at(*text, length + 1) == '/');
        if (!ascii_is_alphanumeric(byte) && !joins)
            break;
    }
    Str word = str_slice(*text, 0, length);
    *text = str_skip(*text, length);
    return word;
}

static void read_words(TextReader *reader, Str text)
{
    bool is_marked = false;
    while (text.length) {
        char byte = text.data[0];
        if (ascii_is_alphanumeric(byte)) {
            add_word(reader, take_word(&text), is_marked);
            continue;
        }
        Str mark = str_slice(text, 0, 1);
        text = str_skip(text, 1);
        if (byte == '`' || byte == '[') {
            is_marked = byte == '[' || !is_marked;
            str_take_prefix(&text, byte == '`' ? "`" : "");
        } else if (byte == ']') {
            is_marked = false;
            if (str_at(text, 0) == '(' || str_at(text, 0) == '[')
                str_cut(text, text.data[0] == '(' ? ")" : "]", NULL, &text);
        } else if (byte == '<' && ascii_is_letter(str_at(text, 0))) {
            str_cut(text, ">", NULL, &text);
        } else if (byte == ',' || byte == '(') {
            add_word(reader, mark, false);
        } else if (ascii_is_among(byte, ".!?;") && !is_marked && str_at(text, 0) <= ' ') {
            end_sentence(reader);
        }
    }
}

static void add_heading(TextReader *reader, size_t level, Str text)
{
    end_sentence(reader);
    reader->sentence.introduction = STR_EMPTY;
    reader->sentence.headings.count = 0;
    for (size_t i = 0; i < HEADING_LEVELS; i++) {
        if (i + 1 >= level)
            reader->headings[i] = i + 1 == level && (reader->has_title || i) ? text : STR_EMPTY;
        if (reader->headings[i].length)
            LIST_PUSH(reader->arena, &reader->sentence.headings, reader->headings[i]);
    }
    reader->has_title = true;
}

static bool is_hash(char byte)
{
    return byte == '#';
}

static bool is_underline(Str line)
{
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] != line.data[0])
            return false;
    return line.length >= 3 && ascii_is_among(line.data[0], "=-~^");
}

static bool take_bullet(Str *line)
{
    Str rest = *line;
    bool is_numbered = str_take_while(&rest, ascii_is_digit).length;
    if (!ascii_is_among(str_at(rest, 0), is_numbered ? ".)" : "-*+") || str_at(rest, 1) != ' ')
        return false;
    *line = str_skip(rest, 2);
    return true;
}

static bool skip_block(TextReader *reader, Str line)
{
    static const char *const blocks[][2] = {{"```", "```"}, {"~~~ ", "~~~"}, {"<!--", "-->"}};
    for (size_t i = 0; i < COUNT_OF(blocks) && !reader->closer.length; i++)
        if (str_take_prefix(&line, blocks[i][0]))
            reader->closer = str_from(blocks[i][1]);
    if (!reader->closer.length)
        return false;
    if (str_find(line, reader->closer) != STR_NOT_FOUND)
        reader->closer = STR_EMPTY;
    return true;
}

static void read_line(TextReader *reader, Str raw, Str next)
{
    Str line = str_trim(raw);
    Str heading = line;
    size_t level = str_take_while(&heading, is_hash).length;
    bool is_indented =
        raw.length - str_trim_start(raw).length >= CODE_INDENT || str_at(raw, 0) == '\t';
    if (skip_block(reader, line) || !line.length || line.data[0] == '|' || is_underline(line)) {
        end_sentence(reader);
    } else if (!is_indented && (level || is_underline(next))) {
        add_heading(reader, level ? level : next.data[0] == '=' ? 1 : 2, str_trim(heading));
    } else if (take_bullet(&line)) {
        end_sentence(reader);
        reader->sentence.starts_item = !is_indented;
        read_words(reader, line);
    } else if (!is_indented || reader->sentence.words.count) {
        if (!reader->sentence.starts_item)
            reader->sentence.introduction = line;
        read_words(reader, line);
    }
}

void sentences_read(Arena *arena, Str text, void (*visit)(const Sentence *, void *), void *context)
{
    TextReader reader = {arena, visit, context};
    for (Str line; str_next_line(&text, &line);) {
        reader.line++;
        read_line(&reader, line, str_trim_end(str_slice(text, 0, str_find_char(text, '\n'))));
    }
    end_sentence(&reader);
}
