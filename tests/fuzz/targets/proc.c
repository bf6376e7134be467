/* What /proc says of a process, in which its name and its mounts' are its own to choose. */
#include "fuzz/target.h"

#ifdef __linux__
#include "platform/linux/confine/caller.h"

static void fuzz_one(Arena *arena, Str input)
{
    Str text = str_copy(arena, input); /* as from proc_read, which ends it with a NUL */
    Credentials credentials = credentials_read(arena, text);
    REQUIRE(credentials_equal(&credentials, &credentials));
    Mount mount;
    for (Str table = text; proc_next_mount(&table, &mount);)
        REQUIRE(mount.point.length &&
                proc_unescape(arena, mount.point).length <= mount.point.length);

    Str line = str_concat(arena, str_concat(arena, STR("7 ("), text), STR(") S 41 42 43 0\n"));
    REQUIRE(proc_stat_number(line, 4) == 41 && proc_stat_number(line, 6) == 43);
}
#else
static void fuzz_one(Arena *arena, Str input)
{
    (void)arena, (void)input;
}
#endif
