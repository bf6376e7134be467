/* Rust source as words, strings and symbols, without its comments. */
#pragma once

#include "base/str.h"

typedef struct RustToken {
    Str text; /* a string's, without its quotes */
    bool is_string;
    int line;
    size_t end; /* for an opening bracket, the index of its partner; otherwise its own */
} RustToken;

typedef LIST(RustToken) RustTokenList;

RustTokenList rust_tokens(Arena *arena, Str source);
