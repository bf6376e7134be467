#include "guard/launch/cleanup.h"
#include "base/utf8.h"
#include "cli/output.h"
#include "guard/undo/store.h"

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    CleanupResult cleanup = cleanup_dead_runs(arena, invocation->host);
    cleanup_settings(arena, invocation->host, true, &cleanup);
    uint64_t limit;
    size_t store_count = 0;
    Error error = {0};
    if (stores_limit(arena, invocation->host, &limit, &error))
        store_count = stores_prune(arena, invocation->host, limit);
    else
        LIST_PUSH(arena, &cleanup.failures, error);
    FOR_EACH (const Error, failure, cleanup.failures)
        print_error(invocation, failure);

    Buffer out = {.arena = arena};
    FOR_EACH (const RunEntry, entry, cleanup.cleaned) {
        Str name = utf8_printable(arena, entry->command.length ? entry->command : entry->agent_id);
        buffer_format(&out, "Cleaned up after %.*s\n", STR_ARG(name));
    }
    FOR_EACH (const Str, file, cleanup.restored) {
        Str name = utf8_printable(arena, *file);
        buffer_format(&out, "Restored %.*s\n", STR_ARG(name));
    }
    if (store_count)
        buffer_format(&out, "Removed what was kept to undo %zu run%s\n", store_count,
                      store_count == 1 ? "" : "s");
    if (!out.length && !cleanup.failures.count)
        buffer_add_c(&out, "Nothing to clean up\n");
    return print_result(invocation, buffer_text(&out),
                        cleanup.failures.count ? EXIT_TROUBLE : EXIT_OK);
}

const Command cleanup_command = {
    .name = "cleanup",
    .summary = "Remove what killed runs have left behind",
    .details = "Live runs are not touched. The next 'run' does the same by itself.\n"
               "It also removes what was kept for 'undo' and is past its age or size limit.",
    .example = "sentinel-env cleanup",
    .run = execute,
};
