#include "integrations/council/council.h"

#include "agents/answer.h"
#include "agents/state.h"
#include "catalog/agents.h"
#include "formats/json_writer.h"
#include "platform/path.h"
#include "platform/store.h"
#include "programs/probe.h"

enum { OWN_FILE_START = 4096 };

static Str find_bridge(Arena *arena, const Host *host, Locator *locator)
{
    CopyList copies = locate(locator, STR(COUNCIL_BRIDGE))->copies;
    FOR_EACH (const Copy, copy, copies)
        if (copy->tier == TIER_PATH && !copy->hazard)
            return copy->path;
    if (!host->home.length)
        return STR_EMPTY;
    Str path = path_join(arena, host->home, STR(".1devtool/bin/" COUNCIL_BRIDGE));
    if (host->os == OS_WINDOWS)
        path = str_concat(arena, path, STR(".cmd"));
    return file_is_executable(arena, path) && !locator_is_in_project(locator, path) ? path
                                                                                    : STR_EMPTY;
}

static void ask_bridge(Arena *arena, const Host *host, const CouncilOptions *options,
                       Council *council)
{
    Environment environment = probe_environment(arena, host, options->locator);
    ProcessRequest request = {
        .label = STR(COUNCIL_BRIDGE),
        .program = council->bridge,
        .environment = &environment,
        .timeout_ms = options->timeout_ms,
    };
    LIST_PUSH(arena, &request.arguments, STR("list"));
    LIST_PUSH(arena, &request.arguments, STR("--json"));
    ProcessPool *pool = process_pool_create(arena, options->timeout_ms);
    const Process *process = process_start(pool, request);
    process_pool_wait(pool, NULL, NULL);

    Error error = {0};
    if (!process_succeeded(process))
        council->bridge_trouble = answer_failure(arena, process);
    else if (!bridge_list_parse(arena, process->output, &council->reachable, &error))
        council->bridge_trouble = str_format(arena, "Its list was not understood: line %d: %.*s",
                                             error.line ? error.line : 1, STR_ARG(error.cause));
}

static Str file_text(Arena *arena, const Council *council, Str marker)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    json_string(&json, "checked_at", marker);
    json_string_or_null(&json, "bridge_path", path_to_native(arena, council->bridge));
    json_begin_array(&json, "detected");
    FOR_EACH (const BridgeEntry, entry, council->reachable) {
        json_begin_object(&json, NULL);
        json_string(&json, "runtime", entry->id);
        json_string(&json, "status", STR("detected"));
        json_string(&json, "model_family", str_from(agent_family(entry->id)));
        json_string_or_null(&json, "version", entry->version);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}

/* The file is replaced unread, so a link that stays in the project could still destroy work. */
static bool is_link_to_other_file(Arena *arena, Str path, Str target)
{
    Str start = STR_EMPTY;
    return file_link_status(arena, path).kind == FILE_LINK &&
           file_read_start(arena, target, OWN_FILE_START, &start, NULL) && str_trim(start).length &&
           !str_is(str_trim(start), "{}") && !str_contains(start, "\"checked_at\"");
}

static bool write_file(Arena *arena, Str project, Str text, Error *error)
{
    Str path = path_join(arena, project, STR(COUNCIL_FILE));
    Str target;
    if (!destination_resolve(arena, project, path, &target, error))
        return false;
    if (is_link_to_other_file(arena, path, target)) {
        fail(arena, error, "will not be written: it is a link to another kind of file, %.*s",
             STR_ARG(path_to_native(arena, target)));
        return fail_in_file(error, path);
    }
    return folder_create(arena, path_parent(target), PERMISSIONS_SHARED, error) &&
           file_write_atomically(arena, target, text, PERMISSIONS_SHARED, error);
}

Council council_scan(Arena *arena, const Host *host, const CouncilOptions *options)
{
    Council council = {.bridge = find_bridge(arena, host, options->locator)};
    if (council.bridge.length)
        ask_bridge(arena, host, options, &council);

    FOR_EACH (const BridgeEntry, entry, council.reachable) {
        Str family = str_from(agent_family(entry->id));
        if (!str_is(family, AGENT_FAMILY_UNKNOWN))
            str_list_add_once(arena, &council.families, family);
    }
    AgentTable registry = agent_registry();
    FOR_EACH (const Agent, agent, registry) {
        Str name = str_from(agent->name);
        if (!bridge_list_contains(council.reachable, name) &&
            locate_program(options->locator, name).length)
            LIST_PUSH(arena, &council.unreachable, name);
    }

    Error error = {0};
    if (!write_file(arena, options->project, file_text(arena, &council, options->marker), &error))
        council.write_failure = error;
    return council;
}
