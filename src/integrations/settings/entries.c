#include "integrations/settings/entries.h"

#include "formats/json.h"
#include "formats/json_edit.h"
#include "formats/json_writer.h"
#include "integrations/settings/mcp_entries.h"

enum { LENIENT = JSON_COMMENTS | JSON_LONE_SURROGATES };

/* A place for entries: a member of a section of the settings. */
typedef struct Slot {
    Feature feature;
    const char *section;
    const char *member; /* NULL for the agent's name of the event */
    bool is_list;       /* whose items are the entries; otherwise the member itself is the entry */
    bool (*is_ours)(const Value *value);
} Slot;

static bool is_our_command(const Value *hook)
{
    Str command = value_text(value_get(hook, "command"));
    return str_contains(command, VARIABLE_HOOK_SCOPE) && str_contains(command, HOOK_FAILURE);
}

static bool is_our_hook(const Value *group)
{
    MemberList hooks = value_members(value_get(group, "hooks"));
    return hooks.count == 1 && is_our_command(hooks.items[0].value);
}

enum { SLOT_HOOK, SLOT_SERVER, SLOT_EXCLUSIONS, SLOT_COUNT };

static const Slot slots[SLOT_COUNT] = {
    [SLOT_HOOK] = {FEATURE_HOOK, "hooks", NULL, true, is_our_hook},
    [SLOT_SERVER] = {FEATURE_MCP, "mcpServers", "sentinelgate", false, mcp_entries_is_server},
    [SLOT_EXCLUSIONS] = {FEATURE_MCP, "tools", "exclude", true, mcp_entries_is_exclusion},
};

/* The text under edit, with its tree kept up to date. */
typedef struct Document {
    Arena *arena;
    Str text;
    const Value *root;
    const Slot *slot; /* being worked on */
    const char *member;
} Document;

static void revise(Document *document, Str text)
{
    document->text = text;
    document->root = json_parse(document->arena, text, LENIENT, NULL);
}

static void turn_to(Document *document, const Agent *agent, const Slot *slot)
{
    document->slot = slot;
    document->member = slot->member ? slot->member : agent->hook_event;
}

static const Value *section_of(const Document *document)
{
    return value_get(document->root, document->slot->section);
}

static const Value *member_of(const Document *document)
{
    return value_get(section_of(document), document->member);
}

/* Removing */

static void mark_plain_exclusions(Document *document)
{
    Str marked = mcp_entries_mark_plain(document->arena, document->text);
    if (marked.length != document->text.length)
        revise(document, marked);
}

static void drop(Document *document, const Value *container, const Member *member)
{
    revise(document, json_edit_remove(document->arena, document->text, container, member));
}

static bool drop_first(Document *document, const Value *container, bool (*is_ours)(const Value *))
{
    MemberList members = value_members(container);
    FOR_EACH (const Member, member, members) {
        if (is_ours(member->value)) {
            drop(document, container, member);
            return true;
        }
    }
    return false;
}

static bool drop_from_list(Document *document, const Value *list)
{
    if (drop_first(document, list, document->slot->is_ours))
        return true;
    /* An agent files a new hook of the user's in the group with the same matcher: ours. */
    MemberList groups = value_members(document->slot->feature == FEATURE_HOOK ? list : NULL);
    FOR_EACH (const Member, group, groups)
        if (drop_first(document, value_get(group->value, "hooks"), is_our_command))
            return true;
    return false;
}

/* An edit inside a member moves neither it nor what holds it, so its index finds it again. */
static const Value *section_at(const Document *document, size_t index)
{
    return document->root->members.items[index].value;
}

static void prune(Document *document, const Value *object, size_t index, const Value *original)
{
    const Member *member = &object->members.items[index];
    if (!value_member(original, member->key) && json_edit_is_hollow(document->text, member->value))
        drop(document, object, member);
}

static bool clear_section(Document *document, size_t section, const Value *original)
{
    bool has_dropped = false;
    for (size_t i = section_at(document, section)->members.count; i-- > 0;) {
        const Member *member = &section_at(document, section)->members.items[i];
        if (!document->slot->is_list && document->slot->is_ours(member->value)) {
            drop(document, section_at(document, section), member);
            has_dropped = true;
        } else if (document->slot->is_list && str_is(member->key, document->member) &&
                   drop_from_list(document, member->value)) {
            while (drop_from_list(document, section_at(document, section)->members.items[i].value))
                continue;
            prune(document, section_at(document, section), i, original);
            has_dropped = true;
        }
    }
    return has_dropped;
}

/* A key may be there twice by now, if the user typed a section without noticing ours. */
static void clear_slot(Document *document, const Value *original)
{
    const char *section = document->slot->section;
    for (size_t i = document->root->members.count; i-- > 0;)
        if (str_is(document->root->members.items[i].key, section) &&
            clear_section(document, i, value_get(original, section)))
            prune(document, document->root, i, original);
}

bool entries_remove(Arena *arena, const Agent *agent, unsigned features, Str original, Str *text,
                    Error *error)
{
    if (entries_text_is_blank(*text))
        return true;
    Document document = {arena, *text, .root = json_parse(arena, *text, LENIENT, error)};
    if (!document.root)
        return false;
    if (features & FEATURE_MCP)
        mark_plain_exclusions(&document);
    const Value *before = json_parse(arena, original, LENIENT, NULL);
    for (const Slot *slot = slots; slot < slots + COUNT_OF(slots); slot++) {
        turn_to(&document, agent, slot);
        if (slot->feature & features)
            clear_slot(&document, before);
    }
    *text = document.text;
    return true;
}

/* Adding */

static void insert(Document *document, const Value *container, const char *key, const Value *value)
{
    revise(document,
           json_edit_insert(document->arena, document->text, container, str_from(key), value));
}

static Str encode(Arena *arena, const Value *value)
{
    Buffer out = {.arena = arena};
    json_value(&(JsonWriter){.out = &out}, NULL, value);
    return buffer_text(&out);
}

static bool holds_all(Arena *arena, const Value *container, const Value *wanted)
{
    Str present = encode(arena, container);
    FOR_EACH (const Member, entry, wanted->members)
        if (str_find(present, encode(arena, entry->value)) == STR_NOT_FOUND)
            return false;
    return true;
}

static bool check_slot(const Document *document, Error *error)
{
    Arena *arena = document->arena;
    const Slot *slot = document->slot;
    const Value *member = member_of(document);
    Str name = str_format(arena, "%s.%s", slot->section, document->member);
    if (!value_expect(arena, section_of(document), str_from(slot->section), VALUE_OBJECT, error))
        return false;
    if (slot->is_list)
        return value_expect(arena, member, name, VALUE_ARRAY, error);
    return !member || slot->is_ours(member) ||
           fail_at(arena, error, member->line, member->column,
                   "%s is taken by an entry that is not ours; rename or remove it", name.data);
}

/* `wanted` lists the slot's entries. Whatever is missing round them is added with them. */
static void fill_slot(Document *document, const Value *wanted)
{
    const Slot *slot = document->slot;
    if (member_of(document) && holds_all(document->arena, member_of(document), wanted))
        return;
    clear_slot(document, document->root);

    Member member = {.key = str_from(document->member),
                     .value = slot->is_list ? (Value *)wanted : wanted->members.items[0].value};
    if (!section_of(document)) {
        Value section = {.type = VALUE_OBJECT, .members = {&member, 1, 1}};
        insert(document, document->root, slot->section, &section);
    } else if (!member_of(document)) {
        insert(document, section_of(document), document->member, member.value);
    } else {
        for (size_t i = wanted->members.count; i > 0; i--)
            insert(document, member_of(document), NULL, wanted->members.items[i - 1].value);
    }
}

bool entries_add(Arena *arena, const Agent *agent, Entries entries, Str *text, Error *error)
{
    if (str_find_char(*text, '\0') != STR_NOT_FOUND)
        return fail(arena, error, "is UTF-16 or binary, and must be saved as UTF-8");
    Str start = entries_text_is_blank(*text) ? str_concat(arena, *text, STR("{\n}\n")) : *text;
    unsigned options = agent->reads_comments ? LENIENT : JSON_LONE_SURROGATES;
    Document document = {arena, start, .root = json_parse(arena, start, options, error)};
    if (!document.root ||
        !value_expect(arena, document.root, STR("the settings"), VALUE_OBJECT, error))
        return false;
    if (entries.features & FEATURE_MCP)
        mark_plain_exclusions(&document);
    McpEntries mcp = mcp_entries_for(arena, document.root, entries.mcp_url);
    const Str wanted[SLOT_COUNT] = {
        [SLOT_HOOK] = str_format(arena, "[%.*s]", STR_ARG(entries.hook)),
        [SLOT_SERVER] = mcp.server,
        [SLOT_EXCLUSIONS] = mcp.exclusions,
    };
    for (const Slot *slot = slots; slot < slots + COUNT_OF(slots); slot++) {
        if (!(slot->feature & entries.features))
            continue;
        turn_to(&document, agent, slot);
        if (!check_slot(&document, error))
            return false;
        fill_slot(&document, json_parse(arena, wanted[slot - slots], JSON_STRICT, NULL));
    }
    *text = document.text;
    return true;
}

bool entries_text_is_blank(Str text)
{
    str_take_prefix(&text, "\xEF\xBB\xBF");
    return !str_trim(text).length;
}

bool entries_text_is_empty_object(Arena *arena, Str text)
{
    const Value *root = json_parse(arena, text, JSON_STRICT, NULL);
    return value_is(root, VALUE_OBJECT) && !root->members.count;
}
