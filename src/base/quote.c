#include "base/quote.h"

#include "base/ascii.h"
#include "base/utf8.h"

static bool is_bare_word(Shell shell, Str word)
{
    Str punctuation = shell == SHELL_POSIX ? STR("_-./:@%+,=") : STR("_-./:\\+=@");
    for (size_t i = 0; i < word.length; i++)
        if (!ascii_is_alphanumeric(word.data[i]) &&
            str_find_char(punctuation, word.data[i]) == STR_NOT_FOUND)
            return false;
    /* zsh expands a leading `=`, and PowerShell a leading `@`. */
    return word.length && word.data[0] != (shell == SHELL_POSIX ? '=' : '@');
}

/* Plain sh has no $'...', so printf makes the bytes. A substitution would lose a final newline, so
 * one that ends the word uses $'...' all the same. */
static void add_posix_escape(Buffer *out, Str bytes)
{
    if (str_ends_with(bytes, "\n")) {
        for (size_t i = 0; i < bytes.length; i++)
            buffer_add_c(out, "'$'\\n''");
        return;
    }
    buffer_add_c(out, "'\"$(printf '");
    for (size_t i = 0; i < bytes.length; i++)
        buffer_format(out, "\\%03o", (unsigned)(uint8_t)bytes.data[i]);
    buffer_add_c(out, "')\"'");
}

static Str quote_posix(Arena *arena, Str word)
{
    Buffer out = {.arena = arena};
    buffer_add_char(&out, '\'');
    while (word.length) {
        uint32_t code_point = 0;
        size_t size = utf8_decode(word, &code_point);
        size = size ? size : 1;
        while (size < word.length && word.data[size - 1] == '\n')
            size++;
        Str character = str_slice(word, 0, size);
        if (utf8_is_control(code_point))
            add_posix_escape(&out, character);
        else
            buffer_add(&out, code_point == '\'' ? STR("'\\''") : character);
        word = str_skip(word, character.length);
    }
    buffer_add_char(&out, '\'');
    return buffer_text(&out);
}

static Str quote_powershell(Arena *arena, Str word)
{
    Buffer out = {.arena = arena};
    bool concatenated = false;
    while (word.length) {
        uint32_t code_point = UTF8_REPLACEMENT;
        size_t size = utf8_decode(word, &code_point);
        word = str_skip(word, size ? size : 1);
        if (utf8_is_control(code_point)) {
            buffer_format(&out, "'+[char]%u+'", (unsigned)code_point);
            concatenated = true;
            continue;
        }
        utf8_encode(&out, code_point);
        /* PowerShell also ends a string at a typographic quote. Doubling escapes either. */
        if (code_point == '\'' || (code_point >= 0x2018 && code_point <= 0x201B))
            utf8_encode(&out, code_point);
    }
    return str_format(arena, concatenated ? "('%s')" : "'%s'", buffer_text(&out).data);
}

Str quote_word(Arena *arena, Shell shell, Str word)
{
    if (is_bare_word(shell, word))
        return str_copy(arena, word);
    return shell == SHELL_POSIX ? quote_posix(arena, word) : quote_powershell(arena, word);
}

Str quote_command(Arena *arena, Shell shell, StrList words)
{
    StrList quoted = {0};
    FOR_EACH (const Str, word, words)
        LIST_PUSH(arena, &quoted, quote_word(arena, shell, *word));
    return str_join(arena, quoted, " ");
}
