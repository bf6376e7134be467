#include "guard/launch/concealment.h"

#include "guard/gate/link.h"
#include "guard/secrets/stand_in.h"

/* Without these, an agent would read other settings than those that were checked. */
static bool must_stay(Str name)
{
    FOR_EACH_GUARDED_AGENT (agent) {
        if (str_is(name, agent->home_variable))
            return true;
    }
    return str_is_one_of(name, "HOME " VARIABLE_AGENT_ID);
}

static bool is_hidden(RuleSetList sets, Str name)
{
    FOR_EACH (const RuleSet, set, sets) {
        if (rules_hide_variable(set, name))
            return true;
    }
    return false;
}

static void keep_inherited_values(Arena *arena, const GateConfig *config, Map *set_names)
{
    SecretEntryList secrets = vault_secrets(config->vault);
    FOR_EACH (const SecretEntry, secret, secrets) {
        Str value = environment_get(&config->host->environment, str_to_c(arena, secret->name));
        if (value.length && is_stand_in(arena, secret->name, value))
            map_add(arena, set_names, secret->name);
        else if (value.length && !must_stay(secret->name))
            vault_keep(config->vault, arena, secret, value, STR_EMPTY);
    }
}

static void filter_environment(Arena *arena, const GateConfig *config, Concealment *plan)
{
    RuleSetList sets = policy_rule_sets(config->policy);
    const Environment *own = &config->host->environment;
    plan->environment = (Environment){.ignores_case = own->ignores_case};
    FOR_EACH (const Str, entry, own->entries) {
        Str name;
        Str value;
        str_cut(*entry, "=", &name, &value);
        Str listed = own->ignores_case ? str_upper(arena, name) : name;
        const SecretEntry *secret = vault_find_secret(config->vault, listed);
        Str shown = *entry;
        if (must_stay(listed)) {
            if (secret || is_hidden(sets, listed))
                LIST_PUSH(arena, &plan->warnings,
                          str_format(arena, "%.*s stays as it is, since the run depends on it",
                                     STR_ARG(name)));
        } else if (is_hidden(sets, listed) || is_hidden(sets, name)) {
            LIST_PUSH(arena, &plan->hidden, name);
            continue;
        } else if (secret && value.length && !is_stand_in(arena, secret->name, value)) {
            value = vault_keep(config->vault, arena, secret, value, STR_EMPTY);
            shown = str_format(arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(value));
        } else {
            shown = vault_disguise(config->vault, arena, *entry, USERS_TEXT);
        }
        LIST_PUSH(arena, &plan->environment.entries, shown);
    }
}

static void take_stock(Arena *arena, const Vault *vault, Map *set_names, Concealment *plan)
{
    HeldValueList values = vault_values(vault);
    FOR_EACH (const HeldValue, held, values) {
        map_add(arena, set_names, held->secret->name);
        if (held->real.length >= SHORTEST_SECRET)
            LIST_PUSH(arena, &plan->values, held->real);
        else
            str_list_add_once(
                arena, &plan->warnings,
                str_format(
                    arena,
                    "a value of %.*s is under %d bytes, so it is not found under another name or in a response",
                    STR_ARG(held->secret->name), SHORTEST_SECRET));
    }
    SecretEntryList secrets = vault_secrets(vault);
    FOR_EACH (const SecretEntry, secret, secrets) {
        if (!map_get(set_names, secret->name))
            LIST_PUSH(
                arena, &plan->warnings,
                str_format(
                    arena,
                    "the secret %.*s is set nowhere: not in the environment, nor in a .env file that the run may read, unless as a template or git has it",
                    STR_ARG(secret->name)));
    }
}

static void check_hosts(Arena *arena, const GateConfig *config, StrList *warnings)
{
    SecretEntryList secrets = vault_secrets(config->vault);
    FOR_EACH (const SecretEntry, secret, secrets) {
        FOR_EACH (const Url, place, secret->places) {
            ActionRequest request = {
                STR(SOURCE_KERNEL),
                .type = STR(ACTION_NETWORK_CONNECT),
                .name = STR("connect"),
                .scheme = STR("tcp"),
                .host = place->host,
                .port = place->port ? place->port : url_default_port(place->scheme)};
            const char *cause = NULL;
            if (str_is_one_of(place->host, LOCAL_HOSTS))
                cause = "where a server that the run starts can read it";
            else if (!str_contains(place->host, "*") &&
                     policy_preview(config->policy, arena, &request, 0).ruling == RULING_DENY)
                cause = "which the policy denies; list it under network.allow";
            if (cause)
                str_list_add_once(arena, warnings,
                                  str_format(arena, "the secret %.*s goes to %.*s, %s",
                                             STR_ARG(secret->name), STR_ARG(place->host), cause));
        }
    }
}

Concealment concealment_plan(Arena *arena, GateConfig *config, StrList command)
{
    Concealment plan = {config->host->environment, .is_needed = policy_conceals(config->policy)};
    if (!plan.is_needed)
        return plan;
    Map set_names = {0};
    WarningList warnings = {0};
    config->vault = vault_create(arena, policy_rule_sets(config->policy));
    keep_inherited_values(arena, config, &set_names);
    if (config->vault)
        config->masks = masks_create(arena, config->vault, config->policy, &warnings);
    FOR_EACH (const Str, word, command) {
        Str shown = vault_disguise(config->vault, arena, *word, USERS_TEXT);
        if (!str_equal(shown, *word))
            memcpy((char *)word->data, shown.data, word->length);
    }
    FOR_EACH (const Error, warning, warnings)
        LIST_PUSH(arena, &plan.warnings, error_describe(arena, warning));
    filter_environment(arena, config, &plan);
    take_stock(arena, config->vault, &set_names, &plan);
    check_hosts(arena, config, &plan.warnings);
    return plan;
}

Str concealment_unmasked_warning(Arena *arena, const GateConfig *config, bool is_enclosed)
{
    StrList names = {0};
    FOR_EACH (const Str, file, masks_files(config->masks))
        LIST_PUSH(arena, &names, rules_describe_briefly(arena, config->host, *file));
    return str_format(
        arena,
        "files are not masked%s, so the run can read and overwrite a secret's real value in %s",
        is_enclosed ? " by a run inside a confined one" : " unless the run is confined",
        names.count ? str_join(arena, names, ", ").data : "any that holds it");
}
