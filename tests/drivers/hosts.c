/* driver-hosts FILE: prints the normal form of the host on each line, or an empty line. */
#include "formats/url.h"
#include "platform/file.h"

#include <stdio.h>

enum { SIZE_LIMIT = 64 * 1024 * 1024 };

int main(int count, char **arguments)
{
    Arena arena = {0};
    Arena scratch = {0};
    Str text = STR_EMPTY;
    bool is_read = count == 2 && file_read(&arena, str_from(arguments[1]), SIZE_LIMIT, &text, NULL);
    for (Str line; is_read && str_next_line(&text, &line); arena_reset(&scratch)) {
        Str host;
        puts(url_normalize_host(&scratch, line, &host, NULL) ? str_to_c(&scratch, host) : "");
    }
    arena_free(&scratch);
    arena_free(&arena);
    return !is_read;
}
