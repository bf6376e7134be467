#include "cli/output.h"
#include "guard/audit/learning.h"
#include "guard/audit/reader.h"

static void read_run(AuditReader *reader, Learning *learning)
{
    Arena page = {0};
    Arena scratch = {0};
    for (AuditEntryList entries; (entries = audit_reader_next(&page, reader)).count;
         arena_reset(&page)) {
        FOR_EACH (const AuditEntry, entry, entries) {
            learning->has_gap |= entry->gap != NULL;
            if (entry->record)
                learning_add(learning, &scratch, entry->record);
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    arena_free(&page);
}

static bool learn(const Invocation *invocation, AuditReader *reader, Str *text, Error *error)
{
    Arena *arena = invocation->arena;
    Str wanted = operand(invocation, 0);
    AuditRun run = audit_reader_last_run(reader, wanted);
    if (!run.agent_id.length && !reader->failures.count)
        return wanted.length
                   ? fail(arena, error,
                          "the log has no run '%.*s'; 'sentinel-env audit --all' shows their ids",
                          STR_ARG(wanted))
                   : fail(arena, error,
                          "the log has no run yet; record one with "
                          "'sentinel-env run --policy " LEARNING_PRESET " --observe -- COMMAND'");
    Learning learning;
    if (!learning_begin(&learning, arena, invocation->host, run, error))
        return false;
    read_run(reader, &learning);
    *text = learning_finish(&learning);
    return !reader->failures.count || fail_with(error, reader->failures.items[0]);
}

static int execute(const Invocation *invocation)
{
    AuditReader reader = {invocation->arena, invocation->host};
    audit_reader_refresh(invocation->arena, &reader);
    Str text = STR_EMPTY;
    Error error = {0};
    bool is_learnt = learn(invocation, &reader, &text, &error);
    audit_reader_close(&reader);
    return is_learnt ? print_result(invocation, text, EXIT_OK) : print_error(invocation, &error);
}

const Command policy_learn_command = {
    .name = "learn",
    .operands = "[RUN]",
    .summary = "Print the smallest short policy that would allow a recorded run",
    .details =
        "RUN is the start of a run's id, as 'audit' shows it; by default it is the last run.\n"
        "The policy extends " LEARNING_PRESET ". Sensitive entries come commented out. Read it\n"
        "before you use it: it allows whatever else the run did, or tried to.",
    .example = "sentinel-env run --policy workspace --observe -- claude\n"
               "sentinel-env policy learn > learnt.yaml",
    .most_operands = 1,
    .run = execute,
};
