#include "check/runtimes/rust/tokens.h"

#include "base/ascii.h"

/* Of white space, a comment or a character in quotes. */
static size_t ignored_length(Str text)
{
    if (str_starts_with(text, "//"))
        return str_length_through(text, 2, "\n");
    if (str_starts_with(text, "/*"))
        return str_length_through(text, 2, "*/");
    if (str_starts_with(text, "'\\"))
        return str_length_through(text, 3, "'");
    if (text.data[0] == '\'' && str_at(text, 2) == '\'')
        return 3;
    return ascii_is_space(text.data[0]);
}

/* Returns its length in the source. */
static size_t read_token(Str text, RustToken *token)
{
    size_t length = 1;
    bool is_raw = str_starts_with(text, "r#\"");
    token->is_string = is_raw || text.data[0] == '"';
    if (is_raw) {
        length = str_length_through(text, 3, "\"#");
        token->text = str_slice(text, 3, length - 2);
    } else if (token->is_string) {
        while (length < text.length && text.data[length] != '"')
            length += text.data[length] == '\\' ? 2 : 1;
        token->text = str_slice(text, 1, length++);
    } else {
        while (ascii_is_identifier(text.data[0]) && ascii_is_identifier(str_at(text, length)))
            length++;
        token->text = str_slice(text, 0, length);
    }
    return length;
}

RustTokenList rust_tokens(Arena *arena, Str source)
{
    RustTokenList tokens = {0};
    LIST(size_t) open = {0};
    for (int line = 1; source.length;) {
        size_t length = ignored_length(source);
        if (!length) {
            RustToken token = {.line = line, .end = tokens.count};
            length = read_token(source, &token);
            if (!token.is_string && str_is_one_of(token.text, "( [ {"))
                LIST_PUSH(arena, &open, tokens.count);
            else if (!token.is_string && str_is_one_of(token.text, ") ] }") && open.count)
                tokens.items[open.items[--open.count]].end = tokens.count;
            LIST_PUSH(arena, &tokens, token);
        }
        line += str_line_at(source, length < source.length ? length : source.length) - 1;
        source = str_skip(source, length);
    }
    return tokens;
}
