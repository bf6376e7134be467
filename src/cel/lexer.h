/* Splitting an expression into tokens. */
#pragma once

#include "cel/tree.h"

typedef enum CelTokenKind {
    TOKEN_END,
    TOKEN_SYMBOL, /* punctuation, and `in` */
    TOKEN_NAME,
    TOKEN_QUOTED_NAME, /* `content-type` */
    TOKEN_LITERAL,
} CelTokenKind;

typedef struct CelToken {
    CelTokenKind kind;
    size_t offset;
    Str text;       /* as written */
    CelValue value; /* an int has no sign yet, and its magnitude is in `unsigned_integer` */
} CelToken;

/* All the tokens up to and including a TOKEN_END, or NULL. Only the list is in `scratch`. */
const CelToken *cel_tokenize(const CelCompiler *compiler, Arena *scratch);
