#include "check/project/compose/compose.h"

#include "formats/address.h"

static bool parse_range(Str text, uint16_t *first, uint16_t *last)
{
    Str start, end;
    if (!str_cut(text, "-", &start, &end))
        end = start;
    return port_parse(start, first) && port_parse(end, last) && *first <= *last;
}

/* An IPv6 address has colons of its own, so the parts are taken from the end. */
static Str take_last_part(Str *text)
{
    size_t colon = str_find_last_char(*text, ':');
    Str part = colon == STR_NOT_FOUND ? *text : str_skip(*text, colon + 1);
    *text = colon == STR_NOT_FOUND ? STR_EMPTY : str_slice(*text, 0, colon);
    return part;
}

Publication compose_port_parse(Arena *arena, Str text, PortUse *use)
{
    Str rest, protocol = STR_EMPTY;
    str_cut(str_lower(arena, str_trim(text)), "/", &rest, &protocol);
    if (protocol.length && !str_is_one_of(protocol, "tcp udp sctp"))
        return PUBLICATION_INVALID;

    uint16_t first_target, last_target;
    if (!parse_range(take_last_part(&rest), &first_target, &last_target))
        return PUBLICATION_INVALID;
    Str published = take_last_part(&rest);
    if (!published.length || str_is(published, "0") || str_is(protocol, "sctp"))
        return PUBLICATION_NONE;

    Address address;
    if (!parse_range(published, &use->first, &use->last) ||
        (rest.length && !address_parse(rest, &address)))
        return PUBLICATION_INVALID;
    use->address = rest.length ? address_text(arena, &address) : STR_EMPTY;
    use->is_udp = str_is(protocol, "udp");
    use->takes_any = use->first != use->last && first_target == last_target;
    return PUBLICATION_FIXED;
}

static Str short_syntax(Arena *arena, const Value *entry)
{
    if (!value_is(entry, VALUE_OBJECT))
        return value_text(entry);
    return str_format(arena, "%.*s:%.*s:%.*s/%.*s",
                      STR_ARG(value_text(value_get(entry, "host_ip"))),
                      STR_ARG(value_text(value_get(entry, "published"))),
                      STR_ARG(value_text(value_get(entry, "target"))),
                      STR_ARG(value_text(value_get(entry, "protocol"))));
}

/* The variable that chooses the published port, not the address before it or the target after. */
static Str choosing_variable(Str text, Interpolation expanded)
{
    Str before;
    str_cut(text, "$", &before, NULL);
    size_t colons_left = 0;
    for (Str rest = str_skip(expanded.text, before.length); str_cut(rest, ":", NULL, &rest);)
        colons_left++;
    return colons_left == 1 ? expanded.variable : STR_EMPTY;
}

/* False for an entry that compose refuses. */
static bool add_port(PortReader *ports, const Compose *compose, const ComposeService *service,
                     ComposeEntry entry)
{
    Arena *arena = ports->reader->arena;
    Str text = short_syntax(arena, entry.value);
    Interpolation expanded = compose_expand(arena, entry.file, text);
    Need need = {.kind = NEED_PORT,
                 .source = compose_source(compose, entry),
                 .reason = str_format(arena, "compose service %.*s", STR_ARG(service->name)),
                 .details = service,
                 .port = {.origin = PORT_COMPOSE,
                          .variable = choosing_variable(text, expanded),
                          .container = service->name}};
    Publication publication = compose_port_parse(arena, expanded.text, &need.port);
    if (publication == PUBLICATION_FIXED)
        port_reader_add(ports, need);
    return publication != PUBLICATION_INVALID ||
           !env_scope_expand(arena, &entry.file->scope, text).is_complete;
}

void compose_add_ports(PortReader *ports, const Compose *compose)
{
    /* Run natively, the app may bind the port that its container would. Each way keeps its need. */
    PortReader of_app = {ports->reader, ports->scope};
    bool has_fault = false;
    for (size_t index = 0; index < compose->services.count; index++) {
        const ComposeService *service = compose->services.items[index];
        if (service->role == COMPOSE_DISABLED ||
            str_is(value_text(compose_field(service, "network_mode").value), "host"))
            continue;
        PortReader *side = service->role == COMPOSE_BACKING ? ports : &of_app;
        FOR_EACH (const ComposeEntry, entry, service->lists[COMPOSE_PORTS]) {
            if (add_port(side, compose, service, *entry) || has_fault)
                continue;
            has_fault = true;
            reader_problem(
                ports->reader, (Source){entry->file->path, entry->value->line}, "%s",
                str_contains(short_syntax(ports->reader->arena, entry->value), "$")
                    ? "with its variables filled in, a `ports` entry is not [[IP:]PORT:]PORT"
                    : "a `ports` entry is not [[IP:]PORT:]PORT with ports from 1 to 65535");
        }
    }
}
