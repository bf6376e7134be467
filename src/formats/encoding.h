/* Text files as editors and PowerShell save them. */
#pragma once

#include "base/error.h"

typedef enum Encoding { ENCODING_UTF8, ENCODING_UTF8_BOM, ENCODING_UTF16 } Encoding;

/* Turns a file's bytes into UTF-8 without a BOM. UTF-16 is known by its BOM, or else by the zero
 * bytes that pad its ASCII. UTF-32 is refused. Other bytes pass through, valid or not.
 * `encoding`, which may be NULL, is told what they were. */
bool encoding_decode(Arena *arena, Str bytes, Str *text, Encoding *encoding, Error *error);

/* Where all lines end in CR alone, which would make them one, they end in LF instead. */
Str encoding_mend_line_ends(Arena *arena, Str text);

bool utf16_is_surrogate(uint32_t unit);

/* The character that two units stand for. False when they are not a surrogate pair. */
bool utf16_join(uint32_t high, uint32_t low, uint32_t *code_point);
