/* Finding the files in which a run's secrets may be. */
#pragma once

#include "guard/policy/variables.h"
#include "guard/secrets/vault.h"

enum { ENV_FILE_SIZE_LIMIT = 1024 * 1024 };

typedef struct SecretFiles {
    StrList env_files;    /* in which a secret goes by its name; the nearest first */
    StrList other_files;  /* in which it goes by its value; they may be missing */
    StrList placeholders; /* what templates give as a secret's value */
} SecretFiles;

SecretFiles secret_files_search(Arena *arena, const Vault *vault, const RunContext *context);

/* Whether the index of the file's repository has these contents, so that `git show` gives them. */
bool secret_file_is_in_git(Arena *arena, Str path, Str bytes);

/* Both go by a file's name alone. The second holds for .env, id_rsa, tls.key or credentials.json.
 */
bool secret_file_is_data(Str name);
bool secret_file_has_name(Str name);

/* The files with such a name in the project, the home, and the hidden folders at the home's top. */
StrList secret_files_named(Arena *arena, const RunContext *context);
