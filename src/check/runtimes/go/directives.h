/* The lines of go.mod and go.work. */
#pragma once

#include "check/project/reader.h"

/* Each line of a `verb ( ... )` block counts as that verb. */
typedef struct Directive {
    Str verb;
    Str argument;
    Str rest; /* of the line, less its comment */
    bool is_indirect;
    int line;
} Directive;

typedef LIST(Directive) DirectiveList;

DirectiveList go_directives(const Reader *reader, Str file);

/* Removes the first word, which may be quoted, from `*line`. */
bool go_take_argument(Str *line, Str *argument);
