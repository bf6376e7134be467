#include "check/topics/variables/essential.h"

#include "check/project/compose/compose.h"
#include "check/project/docker.h"
#include "check/project/settings.h"
#include "check/topics/placeholder.h"
#include "formats/dotenv.h"

/* An example with more services or secrets than these lists what the project can use. */
enum { MOST_SERVICES_ALL_USED = 7, MOST_SECRETS_ALL_USED = 24 };

static const char switch_words[] = "ENABLE ENABLED USE";

bool essentials_is_unfilled(Arena *arena, Str name, Str value)
{
    return !value.length || is_placeholder(arena, name, value);
}

/* The first word that says whose variable it is: STRIPE of NEXT_PUBLIC_STRIPE_KEY. */
static Str service_of(Str name)
{
    for (Str word; str_next_field(&name, '_', &word);)
        if (!str_is_one_of(word, variable_filler_words) &&
            !str_is_one_of(word, variable_core_words) && !str_is_one_of(word, switch_words))
            return word;
    return STR_EMPTY;
}

static bool is_of_database(Str name)
{
    return str_is_one_of(service_of(name), variable_database_words);
}

/* A client's id is as needed as the secret beside it. */
static Str secret_beside(const Essentials *essentials, Str name)
{
    if (!str_take_suffix(&name, "_ID"))
        return STR_EMPTY;
    Str secret = str_concat(essentials->check->arena, name, STR("_SECRET"));
    return map_get(essentials->needs_by_name, secret) ? secret : STR_EMPTY;
}

static bool is_unfilled_in_example(Arena *arena, const Need *need)
{
    const EnvFile *example = need->variable.example;
    return example && essentials_is_unfilled(arena, need->subject,
                                             dotenv_find(&example->dotenv, need->subject)->value);
}

static bool is_catalogue(Arena *arena, NeedSelection needs)
{
    StrList services = {0};
    size_t secrets = 0;
    for (size_t index = 0; index < needs.count && services.count <= MOST_SERVICES_ALL_USED;
         index++) {
        const Need *need = needs.items[index];
        Str name = need->subject;
        if (need->variable.may_be_unset || !is_name_of_secret(arena, name) || is_of_database(name))
            continue;
        const ProviderKind *kind = provider_of(arena, name).kind;
        secrets += !kind || kind->endings;
        Str service = kind ? str_from(kind->title) : service_of(name);
        if (service.length)
            str_list_add_once(arena, &services, service);
    }
    return services.count > MOST_SERVICES_ALL_USED || secrets > MOST_SECRETS_ALL_USED;
}

static Str value_of(const Essentials *essentials, Str name)
{
    EnvScope scope = *essentials->scope;
    scope.uses_examples = true;
    EnvValue value;
    env_scope_find(&scope, name, &value);
    return value.text;
}

static void find_switches(Essentials *essentials, NeedSelection needs)
{
    static bool states[] = {false, true};
    for (size_t index = 0; index < needs.count; index++) {
        Str name = needs.items[index]->subject;
        Str service = service_of(name), rest;
        /* STRIPE_TAX_ENABLED turns only a part of its service. */
        if (!service.length || !dotenv_name_has_word(name, switch_words) ||
            (str_cut(name, str_to_c(essentials->check->arena, service), NULL, &rest) &&
             service_of(rest).length))
            continue;
        bool is_on = str_is_one_of_any_case(value_of(essentials, name), "1 on true yes");
        *map_slot(essentials->check->arena, &essentials->switches, service) = &states[is_on];
    }
}

static void find_supplied(Essentials *essentials, const ComposeService *service)
{
    MemberList members = value_members(compose_field(service, "environment").value);
    FOR_EACH (const Member, member, members) {
        Str name = member->key, value = value_text(member->value);
        if (!name.length)
            str_cut(value, "=", &name, &value);
        if (name.length && value.length && str_find(value, name) == STR_NOT_FOUND)
            *map_slot(essentials->check->arena, &essentials->supplied, name) = essentials;
    }
}

static void read_compose(Essentials *essentials, const Compose *compose)
{
    FOR_EACH (ComposeVariable, variable, compose->unset)
        *map_slot(essentials->check->arena, &essentials->insisted, variable->name) = variable;
    for (size_t index = 0; index < compose->services.count; index++) {
        ComposeRole role = compose->services.items[index]->role;
        if (essentials->check->project->way == WAY_DOCKER &&
            (role == COMPOSE_APP || role == COMPOSE_RELEASE))
            find_supplied(essentials, compose->services.items[index]);
    }
}

Essentials essentials_find(const CheckContext *check, const EnvScope *scope, NeedSelection needs,
                           const Map *needs_by_name)
{
    Essentials essentials = {check, scope, needs_by_name,
                             providers_find_choices(check->arena, scope->folder),
                             is_catalogue(check->arena, needs)};
    find_switches(&essentials, needs);
    FOR_EACH (const Need, need, check->project->needs)
        if (docker_compose_of(need) && str_equal(need->folder, scope->folder->path))
            read_compose(&essentials, docker_compose_of(need));
    return essentials;
}

const Choice *essentials_choice_of(const Essentials *essentials, Str name)
{
    Str secret = secret_beside(essentials, name);
    const ProviderKind *kind =
        provider_of(essentials->check->arena, secret.length ? secret : name).kind;
    const Choice *choice = kind ? &essentials->choices[kind - provider_kinds] : NULL;
    return choice && choice->rows.count > 1 ? choice : NULL;
}

static bool is_excused(const Essentials *essentials, const Need *need)
{
    return need->variable.may_be_unset || map_get(&essentials->supplied, need->subject) ||
           settings_make_optional(essentials->check->project, need->subject);
}

/* An address stands in for a host and its password, and a file needs neither. */
static bool is_database_found_otherwise(const Essentials *essentials, Str name)
{
    if (str_starts_with(value_of(essentials, STR("DB_CONNECTION")), "sqlite"))
        return true;
    bool is_whole_address = dotenv_name_has_word(name, "URL URI DSN");
    if (!is_whole_address && !str_starts_with(name, "DB_"))
        return false;
    Str other = is_whole_address ? STR("DB_HOST") : STR("DATABASE_URL");
    return !essentials_is_unfilled(essentials->check->arena, other, value_of(essentials, other)) &&
           (!is_whole_address || map_get(essentials->needs_by_name, other));
}

/* Whether it belongs to something that the project can do without. */
static bool is_of_integration(const Essentials *essentials, Str name, const VariableUse *use)
{
    const bool *is_on = map_get(&essentials->switches, service_of(name));
    if (use->is_conditional && !(is_on && *is_on))
        return true;
    if (is_on)
        return !*is_on;
    if (dotenv_name_has_word(name, variable_side_words) || essentials_choice_of(essentials, name))
        return true;
    if (is_of_database(name))
        return is_database_found_otherwise(essentials, name);
    Arena *arena = essentials->check->arena;
    if (!service_of(name).length && is_name_of_secret(arena, name))
        return false;
    const ProviderKind *kind = provider_of(arena, name).kind;
    return (kind && kind->is_side_feature) || use->read.reliance == RELIANCE_TESTED ||
           (essentials->is_catalogue && use->read.reliance != RELIANCE_IN_MODULE);
}

static const char *reason_by_name(const Essentials *essentials, Str name)
{
    Arena *arena = essentials->check->arena;
    /* Redis asks for no password unless it was set up to. */
    if (is_name_of_secret(arena, name) && !str_ends_with(name, "REDIS_PASSWORD"))
        return str_ends_with(name, "DSN") ? "a service address" : "a secret";
    /* A provider's client knows its address. */
    if (is_name_of_address(arena, name) && !provider_of(arena, name).kind)
        return "a service address";
    Str secret = secret_beside(essentials, name);
    return secret.length && essentials_weigh(essentials, secret).reason.length
               ? "the id of a secret"
               : NULL;
}

static Importance needed_by(const Essentials *essentials, Str file, bool takes_blank)
{
    return (Importance){str_format(essentials->check->arena, "needed by %.*s", STR_ARG(file)),
                        takes_blank};
}

static bool wants_filling(const Essentials *essentials, const Need *need)
{
    Arena *arena = essentials->check->arena;
    EnvValue value;
    if (!need->variable.example || is_unfilled_in_example(arena, need))
        return true;
    /* An example's "null" means that none is needed. */
    return env_scope_find(essentials->scope, need->subject, &value) &&
           essentials_is_unfilled(arena, need->subject, value.text) &&
           (value.text.length || !need->variable.may_be_empty);
}

Importance essentials_weigh(const Essentials *essentials, Str name)
{
    const Need *listed = map_get(essentials->needs_by_name, name);
    const Need *need = listed ? listed : &(Need){.subject = name};
    const VariableRead *read = &need->variable.read;
    const ComposeVariable *insisted = map_get(&essentials->insisted, name);
    if (insisted)
        return needed_by(essentials, insisted->source.file, false);
    if (is_excused(essentials, need))
        return (Importance){0};
    if (listed && need->origin == ORIGIN_SETTINGS)
        return needed_by(essentials, need->source.file, false);

    const char *by_name = reason_by_name(essentials, name);
    if (read->reliance == RELIANCE_AT_START)
        return needed_by(essentials, read->file, read->takes_blank && !by_name);
    if (essentials_choice_of(essentials, name) && !map_get(&essentials->switches, service_of(name)))
        return (Importance){0};
    if (need->variable.is_called_required && !need->variable.is_conditional &&
        wants_filling(essentials, need))
        return (Importance){STR("the example calls it required")};
    if (read->reliance == RELIANCE_DEFAULTED ||
        is_of_integration(essentials, name, &need->variable))
        return (Importance){0};
    if (read->reliance == RELIANCE_IN_MODULE || read->reliance == RELIANCE_IN_FUNCTION)
        return needed_by(essentials, read->file, read->takes_blank && !by_name);
    return (Importance){wants_filling(essentials, need) ? str_from(by_name) : STR_EMPTY};
}

bool essentials_is_chosen(const Essentials *essentials, const Choice *choice)
{
    Arena *arena = essentials->check->arena;
    FOR_EACH (const Str, name, choice->names) {
        EnvValue value;
        if (!env_scope_find(essentials->scope, *name, &value) ||
            essentials_is_unfilled(arena, *name, value.text))
            continue;
        /* The example's own address for a local server is nobody's choice. */
        const Need *need = map_get(essentials->needs_by_name, *name);
        const EnvFile *example = need ? need->variable.example : NULL;
        if (!example || is_name_of_secret(arena, *name) ||
            !str_equal(value.text, dotenv_find(&example->dotenv, *name)->value))
            return true;
    }
    return false;
}

const Need *essentials_open_choice(const Essentials *essentials, const Choice *choice)
{
    if (choice->rows.count < 2 || essentials_is_chosen(essentials, choice))
        return NULL;
    const Need *first = NULL;
    FOR_EACH (const Str, name, choice->names) {
        const Need *need = map_get(essentials->needs_by_name, *name);
        if (!need || !is_name_of_secret(essentials->check->arena, *name))
            continue;
        /* Either one of them is asked for by name, or the example gives one a value. */
        if (essentials_weigh(essentials, *name).reason.length ||
            !is_unfilled_in_example(essentials->check->arena, need))
            return NULL;
        const VariableUse *use = &need->variable;
        /* A comment above the first speaks for them all. */
        if (!first && (is_excused(essentials, need) || use->is_conditional))
            return NULL;
        if (!first && !map_get(&essentials->switches, service_of(*name)) &&
            (!essentials->is_catalogue || use->is_called_required))
            first = need;
    }
    return first;
}
