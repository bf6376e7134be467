#include "guard/policy/file/short_form.h"

#include "base/ascii.h"
#include "formats/json_writer.h"

#include <assert.h>

enum { ENTRY_LIMIT = 10000, LONGEST_ENTRY = 512 };

static const ListKind kinds[] = {
    {"files.hide", read_paths, RULING_DENY, "is hidden", "read write delete"},
    {"files.read-only", read_paths, RULING_DENY, "is read-only", "write delete"},
    {"files.writable", read_paths, RULING_ALLOW, "is writable", "write delete"},
    {"files.readable", read_paths, RULING_ALLOW, "is readable", "read"},
    {"network.deny", read_hosts, RULING_DENY, "is denied"},
    {"network.ask", read_hosts, RULING_APPROVAL_REQUIRED, "needs approval"},
    {"network.allow", read_hosts, RULING_ALLOW, "is allowed"},
    {"network.sockets", read_sockets, RULING_ALLOW, "is open"},
    {"commands.deny", read_commands, RULING_DENY, "is denied"},
    {"commands.ask", read_commands, RULING_APPROVAL_REQUIRED, "needs approval"},
    {"commands.allow", read_commands, RULING_ALLOW, "is allowed"},
    {"variables.hide", read_hidden_variables},
};

/* Empty for a list of another section. */
static Str key_in(const ListKind *kind, Str section)
{
    Str own;
    Str key;
    str_cut(str_from(kind->name), ".", &own, &key);
    return str_equal(own, section) ? key : STR_EMPTY;
}

static const char *keys_of(Arena *arena, Str section)
{
    StrList keys = {0};
    for (const ListKind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (key_in(kind, section).length)
            LIST_PUSH(arena, &keys, key_in(kind, section));
    }
    return str_join(arena, keys, " ").data;
}

const char *short_section_with_key(Str key)
{
    static const char *const sections[] = {"files", "network", "commands"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (const ListKind *kind = kinds; key.length && kind < kinds + COUNT_OF(kinds); kind++) {
            if (str_equal(key_in(kind, str_from(sections[i])), key))
                return sections[i];
        }
    }
    return NULL;
}

const char *quoted(Arena *arena, Str text)
{
    Buffer out = {.arena = arena};
    json_quote(&out, text);
    return buffer_text(&out).data;
}

Str glob_example(Arena *arena, Str glob)
{
    Buffer out = {.arena = arena};
    for (size_t at = 0; at < glob.length; at++) {
        char byte = glob.data[at];
        if (byte == '\\') {
            buffer_add_char(&out, str_at(glob, ++at));
        } else if (byte == '[') {
            char first = str_at(glob, at + 1);
            buffer_add_char(&out, first == '!' || first == '^' ? '_' : first);
            at = str_length_through(glob, at + 2, "]") - 1;
        } else if (byte == '*') {
            buffer_add_c(&out, str_at(glob, at + 1) == '*' ? "" : "any");
        } else {
            buffer_add_char(&out, byte == '?' ? 'x' : byte);
        }
    }
    return buffer_text(&out);
}

static bool is_plain_in_glob(char byte)
{
    return !strchr("*?[]\\", byte);
}

/* Nothing from the first class to the last is read. A slash may match nothing beside "**". */
void glob_add_clues(Arena *arena, Str glob, StrList *clues)
{
    size_t class_start = str_find_char(glob, '[');
    Str parts[] = {str_slice(glob, 0, class_start), STR_EMPTY};
    if (class_start != STR_NOT_FOUND)
        parts[1] = str_skip(glob, str_find_last_char(glob, ']'));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (Str piece; str_next_run(&parts[i], is_plain_in_glob, &piece);) {
            str_take_prefix(&piece, "/");
            str_take_suffix(&piece, "/");
            if (piece.length)
                LIST_PUSH(arena, clues, piece);
        }
    }
}

Draft *add_entry(Reader *reader, const ListKind *kind, Item item, Meaning meaning)
{
    Arena *arena = reader->arena;
    int line = item.value->line;
    Str file = rules_describe_briefly(arena, reader->use->host, reader->file);
    Rule rule = {
        .name = str_from(kind->name),
        .id = str_format(arena, "%s-%d-%d", kind->name, line, item.value->column),
        .description = str_format(arena, "%.*s %s by %.*s:%d", STR_ARG(item.text), kind->verdict,
                                  STR_ARG(file), line),
        .ruling = kind->ruling,
        .condition = meaning.condition,
        .file = reader->file,
        .line = line,
        .column = item.value->column,
        .clues = meaning.clues,
    };
    rule.program = compile_own_condition(reader, rule.condition);
    assert(rule.program); /* a user's text is only ever quoted in it */
    Standing standing = kind->ruling == RULING_DENY ? STANDS_FIRST : STANDS_BY_EXAMPLE;
    LIST_PUSH(arena, &reader->drafts,
              (Draft){rule, standing, reader->layer, meaning.examples, item.text});
    return &reader->drafts.items[reader->drafts.count - 1];
}

static bool read_list(Reader *reader, const ListKind *kind, const Member *list)
{
    ItemList items;
    if (!read_items(reader, list->value, str_from(kind->name), &items))
        return false;
    if (reader->drafts.count + items.count > ENTRY_LIMIT)
        return reader_fail(reader, list->value, "a policy can list at most %d entries",
                           ENTRY_LIMIT);
    FOR_EACH (const Item, item, items) {
        if (item->text.length > LONGEST_ENTRY)
            return reader_fail(reader, item->value, "an entry can have at most %d bytes",
                               LONGEST_ENTRY);
    }
    return kind->read(reader, kind, list, items);
}

/* 0.1.0 ignored these keys, so a stored policy may use one for something else, such as anchors. */
static bool is_foreign(const Value *root, const Member *section, const char *keys)
{
    bool may_be_stored =
        (value_get(root, "policies") || value_get(root, "default")) && !value_get(root, "extends");
    FOR_EACH (const Member, member, section->value->members) {
        may_be_stored &=
            str_is(section->key, "secrets")
                ? !str_has_some(member->key, ascii_is_upper) || member->value->type != VALUE_ARRAY
                : !str_is_one_of(member->key, keys);
    }
    return may_be_stored;
}

bool read_short_section(Reader *reader, const Value *root, const Member *section)
{
    Arena *arena = reader->arena;
    const Value *lists = section->value;
    const char *keys = keys_of(arena, section->key);
    bool is_secrets = str_is(section->key, "secrets");
    if (lists->type == VALUE_NULL || (lists->type == VALUE_OBJECT && !lists->members.count))
        return true;
    if (is_foreign(root, section, keys)) {
        Str first = lists->members.count ? lists->members.items[0].key : STR_EMPTY;
        reader_warn(reader, section->line, section->column,
                    "the key '%.*s' is ignored, as it has no list that is known%s",
                    STR_ARG(section->key),
                    is_secrets ? "; write NAME: [HOST]" : choices_phrase(arena, first, keys).data);
        return true;
    }
    if (is_secrets)
        return read_secrets(reader, lists);
    if (lists->type != VALUE_OBJECT)
        return reader_fail(reader, lists, "'%.*s' must hold lists by name: %s",
                           STR_ARG(section->key),
                           str_replace(arena, str_from(keys), " ", STR(", ")).data);
    if (!expect_mapping(reader, lists, "", keys))
        return false;
    for (const ListKind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const Member *list = value_member(lists, key_in(kind, section->key));
        if (list && !read_list(reader, kind, list))
            return false;
    }
    return true;
}
