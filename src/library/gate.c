#include "base/ascii.h"
#include "guard/launch/cleanup.h"
#include "guard/launch/gate_setup.h"
#include "guard/launch/outer.h"
#include "library/context.h"

#include <stdlib.h>

typedef struct EmbeddedGate {
    Resource resource;
    sentinel_env_gate public_part;
    sentinel_env_gate_config given; /* its strings are the caller's, and only good during start */
    sentinel_env_counts counts;
    Secrets secrets;
    GateConfig config;
    RunEntry entry;
    bool is_entered;
    Gate *gate;
} EmbeddedGate;

static void pass_notice(Str message, void *context)
{
    const EmbeddedGate *embedded = context;
    char *text = calloc(message.length + 1, 1);
    if (!text)
        return;
    memcpy(text, message.data, message.length);
    embedded->given.on_notice(text, embedded->given.notice_data);
    free(text);
}

static bool stop(sentinel_env *context, Resource *resource)
{
    EmbeddedGate *embedded = (EmbeddedGate *)resource;
    if (embedded->gate) {
        GateCounts counts = gate_stop(embedded->gate);
        embedded->counts = (sentinel_env_counts){counts.allowed, counts.denied, counts.asked,
                                                 counts.observed, counts.unlogged};
    }
    policy_free(embedded->config.policy);
    bool was_entered = embedded->is_entered;
    embedded->gate = NULL;
    embedded->config.policy = NULL;
    embedded->is_entered = false;
    return !was_entered ||
           cleanup_run(&context->arena, &context->host, &embedded->entry, &context->error);
}

static bool is_name_character(char byte)
{
    return ascii_is_identifier(byte) || byte == '-';
}

/* Keys and ids go into folder names, URLs and header lines. */
static bool is_plain(const char *text)
{
    Str rest = str_from(text);
    str_take_while(&rest, is_name_character);
    return !rest.length;
}

static bool configure(sentinel_env *context, EmbeddedGate *embedded)
{
    const sentinel_env_gate_config *given = &embedded->given;
    GateConfig *config = &embedded->config;
    *config = (GateConfig){
        .host = &context->host,
        .key = library_text(context, given->key),
        .agent_id = library_text(context, given->agent_id),
        .framework = library_text(context, given->framework),
        .fail_mode = (FailMode)given->fail_mode,
        .observes = given->observes,
        .inspects_tls = given->inspects_tls,
        .uninspected_hosts = library_texts(context, given->uninspected_hosts),
        .ca_files = library_paths(context, given->ca_files),
        .on_notice = given->on_notice ? pass_notice : NULL,
        .notice_context = embedded,
    };
    PolicyOptions options = {.file = library_path(context, given->policy_file),
                             .protected_paths = library_paths(context, given->protected_paths)};
    if (!gate_setup_load_policy(&context->arena, config, &options, &context->error))
        return false;
    if (policy_conceals(config->policy) && config->on_notice)
        pass_notice(
            STR("the policy's 'secrets' and 'variables' apply only under 'sentinel-env run'"),
            embedded);
    return gate_setup_plan(&context->arena, config, library_texts(context, given->command),
                           (StrList){0}, &embedded->secrets, &embedded->entry, &context->error);
}

/* The caller chose the id, perhaps, so an earlier run may have had it. */
static bool claim_id(Arena *arena, const Host *host, Str agent_id, Error *error)
{
    cleanup_dead_runs(arena, host);
    RunEntryList live = registry_live(arena, host);
    FOR_EACH (const RunEntry, run, live) {
        if (str_equal(run->agent_id, agent_id))
            return fail(arena, error, "a live run has the id %.*s", STR_ARG(agent_id));
    }
    return true;
}

static bool start(sentinel_env *context, EmbeddedGate *embedded)
{
    Arena *arena = &context->arena;
    Error *error = &context->error;
    GateConfig *config = &embedded->config;
    embedded->is_entered = claim_id(arena, &context->host, config->agent_id, error) &&
                           registry_enter(arena, &context->host, &embedded->entry, error);
    if (!embedded->is_entered || !gate_setup_create_folders(arena, config, &embedded->entry, error))
        return false;

    Outer *outer = outer_detect(arena, &context->host);
    if (outer)
        outer_attach(outer, config);
    if (!gate_setup_start(arena, config, &embedded->entry, &embedded->gate, error))
        return false;
    gate_open_log(embedded->gate);

    Str bundle = gate_setup_bundle_path(arena, config, &embedded->entry);
    embedded->public_part = (sentinel_env_gate){
        .server_address = gate_address(arena, embedded->gate).data,
        .key = str_to_c(arena, config->key),
        .agent_id = str_to_c(arena, config->agent_id),
        .ca_path = library_export_path(context, bundle),
        .channel_folder = library_export_path(context, config->channel_folder),
        .folder = library_export_path(context, embedded->entry.bootstrap),
    };
    return true;
}

sentinel_env_status sentinel_env_gate_start(sentinel_env *context,
                                            const sentinel_env_gate_config *config,
                                            const sentinel_env_gate **gate)
{
    LIBRARY_ENTER(context);
    EmbeddedGate *embedded = ARENA_NEW(&context->arena, EmbeddedGate);
    sentinel_env_gate_config *given = &embedded->given;
    if (!library_read_struct(given, sizeof(*given), config) || !gate)
        return library_invalid(context, "a config from this version's SENTINEL_ENV_GATE_CONFIG_INIT"
                                        " or an earlier one's, and 'gate', are required");
    if (!is_plain(given->key) || !is_plain(given->agent_id))
        return library_invalid(context, "'key' and 'agent_id' may hold letters, digits, - and _");
    if ((unsigned)given->fail_mode > SENTINEL_ENV_FAIL_CLOSED)
        return library_invalid(context, "'fail_mode' must be open or closed");

    embedded->resource = (Resource){&embedded->public_part, stop};
    library_own(context, &embedded->resource);
    sentinel_env_status status =
        library_outcome(context, configure(context, embedded) && start(context, embedded));
    if (status == SENTINEL_ENV_OK)
        *gate = &embedded->public_part;
    else
        stop(context, &embedded->resource);
    return status;
}

sentinel_env_status sentinel_env_gate_stop(sentinel_env *context, const sentinel_env_gate *gate,
                                           const sentinel_env_counts **counts)
{
    LIBRARY_ENTER(context);
    Resource *resource = library_find(context, gate, stop);
    if (!resource)
        return library_invalid(context, "'gate' is not one of this context's");
    if (counts)
        *counts = &((EmbeddedGate *)resource)->counts;
    return library_outcome(context, stop(context, resource));
}
