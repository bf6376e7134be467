/* The real values of a run's secrets, with their stand-ins and the hosts that may have them.
 *
 * Values are added as files are read, on any thread, and none is ever removed. A function that
 * takes a const Vault also takes NULL, for a run without secrets.
 */
#pragma once

#include "guard/policy/rules.h"

typedef struct Vault Vault;

typedef struct HeldValue {
    const SecretEntry *secret;
    Str real;
    Str stand_in;
    int variant;
} HeldValue;

typedef LIST(HeldValue) HeldValueList;

/* NULL when no policy has `secrets`. The floor's hosts limit the user's, and a secret that another
 * policy hides goes to none. */
Vault *vault_create(Arena *arena, RuleSetList sets);
void vault_free(Vault *vault);

SecretEntryList vault_secrets(const Vault *vault);
const SecretEntry *vault_find_secret(const Vault *vault, Str name);

/* The stand-in for a value that is none itself. It goes by the place where the value is first
 * found, a file or nothing for the environment, so that one kept from an earlier run does not come
 * to mean another file's key. Past STAND_IN_VARIANTS values of one name, it stands for nothing. */
Str vault_keep(Vault *vault, Arena *scratch, const SecretEntry *secret, Str value, Str place);

/* Those so far. */
HeldValueList vault_values(const Vault *vault);

/* Says that those so far came from the user's environment, and the rest will come from files,
 * in which the placeholders are to be left as they are. */
void vault_end_inherited(Vault *vault, StrList placeholders);
bool vault_is_placeholder(const Vault *vault, Str value);

typedef enum TextOwner { PROJECTS_TEXT, USERS_TEXT } TextOwner;

/* The text with a stand-in for each value that can be told from other text. The user's keeps its
 * length; in the project's, a value is also found where it is percent-encoded. */
Str vault_disguise(const Vault *vault, Arena *arena, Str text, TextOwner owner);

/* Whether that secret, or any, may go there. An empty scheme or host, or port 0, stands for any. */
bool secret_goes_to(const SecretEntry *secret, const Url *url);
bool vault_serves(const Vault *vault, const Url *url);

/* Whether the policy's `variables.hide` has the name. Its own `secrets` prevail over that. */
bool rules_hide_variable(const RuleSet *set, Str name);
