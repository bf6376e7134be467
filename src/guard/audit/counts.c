#include "guard/audit/counts.h"

#include "base/buffer.h"

AuditCounts audit_counts_of(Str decision, bool is_observed)
{
    if (is_observed || str_is(decision, "allow"))
        return (AuditCounts){.allowed = 1, .observed = is_observed};
    return str_is(decision, "deny") ? (AuditCounts){.denied = 1} : (AuditCounts){.asked = 1};
}

AuditCounts audit_counts_plus(AuditCounts left, AuditCounts right)
{
    return (AuditCounts){left.allowed + right.allowed, left.denied + right.denied,
                         left.asked + right.asked, left.observed + right.observed,
                         left.unlogged + right.unlogged};
}

static uint64_t less(uint64_t left, uint64_t right)
{
    return left > right ? left - right : 0;
}

AuditCounts audit_counts_minus(AuditCounts left, AuditCounts right)
{
    return (AuditCounts){less(left.allowed, right.allowed), less(left.denied, right.denied),
                         less(left.asked, right.asked), less(left.observed, right.observed),
                         less(left.unlogged, right.unlogged)};
}

uint64_t audit_counts_total(AuditCounts counts)
{
    return counts.allowed + counts.denied + counts.asked;
}

static void add_count(Buffer *out, uint64_t count, const char *what)
{
    if (count)
        buffer_format(out, ", %llu %s", (unsigned long long)count, what);
}

Str audit_counts_describe(Arena *arena, AuditCounts counts)
{
    Buffer out = {.arena = arena};
    buffer_format(&out, "%llu allowed, %llu denied", (unsigned long long)counts.allowed,
                  (unsigned long long)counts.denied);
    add_count(&out, counts.observed, "would have been denied");
    add_count(&out, counts.asked, "left to the agent to ask");
    add_count(&out, counts.unlogged, "not logged");
    return buffer_text(&out);
}
