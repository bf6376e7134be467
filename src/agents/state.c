#include "agents/state.h"

#include "base/calendar.h"
#include "catalog/agents.h"
#include "formats/encoding.h"
#include "formats/json.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

enum { STATE_SIZE_LIMIT = 16 * 1024 * 1024 };

static bool expect_field(Arena *arena, const Value *object, const char *key, ValueType type,
                         Error *error)
{
    return value_expect(arena, value_get(object, key), str_format(arena, "\"%s\"", key), type,
                        error);
}

static bool require_field(Arena *arena, const Value *object, const char *key, ValueType type,
                          Error *error)
{
    if (!value_get(object, key))
        return fail_at(arena, error, object->line, object->column, "\"%s\" is missing", key);
    return expect_field(arena, object, key, type, error);
}

static bool check_shape(Arena *arena, const Value *root, Error *error)
{
    if (!value_expect(arena, root, STR("the state"), VALUE_OBJECT, error) ||
        !expect_field(arena, root, "agents", VALUE_OBJECT, error))
        return false;
    const Value *schema = value_get(root, "$schema");
    if (schema && !str_is(value_text(schema), AGENT_STATE_SCHEMA))
        return fail_at(arena, error, schema->line, schema->column,
                       "\"$schema\" must be \"" AGENT_STATE_SCHEMA "\"");

    const Value *entries = value_get(root, "agents");
    AgentTable registry = agent_registry();
    FOR_EACH (const Agent, agent, registry)
        if (!expect_field(arena, entries, agent->name, VALUE_OBJECT, error) ||
            !expect_field(arena, value_get(entries, agent->name), "disabled", VALUE_BOOLEAN, error))
            return false;
    return true;
}

bool agent_state_parse(Arena *arena, Str text, AgentState *state, Error *error)
{
    if (!str_trim(text).length)
        return fail_at(arena, error, 1, 0, "the file is empty; delete it to start afresh");
    const Value *root = json_parse(arena, text, JSON_UNIQUE_KEYS | JSON_LONE_SURROGATES, error);
    if (!root || !check_shape(arena, root, error))
        return false;
    *state = (AgentState){.text = text, .root = root};
    return true;
}

bool agent_state_read(Arena *arena, Str path, AgentState *state, Error *error)
{
    *state = (AgentState){0};
    Str bytes;
    Error failure;
    if (!file_read(arena, path, STATE_SIZE_LIMIT, &bytes, &failure))
        return failure.code == ERROR_CODE_MISSING || fail_with(error, failure);
    Str text;
    return (encoding_decode(arena, bytes, &text, NULL, error) &&
            agent_state_parse(arena, text, state, error)) ||
           fail_in_file(error, path);
}

static bool validate_entry(Arena *arena, const Value *entry, Error *error)
{
    bool is_available = value_is_true(value_get(entry, "available"));
    const char *stale = is_available ? "detail" : "version";
    if (value_get(entry, stale))
        return fail_at(arena, error, entry->line, entry->column, "\"%s\" does not apply", stale);
    return require_field(arena, entry, "available", VALUE_BOOLEAN, error) &&
           require_field(arena, entry, is_available ? "version" : "detail", VALUE_STRING, error) &&
           expect_field(arena, entry, "path", VALUE_STRING, error);
}

bool agent_state_validate(Arena *arena, const AgentState *state, Error *error)
{
    const Value *root = state->root;
    if (!root)
        return fail(arena, error, "there has been no scan");
    if (!require_field(arena, root, "$schema", VALUE_STRING, error) ||
        !require_field(arena, root, "scanned_at", VALUE_STRING, error) ||
        !require_field(arena, root, "agents", VALUE_OBJECT, error))
        return false;

    const Value *time = value_get(root, "scanned_at");
    Instant instant;
    if (!calendar_parse(time->text, &instant) ||
        !str_equal(time->text, calendar_format(arena, instant, 0)))
        return fail_at(arena, error, time->line, time->column, "\"scanned_at\" is no time in UTC");

    AgentTable registry = agent_registry();
    FOR_EACH (const Agent, agent, registry) {
        const Value *entry = agent_state_entry(state, str_from(agent->name));
        if (entry && !validate_entry(arena, entry, error))
            return false;
    }
    return true;
}

const Value *agent_state_entry(const AgentState *state, Str name)
{
    const Member *member = value_member(value_get(state->root, "agents"), name);
    return member ? member->value : NULL;
}

bool agent_state_is_disabled(const AgentState *state, Str name)
{
    return value_is_true(value_get(agent_state_entry(state, name), "disabled"));
}

Str agent_state_nearest_folder(Arena *arena, const Host *host, Str folder)
{
    Str top = repository_top(arena, folder);
    for (;;) {
        Str file = path_join(arena, folder, STR(AGENT_STATE_FILE));
        if (file_is_regular(arena, file))
            return folder;
        Str parent = path_parent(folder);
        if (parent.length >= folder.length || str_equal(parent, host->home) ||
            str_equal(folder, top))
            return STR_EMPTY;
        folder = parent;
    }
}

bool agent_disabled_in_project(Arena *arena, const Host *host, Str folder, Str name, Str *file,
                               Error *error)
{
    *file = STR_EMPTY;
    folder = agent_state_nearest_folder(arena, host, folder);
    Str nearest = path_join(arena, folder, STR(AGENT_STATE_FILE));
    AgentState state = {0};
    if (folder.length && !agent_state_read(arena, nearest, &state, error))
        return false;
    if (agent_state_is_disabled(&state, name))
        *file = nearest;
    return true;
}
