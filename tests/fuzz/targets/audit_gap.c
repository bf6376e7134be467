#include "fuzz/target.h"
#include "guard/audit/gap.h"

/* The name of a note that was read can be written and read again. */
static void fuzz_one(Arena *arena, Str input)
{
    AuditGap gap;
    AuditGap again;
    if (!gap_decode(input, &gap))
        return;
    Str name = gap_encode(arena, &gap);
    REQUIRE(gap_decode(name, &again) && str_equal(gap_encode(arena, &again), name));
    REQUIRE(gap.counts.unlogged >= gap.counts.denied && *gap_cause_text(gap.cause));
}
