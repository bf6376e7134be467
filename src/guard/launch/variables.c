#include "guard/launch/variables.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "net/roots.h"
#include "platform/file.h"
#include "platform/path.h"

static void add(Arena *arena, ChildVariableList *list, const char *name, Str value, Merge merge)
{
    LIST_PUSH(arena, list, (ChildVariable){name, value, merge});
}

/* As Node and Bun split their options: double quotes, with backslashes inside them. */
static Str quote_option(Arena *arena, Str word)
{
    Buffer inside = {.arena = arena};
    bool is_plain = true;
    for (size_t i = 0; i < word.length; i++) {
        char byte = word.data[i];
        bool is_special = byte == '"' || byte == '\\';
        is_plain &= !is_special && byte != '\'' && !ascii_is_space(byte);
        if (is_special)
            buffer_add_char(&inside, '\\');
        buffer_add_char(&inside, byte);
    }
    return is_plain ? word : str_format(arena, "\"%s\"", buffer_text(&inside).data);
}

/* Bun takes quotes only round a whole option. */
static void add_node_hook(Arena *arena, ChildVariableList *list, Str hook)
{
    add(arena, list, "NODE_OPTIONS",
        str_concat(arena, STR("--require "), quote_option(arena, hook)), MERGE_OPTION_LAST);
    add(arena, list, "BUN_OPTIONS", quote_option(arena, str_concat(arena, STR("--preload="), hook)),
        MERGE_OPTION_LAST);
}

/* Programs disagree on which case they read, so both are set. */
static void add_proxy(Arena *arena, ChildVariableList *list, const GateLink *link)
{
    Str scheme;
    Str server;
    str_cut(link->address, "://", &scheme, &server);
    Str key = url_encode(arena, link->key, "");
    Str proxy =
        str_format(arena, "%.*s://sg:%.*s@%.*s", STR_ARG(scheme), STR_ARG(key), STR_ARG(server));
    enum { UNNAMED_PORT = -1 };
    StrList hosts = {0};
    for (Str rest = STR(LOCAL_HOSTS), host; str_next_word(&rest, &host);) {
        /* A confined run's connection to a port that is named reaches the proxy anyway. */
        Url place = {.host = host, .port = link->relies_on_proxy ? 0 : UNNAMED_PORT};
        if (!vault_serves(link->vault, &place))
            LIST_PUSH(arena, &hosts, host);
    }
    Str direct = str_join(arena, hosts, ",");
    add(arena, list, "HTTP_PROXY", proxy, MERGE_REPLACE);
    add(arena, list, "HTTPS_PROXY", proxy, MERGE_REPLACE);
    add(arena, list, "NO_PROXY", direct, MERGE_REPLACE);
    add(arena, list, "http_proxy", proxy, MERGE_REPLACE);
    add(arena, list, "https_proxy", proxy, MERGE_REPLACE);
    add(arena, list, "no_proxy", direct, MERGE_REPLACE);
    if (link->relies_on_proxy)
        add(arena, list, "NODE_USE_ENV_PROXY", STR("1"), MERGE_REPLACE);
}

ChildVariableList variables_for_child(Arena *arena, const GateLink *link)
{
    ChildVariableList list = {0};
    add(arena, &list, VARIABLE_ADDRESS, link->address, MERGE_REPLACE);
    add(arena, &list, VARIABLE_KEY, link->key, MERGE_REPLACE);
    add(arena, &list, VARIABLE_AGENT_ID, link->agent_id, MERGE_REPLACE);
    add(arena, &list, "SENTINELGATE_CACHE_TTL",
        str_format(arena, "%lld", (long long)link->cache_seconds), MERGE_REPLACE);
    add(arena, &list, VARIABLE_FAIL_MODE, fail_mode_name(link->fail_mode), MERGE_REPLACE);
    add(arena, &list, "SENTINELGATE_FRAMEWORK", link->framework, MERGE_REPLACE);
    add(arena, &list, VARIABLE_CHANNELS, path_to_native(arena, link->channel_folder),
        link->channel_folder.length ? MERGE_REPLACE : MERGE_REMOVE);
    if (link->leaves_files)
        add(arena, &list, VARIABLE_SUPERVISED, link->agent_id, MERGE_REPLACE);

    if (link->hooks.reserve_python_folder.length)
        add(arena, &list, "PYTHONPATH", path_to_native(arena, link->hooks.reserve_python_folder),
            MERGE_PATH_FIRST);
    add(arena, &list, "PYTHONPATH", path_to_native(arena, link->hooks.python_folder),
        MERGE_PATH_FIRST);
    FOR_EACH (const Str, folder, link->site_packages)
        add(arena, &list, "PYTHONPATH", path_to_native(arena, *folder), MERGE_PATH_LAST);
    if (!link->skips_node_hook)
        add_node_hook(arena, &list, link->hooks.node_hook);
    if (!link->skips_proxy)
        add_proxy(arena, &list, link);

    if (link->ca_bundle.length)
        roots_add_variables(arena, &list, path_to_native(arena, link->ca_bundle));
    return list;
}

/* Only those options that `variables` will put another hook in. */
static void remove_node_hook(Arena *arena, Environment *environment, Str hook,
                             ChildVariableList variables)
{
    ChildVariableList outer = {0};
    add_node_hook(arena, &outer, hook);
    FOR_EACH (const ChildVariable, old, outer) {
        Str options = environment_get(environment, old->name);
        Str rest = str_trim(str_replace(arena, options, str_to_c(arena, old->value), STR_EMPTY));
        FOR_EACH (const ChildVariable, variable, variables) {
            if (options.length && str_is(str_from(variable->name), old->name))
                environment_set(arena, environment, old->name, rest);
        }
    }
}

/* Our Python hook would load an outer run's copy as if it were the user's sitecustomize, and Node
 * would load both. */
static void remove_outer_hook(Arena *arena, const Host *host, Environment *environment,
                              ChildVariableList variables)
{
    if (!environment_get(environment, VARIABLE_AGENT_ID).length)
        return;
    const char separator[] = {host_path_separator(host), '\0'};
    Str rest = environment_get(environment, "PYTHONPATH");
    StrList kept = {0};
    for (Str entry; str_next_field(&rest, separator[0], &entry);) {
        Str folder = path_from_native(arena, entry);
        HookFiles hooks = hook_files_at(arena, path_parent(folder));
        if (!str_equal(hooks.python_folder, folder) || !file_is_regular(arena, hooks.node_hook))
            LIST_PUSH(arena, &kept, entry);
        else
            remove_node_hook(arena, environment, hooks.node_hook, variables);
    }
    environment_set(arena, environment, "PYTHONPATH", str_join(arena, kept, separator));
}

Environment variables_merge(Arena *arena, const Host *host, const Environment *parent,
                            ChildVariableList variables)
{
    Environment inherited = environment_copy(arena, parent);
    remove_outer_hook(arena, host, &inherited, variables);
    environment_unset(&inherited, VARIABLE_COMMAND_MARKS);
    environment_unset(&inherited, VARIABLE_SUPERVISED);
    return child_environment(arena, host, &inherited, variables);
}
