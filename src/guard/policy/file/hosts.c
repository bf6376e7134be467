/* The hosts under `network`, and what a list of allowed ones leaves open and closes. */
#include "guard/policy/file/short_form.h"

#include "agents/hosts.h"
#include "base/ascii.h"
#include "formats/address.h"

#include <limits.h>

/* A label that no host has, to stand for a wildcard while the rest is normalised. */
#define STAR "0star0"

static const ListKind implied = {"implied-hosts", .ruling = RULING_ALLOW, "is left open"};
static const ListKind unlisted = {UNLISTED_HOSTS_RULE, .ruling = RULING_DENY, "is not allowed"};

static bool is_host_or_address(Str host)
{
    Address address;
    return address_parse(host, &address) ||
           (str_has_only(host, ascii_is_name) && !str_contains(host, ".."));
}

bool read_place(const Reader *reader, Item item, Url *place)
{
    Arena *arena = reader->arena;
    Str scheme;
    Str text = item.text;
    if (!str_cut(item.text, "://", &scheme, &text)) {
        scheme = STR_EMPTY;
        text = item.text;
    }
    str_take_suffix(&text, "/");
    if (str_contains_any(text, "/ ? # @"))
        return reader_fail(reader, item.value, "a host takes no path, query or user here");
    if (str_starts_with(text, "."))
        return reader_fail(reader, item.value, "for the hosts below a domain, write \"*.DOMAIN\"");
    Address address;
    Error error = {.cause = STR("it has a character that no host has")};
    if (str_contains(text, ":") && address_parse(text, &address))
        *place = (Url){.host = address_text(arena, &address)};
    else if (!url_parse_authority(arena, str_replace(arena, text, "*", STR(STAR)), 0, place,
                                  &error) ||
             !is_host_or_address(place->host))
        return reader_fail(reader, item.value, "this is not a host: %.*s", STR_ARG(error.cause));
    place->host = str_replace(arena, place->host, STAR, STR("*"));
    place->scheme = str_lower(arena, scheme);
    return true;
}

static Action connection_to(Str domain, Str ip, int port)
{
    return (Action){.type = STR(ACTION_NETWORK_CONNECT),
                    .scheme = STR("tcp"),
                    .domain = domain,
                    .ip = ip,
                    .port = port};
}

static Meaning meaning_of_place(Arena *arena, Url place)
{
    Address address;
    Str host = place.host;
    int port = place.port ? place.port : url_default_port(place.scheme);
    bool is_address = address_parse(host, &address);
    Meaning meaning = {.examples.one = connection_to(glob_example(arena, host),
                                                     is_address ? host : STR_EMPTY, port)};
    Buffer condition = {.arena = arena};
    if (str_is(host, "localhost"))
        buffer_add_c(&condition, "dest_scheme != \"unix\" && (dest_domain == \"localhost\""
                                 " || dest_ip in [\"127.0.0.1\", \"::1\", \"0.0.0.0\", \"::\"])");
    else if (str_is(host, "*"))
        buffer_add_c(&condition,
                     "dest_scheme != \"unix\" && (dest_domain != \"\" || dest_ip != \"\")");
    else if (str_contains(host, "*"))
        buffer_format(&condition, "dest_domain_matches(dest_domain, %s)", quoted(arena, host));
    else
        buffer_format(&condition, "%s == %s", is_address ? "dest_ip" : "dest_domain",
                      quoted(arena, host));
    if (!str_is(host, "localhost"))
        glob_add_clues(arena, host, &meaning.clues);
    if (port)
        buffer_format(&condition, " && dest_port == %d", port);
    meaning.condition = buffer_text(&condition);
    return meaning;
}

static Meaning meaning_of_network(Arena *arena, Str text, Network network)
{
    Address last = network.address;
    for (size_t bit = network.prefix_bits; bit < last.size * CHAR_BIT; bit++)
        last.bytes[bit / CHAR_BIT] |= (uint8_t)(1U << (CHAR_BIT - 1 - bit % CHAR_BIT));
    Str ends[] = {address_text(arena, &network.address), address_text(arena, &last)};
    return (Meaning){
        str_format(arena, "dest_ip_in_cidr(dest_ip, %s)", quoted(arena, text)),
        .examples = {connection_to(ends[0], ends[0], 0), connection_to(ends[1], ends[1], 0)}};
}

/* Whoever objects to "https://a.test" or "127.0.0.1" does not mean to leave "http://a.test" or
 * "localhost". */
static Url widened(Url place)
{
    place.scheme = STR_EMPTY;
    if (str_is_one_of(place.host, "127.0.0.1 ::1"))
        place.host = STR("localhost");
    return place;
}

static bool read_host(Reader *reader, const ListKind *kind, Item item)
{
    Arena *arena = reader->arena;
    Network network;
    Url place = {0};
    if (str_contains(item.text, "/") && network_parse(item.text, &network)) {
        add_entry(reader, kind, item, meaning_of_network(arena, item.text, network));
        return true;
    }
    if (!read_place(reader, item, &place))
        return false;
    /* "10.*" would be held against names, and so miss a name that leads there. */
    Address address;
    if (str_contains(place.host, "*") && ascii_is_digit(place.host.data[0]) &&
        address_parse(str_replace(arena, place.host, "*", STR("0")), &address))
        return reader_fail(reader, item.value, "write a range of addresses like 10.0.0.0/8");
    add_entry(reader, kind, item,
              meaning_of_place(arena, kind->ruling == RULING_ALLOW ? place : widened(place)));
    return true;
}

static void add_last(Reader *reader, const ListKind *kind, Item item, Meaning meaning)
{
    meaning.examples.one =
        connection_to(STR("any.invalid"), STR_EMPTY, url_default_port(STR("https")));
    add_entry(reader, kind, item, meaning)->standing = STANDS_LAST;
}

/* A user may point the agent at another server, but not past the floor. */
static void leave_open(Reader *reader, const Value *at)
{
    Arena *arena = reader->arena;
    const PolicyUse *use = reader->use;
    add_last(reader, &implied, (Item){STR("localhost"), at},
             (Meaning){STR("dest_domain in [\"localhost\", \"127.0.0.1\", \"::1\"]"
                           " || dest_domain == \"\" && dest_ip in [\"127.0.0.1\", \"::1\"]")});
    if (!use->agent)
        return;
    StrList servers = agent_own_hosts(arena, use->agent);
    if (use->role != ROLE_FLOOR)
        agent_add_chosen_servers(arena, use->host, use->agent, &servers);
    Reader quiet = *reader;
    quiet.error = NULL;
    FOR_EACH (const Str, server, servers) {
        Url place = {0};
        Str text = str_format(arena, "%s's host %.*s", use->agent->title, STR_ARG(*server));
        if (read_place(&quiet, (Item){*server, at}, &place))
            add_last(reader, &implied, (Item){text, at}, meaning_of_place(arena, place));
    }
}

bool read_hosts(Reader *reader, const ListKind *kind, const Member *list, ItemList items)
{
    Arena *arena = reader->arena;
    FOR_EACH (const Item, item, items) {
        if (!read_host(reader, kind, *item))
            return false;
    }
    Value *key = ARENA_NEW(arena, Value);
    *key = (Value){.line = list->line, .column = list->column};
    if (kind->ruling != RULING_DENY && map_add(arena, &reader->once, str_from(implied.name)))
        leave_open(reader, key);
    if (kind->ruling == RULING_ALLOW && map_add(arena, &reader->once, str_from(unlisted.name)))
        add_last(reader, &unlisted, (Item){STR("this host"), key},
                 meaning_of_place(arena, (Url){.host = STR("*")}));
    return true;
}
