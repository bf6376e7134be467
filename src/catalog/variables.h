/* What the words in the names of environment variables say about them. Each list is separated by
 * spaces, in upper case. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Services of one kind, of which a project needs only one. */
typedef struct ProviderKind {
    const char *title; /* "model provider" */
    /* One word each. A `|` joins the words of one provider, and a `+` those that must both occur.
     */
    const char *providers;
    const char *endings;  /* of the names of its credentials; NULL for any secret's */
    const char *keyless;  /* providers that need only an address */
    bool is_side_feature; /* where the project supports just one */
} ProviderKind;

extern const ProviderKind provider_kinds[];
extern const size_t provider_kind_count;

/* A name made only of these is the application's own secret, or its database's. */
extern const char variable_core_words[];
extern const char variable_database_words[];

/* Monitoring, proxies, storage and the like: a project runs without them. */
extern const char variable_side_words[];

/* They say who may see a variable or what kind of value it has, not whose it is. */
extern const char variable_filler_words[];
