#include "check/project/compose/compose.h"

#include "fuzz/target.h"

static void fuzz_one(Arena *arena, Str input)
{
    PortUse use = {0};
    if (compose_port_parse(arena, input, &use) != PUBLICATION_FIXED)
        return;
    REQUIRE(use.first >= 1 && use.first <= use.last);

    PortUse again = {0};
    Str written = str_format(arena, "%.*s:%d-%d:1/%s", STR_ARG(use.address), use.first, use.last,
                             use.is_udp ? "udp" : "tcp");
    REQUIRE(compose_port_parse(arena, written, &again) == PUBLICATION_FIXED);
    REQUIRE(again.first == use.first && again.last == use.last && again.is_udp == use.is_udp);
    REQUIRE(str_equal(again.address, use.address));
}
