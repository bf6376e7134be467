#include "guard/gate/direct.h"

#include "guard/gate/detour.h"
#include "guard/gate/waiter.h"
#include "guard/policy/host_rules.h"

typedef struct BlockedNaming {
    Naming naming;
    Waker done;
} BlockedNaming;

static void advance(void *owner)
{
    BlockedNaming *blocked = owner;
    if (naming_advance(&blocked->naming))
        blocked->done.wake(blocked->done.owner);
}

static Guess find_name(Naming naming)
{
    BlockedNaming blocked = {naming};
    blocked.naming.waker = (Waker){advance, &blocked};
    Waker progress;
    Waiter *waiter = waiter_create(naming.arena, &progress, &blocked.done);
    MailboxItem item = {blocked.naming.waker};
    mailbox_post(naming.names->judge->mailbox, &item);
    waiter_wait(waiter, (Waker){0});
    return blocked.naming.best;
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
 * is no other way to a name. */
void direct_plan(Peers *peers, Arena *arena, DirectConnection *connection)
{
    const GateConfig *config = peers->config;
    ActionRequest *request = &connection->request;
    Naming naming = detour_naming(peers, arena, connection);
    if (!naming.has_other_judges &&
        !host_rules_apply(arena, policy_rule_sets(config->policy), request))
        return;
    bool is_web = detour_is_web_port(request->port);
    bool can_detour = connection->can_detour && str_is(request->scheme, "tcp") &&
                      (is_web || (!lookup_is_loopback(request->ip) && !config->observes));
    Guess guess = {*request};
    if (!can_detour || !is_web || may_be_forbidden(config, request->port))
        guess = find_name(naming);
    if (can_detour && !guess.is_final && (is_web || !guess.name.length))
        connection->preamble = tickets_issue(&peers->tickets, arena, connection);
    if (!connection->preamble.length)
        *request = guess.request;
}
