/* Finding the files in which a run's secrets may be. */
#pragma once

#include "guard/policy/variables.h"
#include "guard/secrets/vault.h"

enum { ENV_FILE_SIZE_LIMIT = 1024 * 1024 };

typedef struct SecretFiles {
    StrList env_files;     /* in which a secret goes by its name; the nearest first */
    StrList other_files;   /* in which it goes by its value; they may be missing */
    StrList public_values; /* of secrets' names: a template's placeholders, and what git has */
} SecretFiles;

SecretFiles secret_files_search(Arena *arena, const Vault *vault, const RunContext *context);
