/* Putting stand-ins into the text of a .env file. */
#pragma once

#include "formats/dotenv.h"
#include "guard/secrets/vault.h"

typedef struct Masking {
    Vault *vault;
    Str place;      /* as vault_keep takes it */
    bool keeps;     /* the vault is to learn the values */
    bool only_keys; /* a value counts only if it looks like one */
} Masking;

typedef struct MaskedText {
    Str text;          /* the same bytes where nothing was masked */
    bool is_unclear;   /* where a secret ends cannot be told; then `text` is of no use */
    WarningList notes; /* with a line and no file */
} MaskedText;

/* Replaces each value that is given to a secret's name, be it in a line of shell or in a comment,
 * and each that the vault knows. */
MaskedText env_text_mask(Arena *arena, const Masking *masking, Str text);
