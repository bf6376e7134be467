/* A line that cannot be parsed is cut at every operator and bracket, quoted or not. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "shell/parser.h"
#include "shell/walk.h"

static void walk_piece(Walk *walk, Str piece)
{
    Str rest = piece;
    for (Str word; str_next_word(&rest, &word) && str_is_one_of(word, "if while until then do");)
        piece = rest;
    ShellScript script;
    if (shell_parse(walk->arena, piece, 0, &script, NULL))
        walk_script(walk, script);
}

void walk_line_roughly(Walk *walk, Str line)
{
    Buffer piece = {.arena = walk->arena};
    for (size_t i = 0; i <= line.length && walk_spend(walk, 1); i++) {
        char byte = str_at(line, i);
        bool is_redirection =
            i && ascii_is_among(line.data[i - 1], "<>") && ascii_is_among(byte, "&|");
        if (i == line.length || (ascii_is_among(byte, "\n;&|()`") && !is_redirection)) {
            walk_piece(walk, buffer_text(&piece));
            piece = (Buffer){.arena = walk->arena};
        } else if (!ascii_is_among(byte, "'\"\\{}")) {
            buffer_add_c(&piece, ascii_is_among(byte, "*?[#") ? "\\" : "");
            buffer_add_char(&piece, byte);
        }
    }
}
