/* Keys of which one is enough: those of several providers of one kind of service. */
#pragma once

#include "catalog/variables.h"
#include "check/project/services/env_files.h"

typedef struct Provider {
    const ProviderKind *kind; /* NULL where a name has no provider */
    Str row;                  /* its entry in `kind->providers` */
    bool is_credential;       /* the variable that makes the provider usable */
} Provider;

Provider provider_of(Arena *arena, Str name);

/* What a folder's examples offer of one kind. */
typedef struct Choice {
    StrList rows;  /* of the providers */
    StrList names; /* of their credentials, those in comments too */
} Choice;

/* One for each of provider_kinds. */
Choice *providers_find_choices(Arena *arena, const EnvFolder *folder);
