/* Given the run's own history, these answer from its totals, which cover the whole run. Any other
 * list of records, such as a filtered one, is read item by item. */
#include "base/calendar.h"
#include "guard/policy/variables.h"

static const History *run_history(const CelRun *run)
{
    return &((const Facts *)run->context)->run_context->history;
}

static int64_t seconds_since(const CelRun *run, int64_t time_us)
{
    return (((const Facts *)run->context)->now_us - time_us) / MICROSECONDS_PER_SECOND;
}

static bool is_run_history(const CelRun *run, CelValue records)
{
    return records.list.items && records.list.items == history_records(run_history(run)).list.items;
}

static CelValue field(CelValue record, const char *name, CelKind kind)
{
    const CelValue *value = cel_map_get(record, str_from(name));
    return value && value->kind == kind ? *value : (CelValue){.kind = kind};
}

/* "It never happened" cannot be said once names have been dropped. */
static void require_complete(CelRun *run)
{
    if (run_history(run)->is_incomplete)
        cel_halt(run, STR("the history has too many different names to tell"));
}

static void add_record(Arena *arena, ToolHistory *tool, CelValue record, int64_t position)
{
    if (!tool->count) {
        tool->first_call = position;
        tool->times_us = ARENA_ARRAY(arena, int64_t, HISTORY_LENGTH);
    }
    tool->last_call = position;
    tool->times_us[tool->count++ % HISTORY_LENGTH] =
        instant_to_us(field(record, "timestamp", CEL_TIMESTAMP).instant);
    CelList keys = field(record, "arg_keys", CEL_LIST).list;
    for (size_t i = 0; i < keys.count; i++) {
        if (keys.items[i].kind == CEL_STRING)
            *map_slot(arena, &tool->keys, keys.items[i].text) = tool->times_us;
    }
}

static ToolHistory find_tool(CelRun *run, CelValue records, Str name)
{
    ToolHistory tool = {name};
    if (is_run_history(run, records)) {
        const ToolHistory *known = history_tool(run_history(run), name);
        if (!known)
            require_complete(run);
        return known ? *known : tool;
    }
    for (size_t i = 0; i < records.list.count && cel_charge(run, 1); i++) {
        if (str_equal(field(records.list.items[i], "tool_name", CEL_STRING).text, name))
            add_record(run->arena, &tool, records.list.items[i], (int64_t)i);
    }
    return tool;
}

static CelValue call_count(CelRun *run, const CelValue *arguments)
{
    CelList records = arguments[0].list;
    Str call_type = arguments[1].text;
    if (is_run_history(run, arguments[0])) {
        Access access = access_from_name(call_type);
        bool is_known = str_equal(call_type, history_call_type(access));
        return cel_int(is_known ? run_history(run)->count_by_access[access] : 0);
    }
    int64_t count = 0;
    for (size_t i = 0; i < records.count && cel_charge(run, 1); i++)
        count += str_equal(field(records.items[i], "call_type", CEL_STRING).text, call_type);
    return cel_int(count);
}

static CelValue call_count_for(CelRun *run, const CelValue *arguments)
{
    return cel_int(find_tool(run, arguments[0], arguments[1].text).count);
}

static CelValue call_count_window(CelRun *run, const CelValue *arguments)
{
    ToolHistory tool = find_tool(run, arguments[0], arguments[1].text);
    int64_t count = 0;
    for (int64_t i = 0; i < tool.count && i < HISTORY_LENGTH; i++)
        count += seconds_since(run, tool.times_us[i]) < arguments[2].integer;
    return cel_int(count);
}

static CelValue call_has(CelRun *run, const CelValue *arguments)
{
    cel_charge(run, arguments[0].map.count);
    const CelValue *value = cel_map_get(arguments[0], arguments[1].text);
    if (!value)
        require_complete(run);
    return cel_bool(value && value->kind == CEL_BOOL && value->boolean);
}

static CelValue call_has_arg_in(CelRun *run, const CelValue *arguments)
{
    ToolHistory tool = find_tool(run, arguments[0], arguments[2].text);
    bool has_key = map_get(&tool.keys, arguments[1].text);
    if (!has_key)
        require_complete(run);
    return cel_bool(has_key);
}

static CelValue call_sequence(CelRun *run, const CelValue *arguments)
{
    ToolHistory earlier = find_tool(run, arguments[0], arguments[1].text);
    ToolHistory later = find_tool(run, arguments[0], arguments[2].text);
    return cel_bool(earlier.count && later.count && later.last_call >= earlier.first_call);
}

static CelValue call_time_since(CelRun *run, const CelValue *arguments)
{
    ToolHistory tool = find_tool(run, arguments[0], arguments[1].text);
    return cel_int(tool.count ? seconds_since(run, tool.times_us[(tool.count - 1) % HISTORY_LENGTH])
                              : -1);
}

static const CelFunction functions[] = {
    {"session_count", 2, {CEL_LIST, CEL_STRING}, CEL_INT, call_count},
    {"session_count_for", 2, {CEL_LIST, CEL_STRING}, CEL_INT, call_count_for},
    {"session_count_window", 3, {CEL_LIST, CEL_STRING, CEL_INT}, CEL_INT, call_count_window},
    {"session_has_action", 2, {CEL_MAP, CEL_STRING}, CEL_BOOL, call_has},
    {"session_has_arg", 2, {CEL_MAP, CEL_STRING}, CEL_BOOL, call_has},
    {"session_has_arg_in", 3, {CEL_LIST, CEL_STRING, CEL_STRING}, CEL_BOOL, call_has_arg_in},
    {"session_sequence", 3, {CEL_LIST, CEL_STRING, CEL_STRING}, CEL_BOOL, call_sequence},
    {"session_time_since_action", 2, {CEL_LIST, CEL_STRING}, CEL_INT, call_time_since},
};

void history_functions_add(Arena *arena, CelFunctionList *list)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        LIST_PUSH(arena, list, functions[i]);
}
