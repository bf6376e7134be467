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
    if (!errand.naming.has_other_judges &&
        !host_rules_apply(arena, policy_rule_sets(config->policy), request))
        return;
    bool is_web = detour_is_web_port(request->port);
    bool is_gentle = config->observes || lookup_is_loopback(request->ip);
    bool detours =
        connection->can_detour && str_is(request->scheme, "tcp") && (is_web || !is_gentle);
    const Guess *guess = &errand.naming.best;
    errand.naming.best.request = *request;
    if (!detours || !is_web || is_gentle || may_be_forbidden(config, request->port))
        run_errand(&errand, find_name);
    detours &= !guess->is_final && (is_web || !guess->name.length);
    if (detours && is_gentle && (guess->is_allowed || config->observes)) {
        run_errand(&errand, dial_early);
        detours = errand.is_up;
    }
    if (detours)
        connection->preamble = tickets_issue(&peers->tickets, arena, connection);
    if (!connection->preamble.length)
        *request = guess->request;
}
