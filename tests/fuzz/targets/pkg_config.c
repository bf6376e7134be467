#include "formats/pkg_config.h"

#include "fuzz/target.h"

static void fuzz_one(Arena *arena, Str input)
{
    PkgConfigModule module = pkg_config_parse(arena, input);
    REQUIRE(!str_contains(module.version, "$") && !str_contains(module.version, "\n"));
    FOR_EACH (const Str, name, module.required)
        REQUIRE(name->length && !str_contains(*name, " ") && !str_contains(*name, "="));

    /* Nothing before a field hides it. */
    Str longer = str_concat(arena, input, STR("\nVersion: 4.2\n"));
    REQUIRE(str_is(pkg_config_parse(arena, longer).version, "4.2"));
}
