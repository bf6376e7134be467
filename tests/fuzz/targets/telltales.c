/* Whatever else a secret file holds, a copy of it is told, and its key is told and
 * concealed amid any other text. */
#include "fuzz/target.h"

#include "guard/secrets/telltales.h"

#define KEY "q7Zr2Lw9Xc4Vb8Nm"

static void fuzz_one(Arena *arena, Str input)
{
    Telltales whole = {arena};
    Str file = str_concat(arena, STR("NOTE="), input);
    telltales_learn_file(&whole, arena, file);
    REQUIRE(telltales_occur_in(&whole, arena, file));

    Telltales keyed = {arena};
    telltales_learn_file(&keyed, arena, str_concat(arena, STR("ANY=" KEY "\n"), input));
    Str text = str_concat(arena, STR("see " KEY " "), input);
    REQUIRE(telltales_occur_in(&keyed, arena, text));
    REQUIRE(!str_contains(telltales_conceal(&keyed, arena, text), KEY));
}
