#include "platform/local_client.h"

#include "platform/file.h"
#include "platform/socket_table.h"

/* Of /proc/net/tcp; see proc_net(5). */
enum { COLUMN_LOCAL = 1, COLUMN_STATE = 3, COLUMN_INODE = 9, TABLE_LIMIT = 16 * 1024 * 1024 };
#define ESTABLISHED "01"

/* 0 unless exactly one connection has that port. */
static uint64_t find_socket(Arena *arena, int port)
{
    static const char *const tables[] = {"/proc/net/tcp", "/proc/net/tcp6"};
    Str ending = str_format(arena, ":%04X", (unsigned)port);
    uint64_t inode = 0;
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Str table = STR_EMPTY;
        file_read_start(arena, str_from(tables[i]), TABLE_LIMIT, &table, NULL);
        for (Str row; str_next_line(&table, &row);) {
            StrList columns = str_words(arena, row);
            count += columns.count > COLUMN_INODE &&
                     str_has_suffix(columns.items[COLUMN_LOCAL], ending) &&
                     str_is(columns.items[COLUMN_STATE], ESTABLISHED) &&
                     str_to_number(columns.items[COLUMN_INODE], &inode);
        }
    }
    return count == 1 ? inode : 0;
}

LocalClient local_client_find(Arena *arena, int client_port, int timeout_ms)
{
    Listener socket = {.handle = find_socket(arena, client_port)};
    if (socket.handle)
        socket_table_find_owners(arena, (ListenerSelection){&(Listener *){&socket}, 1}, timeout_ms);
    int process_id = socket.owner.process_id;
    return (LocalClient){process_id,
                         file_link_target(arena, str_format(arena, "/proc/%d/exe", process_id))};
}
