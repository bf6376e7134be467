/* Putting stand-ins into the text of a .env file. */
#pragma once

#include "formats/dotenv.h"
#include "guard/secrets/vault.h"

typedef struct MaskedText {
    Str text;           /* the same bytes where nothing was masked */
    int unclear_line;   /* of a secret whose end cannot be told; then `text` is of no use */
    int reference_line; /* of one that takes its value from elsewhere, which stays as it is */
} MaskedText;

/* The value of each entry that has a secret's name is replaced, unless it is a stand-in already or
 * among the `placeholders`. With `keeps`, the vault learns them. */
MaskedText env_text_mask(Arena *arena, Vault *vault, bool keeps, StrList placeholders, Str text);
