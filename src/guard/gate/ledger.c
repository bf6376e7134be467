#include "guard/gate/ledger.h"

void ledger_init(Ledger *ledger, const GateConfig *config, int64_t started_us)
{
    *ledger = (Ledger){config, .gap = {config->agent_id, started_us}};
}

void ledger_widen_gap(Ledger *ledger, int64_t first_us, int64_t last_us)
{
    AuditGap *gap = &ledger->gap;
    if (!audit_counts_total(gap->counts) || first_us < gap->first_us)
        gap->first_us = first_us;
    if (last_us > gap->last_us)
        gap->last_us = last_us;
}

void ledger_publish(Ledger *ledger)
{
    const GateConfig *config = ledger->config;
    AuditGap *gap = &ledger->gap;
    gap->counts = audit_counts_minus(ledger->decided, ledger->logged);
    bool has_gap = gap->lacks_run || audit_counts_total(gap->counts) > 0;
    if (!config->log_path.length || (!has_gap && !ledger->note.length))
        return;
    if (gap->last_us < gap->started_us)
        gap->last_us = gap->started_us;
    Arena arena = {0};
    Str note = ledger->note;
    if (!has_gap || !str_has_suffix(note, gap_encode(&arena, gap)))
        note = gap_note(&arena, config->host, config->log_path, note, has_gap ? gap : NULL);
    ledger->note = str_copy(&arena, note);
    arena_free(&ledger->arena);
    ledger->arena = arena;
}

AuditCounts ledger_counts(const Ledger *ledger)
{
    AuditCounts counts = ledger->decided;
    counts.unlogged = audit_counts_total(ledger->gap.counts);
    return counts;
}

AuditCounts ledger_close(Ledger *ledger)
{
    arena_free(&ledger->arena);
    return ledger_counts(ledger);
}
