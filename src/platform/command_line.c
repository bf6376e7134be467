#include "platform/command_line.h"

#include "base/ascii.h"
#include "base/buffer.h"

typedef struct Escapes {
    const char *quote;
    const char *percent;
} Escapes;

static bool is_plain(char byte)
{
    return ascii_is_identifier(byte) || ascii_is_among(byte, "-+./:@\\");
}

/* Backslashes are literal, except that a run of them before a quotation mark is halved. */
static void add_word(Buffer *line, Str word, Escapes escapes)
{
    Str rest = word;
    if (str_take_while(&rest, is_plain).length && !rest.length) {
        buffer_add(line, word);
        return;
    }
    buffer_add_char(line, '"');
    size_t backslashes = 0;
    for (size_t index = 0; index < word.length; index++) {
        char byte = word.data[index];
        if (byte == '"') {
            buffer_repeat(line, '\\', backslashes);
            buffer_add_c(line, escapes.quote);
        } else if (byte == '%') {
            buffer_add_c(line, escapes.percent);
        } else {
            buffer_add_char(line, byte);
        }
        backslashes = byte == '\\' ? backslashes + 1 : 0;
    }
    buffer_repeat(line, '\\', backslashes);
    buffer_add_char(line, '"');
}

static Str join_words(Arena *arena, StrList words, Escapes escapes)
{
    Buffer line = {.arena = arena};
    FOR_EACH (const Str, word, words) {
        if (line.length)
            buffer_add_char(&line, ' ');
        add_word(&line, *word, escapes);
    }
    return buffer_text(&line);
}

Str command_line_for_program(Arena *arena, StrList words)
{
    return join_words(arena, words, (Escapes){"\\\"", "%"});
}

bool command_line_for_batch_file(Arena *arena, StrList words, Str *line, Error *error)
{
    /* cmd.exe knows no \", so only a doubled mark keeps it inside the quotes, where & is text. */
    Str command =
        join_words(arena, words, (Escapes){"\"\"", "%" COMMAND_LINE_PERCENT_VARIABLE "%"});
    if (str_contains(command, "\n") || str_contains(command, "\r"))
        return fail(arena, error, "a batch file cannot be given an argument with a line break");
    /* No AutoRun commands, no !variables!, and only the outer quotes removed. */
    *line = str_format(arena, "cmd.exe /d /e:on /v:off /s /c \"%.*s\"", STR_ARG(command));
    return true;
}
