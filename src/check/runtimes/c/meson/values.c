#include "check/runtimes/c/meson/meson.h"

const MesonValue meson_unknown = {MESON_UNKNOWN};

const MesonValue *meson_new(Meson *meson, MesonValue value)
{
    MesonValue *made = ARENA_NEW(meson->arena, MesonValue);
    *made = value;
    return made;
}

const MesonValue *meson_boolean(Meson *meson, Truth *truth)
{
    return meson_new(meson, (MesonValue){MESON_BOOLEAN, truth});
}

const MesonValue *meson_text(Meson *meson, MesonType type, Str text)
{
    return meson_new(meson, (MesonValue){type, .text = text_of(meson->logic, text)});
}

Truth *meson_truth(const MesonValue *value)
{
    return value->truth ? value->truth : truth_of(PERHAPS);
}

Truth *meson_is(Meson *meson, const MesonValue *value, const char *text)
{
    return meson_equals(meson, value, meson_text(meson, MESON_STRING, str_from(text)));
}

Str meson_string(Meson *meson, const MesonValue *value)
{
    return value && value->text ? text_here(meson->logic, value->text) : STR(UNKNOWN);
}

static void flatten(Meson *meson, const MesonValue *value, StrList *strings)
{
    if (!build_enter(meson->build))
        return;
    if (value->type != MESON_LIST)
        LIST_PUSH(meson->arena, strings, meson_string(meson, value));
    FOR_EACH (const MesonEntry, entry, value->entries)
        if (!entry->key.length)
            flatten(meson, entry->value, strings);
    build_leave(meson->build);
}

StrList meson_strings(Meson *meson, const MesonValue *value)
{
    StrList strings = {0};
    if (value)
        flatten(meson, value, &strings);
    return strings;
}

const MesonValue *meson_entry(const MesonValue *list, Str key)
{
    for (size_t i = list->entries.count; i-- > 0;)
        if (str_equal(list->entries.items[i].key, key))
            return list->entries.items[i].value;
    return NULL;
}

const MesonValue *meson_item(const MesonValue *list, size_t index)
{
    return index < list->entries.count && !list->entries.items[index].key.length
               ? list->entries.items[index].value
               : &meson_unknown;
}

/* Lists keep the start that they share, and what either adds to it is unknown. */
static const MesonValue *select_list(Meson *meson, MesonEntryList then, MesonEntryList otherwise)
{
    MesonValue list = {MESON_LIST};
    meson->logic->steps += then.count + otherwise.count;
    size_t shared = 0;
    for (; shared < then.count && shared < otherwise.count &&
           then.items[shared].value == otherwise.items[shared].value;
         shared++)
        LIST_PUSH(meson->arena, &list.entries, then.items[shared]);
    for (size_t i = shared; i < then.count || i < otherwise.count; i++) {
        Str key = i < then.count ? then.items[i].key : otherwise.items[i].key;
        LIST_PUSH(meson->arena, &list.entries, (MesonEntry){key, &meson_unknown});
    }
    return meson_new(meson, list);
}

const MesonValue *meson_select(Meson *meson, Truth *when, const MesonValue *then,
                               const MesonValue *otherwise)
{
    Logic *logic = meson->logic;
    Certainty holds = truth_value(logic, when);
    if (holds != PERHAPS)
        return holds == SURELY ? then : otherwise;
    if (then->type != otherwise->type || then->type == MESON_UNKNOWN)
        return &meson_unknown;
    if (then->type == MESON_LIST)
        return select_list(meson, then->entries, otherwise->entries);
    MesonValue value = {then->type};
    if (then->truth)
        value.truth = truth_select(logic, when, then->truth, otherwise->truth);
    else
        value.text = text_select(logic, when, then->text, otherwise->text);
    return meson_new(meson, value);
}

const MesonValue *meson_add(Meson *meson, const MesonValue *left, const MesonValue *right)
{
    if (left->type == MESON_STRING && right->type == MESON_STRING)
        return meson_new(
            meson,
            (MesonValue){MESON_STRING, .text = text_concat(meson->logic, left->text, right->text)});
    meson->logic->steps += left->entries.count + right->entries.count;
    if (left->type != MESON_LIST || !build_step(meson->build))
        return &meson_unknown;
    MesonValue sum = {MESON_LIST};
    FOR_EACH (const MesonEntry, entry, left->entries)
        LIST_PUSH(meson->arena, &sum.entries, *entry);
    FOR_EACH (const MesonEntry, entry, right->entries)
        LIST_PUSH(meson->arena, &sum.entries, *entry);
    if (right->type != MESON_LIST)
        LIST_PUSH(meson->arena, &sum.entries, (MesonEntry){.value = right});
    return meson_new(meson, sum);
}

Truth *meson_equals(Meson *meson, const MesonValue *left, const MesonValue *right)
{
    Logic *logic = meson->logic;
    if (left->text && right->text)
        return text_equals(logic, left->text, right->text);
    if (left->type != MESON_BOOLEAN || right->type != MESON_BOOLEAN)
        return truth_of(PERHAPS);
    return truth_select(logic, right->truth, left->truth, truth_not(logic, left->truth));
}

Truth *meson_contains(Meson *meson, const MesonValue *list, const MesonValue *item)
{
    Truth *found = truth_of(list->type == MESON_LIST ? SURELY_NOT : PERHAPS);
    meson->logic->steps += list->entries.count;
    FOR_EACH (const MesonEntry, entry, list->entries)
        found =
            truth_or(meson->logic, found,
                     meson_equals(meson,
                                  entry->key.length ? meson_text(meson, MESON_STRING, entry->key)
                                                    : entry->value,
                                  item));
    return found;
}
