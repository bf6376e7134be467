/* Following `extends`: the files and presets of one policy, parsed. */
#pragma once

#include "guard/policy/file/reader.h"

/* Text that is copied from a web page may be indented with these, which are letters to YAML. */
#define NO_BREAK_SPACE "\u00a0"
#define NO_BREAK_ADVICE "; replace the no-break spaces with plain ones"

typedef struct Layer {
    Str file;
    Str text;
    const Value *root; /* a mapping or null */
} Layer;

typedef LIST(Layer) LayerList;

/* The text of a file, or of a preset. */
bool layer_read_text(Arena *arena, Str file, Str *text, Error *error);

/* Each once, from the bottom up: the presets, then each file after those that it extends. So no
 * preset's broad allow can hide a file's rule, in whichever order they are named. */
bool layers_gather(const Reader *reader, Str file, Str text, LayerList *layers);
