#include "guard/launch/gate_setup.h"

#include "guard/audit/log.h"
#include "guard/launch/registry.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/private.h"
#include "platform/spare_folder.h"

enum { DOTENV_LIMIT = 64 * 1024 };

bool gate_setup_load_policy(Arena *arena, GateConfig *config, const PolicyOptions *options,
                            Error *error)
{
    config->policy = policy_load(arena, config->host, options, error);
    if (!config->policy)
        return false;
    WarningList warnings =
        config->on_notice ? policy_warnings(arena, config->policy) : (WarningList){0};
    FOR_EACH (const Error, warning, warnings)
        config->on_notice(error_describe(arena, warning), config->notice_context);
    return true;
}

bool gate_setup_plan(Arena *arena, GateConfig *config, StrList command, StrList secret_values,
                     Secrets *secrets, RunEntry *entry, Error *error)
{
    const Host *host = config->host;
    if ((!config->key.length && !gate_generate_key(arena, &config->key, error)) ||
        (!config->agent_id.length && !identity_generate(arena, &config->agent_id, error)))
        return false;
    *secrets = secrets_from_environment(arena, &host->environment);
    Str dotenv = STR_EMPTY;
    file_read_start(arena, path_join(arena, host->working_directory, STR(".env")), DOTENV_LIMIT,
                    &dotenv, NULL);
    secrets_add_dotenv(arena, secrets, dotenv);
    LIST_PUSH(arena, &secrets->values, config->key);
    FOR_EACH (const Str, value, secret_values)
        str_list_add_once(arena, &secrets->values, *value);
    secrets_add_assigned(arena, secrets, redact_learn(arena, STR_EMPTY, command).dropped);
    config->secrets = secrets;
    config->command = redact_command(arena, secrets, command);
    config->log_path = audit_log_path(arena, host);
    *entry = registry_new_entry(arena, host, config->agent_id, config->command);
    config->channel_folder = path_join(arena, entry->bootstrap, STR(BOOTSTRAP_CHANNELS));

    /* The policy has added the state and cache folders, which hold the log and the hooks. */
    policy_protect(config->policy, entry->bootstrap);
    policy_protect(config->policy, spare_folder_path(arena, host));
    policy_protect(config->policy, hook_files_public_folder(arena, host));
    return true;
}

Str gate_setup_bundle_path(Arena *arena, const GateConfig *config, const RunEntry *entry)
{
    if (!gate_has_authority(config) && !config->ca_files.count)
        return STR_EMPTY;
    return path_join(arena, entry->bootstrap, STR(BOOTSTRAP_CA_BUNDLE));
}

bool gate_setup_create_folders(Arena *arena, const GateConfig *config, const RunEntry *entry,
                               Error *error)
{
    return private_folder_create(arena, entry->bootstrap, error) &&
           private_folder_create(arena, config->channel_folder, error);
}

bool gate_setup_create_enclosed(Arena *arena, const GateConfig *config, RunEntry *entry,
                                HookFiles *hooks, Error *error)
{
    entry->folder = path_join(arena, entry->bootstrap, STR("notes"));
    entry->lock = (FolderLock){.handle = -1};
    *hooks = hook_files_at(arena, path_join(arena, entry->bootstrap, STR("hooks")));
    return gate_setup_create_folders(arena, config, entry, error) &&
           private_folder_create(arena, entry->folder, error) &&
           hook_files_check_folder(arena, config->host, hooks->root, error) &&
           hook_files_write(arena, HOOK_PYTHON, hooks->python_folder, error) &&
           hook_files_write(arena, HOOK_NODE, hooks->node_folder, error);
}

bool gate_setup_start(Arena *arena, const GateConfig *config, const RunEntry *entry, Gate **gate,
                      Error *error)
{
    Str bundle = gate_setup_bundle_path(arena, config, entry);
    *gate = gate_start(arena, config, error);
    return *gate &&
           (!bundle.length || private_file_create(arena, bundle, gate_trust_bundle(*gate), error));
}
