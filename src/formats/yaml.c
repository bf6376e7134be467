#include "formats/yaml.h"

#include "base/map.h"

#include <yaml.h>

/* One of libyaml's events, copied into the arena. */
typedef struct Event {
    yaml_event_type_t type;
    int line;
    int column;
    Str anchor; /* the one it defines or, for an alias, names */
    Str tag;
    Str text;
    bool is_plain;
    bool is_folded;
} Event;

/* A value, with what each alias to it adds to the expanded tree. */
typedef struct Node {
    Value *value; /* NULL until it has been read to its end */
    size_t size;
    int height;
} Node;

typedef struct YamlReader {
    Arena *arena;
    Error *error;
    Str text;
    yaml_parser_t parser;
    Event event;
    Map anchors; /* name to Node */
    size_t size;
    int depth;
} YamlReader;

static bool fail_at_event(const YamlReader *reader, const Event *event, const char *cause)
{
    return fail_at(reader->arena, reader->error, event->line, event->column, "%s", cause);
}

static bool is_tab_at(Str text, yaml_mark_t mark)
{
    Str line = STR_EMPTY;
    for (size_t number = 0; number <= mark.line; number++)
        if (!str_next_line(&text, &line))
            return false;
    return str_at(line, mark.column) == '\t';
}

static bool fail_with_parser_problem(const YamlReader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR)
        return fail_at(reader->arena, reader->error,
                       str_line_at(reader->text, parser->problem_offset), 0, "%s", problem);

    int line = (int)parser->problem_mark.line + 1;
    int column = (int)parser->problem_mark.column + 1;
    if (is_tab_at(reader->text, parser->problem_mark))
        return fail_at(reader->arena, reader->error, line, column,
                       "a tab is not allowed here; YAML is indented with spaces");
    if (!parser->context)
        fail_at(reader->arena, reader->error, line, column, "%s", problem);
    else
        fail_at(reader->arena, reader->error, line, column, "%s %s that starts on line %d", problem,
                parser->context, (int)parser->context_mark.line + 1);
    /* libyaml 0.2 tells its problems apart only by fixed phrases, which quote no input. */
    bool is_about_block = str_contains(str_from(problem), "block") ||
                          str_contains(str_from(parser->context), "block");
    return fail_as(reader->error, is_about_block ? ERROR_CODE_BLOCK_LAYOUT : ERROR_CODE_OTHER);
}

static Str copy_name(Arena *arena, const yaml_char_t *name)
{
    return name ? str_copy(arena, str_from((const char *)name)) : STR_EMPTY;
}

static Event copy_event(Arena *arena, const yaml_event_t *source)
{
    Event event = {.type = source->type,
                   .line = (int)source->start_mark.line + 1,
                   .column = (int)source->start_mark.column + 1};
    if (source->type == YAML_ALIAS_EVENT) {
        event.anchor = copy_name(arena, source->data.alias.anchor);
    } else if (source->type == YAML_SCALAR_EVENT) {
        event.anchor = copy_name(arena, source->data.scalar.anchor);
        event.tag = copy_name(arena, source->data.scalar.tag);
        event.text = str_copy(
            arena, (Str){(const char *)source->data.scalar.value, source->data.scalar.length});
        event.is_folded = source->end_mark.line > source->start_mark.line;
        event.is_plain = source->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    } else if (source->type == YAML_SEQUENCE_START_EVENT) {
        event.anchor = copy_name(arena, source->data.sequence_start.anchor);
        event.tag = copy_name(arena, source->data.sequence_start.tag);
    } else if (source->type == YAML_MAPPING_START_EVENT) {
        event.anchor = copy_name(arena, source->data.mapping_start.anchor);
        event.tag = copy_name(arena, source->data.mapping_start.tag);
    }
    if (str_take_prefix(&event.tag, "tag:yaml.org,2002:"))
        event.tag = str_concat(arena, STR("!!"), event.tag);
    return event;
}

static bool advance(YamlReader *reader)
{
    yaml_event_t event;
    if (!yaml_parser_parse(&reader->parser, &event))
        return fail_with_parser_problem(reader);
    reader->event = copy_event(reader->arena, &event);
    yaml_event_delete(&event);
    return true;
}

/* Counts what the current event adds to the tree against both limits. */
static bool admit(YamlReader *reader, size_t size, int height)
{
    const Event *event = &reader->event;
    reader->size += size;
    if (reader->size > YAML_NODE_LIMIT) {
        fail_at(reader->arena, reader->error, event->line, event->column,
                "more than %d values, with aliases expanded", YAML_NODE_LIMIT);
        return fail_as(reader->error, ERROR_CODE_PAST_LIMIT);
    }
    if (reader->depth + height > YAML_DEPTH_LIMIT) {
        fail_at(reader->arena, reader->error, event->line, event->column,
                "nested more than %d levels deep", YAML_DEPTH_LIMIT);
        return fail_as(reader->error, ERROR_CODE_PAST_LIMIT);
    }
    return true;
}

static bool read_alias(YamlReader *reader, Node *node)
{
    const Node *anchored = map_get(&reader->anchors, reader->event.anchor);
    if (!anchored)
        return fail_at_event(reader, &reader->event,
                             "this alias has no anchor; text that starts with * needs quotes");
    if (!anchored->value)
        return fail_at_event(reader, &reader->event, "this alias is inside the value it names");
    *node = *anchored;
    return admit(reader, node->size, node->height);
}

static bool read_scalar(YamlReader *reader, Value *value)
{
    static const struct {
        const char *tag;
        ValueType type;
    } typed_tags[] = {
        {"!!null", VALUE_NULL},
        {"!!bool", VALUE_BOOLEAN},
        {"!!int", VALUE_INTEGER},
        {"!!float", VALUE_FLOAT},
    };
    const Event *event = &reader->event;
    value->type = VALUE_STRING;
    value->text = event->text;
    value->is_folded = event->is_folded && event->is_plain;
    if (!admit(reader, 1 + value->text.length / YAML_BYTES_PER_NODE, 0))
        return false;

    for (size_t i = 0; i < COUNT_OF(typed_tags); i++) {
        if (!str_is(event->tag, typed_tags[i].tag))
            continue;
        yaml_resolve_scalar(reader->arena, value);
        if (value->type == VALUE_INTEGER && typed_tags[i].type == VALUE_FLOAT)
            value->type = VALUE_FLOAT;
        return value->type == typed_tags[i].type ||
               fail_at_event(reader, event, "the value is not of the type that its tag names");
    }
    if (event->is_plain && !str_is(event->tag, "!") && !str_is(event->tag, "!!str"))
        yaml_resolve_scalar(reader->arena, value);
    return true;
}

static bool read_node(YamlReader *reader, Node *node);

/* Reads the node at the current event as a part of `parent`, and moves past it. */
static Value *read_child(YamlReader *reader, Node *parent)
{
    Node child = {0};
    if (!read_node(reader, &child) || !advance(reader))
        return NULL;
    if (parent->height <= child.height)
        parent->height = child.height + 1;
    return child.value;
}

static bool read_items(YamlReader *reader, Node *node, Value *list)
{
    while (reader->event.type != YAML_SEQUENCE_END_EVENT) {
        Member item = {.line = reader->event.line, .column = reader->event.column};
        item.value = read_child(reader, node);
        if (!item.value)
            return false;
        LIST_PUSH(reader->arena, &list->members, item);
    }
    return true;
}

/* A mapping's own keys win over merged ones, and an earlier source over a later one. */
static bool merge(YamlReader *reader, Value *mapping, Map *keys, Member *merge_member)
{
    MemberList sources = {.items = merge_member, .count = 1};
    if (merge_member->value->type == VALUE_ARRAY)
        sources = merge_member->value->members;

    MemberList members = {0};
    FOR_EACH (const Member, source, sources) {
        if (source->value->type != VALUE_OBJECT)
            return fail_at(reader->arena, reader->error, source->line, source->column,
                           "'<<' takes a mapping or a list of mappings");
        FOR_EACH (const Member, member, source->value->members) {
            void **seen = map_slot(reader->arena, keys, member->key);
            if (!*seen)
                LIST_PUSH(reader->arena, &members, *member);
            *seen = member->value;
        }
    }
    FOR_EACH (const Member, member, mapping->members)
        LIST_PUSH(reader->arena, &members, *member);
    mapping->members = members;
    return true;
}

static bool read_pairs(YamlReader *reader, Node *node, Value *mapping)
{
    Map keys = {0};
    Member merge_member = {0};
    while (reader->event.type != YAML_MAPPING_END_EVENT) {
        Event start = reader->event;
        Value *key = read_child(reader, node);
        if (!key)
            return false;
        if (key->type == VALUE_ARRAY || key->type == VALUE_OBJECT)
            return fail_at_event(reader, &start, "a list or mapping cannot be a key");
        void **seen = map_slot(reader->arena, &keys, key->text);
        if (*seen) {
            fail_at(reader->arena, reader->error, start.line, start.column,
                    "duplicate key '%.*s', first on line %d", STR_ARG(key->text),
                    ((const Value *)*seen)->line);
            return fail_as(reader->error, ERROR_CODE_DUPLICATE_KEY);
        }
        *seen = key;

        Member member = {.key = key->text, .line = start.line, .column = start.column};
        member.value = read_child(reader, node);
        if (!member.value)
            return false;
        if (start.is_plain && str_is(key->text, "<<") && !str_is(key->tag, "!!str"))
            merge_member = member;
        else
            LIST_PUSH(reader->arena, &mapping->members, member);
    }
    return !merge_member.value || merge(reader, mapping, &keys, &merge_member);
}

static bool read_collection(YamlReader *reader, Node *node, Value *value)
{
    value->type = reader->event.type == YAML_MAPPING_START_EVENT ? VALUE_OBJECT : VALUE_ARRAY;
    node->height = 1;
    if (!admit(reader, 1, 1) || !advance(reader))
        return false;
    reader->depth++;
    bool was_read = value->type == VALUE_OBJECT ? read_pairs(reader, node, value)
                                                : read_items(reader, node, value);
    reader->depth--;
    return was_read;
}

/* Starts on the node's first event and ends on its last. */
static bool read_node(YamlReader *reader, Node *node)
{
    Event start = reader->event;
    if (start.type == YAML_ALIAS_EVENT)
        return read_alias(reader, node);

    Node *anchored = NULL;
    if (start.anchor.length) {
        anchored = ARENA_NEW(reader->arena, Node);
        *map_slot(reader->arena, &reader->anchors, start.anchor) = anchored;
    }
    Value *value = ARENA_NEW(reader->arena, Value);
    *value = (Value){.line = start.line, .column = start.column, .tag = start.tag};
    size_t size_before = reader->size;
    if (start.type == YAML_SCALAR_EVENT ? !read_scalar(reader, value)
                                        : !read_collection(reader, node, value))
        return false;
    node->value = value;
    node->size = reader->size - size_before;
    if (anchored)
        *anchored = *node;
    return true;
}

static bool read_documents(YamlReader *reader, Value *documents)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Member document = {.line = reader->event.line, .column = reader->event.column};
        Node root = {0};
        reader->anchors = (Map){0};
        if (!advance(reader) || !read_node(reader, &root))
            return false;
        document.value = root.value;
        LIST_PUSH(reader->arena, &documents->members, document);
    }
    return false;
}

const Value *yaml_parse_documents(Arena *arena, Str text, Error *error)
{
    YamlReader reader = {.arena = arena, .error = error, .text = text};
    Value *documents = ARENA_NEW(arena, Value);
    *documents = (Value){.type = VALUE_ARRAY, .line = 1, .column = 1};
    if (!yaml_parser_initialize(&reader.parser)) {
        fail(arena, error, "out of memory");
        return NULL;
    }
    yaml_parser_set_input_string(&reader.parser,
                                 (const unsigned char *)(text.data ? text.data : ""), text.length);
    bool was_read = read_documents(&reader, documents);
    yaml_parser_delete(&reader.parser);
    return was_read ? documents : NULL;
}

const Value *yaml_parse(Arena *arena, Str text, Error *error)
{
    static const Value nothing = {.type = VALUE_NULL, .line = 1, .column = 1};
    const Value *documents = yaml_parse_documents(arena, text, error);
    if (!documents)
        return NULL;

    /* A stray "---" makes an empty document, which hides nothing from the caller. */
    const Value *only = &nothing;
    FOR_EACH (const Member, document, documents->members) {
        if (document->value->type == VALUE_NULL)
            continue;
        if (only != &nothing) {
            fail_at(arena, error, document->line, document->column,
                    "a second document starts here, and only one is expected");
            return NULL;
        }
        only = document->value;
    }
    return only;
}
