/* The files that hold a secret's real value, and what a confined run reads in their place.
 *
 * They are the project's .env files, in which a secret goes by its name; and their templates, the
 * shell's files and other processes' command lines, in which it goes by a value that is known
 * already. A file is read afresh each time, since the user may edit it. Any thread may ask.
 */
#pragma once

#include "guard/policy/variables.h"
#include "guard/secrets/vault.h"
#include "platform/confine.h"

typedef struct Masks Masks;

typedef enum Secrecy {
    SECRECY_NONE,
    SECRECY_MASKED,
    SECRECY_UNCLEAR, /* where a secret ends cannot be told, so none of the file may be read */
} Secrecy;

#define UNCLEAR_SECRET_CAUSE "cannot be masked, so the run may not read it"

/* Searches the project, puts the values that it finds in the vault, and has the policy protect
 * their files. One that the policy hides is passed over, or its values could be used all the same.
 */
Masks *masks_create(Arena *arena, Vault *vault, Policy *policy, WarningList *warnings);
void masks_free(Masks *masks);

/* Those that it found. */
StrList masks_files(const Masks *masks);

/* Whether the name alone leaves it possible. Quick. */
bool masks_may_apply(const Masks *masks, FileNames name);

/* It leaves the vault as it is. */
Secrecy masks_examine(Masks *masks, Arena *arena, FileNames name);

/* What the run is to read, even of a file without a secret, which could get one while it is open.
 * Nothing of a file that has become unclear. False for one that is no .env file but by its name. */
bool masks_contents(Masks *masks, Arena *arena, FileNames name, Str *contents);

/* The run may change the file, so a plain value that it now gets is the run's own fixture. */
void masks_note_change(Masks *masks, FileNames name);

/* A file in the folder that the run has read with a stand-in, or the empty string. */
Str masks_served_in(Masks *masks, Str folder);
