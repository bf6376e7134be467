#include "check/runtimes/go/directives.h"

#include "check/project/script_text.h"

bool go_take_argument(Str *line, Str *argument)
{
    *line = str_trim(*line);
    return script_take_string(line, argument) || str_next_word(line, argument);
}

DirectiveList go_directives(const Reader *reader, Str file)
{
    DirectiveList directives = {0};
    Str block = STR_EMPTY;
    Str rest;
    Str line;
    reader_text(reader, file, &rest);
    for (int number = 1; str_next_line(&rest, &line); number++) {
        Str comment = STR_EMPTY;
        str_cut(line, "//", &line, &comment);
        line = str_trim(line);
        Directive directive = {.verb = block,
                               .line = number,
                               .is_indirect = str_starts_with(str_trim(comment), "indirect")};
        if (str_is(line, ")")) {
            block = STR_EMPTY;
        } else if (str_take_suffix(&line, "(")) {
            block = str_trim(line);
        } else if ((block.length || str_next_word(&line, &directive.verb)) &&
                   go_take_argument(&line, &directive.argument)) {
            directive.rest = str_trim(line);
            LIST_PUSH(reader->arena, &directives, directive);
        }
    }
    return directives;
}
