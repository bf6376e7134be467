#include "check/topics/ports.h"

#include "check/machine/docker.h"
#include "check/project/settings.h"
#include "check/remedies/port_advice.h"
#include "formats/address.h"
#include "platform/path.h"

/* Together with the table itself, these keep the ports within three seconds. */
enum { OWNER_SEARCH_MS = 1000, CONTAINER_LISTING_MS = 1500 };

enum { FIRST_UNPRIVILEGED_PORT = 1024, USUAL_PORT_OFFSET = 8000 };

/* All that the project says about one port or range. It is judged once. */
typedef struct PortNeeds {
    const Need *binding;   /* the one that says most about how to move it, or NULL */
    const Need *published; /* by compose, or NULL */
    const Need *service;   /* or NULL */
    Listener *in_the_way;  /* of a binding */
    bool is_served;
    bool is_called_optional; /* the variable that locates the service, by its example */
    ServiceOffer offer;
} PortNeeds;

struct PortFacts {
    LIST(PortNeeds *) wanted_ports;
    ListenerList listeners;
    bool is_known;
    Error error;
    const Process *containers;
};

static bool is_wildcard(Str address)
{
    return !address.length || str_is_one_of(address, "0.0.0.0 ::");
}

static bool is_in_range(const Listener *listener, const PortUse *use)
{
    return listener->is_udp == use->is_udp && use->first <= listener->port &&
           listener->port <= use->last;
}

static bool clashes(const Listener *listener, const PortUse *use)
{
    return is_in_range(listener, use) &&
           (is_wildcard(use->address) || is_wildcard(listener->address) ||
            str_equal(use->address, listener->address));
}

static Listener *find_clash(ListenerList listeners, const PortUse *use)
{
    FOR_EACH (Listener, listener, listeners)
        if (clashes(listener, use))
            return listener;
    return NULL;
}

static Listener *find_obstacle(ListenerList listeners, const PortUse *use)
{
    for (unsigned port = use->first; use->takes_any && port <= use->last; port++) {
        PortUse single = *use;
        single.first = single.last = (uint16_t)port;
        if (!find_clash(listeners, &single))
            return NULL;
    }
    return find_clash(listeners, use);
}

static bool is_served(ListenerList listeners, const PortUse *use)
{
    Address address;
    FOR_EACH (const Listener, listener, listeners)
        if (is_in_range(listener, use) && address_parse(listener->address, &address) &&
            address_is_loopback(&address))
            return true;
    return false;
}

static bool is_about_ports(const Need *need)
{
    return need->kind == NEED_PORT || need->kind == NEED_SERVICE;
}

static void add_to_wanted(PortNeeds *wanted, const Need *need, ListenerList listeners)
{
    if (need->kind == NEED_SERVICE) {
        wanted->service = wanted->service ? wanted->service : need;
        wanted->is_served = is_served(listeners, &need->port);
        return;
    }
    if (!wanted->binding || (need->port.variable.length && !wanted->binding->port.variable.length))
        wanted->binding = need;
    if (!wanted->published && need->port.origin == PORT_COMPOSE)
        wanted->published = need;
    if (!wanted->in_the_way)
        wanted->in_the_way = find_obstacle(listeners, &need->port);
}

static void collect_wanted_ports(Arena *arena, NeedList needs, PortFacts *facts)
{
    Map by_port = {0}, optional = {0};
    FOR_EACH (Need, need, needs)
        if (need->kind == NEED_ENV && need->variable.may_be_unset)
            *map_slot(arena, &optional, need->subject) = need;
    FOR_EACH (const Need, need, needs) {
        if (!is_about_ports(need))
            continue;
        Str key =
            str_format(arena, "%d-%d/%d", need->port.first, need->port.last, need->port.is_udp);
        void **slot = map_slot(arena, &by_port, key);
        if (!*slot) {
            *slot = ARENA_NEW(arena, PortNeeds);
            LIST_PUSH(arena, &facts->wanted_ports, *slot);
        }
        PortNeeds *wanted = *slot;
        if (need->kind == NEED_SERVICE)
            wanted->is_called_optional = (!wanted->service || wanted->is_called_optional) &&
                                         map_get(&optional, need->port.variable);
        add_to_wanted(wanted, need, facts->listeners);
    }
}

static bool read_listeners(Arena *arena, NeedList needs, PortFacts *facts)
{
    bool wants_tcp = false, wants_udp = false;
    FOR_EACH (const Need, need, needs) {
        wants_tcp = wants_tcp || (is_about_ports(need) && !need->port.is_udp);
        wants_udp = wants_udp || (is_about_ports(need) && need->port.is_udp);
    }
    return (!wants_tcp || socket_table_read(arena, false, &facts->listeners, &facts->error)) &&
           (!wants_udp || socket_table_read(arena, true, &facts->listeners, &facts->error));
}

static void identify_holders(const CheckContext *check, PortFacts *facts)
{
    ListenerSelection obstacles = {0};
    for (size_t index = 0; index < facts->wanted_ports.count; index++)
        if (facts->wanted_ports.items[index]->in_the_way)
            LIST_PUSH(check->arena, &obstacles, facts->wanted_ports.items[index]->in_the_way);
    socket_table_find_owners(check->arena, obstacles, OWNER_SEARCH_MS);

    for (size_t index = 0; index < facts->wanted_ports.count; index++) {
        const PortNeeds *wanted = facts->wanted_ports.items[index];
        const SocketOwner *owner = wanted->in_the_way ? &wanted->in_the_way->owner : NULL;
        if (owner &&
            (containers_use_process(owner->name) || (!owner->process_id && wanted->published))) {
            facts->containers = containers_list(check->arena, check->host, check->locator,
                                                check->probes, CONTAINER_LISTING_MS);
            return;
        }
    }
}

static ServiceOffer find_offer(const CheckContext *check, const PortNeeds *wanted)
{
    ServiceOffer offer = {.published = wanted->published};
    if (!wanted->service->port.is_unusual)
        offer.server = installed_server_find(check->arena, check->host, check->locator,
                                             wanted->service->port.first);
    if (!wanted->published)
        return offer;
    offer.compose = docker_compose_command(check->arena, check->host, check->locator);
    Str program;
    str_cut(str_from(offer.compose), " ", &program, NULL);
    const Copy *copy = locate(check->locator, program)->on_path;
    offer.has_docker = check->project->way == WAY_DOCKER || (copy && !copy->hazard);
    return offer;
}

PortFacts *ports_gather(const CheckContext *check)
{
    PortFacts *facts = ARENA_NEW(check->arena, PortFacts);
    facts->is_known = read_listeners(check->arena, check->project->needs, facts);
    collect_wanted_ports(check->arena, check->project->needs, facts);
    identify_holders(check, facts);
    for (size_t index = 0; index < facts->wanted_ports.count; index++) {
        PortNeeds *wanted = facts->wanted_ports.items[index];
        if (wanted->service && !wanted->is_served)
            wanted->offer = find_offer(check, wanted);
    }
    return facts;
}

static Holder find_holder(const PortFacts *facts, const Listener *listener)
{
    Holder holder = {listener};
    containers_find(facts->containers, listener->port, listener->is_udp, &holder.container);
    return holder;
}

/* Every process is started somewhere below the home or the root, so those prove nothing. */
static bool belongs_to_project(const CheckContext *check, const Holder *holder)
{
    const SocketOwner *owner = &holder->listener->owner;
    Str root = check->project->root;
    if (holder->container.name.length)
        return path_is_within(root,
                              path_from_native(check->arena, holder->container.compose_folder));
    return owner->working_directory.length && path_is_within(root, owner->working_directory) &&
           !containers_use_process(owner->name) && !path_is_within(root, check->host->home) &&
           !str_equal(root, path_parent(root));
}

static uint16_t next_free_port(const PortFacts *facts, const Listener *taken)
{
    unsigned port = taken->port + (taken->port < FIRST_UNPRIVILEGED_PORT ? USUAL_PORT_OFFSET : 1);
    for (; port <= UINT16_MAX; port++) {
        PortUse use = {(uint16_t)port, (uint16_t)port, taken->is_udp};
        bool is_claimed = false;
        for (size_t index = 0; index < facts->wanted_ports.count && !is_claimed; index++) {
            const Need *binding = facts->wanted_ports.items[index]->binding;
            is_claimed = binding && binding->port.first <= port && port <= binding->port.last;
        }
        if (!is_claimed && !find_clash(facts->listeners, &use))
            return use.first;
    }
    return 0;
}

static Finding judge_binding(const CheckContext *check, const PortFacts *facts,
                             const PortNeeds *wanted)
{
    Arena *arena = check->arena;
    const Need *need = wanted->binding;
    const char *protocol = need->port.is_udp ? "/udp" : "";
    Finding finding = {
        .kind = FINDING_PORT_CONFLICT, .subject = need->subject, .source = need->source};
    if (!wanted->in_the_way) {
        bool is_range = need->port.first != need->port.last;
        finding.message = str_format(arena, "Port%s %.*s%s %s", is_range ? "s" : "",
                                     STR_ARG(need->subject), protocol,
                                     need->port.takes_any ? "include a free one"
                                     : is_range           ? "are free"
                                                          : "is free");
        return finding;
    }

    Holder holder = find_holder(facts, wanted->in_the_way);
    bool is_own = belongs_to_project(check, &holder);
    finding.subject = str_format(arena, "%d", holder.listener->port);
    finding.found = port_describe_holder(arena, &holder);
    finding.message = str_format(arena, "Port %d%s in use by %s%.*s", holder.listener->port,
                                 protocol, is_own ? "this project's " : "", STR_ARG(finding.found));
    if (!is_own) {
        finding.status = STATUS_WARN;
        port_advise_conflict(check, need, &holder, next_free_port(facts, holder.listener),
                             &finding);
    }
    return finding;
}

static bool compose_awaits_person(FindingList findings)
{
    FOR_EACH (const Finding, finding, findings)
        if ((finding->kind == FINDING_COMPOSE_FILE || finding->kind == FINDING_COMPOSE_VARIABLE) &&
            remedies_count_automatic(finding->fix) < finding->fix.count)
            return true;
    return false;
}

static Finding judge_service(const CheckContext *check, const PortNeeds *wanted, bool awaits_person)
{
    const Need *need = wanted->service;
    Finding finding = {
        .kind = FINDING_PORT_SERVICE, .subject = need->subject, .source = need->source};
    Str user = need->reason.length ? need->reason : STR("the project");
    bool is_optional = settings_make_optional(check->project, need->subject);
    finding.message = str_format(check->arena, "%s is listening on port %d for %.*s%s",
                                 wanted->is_served ? "A service" : "Nothing", need->port.first,
                                 STR_ARG(user), is_optional ? ", which is optional" : "");
    if (!wanted->is_served && !is_optional) {
        finding.status = STATUS_WARN;
        finding.is_optional = wanted->is_called_optional;
        ServiceOffer offer = wanted->offer;
        offer.awaits_person = awaits_person;
        port_advise_service(check, need, &offer, &finding);
    }
    return finding;
}

/* A port that compose publishes and the program connects to should be busy, by compose's container
 * or a server installed in its place, but not by the database of some other compose project. */
static bool is_judged_as_service(const CheckContext *check, const PortFacts *facts,
                                 const PortNeeds *wanted)
{
    if (!wanted->service || !wanted->binding)
        return wanted->service != NULL;
    if (!wanted->published)
        return wanted->binding->port.origin == PORT_VARIABLE;
    if (!wanted->in_the_way)
        return true;
    Holder holder = find_holder(facts, wanted->in_the_way);
    return wanted->is_served &&
           (!holder.container.compose_folder.length || belongs_to_project(check, &holder));
}

static Finding unknown_ports(const CheckContext *check, const PortFacts *facts)
{
    Arena *arena = check->arena;
    Finding finding = {
        .kind = FINDING_PORT_UNKNOWN, .status = STATUS_WARN, .subject = STR("ports")};
    finding.message = str_concat(arena, STR("Could not determine which ports are in use: "),
                                 error_describe(arena, &facts->error));
    LIST_PUSH(arena, &finding.fix,
              remedy_run(STAGE_ADVICE,
                         check->host->os == OS_LINUX ? STR("ss -ltun") : STR("netstat -an")));
    LIST_PUSH(arena, &finding.hints,
              STR("Compare that list with the ports of `sentinel-env needs`."));
    return finding;
}

void ports_judge(const CheckContext *check, const PortFacts *facts, FindingList *findings)
{
    if (!facts->is_known) {
        LIST_PUSH(check->arena, findings, unknown_ports(check, facts));
        return;
    }
    bool awaits_person = compose_awaits_person(*findings);
    for (size_t index = 0; index < facts->wanted_ports.count; index++) {
        const PortNeeds *wanted = facts->wanted_ports.items[index];
        LIST_PUSH(check->arena, findings,
                  is_judged_as_service(check, facts, wanted)
                      ? judge_service(check, wanted, awaits_person)
                      : judge_binding(check, facts, wanted));
    }
}
