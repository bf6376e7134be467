/* Redaction of an action's arguments, where a key says what its value is. */
#include "guard/audit/redact.h"

#include "formats/json_writer.h"
#include "formats/url.h"
#include "guard/audit/plain_words.h"

#define CONTENT_KEYS                                                                         \
    "content contents text file_text old_string new_string old_str new_str oldText newText " \
    "new_source edits patch diff body data input stdin"
/* Headers and variables go by any name, so only those known to be harmless keep their values. */
#define OPAQUE_KEYS "headers env"

typedef struct Redaction {
    JsonWriter json;
    Arena *arena;
    const Secrets *secrets;
    Str key;              /* of the member that is being written */
    bool handles_secret;  /* the tool's name says so */
    bool mentions_secret; /* a text near that member does, as in {"name": "PIN", "value": 1} */
    Str host;             /* of the `url` argument, which a `path` then belongs to */
    /* A command told twice, redacted once so that neither form gives away what the other hides. */
    const Value *args;
    const Value *full_command;
    StrList redacted_args;
    Str redacted_command;
} Redaction;

static void add_value(Redaction *redaction, const Value *value, bool is_opaque);

static bool is_full(const Redaction *redaction)
{
    return redaction->json.out->length > REDACTED_ARGUMENTS_LIMIT;
}

static size_t text_size(const Value *value)
{
    size_t size = value_text(value).length;
    FOR_EACH (const Member, member, value_members(value))
        size += text_size(member->value);
    return size;
}

static void add_member(Redaction *redaction, const Member *member, bool is_opaque)
{
    JsonWriter *json = &redaction->json;
    Arena *arena = redaction->arena;
    json_key(json, redact_name(arena, redaction->secrets, member->key));
    redaction->key = member->key;
    if (is_opaque ? secret_has_header_name(member->key)
                  : secret_has_name(member->key) ||
                        (redaction->mentions_secret && word_takes_value(member->key)))
        json_string(json, NULL, STR(REDACTED));
    else if (member->value == redaction->full_command)
        json_string(json, NULL, redaction->redacted_command);
    else if (str_is_one_of(member->key, CONTENT_KEYS))
        json_string(json, NULL,
                    str_format(arena, "[%zu" NOT_STORED_SUFFIX, text_size(member->value)));
    else if (redaction->host.length && str_is(member->key, "path") &&
             value_is(member->value, VALUE_STRING))
        json_string(
            json, NULL,
            redact_url_path(arena, redaction->secrets, redaction->host, member->value->text));
    else
        add_value(redaction, member->value, str_is_one_of(member->key, OPAQUE_KEYS));
}

static bool mentions_secret(const Value *object)
{
    bool has_value = false;
    FOR_EACH (const Member, member, value_members(object))
        has_value |= word_takes_value(member->key);
    FOR_EACH (const Member, member, value_members(has_value ? object : NULL)) {
        if (secret_is_mentioned(str_slice(value_text(member->value), 0, REDACTED_TEXT_LIMIT)))
            return true;
    }
    return false;
}

static void add_object(Redaction *redaction, const Value *object, bool is_opaque)
{
    bool mentions = redaction->handles_secret || mentions_secret(object);
    json_begin_object(&redaction->json, NULL);
    FOR_EACH (const Member, member, value_members(object)) {
        if (is_full(redaction)) {
            json_null(&redaction->json, "[cut]");
            break;
        }
        redaction->mentions_secret = mentions;
        add_member(redaction, member, is_opaque);
    }
    json_end_object(&redaction->json);
}

static StrList words_of(Arena *arena, const Value *array)
{
    StrList words = {0};
    FOR_EACH (const Member, item, value_members(array))
        LIST_PUSH(arena, &words, value_text(item->value));
    return words;
}

/* A list of strings is often a program's arguments, where one word explains the next. */
static void add_array(Redaction *redaction, const Value *array)
{
    Arena *arena = redaction->arena;
    bool is_command = array == redaction->args;
    Str key = redaction->key;
    StrList words = is_command ? redaction->redacted_args
                               : redact_words(arena, redaction->secrets, words_of(arena, array));
    json_begin_array(&redaction->json, NULL);
    for (size_t i = 0; i < words.count; i++) {
        if (is_full(redaction)) {
            json_string(&redaction->json, NULL, STR("[cut]"));
            break;
        }
        redaction->key = key;
        if (is_command ||
            (value_is(array->members.items[i].value, VALUE_STRING) && !redaction->handles_secret))
            json_string(&redaction->json, NULL, words.items[i]);
        else
            add_value(redaction, array->members.items[i].value, false);
    }
    json_end_array(&redaction->json);
}

static void add_value(Redaction *redaction, const Value *value, bool is_opaque)
{
    if (value_is(value, VALUE_OBJECT))
        add_object(redaction, value, is_opaque);
    else if (is_opaque)
        json_string(&redaction->json, NULL, STR(REDACTED));
    else if (value_is(value, VALUE_ARRAY))
        add_array(redaction, value);
    else if (value_is(value, VALUE_STRING) || value_text(value).length > REDACTED_TEXT_LIMIT)
        json_string(&redaction->json, NULL,
                    redact_argument(redaction->arena, redaction->secrets, redaction->key,
                                    value->text, redaction->handles_secret));
    else
        json_value(&redaction->json, NULL, value);
}

/* Hooks send a program's words as `args`, with or without the first, and joined without quotes as
 * `full_command`. Of a shell line, `args` holds the pieces between white space. */
static void redact_told_command(Redaction *redaction, const Value *arguments, StrList argv)
{
    Arena *arena = redaction->arena;
    const Value *args = value_get(arguments, "args");
    const Value *full_command = value_get(arguments, "full_command");
    Str line = value_text(full_command);
    StrList words = words_of(arena, args);
    if (!value_is(args, VALUE_ARRAY) || !words.count)
        return;
    Str joined = str_join(arena, words, " ");
    if (!argv.count && str_equal(joined, str_join(arena, str_words(arena, line), " "))) {
        redaction->args = args;
        redaction->redacted_args = str_words(arena, redact_text(arena, redaction->secrets, line));
    } else if (argv.count >= words.count) {
        StrList all = redact_words(arena, redaction->secrets, argv);
        if (argv.count == words.count) /* as it was told, where `argv` has what really runs */
            all.items[0] = redact_name(arena, redaction->secrets, words.items[0]);
        redaction->args = args;
        redaction->redacted_args = (StrList){all.items + all.count - words.count, words.count};
        redaction->full_command = str_has_suffix(line, joined) ? full_command : NULL;
        redaction->redacted_command = redact_cut(arena, str_join(arena, all, " "));
    }
}

Str redact_arguments(Arena *arena, const Secrets *secrets, Str name, const Value *arguments,
                     StrList argv)
{
    Buffer out = {.arena = arena};
    Redaction redaction = {.json = {.out = &out}, .arena = arena, .secrets = secrets};
    /* Of a command, `name` may be the program, whose words are judged as such. */
    redaction.handles_secret =
        !argv.count && !value_get(arguments, "full_command") && secret_is_mentioned(name);
    Url url;
    Str address = value_text(value_get(arguments, "url"));
    if (address.length && url_parse(arena, address, &url, NULL))
        redaction.host = url.host;
    redact_told_command(&redaction, arguments, argv);
    add_object(&redaction, value_is(arguments, VALUE_OBJECT) ? arguments : NULL, false);
    return buffer_text(&out);
}
