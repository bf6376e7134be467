#include "cel/collections.h"

#include "cel/comparison.h"
#include "cel/conversions.h"
#include "cel/library.h"

#include <math.h>

/* Searching is a tight loop, so one unit of cost pays for many items. */
enum { ITEMS_PER_COST = 32 };

const CelValue *cel_map_find(CelRun *run, CelMap map, CelValue key)
{
    if (!cel_charge(run, 1 + map.count / ITEMS_PER_COST))
        return NULL;
    for (size_t i = 0; i < map.count; i++) {
        if (cel_equal(run, &map.entries[i].key, &key))
            return &map.entries[i].value;
    }
    return NULL;
}

#define NO_SUCH_KEY "no such key"

static CelValue key_error(CelRun *run, const char *problem, CelValue key)
{
    Str shown = cel_excerpt(run->arena, cel_scalar_text(run->arena, key));
    return cel_error(run, "%s: %.*s", problem, STR_ARG(shown));
}

CelValue cel_map_index(CelRun *run, CelMap map, CelValue key)
{
    const CelValue *value = cel_map_find(run, map, key);
    return value ? *value : key_error(run, NO_SUCH_KEY, key);
}

bool cel_is_missing_key(CelValue value)
{
    return value.kind == CEL_ERROR && str_starts_with(value.text, NO_SUCH_KEY);
}

CelValue cel_map_from_pairs(CelRun *run, CelList pairs)
{
    size_t count = pairs.count / 2;
    if (!cel_charge_memory(run, count * sizeof(CelEntry)))
        return cel_halted(run);
    CelEntry *entries = ARENA_ARRAY(run->arena, CelEntry, count);
    for (size_t i = 0; i < count; i++) {
        CelValue key = pairs.items[2 * i];
        if (key.kind != CEL_BOOL && key.kind != CEL_INT && key.kind != CEL_UINT &&
            key.kind != CEL_STRING)
            return cel_error(run, "a map key cannot be of type %s", cel_kind_name(key.kind));
        if (cel_map_find(run, (CelMap){entries, i}, key))
            return key_error(run, "repeated key", key);
        entries[i] = (CelEntry){key, pairs.items[2 * i + 1]};
    }
    return cel_map(entries, count);
}

static CelValue index_map(CelRun *run, const CelValue *arguments)
{
    return cel_map_index(run, arguments[0].map, arguments[1]);
}

static CelValue index_list(CelRun *run, const CelValue *arguments)
{
    double index = cel_as_double(arguments[1]);
    if (index != trunc(index))
        return key_error(run, "the index is not a whole number", arguments[1]);
    if (index < 0 || index >= (double)arguments[0].list.count)
        return key_error(run, "index out of range", arguments[1]);
    return arguments[0].list.items[(size_t)index];
}

static bool list_contains(CelRun *run, CelList list, const CelValue *wanted)
{
    if (!cel_charge(run, 1 + list.count / ITEMS_PER_COST))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        if (cel_equal(run, &list.items[i], wanted))
            return true;
    }
    return false;
}

static CelValue in_list(CelRun *run, const CelValue *arguments)
{
    return cel_bool(list_contains(run, arguments[1].list, &arguments[0]));
}

static CelValue in_map(CelRun *run, const CelValue *arguments)
{
    return cel_bool(cel_map_find(run, arguments[1].map, arguments[0]) != NULL);
}

static CelValue size(CelRun *run, const CelValue *arguments)
{
    (void)run;
    return cel_int(
        (int64_t)(arguments->kind == CEL_LIST ? arguments->list.count : arguments->map.count));
}

static CelValue concatenate(CelRun *run, const CelValue *arguments)
{
    CelList left = arguments[0].list;
    CelList right = arguments[1].list;
    size_t count = left.count + right.count;
    if (!cel_charge_memory(run, count * sizeof(CelValue)))
        return cel_halted(run);
    CelValue *items = ARENA_ARRAY(run->arena, CelValue, count);
    for (size_t i = 0; i < count; i++)
        items[i] = i < left.count ? left.items[i] : right.items[i - left.count];
    return cel_list(items, count);
}

/* Whether some item of `candidates` is in `list`, or, with `present` false, is not. */
static bool any_is(CelRun *run, CelList candidates, bool present, CelList list)
{
    for (size_t i = 0; i < candidates.count && run->halted.length == 0; i++) {
        if (list_contains(run, list, &candidates.items[i]) == present)
            return true;
    }
    return false;
}

static CelValue sets_contains(CelRun *run, const CelValue *arguments)
{
    return cel_bool(!any_is(run, arguments[1].list, false, arguments[0].list));
}

static CelValue sets_equivalent(CelRun *run, const CelValue *arguments)
{
    return cel_bool(!any_is(run, arguments[1].list, false, arguments[0].list) &&
                    !any_is(run, arguments[0].list, false, arguments[1].list));
}

static CelValue sets_intersects(CelRun *run, const CelValue *arguments)
{
    return cel_bool(any_is(run, arguments[0].list, true, arguments[1].list));
}

static const CelFunction functions[] = {
    {"[]", 2, {CEL_MAP, CEL_ANY}, CEL_ANY, index_map},
    {"[]", 2, {CEL_LIST, CEL_INT}, CEL_ANY, index_list},
    {"[]", 2, {CEL_LIST, CEL_UINT}, CEL_ANY, index_list},
    {"[]", 2, {CEL_LIST, CEL_DOUBLE}, CEL_ANY, index_list},
    {"in", 2, {CEL_ANY, CEL_LIST}, CEL_BOOL, in_list},
    {"in", 2, {CEL_ANY, CEL_MAP}, CEL_BOOL, in_map},
    {"+", 2, {CEL_LIST, CEL_LIST}, CEL_LIST, concatenate},
    {"size", 1, {CEL_LIST}, CEL_INT, size},
    {"size", 1, {CEL_MAP}, CEL_INT, size},
    {".size", 1, {CEL_LIST}, CEL_INT, size},
    {".size", 1, {CEL_MAP}, CEL_INT, size},
    {"sets.contains", 2, {CEL_LIST, CEL_LIST}, CEL_BOOL, sets_contains},
    {"sets.equivalent", 2, {CEL_LIST, CEL_LIST}, CEL_BOOL, sets_equivalent},
    {"sets.intersects", 2, {CEL_LIST, CEL_LIST}, CEL_BOOL, sets_intersects},
};

const CelLibrary cel_collection_library = {functions, COUNT_OF(functions)};
