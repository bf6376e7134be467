#include "agents/hosts.h"

#include "agents/folders.h"
#include "formats/json.h"
#include "formats/toml.h"
#include "formats/url.h"
#include "platform/file.h"

enum { SETTINGS_SIZE_LIMIT = 1024 * 1024 };

StrList agent_own_hosts(Arena *arena, const Agent *agent)
{
    return str_words(arena, str_from(agent->hosts));
}

static void add_server(Arena *arena, Str text, StrList *servers)
{
    Url url;
    if (url_parse(arena, str_trim(text), &url, NULL) && url.host.length &&
        !str_contains(url.host, "*"))
        str_list_add_once(arena, servers,
                          url_authority(arena, &(Url){.host = url.host, .port = url.port}));
}

/* A "*" among the keys stands for each member. */
static void add_settings(Arena *arena, const Value *value, Str keys, StrList *servers)
{
    Str key;
    if (!str_next_field(&keys, '.', &key)) {
        add_server(arena, value_text(value), servers);
        return;
    }
    FOR_EACH (const Member, member, value_members(value)) {
        if (str_is(key, "*") || str_equal(key, member->key))
            add_settings(arena, member->value, keys, servers);
    }
}

void agent_add_chosen_servers(Arena *arena, const Host *host, const Agent *agent, StrList *servers)
{
    for (Str rest = str_from(agent->server_variables), name; str_next_word(&rest, &name);)
        add_server(arena, environment_get(&host->environment, str_to_c(arena, name)), servers);
    Str file = agent_user_settings(arena, host, agent);
    Str text;
    if (!agent->server_settings || !file_read(arena, file, SETTINGS_SIZE_LIMIT, &text, NULL))
        return;
    const Value *settings = str_ends_with(file, ".toml")
                                ? toml_parse(arena, text, NULL)
                                : json_parse(arena, text, JSON_COMMENTS, NULL);
    for (Str rest = str_from(agent->server_settings), keys; str_next_word(&rest, &keys);)
        add_settings(arena, settings, keys, servers);
}
