#include "guard/gate/tickets.h"

#include "guard/gate/key.h"

/* Beyond the listener's backlog, so the ones that are dropped belong to connections that failed. */
enum { TICKET_LIMIT = 2048 };

typedef struct Ticket {
    struct Ticket *older;
    Arena arena; /* holds the ticket itself */
    Str text;
    DirectConnection connection;
} Ticket;

static DirectConnection copy_connection(Arena *arena, DirectConnection connection)
{
    ActionRequest *request = &connection.request;
    Str *texts[] = {&request->name, &request->scheme, &request->host, &request->ip,
                    &request->actor};
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        *texts[index] = str_copy(arena, *texts[index]);
    return connection;
}

static void drop(Ticket **link)
{
    Arena arena = (*link)->arena;
    *link = (*link)->older;
    arena_free(&arena);
}

void tickets_init(Tickets *tickets)
{
    tickets->newest = NULL;
    uv_mutex_init(&tickets->mutex);
}

void tickets_close(Tickets *tickets)
{
    while (tickets->newest)
        drop(&tickets->newest);
    uv_mutex_destroy(&tickets->mutex);
}

Str tickets_issue(Tickets *tickets, Arena *arena, const DirectConnection *connection)
{
    char *bytes = ARENA_ARRAY(arena, char, TICKET_SIZE);
    if (uv_random(NULL, NULL, bytes, TICKET_SIZE, 0, NULL) < 0)
        return STR_EMPTY;
    bytes[0] = TICKET_FIRST_BYTE;
    Str text = {bytes, TICKET_SIZE};
    Arena own = {0};
    Ticket *ticket = ARENA_NEW(&own, Ticket);
    ticket->text = str_copy(&own, text);
    ticket->connection = copy_connection(&own, *connection);
    ticket->arena = own;

    uv_mutex_lock(&tickets->mutex);
    ticket->older = tickets->newest;
    tickets->newest = ticket;
    Ticket **link = &tickets->newest;
    for (int count = 0; *link && count < TICKET_LIMIT; count++)
        link = &(*link)->older;
    if (*link)
        drop(link);
    uv_mutex_unlock(&tickets->mutex);
    return text;
}

bool tickets_redeem(Tickets *tickets, Arena *arena, Str text, DirectConnection *connection)
{
    uv_mutex_lock(&tickets->mutex);
    Ticket **link = &tickets->newest;
    while (*link && !key_matches((*link)->text, text))
        link = &(*link)->older;
    bool is_found = *link != NULL;
    if (is_found) {
        *connection = copy_connection(arena, (*link)->connection);
        drop(link);
    }
    uv_mutex_unlock(&tickets->mutex);
    return is_found;
}
