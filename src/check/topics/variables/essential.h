/* Which of a folder's variables the project cannot start without, and why. */
#pragma once

#include "check/remedies/env_fixes.h"
#include "check/topics/variables/providers.h"

typedef struct Essentials {
    const CheckContext *check;
    const EnvScope *scope;
    const Map *needs_by_name;
    Choice *choices; /* one for each of provider_kinds */
    bool
        is_catalogue; /* the example offers so many services that nobody is meant to use them all */
    Map switches;     /* whether a service is turned on, by its name */
    Map insisted;     /* by compose */
    Map supplied;     /* by compose, to the containers that the project runs in */
} Essentials;

typedef struct Importance {
    Str reason;       /* "a secret"; empty unless it is essential */
    bool takes_blank; /* it only has to be set */
} Importance;

Essentials essentials_find(const CheckContext *check, const EnvScope *scope, NeedSelection needs,
                           const Map *needs_by_name);

/* Of a variable on its own, which need not be one of the needs. One of a choice is not essential.
 */
Importance essentials_weigh(const Essentials *essentials, Str name);

/* The choice that a variable is one of, or NULL. */
const Choice *essentials_choice_of(const Essentials *essentials, Str name);

/* Whether one of its keys has a real value. */
bool essentials_is_chosen(const Essentials *essentials, const Choice *choice);

/* The need to cite where the project cannot start until one of its keys is set; otherwise NULL. */
const Need *essentials_open_choice(const Essentials *essentials, const Choice *choice);

/* Whether a value has yet to be filled in. */
bool essentials_is_unfilled(Arena *arena, Str name, Str value);
