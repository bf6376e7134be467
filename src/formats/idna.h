/* Host names outside ASCII, mapped as UTS 46 and the URL standard do it.
 *
 * The whole mapping needs Unicode's tables. This knows the letters of the common scripts, their
 * capitals, the full-width forms of ASCII and the usual invisible characters, and refuses the rest:
 * combining accents, ligatures, styled letters and so on. What it accepts needs no normalising.
 */
#pragma once

#include "base/error.h"

/* The name in lower-case ASCII, with Punycode for other labels. Whether its ASCII characters may
 * stand in a name is for the caller to say, so it may be a glob; but not with a wildcard in a
 * label that becomes Punycode. Fails with ERROR_CODE_UNMAPPED_NAME. */
bool idna_to_ascii(Arena *arena, Str name, Str *ascii, Error *error);
