/* Taking the text of configure.ac apart. */
#include "check/runtimes/c/autoconf/autoconf.h"

#include "base/ascii.h"
#include "base/buffer.h"

void code_skip(Code *code, size_t count)
{
    for (size_t i = 0; i < count; i++)
        code->source.line += str_at(code->text, i) == '\n';
    code->text = str_skip(code->text, count);
}

Str code_peek_name(const Code *code)
{
    Str rest = code->text;
    return str_take_while(&rest, ascii_is_identifier);
}

void code_skip_blanks(Code *code, bool crosses_lines)
{
    for (;;) {
        char byte = str_at(code->text, 0);
        bool is_dnl = str_is(code_peek_name(code), "dnl");
        if (byte == '#' || is_dnl)
            code_skip(code, str_slice(code->text, 0, str_find_char(code->text, '\n')).length);
        else if (byte == '\\' && ascii_is_space(str_at(code->text, 1)))
            code_skip(code, str_at(code->text, 1) == '\r' ? 3 : 2);
        else if (ascii_is_space(byte) && (crosses_lines || byte != '\n'))
            code_skip(code, 1);
        else
            return;
    }
}

/* "[a] [b]" as "a b". Anything else between the pieces leaves the text as it is. */
static Str join_quoted_pieces(Arena *arena, Str text)
{
    Buffer joined = {.arena = arena};
    int depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (!depth && byte != '[' && !ascii_is_space(byte))
            return text;
        bool is_outer = byte == '[' ? depth++ == 0 : byte == ']' && --depth == 0;
        if (!is_outer)
            buffer_add_char(&joined, byte);
    }
    return buffer_text(&joined);
}

static Code unquote(Arena *arena, Code code)
{
    for (code_skip_blanks(&code, true); ascii_is_space(str_at(code.text, code.text.length - 1));)
        code.text.length--;
    int depth = 0;
    for (size_t i = 0; i + 1 < code.text.length; i++)
        if ((depth += (code.text.data[i] == '[') - (code.text.data[i] == ']')) <= 0)
            return (Code){join_quoted_pieces(arena, code.text), code.source};
    if (str_take_prefix(&code.text, "["))
        str_take_suffix(&code.text, "]");
    return code;
}

CodeList configure_take_arguments(Arena *arena, Code *rest)
{
    CodeList arguments = {0};
    code_skip(rest, 1);
    int brackets = 0;
    int parentheses = 0;
    for (size_t i = 0;; i++) {
        char byte = str_at(rest->text, i);
        bool ends = i >= rest->text.length || (byte == ')' && !brackets && !parentheses);
        if (ends || (byte == ',' && !brackets && !parentheses)) {
            LIST_PUSH(arena, &arguments,
                      unquote(arena, (Code){str_slice(rest->text, 0, i), rest->source}));
            code_skip(rest, i + 1);
            i = SIZE_MAX;
            if (ends)
                return arguments;
        } else if (byte == '[' || (byte == ']' && brackets)) {
            brackets += byte == '[' ? 1 : -1;
        } else if (!brackets && byte == '#') {
            i += str_slice(str_skip(rest->text, i), 1, str_find_char(str_skip(rest->text, i), '\n'))
                     .length;
        } else if (!brackets) {
            parentheses += (byte == '(') - (byte == ')');
        }
    }
}

size_t code_enclosure_length(Str text)
{
    char first = str_at(text, 0);
    char open = first == '$' ? str_at(text, 1) : first;
    if (first == '$' ? open != '(' && open != '{' : !ascii_is_quote(first) && first != '`')
        return 0;
    char close = open;
    if (first == '$')
        close = open == '(' ? ')' : '}';
    int depth = 1;
    size_t i = first == '$' ? 2 : 1;
    for (; i < text.length && depth; i++) {
        if (text.data[i] == '\\' && open != '\'')
            i++;
        else if (text.data[i] == close || text.data[i] == open)
            depth += text.data[i] == close ? -1 : 1;
        else if (text.data[i] == '\n' && open == '\'')
            return 1; /* an apostrophe in prose */
    }
    return i;
}

Str code_take_word(Code *code)
{
    size_t length = 0;
    for (char byte;
         (byte = str_at(code->text, length)) && !ascii_is_space(byte) && !strchr(";&|()", byte);) {
        size_t enclosed = code_enclosure_length(str_skip(code->text, length));
        bool takes_next = byte == '\\' || (byte == '>' && str_at(code->text, length + 1) == '&');
        length += enclosed ? enclosed : 1U + takes_next;
    }
    Str word = str_slice(code->text, 0, length);
    code_skip(code, word.length);
    return word;
}

bool code_take_keyword(Code *code, const char *keyword)
{
    code_skip_blanks(code, true);
    return (!ascii_is_letter(*keyword) || str_is(code_peek_name(code), keyword)) &&
           str_take_prefix(&code->text, keyword);
}

void code_skip_here_document(Code *code, Str delimiter)
{
    Str rest = code->text;
    for (Str line; str_next_line(&rest, &line) && !str_equal(str_trim(line), delimiter);)
        continue;
    code_skip(code, code->text.length - rest.length);
}
