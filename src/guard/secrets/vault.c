#include "guard/secrets/vault.h"

#include "base/ascii.h"
#include "formats/glob.h"
#include "guard/audit/secrets.h"
#include "guard/secrets/stand_in.h"
#include "net/swaps.h"

#include <stdatomic.h>
#include <uv.h>

struct Vault {
    SecretEntryList secrets;
    HeldValue *values; /* with room for all that there can be */
    atomic_size_t count;
    size_t inherited_count;
    StrList placeholders;

    uv_mutex_t mutex; /* for adding */
    Arena memory;
};

static SecretEntry *find_entry(SecretEntryList secrets, Str name)
{
    FOR_EACH (SecretEntry, secret, secrets) {
        if (str_equal(secret->name, name))
            return secret;
    }
    return NULL;
}

/* By taking away one that names an administrator's settings, or a company's model server, a project
 * could loosen the run. */
static bool is_out_of_reach(const RuleSet *set, Str name)
{
    Str maker;
    str_cut(name, "_", &maker, NULL);
    FOR_EACH_GUARDED_AGENT (agent) {
        if (str_is_one_of(name, agent->server_variables) ||
            (str_is_one_of_any_case(maker, agent->name) && !secret_has_name(name)))
            return set->role == ROLE_PROJECT;
    }
    return false;
}

bool rules_hide_variable(const RuleSet *set, Str name)
{
    FOR_EACH (const Str, pattern, set->hidden_variables) {
        if (glob_match(*pattern, name) == GLOB_MATCHES)
            return !find_entry(set->secrets, name) && !is_out_of_reach(set, name);
    }
    return false;
}

static bool has_host(Str pattern, Str host)
{
    return str_starts_with(pattern, "*.") ? str_has_suffix(host, str_skip(pattern, 1))
                                          : str_equal(pattern, host);
}

bool secret_goes_to(const SecretEntry *secret, const Url *url)
{
    FOR_EACH (const Url, place, secret->places) {
        if ((!url->scheme.length || str_equal(place->scheme, url->scheme)) &&
            (!url->port || !place->port || place->port == url->port) &&
            (!url->host.length || has_host(place->host, url->host)))
            return true;
    }
    return false;
}

/* The floor comes last. */
static void add_secrets(Arena *arena, SecretEntryList *all, const RuleSet *set)
{
    FOR_EACH (const SecretEntry, secret, set->secrets) {
        SecretEntry *known = find_entry(*all, secret->name);
        if (!known && !is_out_of_reach(set, secret->name))
            LIST_PUSH(arena, all, *secret);
        if (!known || set->role != ROLE_FLOOR)
            continue;
        /* The user's may be fewer, and what a project calls a secret keeps the floor's. */
        UrlList common = {0};
        FOR_EACH (const Url, place, known->places) {
            FOR_EACH (const Url, limit, secret->places) {
                Url narrower = *place;
                narrower.port = place->port ? place->port : limit->port;
                if (has_host(place->host, limit->host))
                    narrower.host = limit->host;
                if (secret_goes_to(&(SecretEntry){.places = {(Url[]){*limit}, 1}}, &narrower))
                    LIST_PUSH(arena, &common, narrower);
            }
        }
        known->places = known->places.count ? common : secret->places;
    }
}

Vault *vault_create(Arena *arena, RuleSetList sets)
{
    SecretEntryList secrets = {0};
    FOR_EACH (const RuleSet, set, sets)
        add_secrets(arena, &secrets, set);
    if (!secrets.count)
        return NULL;
    FOR_EACH (SecretEntry, secret, secrets) {
        FOR_EACH (const RuleSet, set, sets) {
            if (rules_hide_variable(set, secret->name))
                secret->places = (UrlList){0};
        }
    }
    Vault *vault = ARENA_NEW(arena, Vault);
    vault->secrets = secrets;
    vault->values = ARENA_ARRAY(arena, HeldValue, secrets.count * STAND_IN_VARIANTS);
    uv_mutex_init(&vault->mutex);
    return vault;
}

void vault_free(Vault *vault)
{
    if (!vault)
        return;
    uv_mutex_destroy(&vault->mutex);
    arena_free(&vault->memory);
}

SecretEntryList vault_secrets(const Vault *vault)
{
    return vault ? vault->secrets : (SecretEntryList){0};
}

const SecretEntry *vault_find_secret(const Vault *vault, Str name)
{
    return find_entry(vault_secrets(vault), name);
}

HeldValueList vault_values(const Vault *vault)
{
    return vault ? (HeldValueList){vault->values, atomic_load(&vault->count)} : (HeldValueList){0};
}

Str vault_keep(Vault *vault, Arena *scratch, const SecretEntry *secret, Str value, Str place)
{
    Str stand_in = STR_EMPTY;
    bool is_taken[STAND_IN_VARIANTS] = {0};
    uv_mutex_lock(&vault->mutex);
    HeldValueList values = vault_values(vault);
    FOR_EACH (const HeldValue, held, values) {
        is_taken[held->variant] |= held->secret == secret;
        if (held->secret == secret && str_equal(held->real, value))
            stand_in = held->stand_in;
    }
    int first = place.length ? 1 + (int)(hash_text(place) % (STAND_IN_VARIANTS - 1)) : 0;
    for (int i = 0; !stand_in.length && i < STAND_IN_VARIANTS; i++) {
        int variant = (first + i) % STAND_IN_VARIANTS;
        if (is_taken[variant])
            continue;
        stand_in = stand_in_for(&vault->memory, secret->name, value, variant);
        vault->values[values.count] =
            (HeldValue){secret, str_copy(&vault->memory, value), stand_in, variant};
        atomic_store(&vault->count, values.count + 1);
    }
    uv_mutex_unlock(&vault->mutex);
    return stand_in.length ? stand_in
                           : stand_in_for(scratch, secret->name, value, STAND_IN_VARIANTS);
}

void vault_end_inherited(Vault *vault, StrList placeholders)
{
    vault->inherited_count = atomic_load(&vault->count);
    vault->placeholders = placeholders;
}

bool vault_is_placeholder(const Vault *vault, Str value)
{
    return vault && str_list_contains(vault->placeholders, value);
}

/* A password such as "postgres" is in innocent text too. And a project writes its own .env, so it
 * could have any text changed in what the user has set or typed; but hardly one like a token. */
static bool is_distinct(Str value, bool must_be_token)
{
    enum { TOKEN_LENGTH = 16 };
    if (must_be_token)
        return value.length >= TOKEN_LENGTH && !str_contains(value, "://") &&
               value.data[0] != '/' && str_has_some(value, ascii_is_digit);
    return value.length >= (str_has_only(value, ascii_is_letter) ? TOKEN_LENGTH : SHORTEST_SECRET);
}

Str vault_disguise(const Vault *vault, Arena *arena, Str text, TextOwner owner)
{
    SwapList swaps = {0};
    HeldValueList values = vault_values(vault);
    for (size_t i = 0; i < values.count; i++) {
        const HeldValue *held = &values.items[i];
        if (!is_distinct(held->real, owner == USERS_TEXT && i >= vault->inherited_count) ||
            (owner == PROJECTS_TEXT && vault_is_placeholder(vault, held->real)))
            continue;
        LIST_PUSH(arena, &swaps, (Swap){held->real, held->stand_in});
        Str encoded = owner == PROJECTS_TEXT ? url_encode(arena, held->real, "~") : held->real;
        if (!str_equal(encoded, held->real))
            text = str_replace(arena, text, encoded.data, url_encode(arena, held->stand_in, "~"));
    }
    return swaps.count ? swaps_apply(arena, swaps, text) : text;
}

bool vault_serves(const Vault *vault, const Url *url)
{
    SecretEntryList secrets = vault_secrets(vault);
    FOR_EACH (const SecretEntry, secret, secrets) {
        if (secret_goes_to(secret, url))
            return true;
    }
    return false;
}
