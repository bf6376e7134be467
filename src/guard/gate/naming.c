#include "guard/gate/naming.h"

#include "guard/gate/judge.h"
#include "guard/policy/host_rules.h"
#include "net/dialer.h"
#include "platform/lineage.h"

/* How rules treat a name that they do not know. */
#define STRANGER "unknown.invalid"

enum { USUAL_AGE_MS = 30000, FRESH_AGE_MS = 1000, ARGUMENT_NAME_LIMIT = 64 };

void names_init(Names *names, Judge *judge)
{
    *names = (Names){judge};
    directory_init(&names->directory, &judge->dialer->resolver);
    uv_mutex_init(&names->mutex);
}

void names_close(Names *names)
{
    uv_mutex_destroy(&names->mutex);
    arena_free(&names->arena);
}

void names_report(Names *names, Str host)
{
    Address address;
    if (!host.length || host.length >= HOST_NAME_SIZE || address_parse(host, &address))
        return;
    uv_mutex_lock(&names->mutex);
    bool is_known = false;
    for (size_t index = 0; index < REPORTED_NAME_LIMIT; index++)
        is_known |= str_is(host, names->reported[index]);
    if (!is_known) {
        char *slot = names->reported[names->reported_count++ % REPORTED_NAME_LIMIT];
        memcpy(slot, host.data, host.length);
        slot[host.length] = '\0';
    }
    uv_mutex_unlock(&names->mutex);
}

static bool is_allowed(const Decision *decision)
{
    return decision->ruling == RULING_ALLOW;
}

bool naming_objects(const Judge *judge, Arena *scratch, const Decision *one, const Decision *other)
{
    return !is_allowed(one) &&
           (one->is_final || host_rules_single_out(scratch, policy_rule_sets(judge->config->policy),
                                                   &one->action, &other->action));
}

static bool prefers_web(const Naming *naming, Arena *scratch, const Decision *plain,
                        const Decision *web)
{
    const Judge *judge = naming->names->judge;
    if (plain->ruling != web->ruling)
        return plain->ruling < web->ruling ? naming_objects(judge, scratch, web, plain)
                                           : !naming_objects(judge, scratch, plain, web);
    /* Others are asked once, and so about the action that tells them more. */
    return is_allowed(plain) ? naming->wants_name : str_is(plain->rule_name, "default");
}

Guess naming_guess(const Naming *naming, Str name, Str ip)
{
    Arena scratch = {0};
    ActionRequest plain = naming->connection;
    plain.host = name.length ? name : ip;
    plain.ip = ip;
    ActionRequest web = {plain.source,           .type = STR(ACTION_HTTP_REQUEST),
                         .name = STR("CONNECT"), .ip = ip,
                         .actor = plain.actor,   .process_id = plain.process_id};
    Decision decision = judge_preview(naming->names->judge, &scratch, &plain);
    if (naming->web_scheme.length) {
        web.url = url_text(naming->arena, &(Url){naming->web_scheme, .host = plain.host,
                                                 .port = plain.port, .path = STR("/")});
        Decision on_web = judge_preview(naming->names->judge, &scratch, &web);
        if (prefers_web(naming, &scratch, &decision, &on_web))
            decision = on_web;
    }
    Guess guess = {decision.action.request == &web ? web : plain,
                   name,
                   is_allowed(&decision),
                   decision.ruling == RULING_APPROVAL_REQUIRED,
                   decision.is_final,
                   str_copy(naming->arena, decision.rule_name),
                   decision.rule_line};
    arena_free(&scratch);
    return guess;
}

static StrList used_names(const Naming *naming, Str arguments)
{
    Names *names = naming->names;
    Arena *arena = naming->arena;
    StrList used = {0};
    for (Str word, rest; str_next_field(&arguments, '\0', &word);) {
        bool is_url = str_cut(word, "://", NULL, &rest);
        str_cut(is_url ? rest : word, "/", &word, NULL);
        bool has_user = str_cut(word, "@", NULL, &rest);
        str_cut(has_user ? rest : word, ":", &word, NULL);
        if (is_url || has_user)
            host_words_add(arena, word, ARGUMENT_NAME_LIMIT, &used);
    }
    uv_mutex_lock(&names->mutex);
    for (size_t index = 0; index < REPORTED_NAME_LIMIT && names->reported[index][0]; index++)
        str_list_add_once(arena, &used, str_copy(arena, str_from(names->reported[index])));
    uv_mutex_unlock(&names->mutex);
    return used;
}

StrList naming_used_names(const Naming *naming)
{
    return used_names(naming, lineage_arguments(naming->arena, naming->connection.process_id));
}

static StrList all_names(const Naming *naming, StrList used, Str arguments)
{
    Names *names = naming->names;
    const GateConfig *config = names->judge->config;
    if (!names->has_read_policy)
        names->of_policy = host_rules_words(&names->arena, policy_rule_sets(config->policy));
    names->has_read_policy = true;
    StrList all = {0};
    FOR_EACH (const Str, name, used)
        LIST_PUSH(naming->arena, &all, *name);
    /* Early, since a match spares looking up the rest. */
    if (lookup_is_loopback(naming->connection.ip))
        LIST_PUSH(naming->arena, &all, STR("localhost"));
    host_words_add(naming->arena, arguments, all.count + ARGUMENT_NAME_LIMIT, &all);
    FOR_EACH (const GateEndpoint, endpoint, config->forbidden)
        LIST_PUSH(naming->arena, &all, endpoint->host);
    FOR_EACH (const Str, name, names->of_policy)
        LIST_PUSH(naming->arena, &all, *name);
    return all;
}

static bool has_same_ruling(const Guess *one, const Guess *other)
{
    return one->is_allowed == other->is_allowed && one->rule_line == other->rule_line &&
           str_equal(one->rule_name, other->rule_name);
}

/* A name that a rule singles out denies the address. Otherwise any allowed name allows it, since
 * the program could reach the same server by that name. */
static void choose_candidates(Naming *naming, const Address *address)
{
    Arena *arena = naming->arena;
    Str ip = naming->connection.ip;
    Str arguments = lineage_arguments(arena, naming->connection.process_id);
    StrList used = used_names(naming, arguments);
    StrList all = all_names(naming, used, arguments);
    Guess stranger = naming_guess(naming, STR(STRANGER), ip);
    bool wants_any_name = !naming->best.is_allowed || naming->wants_name;
    LIST(Guess) asking = {0};
    LIST(Guess) allowed = {0};
    FOR_EACH (const Str, name, all) {
        if (directory_rules_out(&naming->names->directory, *name, address, naming->age_ms))
            continue;
        /* Blocklists point unwanted names here, which must not take the address from all others. */
        bool is_stand_in = str_is_one_of(ip, "127.0.0.1 ::1") && !lookup_is_loopback(*name);
        Guess guess = naming_guess(naming, *name, ip);
        bool is_singled_out = !has_same_ruling(&guess, &stranger);
        bool is_used = str_list_contains(used, *name) && !is_stand_in;
        bool objects = !guess.is_allowed && is_singled_out && (!is_stand_in || guess.is_final);
        if (guess.asks && (objects || (is_used && naming->best.asks)))
            LIST_PUSH(arena, &asking, guess);
        else if (objects)
            LIST_PUSH(arena, &naming->candidates, guess);
        else if (guess.is_allowed && wants_any_name && (is_singled_out || is_used))
            LIST_PUSH(arena, &allowed, guess);
    }
    FOR_EACH (const Guess, guess, asking)
        LIST_PUSH(arena, &naming->candidates, *guess);
    FOR_EACH (const Guess, guess, allowed)
        LIST_PUSH(arena, &naming->candidates, *guess);
}

/* All are looked up at once. One that is allowed need not wait for others that are. */
static Progress find_match(Naming *naming, const Address *address)
{
    bool is_waiting = false;
    bool may_be_denied = false;
    FOR_EACH (const Guess, guess, naming->candidates) {
        Progress progress =
            directory_check(&naming->names->directory, guess->name, address, naming->age_ms);
        if (progress == PROGRESS_DONE && !((guess->is_allowed || guess->asks) && may_be_denied)) {
            naming->best = *guess;
            return PROGRESS_DONE;
        }
        is_waiting |= progress == PROGRESS_PENDING;
        may_be_denied |= progress == PROGRESS_PENDING && !guess->is_allowed;
    }
    return is_waiting ? PROGRESS_PENDING : PROGRESS_FAILED;
}

static Progress begin_round(Naming *naming, const Address *address, int age_ms)
{
    naming->age_ms = age_ms;
    naming->candidates.count = 0;
    choose_candidates(naming, address);
    return find_match(naming, address);
}

bool naming_advance(Naming *naming)
{
    Address address = {0};
    address_parse(naming->connection.ip, &address);
    naming_cancel(naming);
    if (!naming->age_ms)
        naming->best = naming_guess(naming, STR_EMPTY, naming->connection.ip);
    if (naming->best.is_final)
        return true;
    Progress progress =
        naming->age_ms ? find_match(naming, &address) : begin_round(naming, &address, USUAL_AGE_MS);
    /* The program may have had a newer answer than ours. */
    if (progress == PROGRESS_FAILED && !naming->best.is_allowed && naming->age_ms == USUAL_AGE_MS)
        progress = begin_round(naming, &address, FRESH_AGE_MS);
    if (progress == PROGRESS_PENDING)
        ring_add(&naming->names->directory.waiting, &naming->link, &naming->waker);
    return progress != PROGRESS_PENDING;
}

Progress naming_check(Naming *naming, StrList names)
{
    Address address = {0};
    address_parse(naming->connection.ip, &address);
    naming_cancel(naming);
    Progress outcome = PROGRESS_FAILED;
    FOR_EACH (const Str, name, names) {
        Progress progress =
            directory_check(&naming->names->directory, *name, &address, USUAL_AGE_MS);
        if (progress == PROGRESS_DONE)
            return progress;
        outcome = progress == PROGRESS_PENDING ? progress : outcome;
    }
    if (outcome == PROGRESS_PENDING)
        ring_add(&naming->names->directory.waiting, &naming->link, &naming->waker);
    return outcome;
}

void naming_cancel(Naming *naming)
{
    if (naming->link.owner)
        ring_remove(&naming->link);
    naming->link.owner = NULL;
}
