/* What a Python project would install. The input is a marker on one line, and then a lockfile's
 * links. */
#include "check/runtimes/python/marker.h"
#include "check/runtimes/python/releases.h"
#include "fuzz/target.h"

static void fuzz_one(Arena *arena, Str input)
{
    Host host = {.architecture = STR("x86_64")};
    Str marker = STR_EMPTY;
    str_next_line(&input, &marker);
    Certainty known = marker_holds(arena, marker, &host, STR("3.12.1"));
    Certainty vague = marker_holds(arena, marker, &host, STR_EMPTY);
    REQUIRE(vague == PERHAPS || vague == known);

    LockedPackage other = {STR("a"), STR("1.0"), .links = input, .index = 1};
    LockedPackage root = {STR("shop"), .links = input, .is_member = true, .is_root = true};
    PythonSet set = {0};
    LIST_PUSH(arena, &set.lock.packages, &root);
    LIST_PUSH(arena, &set.lock.packages, &other);
    *map_slot(arena, &set.lock.by_name, other.name) = &other;
    SelectedList selected = python_select(arena, &host, &set, STR("3.12.1"));
    REQUIRE(!selected.count || (selected.count == 1 && selected.items[0].locked == &other));

    Selected pinned = {STR("numpy"), {DIALECT_PEP440, marker}};
    REQUIRE(python_offer(arena, &host, &pinned).lines);
}
