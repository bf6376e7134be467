/* A client's first bytes, whole and as they might trickle in. */
#include "fuzz/target.h"

#include "formats/url.h"
#include "net/greeting.h"

static void fuzz_one(Arena *arena, Str input)
{
    Greeting whole = greeting_read(arena, input);
    Str host;
    REQUIRE(!whole.host.length ||
            (whole.scheme.length && !whole.is_incomplete &&
             url_normalize_host(arena, whole.host, &host, NULL) && str_equal(host, whole.host)));
    /* How the bytes were cut into packets never changes the name. */
    for (size_t length = 0; length < input.length; length += 1 + length / 2) {
        Greeting early = greeting_read(arena, str_slice(input, 0, length));
        REQUIRE(early.is_incomplete || str_equal(early.host, whole.host));
    }
}
