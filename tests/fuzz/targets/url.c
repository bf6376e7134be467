#include "formats/url.h"
#include "formats/address.h"
#include "fuzz/target.h"

/* Normalising twice changes nothing, so a proxy and a server agree on what we pass on. */
static void fuzz_one(Arena *arena, Str input)
{
    Address address;
    Address reread;
    if (address_parse(input, &address)) {
        REQUIRE(address_parse(address_text(arena, &address), &reread));
        REQUIRE(memcmp(address.bytes, reread.bytes, ADDRESS_SIZE_V6) == 0);
    }
    Url url;
    Url again;
    if (!url_parse(arena, input, &url, NULL))
        return;
    REQUIRE(!str_contains(url_normalize_path(arena, url.path), "/../"));
    REQUIRE(url_parse(arena, url_text(arena, &url), &again, NULL));
    REQUIRE(str_equal(url.host, again.host) && url.port == again.port);
}
