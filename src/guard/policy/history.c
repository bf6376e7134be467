#include "guard/policy/history.h"

#include "base/buffer.h"
#include "base/calendar.h"

enum {
    RECORD_FIELDS = 4,
    NAME_OVERHEAD = 256, /* what keeping a name costs beyond its bytes */
};

/* Each record is listed twice, so that the latest HISTORY_LENGTH always lie side by side. */
typedef struct HistoryRing {
    CelEntry fields[HISTORY_LENGTH][RECORD_FIELDS];
    CelValue records[2 * HISTORY_LENGTH];
} HistoryRing;

CelValue timestamp_from_us(int64_t microseconds)
{
    return cel_timestamp(instant_from_us(microseconds));
}

Str history_call_type(Access access)
{
    return access == ACCESS_NONE ? STR("other") : access_name(access);
}

const ToolHistory *history_tool(const History *history, Str name)
{
    return map_get(&history->tools, name);
}

static bool has_room(History *history, size_t bytes, size_t names)
{
    size_t total = history->name_bytes + bytes + names * NAME_OVERHEAD;
    if (total > HISTORY_NAME_BYTES_LIMIT) {
        history->is_incomplete = true;
        return false;
    }
    history->name_bytes = total;
    return true;
}

static ToolHistory *find_or_add_tool(History *history, Str name)
{
    ToolHistory *tool = map_get(&history->tools, name);
    if (tool)
        return tool;
    if (history->tool_names.count == HISTORY_TOOL_LIMIT || !has_room(history, name.length, 1)) {
        history->is_incomplete = true;
        return NULL;
    }
    Arena *arena = history->arena;
    tool = ARENA_NEW(arena, ToolHistory);
    tool->name = str_copy(arena, name);
    tool->first_call = history->position;
    tool->times_us = ARENA_ARRAY(arena, int64_t, HISTORY_LENGTH);
    *map_slot(arena, &history->tools, tool->name) = tool;
    LIST_PUSH(arena, &history->tool_names, (CelEntry){cel_string(tool->name), cel_bool(true)});
    return tool;
}

static CelValue add_keys(History *history, ToolHistory *tool, MemberList arguments)
{
    Arena *arena = history->arena;
    CelValue *keys = ARENA_ARRAY(arena, CelValue, arguments.count);
    for (size_t i = 0; i < arguments.count; i++) {
        keys[i] = cel_string(str_copy(arena, arguments.items[i].key));
        *map_slot(arena, &tool->keys, keys[i].text) = keys;
        void **known = map_slot(arena, &history->keys, keys[i].text);
        if (!*known)
            LIST_PUSH(arena, &history->key_names, (CelEntry){keys[i], cel_bool(true)});
        *known = keys;
    }
    return cel_list(keys, arguments.count);
}

/* Calls with the same keys share one list, so a steady run stops allocating. */
static CelValue find_or_add_keys(History *history, Arena *scratch, ToolHistory *tool,
                                 MemberList arguments)
{
    Buffer signature = {.arena = scratch};
    FOR_EACH (const Member, member, arguments)
        buffer_format(&signature, "%zu:%.*s", member->key.length, STR_ARG(member->key));
    CelValue *keys = map_get(&tool->key_lists, buffer_text(&signature));
    if (keys)
        return *keys;
    if (!has_room(history, 2 * signature.length, arguments.count + 1))
        return cel_list(NULL, 0);
    keys = ARENA_NEW(history->arena, CelValue);
    *keys = add_keys(history, tool, arguments);
    *map_slot(history->arena, &tool->key_lists, str_copy(history->arena, buffer_text(&signature))) =
        keys;
    return *keys;
}

void history_add(History *history, Arena *scratch, const ActionRequest *request, Access access,
                 int64_t now_us)
{
    CelValue keys = cel_list(NULL, 0);
    ToolHistory *tool = find_or_add_tool(history, request->name);
    if (tool) {
        tool->last_call = history->position;
        tool->times_us[tool->count++ % HISTORY_LENGTH] = now_us;
        keys = find_or_add_keys(history, scratch, tool, value_members(request->arguments));
    }
    if (!history->ring)
        history->ring = ARENA_NEW(history->arena, HistoryRing);
    history->position++;
    if (request->is_framework_call)
        return;
    size_t index = (size_t)(history->count++ % HISTORY_LENGTH);
    history->count_by_access[access]++;

    CelEntry *fields = history->ring->fields[index];
    fields[0] = (CelEntry){cel_string(STR("tool_name")), cel_string(tool ? tool->name : STR_EMPTY)};
    fields[1] = (CelEntry){cel_string(STR("call_type")), cel_string(history_call_type(access))};
    fields[2] = (CelEntry){cel_string(STR("timestamp")), timestamp_from_us(now_us)};
    fields[3] = (CelEntry){cel_string(STR("arg_keys")), keys};
    history->ring->records[index] = cel_map(fields, RECORD_FIELDS);
    history->ring->records[index + HISTORY_LENGTH] = history->ring->records[index];
}

CelValue history_records(const History *history)
{
    if (!history->ring)
        return cel_list(NULL, 0);
    if (history->count <= HISTORY_LENGTH)
        return cel_list(history->ring->records, (size_t)history->count);
    return cel_list(history->ring->records + history->count % HISTORY_LENGTH, HISTORY_LENGTH);
}
