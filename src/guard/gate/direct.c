#include "guard/gate/direct.h"

#include "guard/gate/detour.h"
#include "guard/gate/waiter.h"
#include "guard/policy/host_rules.h"

enum { EARLY_DIAL_MS = 1000 };

/* What is done on the loop while the planning thread waits. */
typedef struct Errand {
    Peers *peers;
    Naming naming;
    Connection *server;
    bool is_up;
    StrList secret_hosts;
    bool is_secrets;
    Waker done;
} Errand;

static void run_errand(Errand *errand, void (*advance)(void *errand))
{
    Waker progress;
    Waiter *waiter = waiter_create(errand->naming.arena, &progress, &errand->done);
    errand->naming.waker = (Waker){advance, errand};
    MailboxItem item = {errand->naming.waker};
    mailbox_post(errand->peers->judge->mailbox, &item);
    waiter_wait(waiter, (Waker){0});
}

static void find_name(void *owner)
{
    Errand *errand = owner;
    if (naming_advance(&errand->naming))
        errand->done.wake(errand->done.owner);
}

/* The detour takes this connection over, so the server sees only one. */
static void dial_early(void *owner)
{
    Errand *errand = owner;
    Dialer *dialer = errand->peers->dialer;
    const ActionRequest *request = &errand->naming.connection;
    if (!errand->server) {
        Address address = {0};
        address_parse(request->ip, &address);
        errand->server =
            connection_open(&dialer->connections, &address, request->port, errand->naming.waker);
        connection_set_deadline(errand->server, EARLY_DIAL_MS);
    }
    errand->is_up = connection_is_established(errand->server);
    if (errand->is_up)
        dialer_keep(dialer, detour_key(errand->naming.arena, request->ip, request->port),
                    errand->server);
    else if (connection_has_ended(errand->server))
        connection_close(errand->server);
    else
        return;
    errand->done.wake(errand->done.owner);
}

static void find_secret_host(void *owner)
{
    Errand *errand = owner;
    Progress progress = naming_check(&errand->naming, errand->secret_hosts);
    errand->is_secrets = progress == PROGRESS_DONE;
    if (progress != PROGRESS_PENDING)
        errand->done.wake(errand->done.owner);
}

/* The hosts to which a secret goes on this port. Most take any, but looking them all up for each
 * connection would slow a local database. So they must be known to be in use. */
static StrList secret_hosts_on_port(const Errand *errand, const Vault *vault)
{
    const Naming *naming = &errand->naming;
    int port = naming->connection.port;
    StrList hosts = {0};
    SecretEntryList secrets = vault_secrets(vault);
    FOR_EACH (const SecretEntry, secret, secrets) {
        FOR_EACH (const Url, place, secret->places) {
            if ((place->port == port || (!place->port && lookup_is_loopback(place->host))) &&
                !str_contains(place->host, "*"))
                str_list_add_once(naming->arena, &hosts, place->host);
        }
    }
    StrList used = naming_used_names(naming);
    FOR_EACH (const Str, name, used) {
        if (vault_serves(vault, &(Url){.host = *name, .port = port}))
            str_list_add_once(naming->arena, &hosts, *name);
    }
    return hosts;
}

/* Whether only the gate could give the connection its secret. */
static bool may_need_secret(Errand *errand, const DirectConnection *connection)
{
    const Vault *vault = errand->peers->config->vault;
    const ActionRequest *request = &connection->request;
    if (!connection->can_detour || !str_is(request->scheme, "tcp") ||
        !vault_serves(vault, &(Url){.port = request->port}))
        return false;
    if (vault_serves(vault, &(Url){.host = request->ip, .port = request->port}))
        return true;
    Str usual = request->port == url_default_port(STR("http")) ? STR("http") : STR("https");
    if (detour_is_web_port(request->port) && !lookup_is_loopback(request->ip))
        return vault_serves(vault, &(Url){usual, .port = request->port});
    errand->secret_hosts = secret_hosts_on_port(errand, vault);
    if (errand->secret_hosts.count)
        run_errand(errand, find_secret_host);
    return errand->is_secrets;
}

static bool may_be_forbidden(const GateConfig *config, int port)
{
    FOR_EACH (const GateEndpoint, endpoint, config->forbidden) {
        if (endpoint->port == port)
            return true;
    }
    return false;
}

/* A detour tells the most, but the program sees it: every server seems to be up, and one that
 * speaks first is slow. So it is taken only where many hosts may share an address, or where there
 * is no other way to a name. Where the address may be reached anyway, it is first tried. */
void direct_plan(Peers *peers, Arena *arena, DirectConnection *connection)
{
    const GateConfig *config = peers->config;
    ActionRequest *request = &connection->request;
    Errand errand = {peers, detour_naming(peers, arena, connection)};
    if (!may_be_forbidden(config, request->port) && may_need_secret(&errand, connection))
        connection->preamble = tickets_issue(&peers->tickets, arena, connection);
    if (connection->preamble.length)
        return;
    if (!errand.naming.wants_name &&
        !host_rules_apply(arena, policy_rule_sets(config->policy), request))
        return;
    bool is_web = detour_is_web_port(request->port);
    bool only_observes = peers->judge->enforces_nothing;
    bool is_gentle = only_observes || lookup_is_loopback(request->ip);
    bool detours =
        connection->can_detour && str_is(request->scheme, "tcp") && (is_web || !is_gentle);
    const Guess *guess = &errand.naming.best;
    errand.naming.best.request = *request;
    if (!detours || !is_web || is_gentle || may_be_forbidden(config, request->port))
        run_errand(&errand, find_name);
    detours &= !guess->is_final && (is_web || !guess->name.length);
    if (detours && is_gentle && (guess->is_allowed || only_observes)) {
        run_errand(&errand, dial_early);
        detours = errand.is_up;
    }
    if (detours)
        connection->preamble = tickets_issue(&peers->tickets, arena, connection);
    if (!connection->preamble.length)
        *request = guess->request;
}
